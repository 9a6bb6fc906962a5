#include "engine/maps/tiles/easels.h"

#include <stdlib.h>

enum { EASELS = 512 };

typedef struct {
    nav_canvas *canvas;
    uint32_t tile;
    bool in_use;
} easel;

struct nav_easels {
    nav_chunks *tiles;
    nav_packer *pack;
    nav_scratch *scratch;
    easel stands[EASELS];
};

nav_easels *nav_easels_create(nav_chunks *tiles, nav_packer *pack, nav_scratch *scratch)
{
    nav_easels *easels = nav_arena_zeroed(&scratch->arena, 1, sizeof *easels);
    if (easels) {
        easels->tiles = tiles;
        easels->pack = pack;
        easels->scratch = scratch;
    }
    return easels;
}

/* Rows and layers of tiles are a power of two apart, so the plain remainder would put a column on one easel. */
static easel *easel_for(nav_easels *easels, uint32_t tile)
{
    return &easels->stands[(tile + tile / EASELS * 37) % EASELS];
}

static nav_status clear_easel(nav_easels *easels, easel *stand)
{
    if (!stand->in_use)
        return NAV_OK;
    stand->in_use = false;
    NAV_TRY(nav_scratch_spend(easels->scratch, NAV_TILE_CELLS));
    nav_tile *tile = easels->pack(stand->canvas);
    if (!tile)
        return NAV_NO_MEMORY;
    if (!nav_tile_equal(tile, nav_chunks_get(easels->tiles, stand->tile)))
        return nav_chunks_set(easels->tiles, stand->tile, tile);
    nav_chunk_release(tile);
    return NAV_OK;
}

nav_status nav_easels_canvas(nav_easels *easels, uint32_t index, nav_canvas **canvas)
{
    easel *stand = easel_for(easels, index);
    if (!stand->in_use || stand->tile != index) {
        NAV_TRY(clear_easel(easels, stand));
        if (!stand->canvas)
            stand->canvas = nav_arena_alloc(&easels->scratch->arena, 1, sizeof *stand->canvas);
        if (!stand->canvas)
            return NAV_NO_MEMORY;
        nav_tile_unpack(nav_chunks_get(easels->tiles, index), stand->canvas);
        stand->tile = index;
        stand->in_use = true;
    }
    *canvas = stand->canvas;
    return NAV_OK;
}

nav_status nav_easels_pack_all(nav_easels *easels)
{
    for (size_t i = 0; i < EASELS; i++)
        NAV_TRY(clear_easel(easels, &easels->stands[i]));
    return NAV_OK;
}

static nav_status refuse_outside(nav_cells cells, size_t i, const int32_t size[3], nav_error *error)
{
    nav_cell cell = cells.items[i];
    if (cells.z)
        return NAV_FAIL(error, NAV_INVALID,
                        "voxel [%d,%d,%d] is outside the map, which runs from [0,0,0] to [%d,%d,%d]", cell.x, cell.y,
                        cells.z[i], size[0] - 1, size[1] - 1, size[2] - 1);
    return NAV_FAIL(error, NAV_INVALID, "cell [%d,%d] is outside the grid, which runs from [0,0] to [%d,%d]", cell.x,
                    cell.y, size[0] - 1, size[1] - 1);
}

nav_status nav_check_cells(const nav_map *map, const int32_t size[3], nav_cells cells, const char *member,
                           nav_error *error)
{
    for (size_t i = 0; cells.items && i < cells.count; i++) {
        nav_status status = NAV_OK;
        if ((cells.z ? 3 : 2) != map->dimensions)
            status = NAV_FAIL(error, NAV_INVALID, "a cell of this map has %d coordinates", map->dimensions);
        else if ((uint32_t)cells.items[i].x >= (uint32_t)size[0] || (uint32_t)cells.items[i].y >= (uint32_t)size[1] ||
                 (cells.z && (uint32_t)cells.z[i] >= (uint32_t)size[2]))
            status = refuse_outside(cells, i, size, error);
        NAV_TRY(nav_in_member(error, member, nav_in_item(error, i, status)));
    }
    return NAV_OK;
}

nav_status nav_brush_init(nav_brush *brush, nav_draft *draft, const nav_edit *edit, const int32_t size[3],
                          nav_error *error)
{
    const nav_cells *rect = &edit->rect;
    if (!edit->cells.items == !rect->items)
        return NAV_FAIL(error, NAV_INVALID, "set_cells takes either \"cells\" or \"rect\"");
    if (edit->blocked == NAV_UNSET && isnan(edit->cost) && !edit->area)
        return NAV_FAIL(error, NAV_INVALID, "set_cells needs \"blocked\", \"cost\" or \"area\"");
    NAV_TRY(nav_check_cells(draft->map, size, edit->cells, "cells", error));
    NAV_TRY(nav_check_cells(draft->map, size, *rect, "rect", error));
    if (rect->items && (rect->items[0].x > rect->items[1].x || rect->items[0].y > rect->items[1].y ||
                        (rect->z && rect->z[0] > rect->z[1])))
        return NAV_FAIL_AT(error, "rect", NAV_INVALID,
                           "the low corner comes first: none of its coordinates is above the other's");
    *brush = (nav_brush){.easels = draft->state, .edit = edit};
    return nav_areas_intern(&draft->map->areas, edit->area, &brush->area, error);
}

void nav_brush_finish(nav_brush *brush)
{
    nav_chunk_release(brush->before);
}

nav_status nav_brush_stroke(nav_brush *brush, nav_node first, unsigned count)
{
    const nav_edit *edit = brush->edit;
    nav_canvas *canvas;
    NAV_TRY(nav_easels_canvas(brush->easels, first / NAV_TILE_CELLS, &canvas));
    first %= NAV_TILE_CELLS;
    uint64_t span = nav_bit_span(first % NAV_TILE, first % NAV_TILE + count - 1),
             *open = &canvas->open[first / NAV_TILE];
    if (edit->blocked != NAV_UNSET)
        *open = edit->blocked == NAV_YES ? *open & ~span : *open | span;
    for (unsigned cell = first; cell < first + count; cell++) {
        canvas->cost[cell] = isnan(edit->cost) ? canvas->cost[cell] : edit->cost;
        canvas->area[cell] = edit->area ? brush->area : canvas->area[cell];
    }
    return nav_scratch_spend(brush->easels->scratch, 8);
}

nav_status nav_brush_cover(nav_brush *brush, uint32_t index)
{
    nav_easels *easels = brush->easels;
    NAV_TRY(clear_easel(easels, easel_for(easels, index)));
    const nav_tile *tile = nav_chunks_get(easels->tiles, index);
    if (tile == brush->before) {
        NAV_TRY(nav_scratch_spend(easels->scratch, 8));
        return nav_chunks_set(easels->tiles, index, nav_chunk_retain(brush->after));
    }
    nav_chunk_release(brush->before);
    brush->before = nav_chunk_retain(tile);
    for (unsigned word = 0; word < NAV_TILE; word++)
        NAV_TRY(nav_brush_stroke(brush, index * NAV_TILE_CELLS + word * NAV_TILE, NAV_TILE));
    NAV_TRY(clear_easel(easels, easel_for(easels, index)));
    brush->after = nav_chunks_get(easels->tiles, index);
    return NAV_OK;
}

nav_status nav_brush_dot(nav_brush *brush, nav_node *nodes, size_t count)
{
    qsort(nodes, count, sizeof *nodes, nav_compare_nodes);
    for (size_t i = 0; i < count; i++)
        NAV_TRY(nav_brush_stroke(brush, nodes[i], 1));
    return NAV_OK;
}
