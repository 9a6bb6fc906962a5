/* A voxel map through a view. A filter is applied brick by brick, when a search first touches each. */
#pragma once

#include "engine/maps/tiles/filter.h"
#include "engine/maps/voxel/voxel.h"

typedef struct {
    nav_view *view;
    const nav_voxels *voxels;
    bool filtered;
    double radius;     /* of the agent, in voxels */
    int32_t clearance; /* how many voxels away a blocked one can matter to that; 0 for none */
    nav_tile_cache before_clearance, bricks;
    nav_arc arcs[26];
} nav_voxel_view;

static inline nav_voxel_view *nav_voxel_view_of(nav_view *view)
{
    return view->state;
}

const nav_tile *nav_voxel_filtered_brick(nav_voxel_view *cells, uint32_t index);

/* For the index of a brick that is inside the map. */
static inline const nav_tile *nav_voxel_view_brick_at(nav_voxel_view *cells, uint32_t index)
{
    return cells->filtered ? nav_voxel_filtered_brick(cells, index) : nav_chunks_get(&cells->voxels->bricks, index);
}

/* The brick that holds a voxel, which may be outside the map. */
static inline const nav_tile *nav_voxel_view_brick(nav_voxel_view *cells, int x, int y, int z)
{
    if (!nav_voxels_hold(cells->voxels, x, y, z))
        return &nav_solid_tile;
    return nav_voxel_view_brick_at(cells, nav_brick_index(cells->voxels, x, y, z));
}

static inline bool nav_voxel_is_open(nav_voxel_view *cells, int x, int y, int z)
{
    return nav_tile_is_open(nav_voxel_view_brick(cells, x, y, z), nav_voxel_in_brick(x, y, z));
}

/* Sets the bits of the brick's voxels whose inside a solid overlaps, or else whose centre it holds. Returns the work.
 */
size_t nav_voxels_rasterize(const nav_voxels *voxels, const nav_shape *solid, bool by_centres, nav_voxel corner,
                            uint64_t *bitmap);
