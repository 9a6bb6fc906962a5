/* The edit set_cells. */
#include <stdlib.h>

#include "engine/maps/tiles/easels.h"
#include "engine/maps/tiles/internal.h"

typedef struct {
    nav_draft *draft;
    nav_tile_map *map;
    const nav_edit *edit;
    nav_area area;
    const nav_tile *before, *after; /* the last tile that was covered whole, so that plain ground stays one tile */
} brush;

static nav_voxel cell_at(nav_cells cells, size_t i)
{
    return (nav_voxel){cells.items[i].x, cells.items[i].y, cells.z ? cells.z[i] : 0};
}

static nav_status check_cell(const nav_tile_map *map, nav_cells cells, size_t i, nav_error *error)
{
    nav_voxel at = cell_at(cells, i), size = map->layout.size;
    if ((cells.z ? 3 : 2) != map->map.dimensions)
        return NAV_FAIL(error, NAV_INVALID, "a cell of this map has %d coordinates", map->map.dimensions);
    if (nav_holds_cell(map, at))
        return NAV_OK;
    if (cells.z)
        return NAV_FAIL(error, NAV_INVALID,
                        "voxel [%d,%d,%d] is outside the map, which runs from [0,0,0] to [%d,%d,%d]", at.x, at.y, at.z,
                        size.x - 1, size.y - 1, size.z - 1);
    return NAV_FAIL(error, NAV_INVALID, "cell [%d,%d] is outside the grid, which runs from [0,0] to [%d,%d]", at.x,
                    at.y, size.x - 1, size.y - 1);
}

nav_status nav_check_cells(const nav_tile_map *map, nav_cells cells, const char *member, nav_error *error)
{
    for (size_t i = 0; cells.items && i < cells.count; i++)
        NAV_TRY(nav_in_member(error, member, nav_in_item(error, i, check_cell(map, cells, i, error))));
    return NAV_OK;
}

/* Paints cells of a tile that follow each other within one word. */
static nav_status stroke(brush *run, nav_node first, unsigned count)
{
    const nav_edit *edit = run->edit;
    nav_canvas *canvas;
    NAV_TRY(nav_easels_canvas(run->draft->state, first / NAV_TILE_CELLS, &canvas));
    first %= NAV_TILE_CELLS;
    uint64_t span = nav_bit_span(first % NAV_TILE, first % NAV_TILE + count - 1),
             *open = &canvas->open[first / NAV_TILE];
    if (edit->blocked != NAV_UNSET)
        *open = edit->blocked == NAV_YES ? *open & ~span : *open | span;
    for (unsigned cell = first; cell < first + count; cell++) {
        canvas->cost[cell] = isnan(edit->cost) ? canvas->cost[cell] : edit->cost;
        canvas->area[cell] = edit->area ? run->area : canvas->area[cell];
    }
    return nav_scratch_spend(run->draft->scratch, 8);
}

static nav_status cover_tile(brush *run, uint32_t index)
{
    nav_chunks *tiles = &run->map->tiles;
    NAV_TRY(nav_easels_pack(run->draft->state, index));
    const nav_tile *tile = nav_chunks_get(tiles, index);
    if (tile == run->before) {
        NAV_TRY(nav_scratch_spend(run->draft->scratch, 8));
        return nav_chunks_set(tiles, index, nav_chunk_retain(run->after));
    }
    nav_chunk_release(run->before);
    run->before = nav_chunk_retain(tile);
    for (unsigned word = 0; word < NAV_TILE; word++)
        NAV_TRY(stroke(run, index * NAV_TILE_CELLS + word * NAV_TILE, NAV_TILE));
    NAV_TRY(nav_easels_pack(run->draft->state, index));
    run->after = nav_chunks_get(tiles, index);
    return NAV_OK;
}

/* How many cells from `start` on, up to `end`, lie in one tile. */
static int32_t stretch(const brush *run, int32_t start, int32_t end)
{
    int32_t last = start | ((1 << run->map->shift) - 1);
    return (last < end ? last : end) - start + 1;
}

static nav_status paint_in_tile(brush *run, nav_voxel low, nav_voxel high)
{
    nav_voxel size = {stretch(run, low.x, high.x), stretch(run, low.y, high.y), stretch(run, low.z, high.z)};
    if (size.x * size.y * size.z == NAV_TILE_CELLS)
        return cover_tile(run, nav_tile_index(run->map, low));
    for (int32_t z = low.z; z < low.z + size.z; z++)
        for (int32_t y = low.y; y < low.y + size.y; y++)
            NAV_TRY(stroke(run, nav_cell_node(run->map, (nav_voxel){low.x, y, z}), (unsigned)size.x));
    return NAV_OK;
}

static nav_status paint_rect(brush *run, nav_voxel low, nav_voxel high, nav_error *error)
{
    if (low.x > high.x || low.y > high.y || low.z > high.z)
        return NAV_FAIL_AT(error, "rect", NAV_INVALID,
                           "the low corner comes first: none of its coordinates is above the other's");
    nav_note_changed_cells(run->draft, low, high);
    for (int32_t z = low.z; z <= high.z; z += stretch(run, z, high.z))
        for (int32_t y = low.y; y <= high.y; y += stretch(run, y, high.y))
            for (int32_t x = low.x; x <= high.x; x += stretch(run, x, high.x))
                NAV_TRY(paint_in_tile(run, (nav_voxel){x, y, z}, high));
    return NAV_OK;
}

/* In the order of their numbers, so that each tile is unpacked once however they are scattered. */
static nav_status paint_cells(brush *run, nav_cells cells)
{
    nav_nodes *nodes = &run->draft->scratch->stack;
    if (!NAV_RESERVE(nodes, cells.count + 1))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < cells.count; i++) {
        nodes->items[i] = nav_cell_node(run->map, cell_at(cells, i));
        nav_note_changed_cells(run->draft, cell_at(cells, i), cell_at(cells, i));
    }
    qsort(nodes->items, cells.count, sizeof *nodes->items, nav_compare_nodes);
    for (size_t i = 0; i < cells.count; i++)
        NAV_TRY(stroke(run, nodes->items[i], 1));
    return NAV_OK;
}

nav_status nav_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    brush run = {draft, (nav_tile_map *)draft->map, edit};
    if (!edit->cells.items == !edit->rect.items)
        return NAV_FAIL(error, NAV_INVALID, "set_cells takes either \"cells\" or \"rect\"");
    if (edit->blocked == NAV_UNSET && isnan(edit->cost) && !edit->area)
        return NAV_FAIL(error, NAV_INVALID, "set_cells needs \"blocked\", \"cost\" or \"area\"");
    NAV_TRY(nav_check_cells(run.map, edit->cells, "cells", error));
    NAV_TRY(nav_check_cells(run.map, edit->rect, "rect", error));
    NAV_TRY(nav_areas_intern(&draft->map->areas, edit->area, &run.area, error));

    nav_status status = edit->rect.items ? paint_rect(&run, cell_at(edit->rect, 0), cell_at(edit->rect, 1), error)
                                         : paint_cells(&run, edit->cells);
    nav_chunk_release(run.before);
    return status;
}
