#include "engine/maps/voxel/internal.h"

static const nav_tile_form form = {
    &nav_voxel_kind, 3, nav_brick_pack, nav_brick_find_regions, nav_brick_find_crossings, nav_voxels_keep_clear,
};

nav_status nav_voxels_check_layout(const nav_layout *layout, const nav_limits *limits, nav_error *error)
{
    return nav_tile_map_check(&form, *layout, limits, error);
}

nav_status nav_voxels_create(const nav_layout *layout, nav_tile_source *source, void *context,
                             const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error)
{
    return nav_tile_map_create(&form, *layout, source, context, areas, limits, map, error);
}

void nav_brick_clear(nav_canvas *canvas, nav_voxel size)
{
    nav_canvas_clear(canvas, NAV_BRICK_SHIFT, size);
}

static nav_point position(const nav_map *map, nav_node node)
{
    const nav_voxels *voxels = (const nav_voxels *)map;
    nav_voxel at = nav_voxel_of(voxels, node);
    return nav_cells_to_world(voxels, at.x, at.y, at.z);
}

const nav_map_kind nav_voxel_kind = {
    .name = "voxel",
    .noun = "voxel map",
    NAV_MAP_OF_TILES,
    .takes_solids = true,
    .position = position,
    .ground_position = position,
    .open_view = nav_tile_view_open,
    .arcs = nav_voxels_arcs,
    .line_cost = nav_voxels_line_cost,
    .apply = {NAV_APPLY_TO_TILES},
    .save = nav_voxels_save,
    .load = nav_voxels_load,
};
