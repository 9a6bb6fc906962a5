#include "engine/maps/grid/internal.h"

static const nav_tile_form form = {
    &nav_grid_kind, 2, nav_tile_pack, nav_tile_find_regions, nav_tile_find_crossings, nav_grid_keep_clear,
};

static nav_layout flattened(nav_layout layout)
{
    layout.depth = 1;
    return layout;
}

nav_status nav_grid_check_layout(const nav_layout *layout, const nav_limits *limits, nav_error *error)
{
    return nav_tile_map_check(&form, flattened(*layout), limits, error);
}

typedef struct {
    nav_grid_painter *paint;
    void *context;
    nav_canvas canvas;
} painting;

static nav_status paint_tile(void *context, nav_voxel corner, nav_voxel size, const nav_tile **tile, nav_error *error)
{
    painting *run = context;
    nav_tile_unpack(&nav_solid_tile, &run->canvas);
    NAV_TRY(run->paint(run->context, (nav_cell){corner.x, corner.y}, (nav_cell){size.x, size.y}, &run->canvas, error));
    *tile = nav_tile_pack(&run->canvas);
    return *tile ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_grid_create(const nav_layout *layout, nav_grid_painter *paint, void *context,
                           const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error)
{
    painting *run = nav_alloc(1, sizeof *run);
    if (!run)
        return NAV_NO_MEMORY;
    run->paint = paint;
    run->context = context;
    nav_status status =
        nav_tile_map_create(&form, flattened(*layout), paint ? paint_tile : NULL, run, areas, limits, map, error);
    nav_free(run);
    return status;
}

static nav_point position(const nav_map *map, nav_node node)
{
    const nav_grid *grid = (const nav_grid *)map;
    nav_cell cell = nav_grid_cell(grid, node);
    return nav_grid_to_world(grid, cell.x, cell.y);
}

const nav_map_kind nav_grid_kind = {
    .name = "grid",
    .noun = "grid",
    NAV_MAP_OF_TILES,
    .position = position,
    .ground_position = position,
    .open_view = nav_grid_open_view,
    .arcs = nav_grid_arcs,
    .line_cost = nav_grid_line_cost,
    .clearance = nav_grid_clearance,
    .apply = {NAV_APPLY_TO_TILES, [NAV_SET_WALL] = nav_grid_set_wall},
    .save = nav_grid_save,
    .load = nav_grid_load,
};
