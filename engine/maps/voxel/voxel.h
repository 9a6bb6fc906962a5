/*
 * A grid in three dimensions, in bricks of 16x16x16 voxels. Empty space is one brick, many times over.
 * These are the functions of tile_map.h for bricks, for the searches.
 */
#pragma once

#include "engine/maps/tiles/tile_map.h"

typedef nav_tile_map nav_voxels;

extern const nav_map_kind nav_voxel_kind;

/* Refuses a layout that is past the limits, before anything is allocated for it. */
nav_status nav_voxels_check_layout(const nav_layout *layout, const nav_limits *limits, nav_error *error);
/* Without a source all voxels are open at cost 1. The source may add to *areas as it goes. */
nav_status nav_voxels_create(const nav_layout *layout, nav_tile_source *source, void *context,
                             const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error);
/* Makes a canvas open at cost 1 as far as `size`, and blocked beyond. */
void nav_brick_clear(nav_canvas *canvas, nav_voxel size);

/* NULL if the map is of another kind. */
static inline const nav_voxels *nav_voxels_of(const nav_map *map)
{
    return map->kind == &nav_voxel_kind ? (const nav_voxels *)map : NULL;
}

static inline unsigned nav_voxel_in_brick(int x, int y, int z)
{
    return z % (unsigned)NAV_BRICK * NAV_BRICK_LAYER + y % (unsigned)NAV_BRICK * NAV_BRICK + x % (unsigned)NAV_BRICK;
}

/* Bit x is voxel (x, y, z) of a brick's bitmap. */
static inline uint32_t nav_brick_row(const uint64_t *bitmap, int y, int z)
{
    unsigned first = nav_voxel_in_brick(0, y, z);
    return (uint16_t)(bitmap[first / NAV_TILE] >> first % NAV_TILE);
}

/* Sets the bits `first` to `last` of such a row, as far as they lie in it. */
static inline void nav_brick_mark_row(uint64_t *bitmap, int64_t first, int64_t last, int y, int z)
{
    unsigned start = nav_voxel_in_brick(0, y, z);
    bitmap[start / NAV_TILE] |= (uint64_t)(uint16_t)nav_bit_span(first, last) << start % NAV_TILE;
}

/* For a voxel inside the map, as is the next. */
static inline uint32_t nav_brick_index(const nav_voxels *voxels, int x, int y, int z)
{
    return (uint32_t)z >> NAV_BRICK_SHIFT << voxels->layer_shift | (uint32_t)y >> NAV_BRICK_SHIFT << voxels->row_shift |
           (uint32_t)x >> NAV_BRICK_SHIFT;
}

static inline nav_node nav_voxel_node(const nav_voxels *voxels, int x, int y, int z)
{
    return nav_brick_index(voxels, x, y, z) * NAV_TILE_CELLS + nav_voxel_in_brick(x, y, z);
}

static inline nav_voxel nav_voxel_of(const nav_voxels *voxels, nav_node node)
{
    uint32_t brick = node / NAV_TILE_CELLS, in_layer = brick & ((1U << voxels->layer_shift) - 1);
    return (nav_voxel){(int32_t)((brick & ((1U << voxels->row_shift) - 1)) * NAV_BRICK + node % NAV_BRICK),
                       (int32_t)((in_layer >> voxels->row_shift) * NAV_BRICK + node / NAV_BRICK % NAV_BRICK),
                       (int32_t)((brick >> voxels->layer_shift) * NAV_BRICK + node / NAV_BRICK_LAYER % NAV_BRICK)};
}
