/* From shapes to cells: an obstacle takes those whose inside it overlaps, and a region those whose centre it holds. */
#include "engine/maps/tiles/internal.h"

nav_overlap nav_overlap_as(const nav_tile_map *map, const nav_shape *shape, nav_overlay_type type, nav_box box)
{
    if (shape->solid)
        return nav_solid_overlap(shape, box);
    double radius = type == NAV_REGION ? 0 : map->map.world.agent_radius;
    return type == NAV_BORDER ? nav_outside_overlap(shape, radius, box) : nav_shape_overlap_grown(shape, radius, box);
}

static size_t rasterize_block(const nav_tile_map *map, const nav_shape *shape, nav_overlay_type type, nav_voxel low,
                              int32_t side, uint64_t *bitmap)
{
    nav_overlap overlap = nav_overlap_as(map, shape, type, nav_block_box(map, low, side));
    size_t effort = shape->count;
    if (overlap == NAV_OVERLAPS && side > 1) {
        for (int32_t part = 0, half = side / 2; part < 1 << map->map.dimensions; part++) {
            nav_voxel corner = {low.x + part % 2 * half, low.y + part / 2 % 2 * half, low.z + part / 4 * half};
            effort += rasterize_block(map, shape, type, corner, half, bitmap);
        }
    } else if (overlap == NAV_COVERS ||
               (overlap == NAV_OVERLAPS &&
                (type != NAV_REGION || nav_shape_holds(shape, nav_cells_to_world(map, low.x, low.y, low.z))))) {
        for (int32_t z = low.z; z < low.z + (map->map.dimensions == 3 ? side : 1); z++)
            for (int32_t y = low.y; y < low.y + side; y++)
                nav_bitmap_mark(bitmap, nav_cell_node(map, (nav_voxel){low.x, y, z}) % NAV_TILE_CELLS, (unsigned)side);
    }
    return effort;
}

size_t nav_rasterize(const nav_tile_map *map, const nav_shape *shape, nav_overlay_type type, nav_voxel corner,
                     uint64_t *bitmap)
{
    return rasterize_block(map, shape, type, corner, 1 << map->shift, bitmap);
}
