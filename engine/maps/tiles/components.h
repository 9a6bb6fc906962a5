/* Which cells of a tiled map are connected. Each tile knows its own regions; this joins those on the tiles' edges. */
#pragma once

#include "engine/base/marks.h"
#include "engine/maps/tiles/tile.h"

typedef struct nav_components nav_components; /* a chunk */

/* Pairs of regions, one of a tile and one of the next along an axis, that can step into each other. */
typedef struct {
    size_t count;
    uint16_t pairs[NAV_BRICK_LAYER][2];
} nav_crossings;

typedef struct {
    const void *map;
    const nav_chunks *tiles;
    uint32_t strides[3]; /* from a tile's index to the next one's along each axis; 0 for an axis that is not there */
    /* `found` comes empty. The index may be that of a tile that only pads a row. */
    void (*find_crossings)(const void *map, uint32_t index, int axis, nav_crossings *found);
} nav_tiling;

static inline void nav_crossings_add(nav_crossings *found, uint16_t near, uint16_t far)
{
    const uint16_t pair[2] = {near, far};
    if (found->count == 0 || memcmp(found->pairs[found->count - 1], pair, sizeof pair) != 0)
        memcpy(found->pairs[found->count++], pair, sizeof pair);
}

/* NULL when memory runs out. */
const nav_components *nav_components_create(const nav_tiling *tiling);
/* Whether two versions of a map can share their components, because the tiles that differ connect as they did. */
bool nav_tilings_connect_alike(const nav_tiling *a, const nav_tiling *b);
/* For an open cell. Connected cells, and only those, give the same number. */
uint64_t nav_component_of(const nav_components *components, const nav_chunks *tiles, nav_node node);
