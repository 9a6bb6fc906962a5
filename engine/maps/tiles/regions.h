/* The connected parts of a tile, found over its runs: the stretches of a row that can be walked along. */
#pragma once

#include "engine/maps/tiles/tile.h"

/* As east walls, these part the four rows of a brick that share a word. */
#define NAV_BRICK_ROW_ENDS 0x8000800080008000

static inline uint64_t nav_run_starts(const uint64_t *open, const uint64_t *east_walls, int y)
{
    return open[y] & ~((open[y] & ~east_walls[y]) << 1);
}

/* Each gives every run its region, and counts the tile's regions. */
typedef void nav_region_finder(nav_tile *tile, uint16_t *regions, unsigned run_count);
void nav_tile_find_regions(nav_tile *tile, uint16_t *regions, unsigned run_count);
void nav_brick_find_regions(nav_tile *tile, uint16_t *regions, unsigned run_count);
