/* Tiles as a query's filter leaves them. They live in the view's arena, and a failure leaves them solid. */
#pragma once

#include "engine/maps/tiles/tile.h"
#include "engine/maps/view.h"

/* Zeroed. NULL, with the view failed, when memory runs out. */
void *nav_view_alloc(nav_view *view, size_t count, size_t size);

/* The tile's terrains under the view's factors: its own if none applies. Adds the forbidden cells to `closed`. */
const nav_terrain *nav_tile_weigh(nav_view *view, const nav_tile *tile, uint64_t *closed);
/* The tile itself if nothing changes. A copy points into the original, and its regions are not kept up. */
const nav_tile *nav_tile_derive(nav_view *view, const nav_tile *tile, const uint64_t *closed,
                                const nav_terrain *terrains);

/* Makes each tile when it is first wanted. */
typedef struct {
    const nav_tile ***pages;
} nav_tile_cache;

typedef const nav_tile *nav_tile_maker(nav_view *view, uint32_t index);

void nav_tile_cache_init(nav_tile_cache *cache, nav_view *view, const nav_chunks *tiles);
const nav_tile *nav_tile_cache_fill(nav_tile_cache *cache, nav_view *view, uint32_t index, nav_tile_maker *make);

static inline const nav_tile *nav_tile_cached(nav_tile_cache *cache, nav_view *view, uint32_t index,
                                              nav_tile_maker *make)
{
    const nav_tile **page = cache->pages[index >> NAV_PAGE_SHIFT];
    const nav_tile *tile = page ? page[index % NAV_PAGE_CHUNKS] : NULL;
    return tile ? tile : nav_tile_cache_fill(cache, view, index, make);
}

/* A blocked cell d cells away begins d - 0.5 away. The margin keeps a radius that just fits from being rounded up. */
static inline int32_t nav_cells_nearer_than(double distance)
{
    return (int32_t)ceil(distance - 0.5 - 1e-9);
}
