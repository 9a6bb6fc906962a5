/*
 * A grid in three dimensions, in bricks of 16x16x16 voxels. Empty space is one brick, many times over.
 * A node's number is its brick's, then its layer, row and column in the brick.
 */
#pragma once

#include "engine/maps/edit.h"
#include "engine/maps/tiles/components.h"

typedef struct {
    int32_t x, y, z;
} nav_voxel;

typedef struct {
    nav_voxel size;
    nav_point origin; /* the centre of voxel (0, 0, 0) */
    double cell_size;
    int moves; /* 6 or 26 */
} nav_voxel_layout;

typedef struct {
    nav_map map;
    nav_voxel_layout layout;
    int row_shift, layer_shift; /* rows and layers of bricks are padded to a power of two with NULL */
    double max_cost;
    nav_chunks bricks;
    nav_chunks ground; /* the bricks under the world; empty while there is none, when `bricks` are the ground */
    const nav_components *components;
} nav_voxels;

extern const nav_map_kind nav_voxel_kind;

/*
 * Gives a reference to the brick whose first voxel is `corner`, or leaves NULL for one that is open at cost 1. Bricks
 * are asked for along x, then y, then z. `size` is how much of the brick lies inside the map; the rest is blocked.
 */
typedef nav_status nav_brick_source(void *context, nav_voxel corner, nav_voxel size, const nav_tile **brick,
                                    nav_error *error);

/* Refuses a layout that is past the limits, before anything is allocated for it. */
nav_status nav_voxels_check_layout(const nav_voxel_layout *layout, const nav_limits *limits, nav_error *error);
/* Without a source all voxels are open at cost 1. The source may add to *areas as it goes. */
nav_status nav_voxels_create(const nav_voxel_layout *layout, nav_brick_source *source, void *context,
                             const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error);
/* Makes a canvas open at cost 1 as far as `size`, and blocked beyond. */
void nav_brick_clear(nav_canvas *canvas, nav_voxel size);

/* NULL if the map is of another kind. */
static inline const nav_voxels *nav_voxels_of(const nav_map *map)
{
    return map->kind == &nav_voxel_kind ? (const nav_voxels *)map : NULL;
}

static inline const nav_chunks *nav_voxels_ground(const nav_voxels *voxels)
{
    return voxels->ground.count ? &voxels->ground : &voxels->bricks;
}

static inline bool nav_voxels_hold(const nav_voxels *voxels, int x, int y, int z)
{
    const nav_voxel *size = &voxels->layout.size;
    return (unsigned)x < (unsigned)size->x && (unsigned)y < (unsigned)size->y && (unsigned)z < (unsigned)size->z;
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

static inline nav_voxel nav_brick_corner(const nav_voxels *voxels, uint32_t brick)
{
    return nav_voxel_of(voxels, brick * NAV_TILE_CELLS);
}

static inline nav_voxel nav_brick_far_corner(nav_voxel corner)
{
    return (nav_voxel){corner.x + NAV_BRICK - 1, corner.y + NAV_BRICK - 1, corner.z + NAV_BRICK - 1};
}

/* How much of the brick at this corner lies inside the map. */
static inline nav_voxel nav_brick_size(const nav_voxels *voxels, nav_voxel corner)
{
    const nav_voxel *size = &voxels->layout.size;
    int32_t x = size->x - corner.x, y = size->y - corner.y, z = size->z - corner.z;
    return (nav_voxel){x < NAV_BRICK ? x : NAV_BRICK, y < NAV_BRICK ? y : NAV_BRICK, z < NAV_BRICK ? z : NAV_BRICK};
}

/* Cell coordinates put the centre of voxel (x, y, z) at (x, y, z). */
static inline nav_point nav_voxels_to_world(const nav_voxels *voxels, double x, double y, double z)
{
    const nav_voxel_layout *layout = &voxels->layout;
    return (nav_point){layout->origin.x + x * layout->cell_size, layout->origin.y + y * layout->cell_size,
                       layout->origin.z + z * layout->cell_size};
}

static inline nav_point nav_voxels_to_cells(const nav_voxels *voxels, nav_point point)
{
    const nav_voxel_layout *layout = &voxels->layout;
    return (nav_point){(point.x - layout->origin.x) / layout->cell_size,
                       (point.y - layout->origin.y) / layout->cell_size,
                       (point.z - layout->origin.z) / layout->cell_size};
}

/* The voxel of the map that is nearest to a point in cell coordinates. */
static inline nav_voxel nav_voxels_clamp(const nav_voxels *voxels, nav_point at)
{
    const nav_voxel *size = &voxels->layout.size;
    return (nav_voxel){(int32_t)nav_clamp(at.x + 0.5, 0, size->x - 1), (int32_t)nav_clamp(at.y + 0.5, 0, size->y - 1),
                       (int32_t)nav_clamp(at.z + 0.5, 0, size->z - 1)};
}

/* The space that the voxels from `low` to `high` fill. */
static inline nav_box nav_voxels_box(const nav_voxels *voxels, nav_voxel low, nav_voxel high)
{
    return (nav_box){nav_voxels_to_world(voxels, low.x - 0.5, low.y - 0.5, low.z - 0.5),
                     nav_voxels_to_world(voxels, high.x + 0.5, high.y + 0.5, high.z + 0.5)};
}
