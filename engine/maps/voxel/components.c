/* Which voxels are connected. */
#include "engine/maps/voxel/internal.h"

static uint16_t region_of(const nav_tile *brick, unsigned cell)
{
    return nav_tile_region(brick, (int)(cell % NAV_TILE), (int)(cell / NAV_TILE));
}

static void find_crossings(const void *map, uint32_t index, int axis, nav_crossings *found)
{
    static const unsigned strides[3] = {1, NAV_BRICK, NAV_BRICK_LAYER};
    const nav_voxels *voxels = map;
    nav_voxel at = nav_brick_corner(voxels, index);
    nav_voxel next = {at.x + (axis == 0) * NAV_BRICK, at.y + (axis == 1) * NAV_BRICK, at.z + (axis == 2) * NAV_BRICK};
    if (!nav_voxels_hold(voxels, next.x, next.y, next.z))
        return;
    const nav_tile *near = nav_chunks_get(&voxels->bricks, index);
    const nav_tile *far = nav_chunks_get(&voxels->bricks, nav_brick_index(voxels, next.x, next.y, next.z));
    size_t enough = (size_t)near->border_regions * far->border_regions;
    enough = enough > 1 ? SIZE_MAX : enough;
    for (unsigned place = 0; place < NAV_BRICK_LAYER && found->count < enough; place++) {
        unsigned there = place % NAV_BRICK * strides[(axis + 1) % 3] + place / NAV_BRICK * strides[(axis + 2) % 3];
        unsigned here = there + (NAV_BRICK - 1) * strides[axis];
        if (nav_tile_is_open(near, here) && nav_tile_is_open(far, there))
            nav_crossings_add(found, region_of(near, here), region_of(far, there));
    }
}

static nav_tiling tiling_of(const nav_voxels *voxels)
{
    return (nav_tiling){
        voxels, &voxels->bricks, {1, 1U << voxels->row_shift, 1U << voxels->layer_shift}, find_crossings};
}

nav_status nav_voxels_find_components(nav_voxels *voxels, const nav_voxels *base)
{
    nav_tiling now = tiling_of(voxels), before = tiling_of(base ? base : voxels);
    voxels->components = base && nav_tilings_connect_alike(&now, &before) ? nav_chunk_retain(base->components)
                                                                          : nav_components_create(&now);
    return voxels->components ? NAV_OK : NAV_NO_MEMORY;
}

bool nav_voxels_connected(nav_view *view, nav_node from, nav_node to)
{
    const nav_voxels *voxels = (const nav_voxels *)view->map;
    return nav_component_of(voxels->components, &voxels->bricks, from) ==
           nav_component_of(voxels->components, &voxels->bricks, to);
}
