/* One tile of a level through Recast, for which y is up. Any number of threads may call it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most cells that Recast's numbers have room for. */
enum { NAV_RECAST_HEIGHTS = 8190, NAV_RECAST_WIDTH = 65535, NAV_RECAST_HEADROOM = 255, NAV_RECAST_RADIUS = 126 };

typedef struct {
    const float *vertices;
    const int *triangles;
    const bool *walkable; /* by triangle */
    int triangle_count;
    float low[3], high[3]; /* of the tile with its border */
    int width, depth;      /* in cells, without the border */
    float cell_size, cell_height;
    int border, headroom, climb, radius; /* in cells */

    /* Takes a convex polygon of the ground, in cells from the tile's low corner. False if memory has run out. */
    bool (*add_polygon)(void *context, const float (*corners)[3], size_t count);
    void *context;
} nav_recast_tile;

typedef enum { NAV_RECAST_DONE, NAV_RECAST_NO_MEMORY, NAV_RECAST_GAVE_UP } nav_recast_outcome;

nav_recast_outcome nav_recast_bake(const nav_recast_tile *tile);

#ifdef __cplusplus
}
#endif
