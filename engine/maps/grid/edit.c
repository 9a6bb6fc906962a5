/* Edits of a grid. Tiles are spread on canvases while a PATCH works on them, and packed once at its end. */
#include "engine/maps/grid/internal.h"

#include <stdlib.h>

enum { EASELS = 512 };

typedef struct {
    nav_canvas *canvas;
    uint32_t tile;
    bool in_use;
} easel;

nav_status nav_grid_begin_draft(nav_draft *draft)
{
    const nav_grid *base = (const nav_grid *)draft->base;
    draft->state = nav_arena_zeroed(&draft->scratch->arena, EASELS, sizeof(easel));
    nav_grid *grid = draft->state ? nav_alloc_zeroed(1, sizeof *grid) : NULL;
    if (!grid)
        return NAV_NO_MEMORY;
    draft->map = &grid->map;
    NAV_TRY(nav_map_init_copy(&grid->map, &base->map));
    grid->layout = base->layout;
    grid->tiles_across = base->tiles_across;
    grid->tiles_down = base->tiles_down;
    grid->tile_row_shift = base->tile_row_shift;
    return nav_chunks_copy(&grid->tiles, nav_grid_ground(base)); /* the world is laid on it again at the end */
}

static easel *easel_for(nav_draft *draft, uint32_t tile)
{
    return &((easel *)draft->state)[tile % EASELS];
}

static nav_status clear_easel(nav_draft *draft, easel *stand)
{
    if (!stand->in_use)
        return NAV_OK;
    stand->in_use = false;
    NAV_TRY(nav_scratch_spend(draft->scratch, NAV_TILE_CELLS));
    nav_grid *grid = (nav_grid *)draft->map;
    nav_tile *tile = nav_tile_pack(stand->canvas);
    if (!tile)
        return NAV_NO_MEMORY;
    if (!nav_tile_equal(tile, nav_chunks_get(&grid->tiles, stand->tile)))
        return nav_chunks_set(&grid->tiles, stand->tile, tile);
    nav_chunk_release(tile);
    return NAV_OK;
}

static nav_status canvas_at(nav_draft *draft, nav_cell cell, nav_canvas **canvas)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    uint32_t tile = nav_grid_tile_index(grid, cell.x, cell.y);
    easel *stand = easel_for(draft, tile);
    if (!stand->in_use || stand->tile != tile) {
        NAV_TRY(clear_easel(draft, stand));
        if (!stand->canvas)
            stand->canvas = nav_arena_alloc(&draft->scratch->arena, 1, sizeof *stand->canvas);
        if (!stand->canvas)
            return NAV_NO_MEMORY;
        nav_tile_unpack(nav_chunks_get(&grid->tiles, tile), stand->canvas);
        stand->tile = tile;
        stand->in_use = true;
    }
    *canvas = stand->canvas;
    return NAV_OK;
}

static void note_change(nav_draft *draft, nav_cell low, nav_cell high)
{
    nav_box box = nav_grid_box((const nav_grid *)draft->map, low, high);
    nav_box_include(&draft->changed, box.low);
    nav_box_include(&draft->changed, box.high);
}

/* `low` and `high` lie in one tile. */
static nav_status paint(nav_draft *draft, const nav_edit *edit, nav_area area, nav_cell low, nav_cell high)
{
    nav_canvas *canvas;
    NAV_TRY(canvas_at(draft, low, &canvas));
    note_change(draft, low, high);
    uint64_t span = nav_bit_span(low.x % NAV_TILE, high.x % NAV_TILE);
    for (int y = low.y; y <= high.y; y++) {
        uint64_t *open = &canvas->open[y % NAV_TILE];
        if (edit->blocked != NAV_UNSET)
            *open = edit->blocked == NAV_YES ? *open & ~span : *open | span;
        for (unsigned cell = nav_cell_in_tile(low.x, y); cell <= nav_cell_in_tile(high.x, y); cell++) {
            canvas->cost[cell] = isnan(edit->cost) ? canvas->cost[cell] : edit->cost;
            canvas->area[cell] = edit->area ? area : canvas->area[cell];
        }
    }
    return nav_scratch_spend(draft->scratch, (size_t)(high.y - low.y + 1) * 8);
}

/* The last tile that was covered whole, before and after, so that plain ground stays one shared tile. */
typedef struct {
    const nav_tile *before, *after;
} last_cover;

static nav_status cover_tile(nav_draft *draft, const nav_edit *edit, nav_area area, nav_cell corner, last_cover *last)
{
    nav_grid *grid = (nav_grid *)draft->map;
    uint32_t index = nav_grid_tile_index(grid, corner.x, corner.y);
    nav_cell far = {corner.x + NAV_TILE - 1, corner.y + NAV_TILE - 1};
    NAV_TRY(clear_easel(draft, easel_for(draft, index)));
    const nav_tile *tile = nav_chunks_get(&grid->tiles, index);
    if (tile == last->before) {
        note_change(draft, corner, far);
        NAV_TRY(nav_scratch_spend(draft->scratch, 8));
        return nav_chunks_set(&grid->tiles, index, nav_chunk_retain(last->after));
    }
    nav_chunk_release(last->before);
    last->before = nav_chunk_retain(tile);
    NAV_TRY(paint(draft, edit, area, corner, far));
    NAV_TRY(clear_easel(draft, easel_for(draft, index)));
    last->after = nav_chunks_get(&grid->tiles, index);
    return NAV_OK;
}

static int32_t end_in_tile(int32_t start, int32_t end)
{
    return (start | (NAV_TILE - 1)) < end ? start | (NAV_TILE - 1) : end;
}

static nav_status paint_rect(nav_draft *draft, const nav_edit *edit, nav_area area, nav_cell low, nav_cell high)
{
    last_cover last = {NULL, NULL};
    nav_status status = NAV_OK;
    for (int32_t y = low.y; status == NAV_OK && y <= high.y; y = end_in_tile(y, high.y) + 1) {
        for (int32_t x = low.x; status == NAV_OK && x <= high.x; x = end_in_tile(x, high.x) + 1) {
            nav_cell from = {x, y}, to = {end_in_tile(x, high.x), end_in_tile(y, high.y)};
            bool whole = to.x - x == NAV_TILE - 1 && to.y - y == NAV_TILE - 1;
            status = whole ? cover_tile(draft, edit, area, from, &last) : paint(draft, edit, area, from, to);
        }
    }
    nav_chunk_release(last.before);
    return status;
}

static nav_status check_cells(const nav_draft *draft, nav_cells cells, const char *member, nav_error *error)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    for (size_t i = 0; i < cells.count; i++) {
        nav_cell cell = cells.items[i];
        if (nav_grid_holds(grid, cell.x, cell.y))
            continue;
        nav_error_describe(error, "cell [%d,%d] is outside the grid, which runs from [0,0] to [%d,%d]", cell.x, cell.y,
                           grid->layout.width - 1, grid->layout.height - 1);
        return nav_in_member(error, member, nav_in_item(error, i, NAV_INVALID));
    }
    return NAV_OK;
}

/* In the order of their tiles, so that each is unpacked once however the cells are scattered. */
static nav_status paint_cells(nav_draft *draft, const nav_edit *edit, nav_area area)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    nav_nodes *nodes = &draft->scratch->stack;
    if (!NAV_RESERVE(nodes, edit->cells.count + 1))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < edit->cells.count; i++)
        nodes->items[i] = nav_grid_node(grid, edit->cells.items[i].x, edit->cells.items[i].y);
    qsort(nodes->items, edit->cells.count, sizeof(nav_node), nav_compare_nodes);
    for (size_t i = 0; i < edit->cells.count; i++)
        NAV_TRY(paint(draft, edit, area, nav_grid_cell(grid, nodes->items[i]), nav_grid_cell(grid, nodes->items[i])));
    return NAV_OK;
}

nav_status nav_grid_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    if (!edit->cells.items == !edit->rect.items)
        return NAV_FAIL(error, NAV_INVALID, "set_cells takes either \"cells\" or \"rect\"");
    if (edit->blocked == NAV_UNSET && isnan(edit->cost) && !edit->area)
        return NAV_FAIL(error, NAV_INVALID, "set_cells needs \"blocked\", \"cost\" or \"area\"");
    NAV_TRY(check_cells(draft, edit->cells, "cells", error));
    NAV_TRY(check_cells(draft, edit->rect, "rect", error));
    nav_area area;
    NAV_TRY(nav_areas_intern(&draft->map->areas, edit->area, &area, error));
    if (!edit->rect.items)
        return paint_cells(draft, edit, area);
    nav_cell low = edit->rect.items[0], high = edit->rect.items[1];
    if (low.x > high.x || low.y > high.y)
        return NAV_FAIL_AT(error, "rect", NAV_INVALID,
                           "the low corner comes first: [[x0,y0],[x1,y1]], x0 <= x1, y0 <= y1");
    return paint_rect(draft, edit, area, low, high);
}

nav_status nav_grid_set_wall(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    NAV_TRY(check_cells(draft, edit->between, "between", error));
    nav_cell a = edit->between.items[0], b = edit->between.items[1];
    if (abs(a.x - b.x) + abs(a.y - b.y) != 1)
        return NAV_FAIL_AT(error, "between", NAV_INVALID, "a wall stands between two cells that share a side");
    nav_cell first = a.x + a.y < b.x + b.y ? a : b;
    nav_canvas *canvas;
    NAV_TRY(canvas_at(draft, first, &canvas));
    uint64_t *walls = &(a.y == b.y ? canvas->east_walls : canvas->south_walls)[first.y % NAV_TILE];
    uint64_t bit = 1ULL << first.x % NAV_TILE;
    *walls = edit->blocked == NAV_NO ? *walls & ~bit : *walls | bit;
    note_change(draft, a, a);
    note_change(draft, b, b);
    return NAV_OK;
}

nav_status nav_grid_seal_draft(nav_draft *draft)
{
    for (uint32_t i = 0; i < EASELS; i++)
        NAV_TRY(clear_easel(draft, easel_for(draft, i)));
    if (!nav_world_is_empty(&draft->map->world))
        NAV_TRY(nav_grid_lay_world(draft));
    return nav_grid_seal((nav_grid *)draft->map, (const nav_grid *)draft->base);
}
