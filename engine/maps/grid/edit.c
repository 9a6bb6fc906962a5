/* Edits of a grid. */
#include "engine/maps/grid/internal.h"
#include "engine/maps/tiles/easels.h"

#include <stdlib.h>

nav_status nav_grid_begin_draft(nav_draft *draft)
{
    const nav_grid *base = (const nav_grid *)draft->base;
    nav_grid *grid = nav_alloc_zeroed(1, sizeof *grid);
    if (!grid)
        return NAV_NO_MEMORY;
    draft->map = &grid->map;
    NAV_TRY(nav_map_init_copy(&grid->map, &base->map));
    grid->layout = base->layout;
    grid->tiles_across = base->tiles_across;
    grid->tiles_down = base->tiles_down;
    grid->tile_row_shift = base->tile_row_shift;
    draft->state = nav_easels_create(&grid->tiles, nav_tile_pack, draft->scratch);
    if (!draft->state)
        return NAV_NO_MEMORY;
    return nav_chunks_copy(&grid->tiles, nav_grid_ground(base)); /* the world is laid on it again at the end */
}

static void note_change(nav_draft *draft, nav_cell low, nav_cell high)
{
    nav_box box = nav_grid_box((const nav_grid *)draft->map, low, high);
    nav_box_include(&draft->changed, box.low);
    nav_box_include(&draft->changed, box.high);
}

static int32_t end_in_tile(int32_t start, int32_t end)
{
    return (start | (NAV_TILE - 1)) < end ? start | (NAV_TILE - 1) : end;
}

static nav_status paint_rect(nav_draft *draft, nav_brush *brush, nav_cell low, nav_cell high)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    note_change(draft, low, high);
    for (int32_t y = low.y; y <= high.y; y = end_in_tile(y, high.y) + 1) {
        for (int32_t x = low.x; x <= high.x; x = end_in_tile(x, high.x) + 1) {
            int32_t across = end_in_tile(x, high.x) - x + 1, down = end_in_tile(y, high.y) - y + 1;
            if (across * down == NAV_TILE_CELLS)
                NAV_TRY(nav_brush_cover(brush, nav_grid_tile_index(grid, x, y)));
            else
                for (int32_t row = y; row < y + down; row++)
                    NAV_TRY(nav_brush_stroke(brush, nav_grid_node(grid, x, row), (unsigned)across));
        }
    }
    return NAV_OK;
}

static nav_status paint_cells(nav_draft *draft, nav_brush *brush, nav_cells cells)
{
    nav_nodes *nodes = &draft->scratch->stack;
    if (!NAV_RESERVE(nodes, cells.count + 1))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < cells.count; i++) {
        nodes->items[i] = nav_grid_node((const nav_grid *)draft->map, cells.items[i].x, cells.items[i].y);
        note_change(draft, cells.items[i], cells.items[i]);
    }
    return nav_brush_dot(brush, nodes->items, cells.count);
}

nav_status nav_grid_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_grid_layout *layout = &((const nav_grid *)draft->map)->layout;
    nav_brush brush;
    NAV_TRY(nav_brush_init(&brush, draft, edit, (int32_t[]){layout->width, layout->height, 1}, error));
    nav_status status = edit->rect.items ? paint_rect(draft, &brush, edit->rect.items[0], edit->rect.items[1])
                                         : paint_cells(draft, &brush, edit->cells);
    nav_brush_finish(&brush);
    return status;
}

nav_status nav_grid_set_wall(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    const int32_t size[3] = {grid->layout.width, grid->layout.height, 1};
    NAV_TRY(nav_check_cells(draft->map, size, edit->between, "between", error));
    nav_cell a = edit->between.items[0], b = edit->between.items[1];
    if (abs(a.x - b.x) + abs(a.y - b.y) != 1)
        return NAV_FAIL_AT(error, "between", NAV_INVALID, "a wall stands between two cells that share a side");
    nav_cell first = a.x + a.y < b.x + b.y ? a : b;
    nav_canvas *canvas;
    NAV_TRY(nav_easels_canvas(draft->state, nav_grid_tile_index(grid, first.x, first.y), &canvas));
    uint64_t *walls = &(a.y == b.y ? canvas->east_walls : canvas->south_walls)[first.y % NAV_TILE];
    uint64_t bit = 1ULL << first.x % NAV_TILE;
    *walls = edit->blocked == NAV_NO ? *walls & ~bit : *walls | bit;
    note_change(draft, a, a);
    note_change(draft, b, b);
    return NAV_OK;
}

nav_status nav_grid_seal_draft(nav_draft *draft)
{
    NAV_TRY(nav_easels_pack_all(draft->state));
    if (!nav_world_is_empty(&draft->map->world))
        NAV_TRY(nav_grid_lay_world(draft));
    return nav_grid_seal((nav_grid *)draft->map, (const nav_grid *)draft->base);
}
