/* The connected parts of a tile, found over its runs: the stretches of a row that can be walked along. */
#pragma once

#include "engine/maps/tiles/tile.h"

/* As east walls, these part the four rows of a brick that share a word. */
#define NAV_BRICK_ROW_ENDS 0x8000800080008000

/* Fills in the tile's first_run, and returns how many runs it has. */
unsigned nav_tile_number_runs(nav_tile *tile);

/* Each gives every run its region, in a list that the tile borrows, and counts the tile's regions. */
typedef void nav_region_finder(nav_tile *tile, uint16_t *regions, unsigned run_count);
void nav_tile_find_regions(nav_tile *tile, uint16_t *regions, unsigned run_count);
void nav_brick_find_regions(nav_tile *tile, uint16_t *regions, unsigned run_count);

/* For an open cell. */
uint16_t nav_tile_region(const nav_tile *tile, unsigned cell);

/* Pairs of regions, one of a tile and one of the next along an axis, that can step into each other. */
typedef struct {
    size_t count;
    uint16_t pairs[NAV_BRICK_LAYER][2];
} nav_crossings;

typedef void nav_crossing_finder(const nav_tile *near, const nav_tile *far, int axis, nav_crossings *found);
void nav_tile_find_crossings(const nav_tile *near, const nav_tile *far, int axis, nav_crossings *found);
void nav_brick_find_crossings(const nav_tile *near, const nav_tile *far, int axis, nav_crossings *found);
