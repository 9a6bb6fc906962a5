#include "engine/maps/grid/internal.h"

static int row_shift_for(int32_t tiles_across)
{
    int shift = 0;
    while (1 << shift < tiles_across)
        shift++;
    return shift;
}

static int32_t tiles_for(int32_t cells)
{
    return (cells - 1) / NAV_TILE + 1;
}

nav_status nav_grid_check_layout(const nav_grid_layout *layout, const nav_limits *limits, nav_error *error)
{
    if (layout->width < 1 || layout->height < 1)
        return NAV_FAIL(error, NAV_INVALID, "a grid needs at least one cell");
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_CELLS, (double)layout->width * layout->height, error));
    uint64_t tiles = (uint64_t)tiles_for(layout->height) << row_shift_for(tiles_for(layout->width));
    if (tiles * NAV_TILE_CELLS > 1ULL << 31)
        return NAV_FAIL(error, NAV_TOO_LARGE,
                        "%d by %d cells is too long and thin: a grid has at most %d tiles of 64x64", layout->width,
                        layout->height, (int)((1ULL << 31) / NAV_TILE_CELLS));
    double far_x = layout->origin.x + (layout->width - 1) * layout->cell_size;
    double far_y = layout->origin.y + (layout->height - 1) * layout->cell_size;
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_MAGNITUDE, nav_max(far_x, far_y), error));
    double furthest = nav_max(nav_max(far_x, far_y), nav_max(-layout->origin.x, -layout->origin.y));
    return nav_check_cell_size(layout->cell_size, furthest, error);
}

nav_status nav_grid_seal(nav_grid *grid, const nav_grid *base)
{
    nav_tally tally = nav_chunks_tally(&grid->tiles, nav_tile_tally);
    grid->map.node_count = tally.walkable;
    grid->map.min_cost = tally.walkable ? tally.min_cost : 1;
    grid->max_cost = tally.walkable ? tally.max_cost : 1;
    grid->has_walls = tally.flagged > 0;
    NAV_TRY(nav_grid_find_components(grid, base));
    grid->map.bytes = sizeof *grid + tally.bytes + ((const nav_chunk *)grid->components)->size;
    return NAV_OK;
}

static nav_status paint_open(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    for (int y = 0; y < size.y; y++)
        canvas->open[y] = nav_bit_span(0, size.x - 1);
    return NAV_OK;
}

static nav_status paint_tiles(nav_grid *grid, nav_grid_painter *paint, void *context, nav_canvas *canvas,
                              nav_error *error)
{
    const nav_tile *last = NULL;
    nav_cell last_size = {0, 0};
    for (uint32_t index = 0; index < grid->tiles.count; index++) {
        nav_cell corner = nav_grid_tile_corner(grid, index), size = nav_grid_tile_size(grid, corner);
        if (size.x <= 0)
            continue;
        const nav_tile *tile = NULL;
        if (paint || size.x != last_size.x || size.y != last_size.y) {
            nav_tile_unpack(&nav_solid_tile, canvas);
            NAV_TRY((paint ? paint : paint_open)(context, corner, size, canvas, error));
            tile = nav_tile_pack(canvas);
            if (!tile)
                return NAV_NO_MEMORY;
        }
        if (!tile || (last && nav_tile_equal(tile, last))) {
            nav_chunk_release(tile);
            tile = nav_chunk_retain(last);
        }
        NAV_TRY(nav_chunks_set(&grid->tiles, index, tile));
        last = tile;
        last_size = size;
    }
    return NAV_OK;
}

nav_status nav_grid_create(const nav_grid_layout *layout, nav_grid_painter *paint, void *context,
                           const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error)
{
    NAV_TRY(nav_grid_check_layout(layout, limits, error));
    nav_grid *grid = nav_alloc_zeroed(1, sizeof *grid);
    if (!grid)
        return NAV_NO_MEMORY;
    nav_map_init(&grid->map, &nav_grid_kind);
    grid->layout = *layout;
    grid->tiles_across = tiles_for(layout->width);
    grid->tiles_down = tiles_for(layout->height);
    grid->tile_row_shift = row_shift_for(grid->tiles_across);
    uint32_t tile_count = (uint32_t)grid->tiles_down << grid->tile_row_shift;
    grid->map.dimensions = 2;
    grid->map.spacing = layout->cell_size;
    grid->map.node_limit = tile_count * NAV_TILE_CELLS;
    grid->map.metric = layout->moves == 4 ? NAV_METRIC_MANHATTAN : NAV_METRIC_OCTILE;
    grid->map.bounds = nav_grid_box(grid, (nav_cell){0, 0}, (nav_cell){layout->width - 1, layout->height - 1});

    nav_canvas *canvas = nav_alloc(1, sizeof *canvas);
    nav_status status = canvas ? nav_chunks_resize(&grid->tiles, tile_count) : NAV_NO_MEMORY;
    if (status == NAV_OK)
        status = paint_tiles(grid, paint, context, canvas, error);
    nav_free(canvas);
    if (status == NAV_OK)
        status = nav_grid_seal(grid, NULL);
    if (status != NAV_OK) {
        nav_map_release(&grid->map);
        return status;
    }
    grid->map.areas = areas ? nav_chunk_retain(*areas) : NULL;
    *map = &grid->map;
    return NAV_OK;
}

static void destroy(nav_map *map)
{
    nav_grid *grid = (nav_grid *)map;
    nav_chunks_finish(&grid->tiles);
    nav_chunks_finish(&grid->ground);
    nav_chunk_release(grid->components);
    nav_free(grid);
}

static nav_point position(const nav_map *map, nav_node node)
{
    const nav_grid *grid = (const nav_grid *)map;
    nav_cell cell = nav_grid_cell(grid, node);
    return nav_grid_to_world(grid, cell.x, cell.y);
}

static bool is_walkable(nav_view *view, nav_node node)
{
    nav_grid_view *cells = nav_grid_view_of(view);
    nav_cell cell = nav_grid_cell(cells->grid, node);
    return nav_grid_is_open(cells, cell.x, cell.y);
}

static nav_node next_node(nav_view *view, nav_node node)
{
    nav_grid_view *cells = nav_grid_view_of(view);
    for (; node < view->map->node_limit; node = (node | (NAV_TILE - 1)) + 1) {
        nav_cell cell = nav_grid_cell(cells->grid, node);
        uint64_t ahead = nav_grid_view_tile(cells, cell.x, cell.y)->open[cell.y % NAV_TILE] >> node % NAV_TILE;
        if (ahead)
            return node + (nav_node)__builtin_ctzll(ahead);
    }
    return NAV_NO_NODE;
}

const nav_map_kind nav_grid_kind = {
    .name = "grid",
    .destroy = destroy,
    .position = position,
    .ground_position = position,
    .open_view = nav_grid_open_view,
    .next_node = next_node,
    .is_walkable = is_walkable,
    .arcs = nav_grid_arcs,
    .connected = nav_grid_connected,
    .locate = nav_grid_locate,
    .visit_near = nav_grid_visit_near,
    .line_cost = nav_grid_line_cost,
    .clearance = nav_grid_clearance,
    .begin_draft = nav_grid_begin_draft,
    .apply = {[NAV_SET_CELLS] = nav_grid_set_cells,
              [NAV_SET_WALL] = nav_grid_set_wall,
              NAV_APPLY_OBSTACLES(nav_edit_world),
              NAV_APPLY_REGIONS(nav_edit_world)},
    .seal = nav_grid_seal_draft,
    .save = nav_grid_save,
    .load = nav_grid_load,
};
