/* Voxels as a view shows them. */
#pragma once

#include "engine/maps/tiles/tile_view.h"
#include "engine/maps/voxel/voxel.h"

/* The brick that holds a voxel, which may be outside the map. */
static inline const nav_tile *nav_voxel_view_brick(nav_tile_view *cells, int x, int y, int z)
{
    if (!nav_holds_cell(cells->map, (nav_voxel){x, y, z}))
        return &nav_solid_tile;
    return nav_view_tile(cells, nav_brick_index(cells->map, x, y, z));
}

static inline bool nav_voxel_is_open(nav_tile_view *cells, int x, int y, int z)
{
    return nav_tile_is_open(nav_voxel_view_brick(cells, x, y, z), nav_voxel_in_brick(x, y, z));
}
