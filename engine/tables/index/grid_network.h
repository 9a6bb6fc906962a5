/*
 * The junctions of a grid with 8 moves and no walls are the cells diagonally off the corners of what is blocked (the
 * subgoals of Uras, Koenig and Hernández), and the cells on both sides of a change of cost. Two are joined if the
 * parallelogram of all the shortest ways between them is open, and holds no other that would serve. As in a visibility
 * graph, a corner serves only the ways that pass it, not those that head into it or away from it.
 */
#pragma once

#include "engine/maps/grid/grid.h"
#include "engine/tables/index/junctions.h"

/* Lines of bits, with a blocked border: the cell (x, y) is bit x + 1 of row y + 1, and bit y + 1 of column x + 1. */
typedef struct {
    uint64_t *words;
    size_t stride;
} nav_bit_lines;

typedef struct {
    nav_junctions junctions;
    bool one_cost;
    nav_bit_lines blocked, corners; /* the second has every junction */
    /* What ends a run along a row or a column: blocked cells, and junctions that serve a way of that slant.
     * The slant is 0 for ways on which x and y rise or fall together. */
    nav_bit_lines stops[2][2];
    uint32_t *corners_before; /* by word of `corners` */
    nav_cell *cells;
} nav_grid_network;

static inline uint64_t *nav_line_word(nav_bit_lines lines, int line, int along)
{
    return &lines.words[(size_t)(line + 1) * lines.stride + (unsigned)(along + 1) / 64];
}

static inline uint64_t nav_line_mask(int along)
{
    return 1ULL << (unsigned)(along + 1) % 64;
}

static inline bool nav_line_has(nav_bit_lines lines, int line, int along)
{
    return *nav_line_word(lines, line, along) & nav_line_mask(along);
}

static inline double nav_network_cost(const nav_grid_network *own, nav_cell at)
{
    const nav_tile *tile = nav_grid_tile((const nav_grid *)own->junctions.map, at.x, at.y);
    return nav_tile_terrain(tile, nav_cell_in_tile(at.x, at.y))->cost;
}

nav_prospect nav_grid_prospect(const nav_map *map);
nav_status nav_grid_network_find(nav_junctions *junctions, nav_view *view);
void nav_grid_network_finish(nav_junctions *junctions);
