/* A grid or voxel map through a view. A filter is applied tile by tile, when a search first touches each. */
#pragma once

#include "engine/maps/tiles/tile_map.h"
#include "engine/maps/view.h"

/* Tiles as a filter leaves them, by page and place. They live in the view's arena, and a failure leaves them solid. */
typedef const nav_tile ***nav_tile_cache;

typedef struct {
    nav_view *view;
    const nav_tile_map *map;
    bool filtered;
    double radius;        /* of the agent, in cells */
    int32_t clearance;    /* how many cells away a blocked one can matter to that; 0 for none */
    const int32_t *reach; /* on a grid, by distance in rows: how far along the row it does */
    nav_tile_cache before_clearance, tiles;
    struct nav_passages *passages;
    nav_arc arcs[26];
} nav_tile_view;

static inline nav_tile_view *nav_tile_view_of(const nav_view *view)
{
    return view->state;
}

const nav_tile *nav_filtered_tile(nav_tile_view *cells, uint32_t index);

/* For the index of a tile that is inside the map. */
static inline const nav_tile *nav_view_tile(nav_tile_view *cells, uint32_t index)
{
    return cells->filtered ? nav_filtered_tile(cells, index) : nav_chunks_get(&cells->map->tiles, index);
}
