/*
 * A map of equal cells, kept in tiles: a grid, or a space of voxels. The two differ in how a tile's 4,096 cells are
 * arranged and in how one steps and looks across them, and this folder has all the rest. A node's number is its tile's,
 * then its layer, row and column in the tile.
 */
#pragma once

#include "engine/maps/edit.h"
#include "engine/maps/tiles/tile.h"

/* A cell by its indices. On a grid z is 0. */
typedef struct {
    int32_t x, y, z;
} nav_voxel;

typedef struct {
    union {
        nav_voxel size;
        struct {
            int32_t width, height, depth;
        };
    };
    nav_point origin; /* the centre of the first cell */
    double cell_size;
    int moves; /* 4 or 8 on a grid; 6 or 26 among voxels */
} nav_layout;

typedef struct {
    nav_map map;
    const struct nav_tile_form *form;
    nav_layout layout;
    int shift;                  /* a tile's side is 2 to this power */
    int row_shift, layer_shift; /* rows and layers of tiles are padded to a power of two with NULL */
    bool has_walls;
    nav_chunks tiles;
    nav_chunks ground; /* the tiles under the world; empty while there is none, when `tiles` are the ground */
    const struct nav_components *components;
} nav_tile_map;

/*
 * Gives a reference to the tile whose first cell is `corner`, or leaves NULL for one that is open at cost 1. Tiles are
 * asked for along x, then y, then z. `size` is how much of the tile lies inside the map; the rest is blocked.
 */
typedef nav_status nav_tile_source(void *context, nav_voxel corner, nav_voxel size, const nav_tile **tile,
                                   nav_error *error);

/* NULL if the map is of another kind. */
static inline const nav_tile_map *nav_tile_map_of(const nav_map *map)
{
    return map->spacing > 0 ? (const nav_tile_map *)map : NULL;
}

static inline const nav_chunks *nav_ground_tiles(const nav_tile_map *map)
{
    return map->ground.count ? &map->ground : &map->tiles;
}

static inline bool nav_holds_cell(const nav_tile_map *map, nav_voxel at)
{
    nav_voxel size = map->layout.size;
    return (uint32_t)at.x < (uint32_t)size.x && (uint32_t)at.y < (uint32_t)size.y && (uint32_t)at.z < (uint32_t)size.z;
}

/* For a cell inside the map, as is the next. Searches use their kind's own, whose shifts are constants. */
static inline uint32_t nav_tile_index(const nav_tile_map *map, nav_voxel at)
{
    return (uint32_t)at.z >> map->shift << map->layer_shift | (uint32_t)at.y >> map->shift << map->row_shift |
           (uint32_t)at.x >> map->shift;
}

static inline nav_node nav_cell_node(const nav_tile_map *map, nav_voxel at)
{
    uint32_t mask = (1U << map->shift) - 1;
    return nav_tile_index(map, at) * NAV_TILE_CELLS +
           (((at.z & mask) << map->shift | (at.y & mask)) << map->shift | (at.x & mask));
}

static inline nav_voxel nav_tile_corner(const nav_tile_map *map, uint32_t index)
{
    uint32_t in_layer = index & ((1U << map->layer_shift) - 1);
    return (nav_voxel){(int32_t)((index & ((1U << map->row_shift) - 1)) << map->shift),
                       (int32_t)(in_layer >> map->row_shift << map->shift),
                       (int32_t)(index >> map->layer_shift << map->shift)};
}

/* How much of the tile at this corner lies inside the map. */
static inline nav_voxel nav_tile_size(const nav_tile_map *map, nav_voxel corner)
{
    nav_voxel size = map->layout.size;
    int32_t side = 1 << map->shift, x = size.x - corner.x, y = size.y - corner.y, z = size.z - corner.z;
    return (nav_voxel){x < side ? x : side, y < side ? y : side, z < side ? z : side};
}

/* Cell coordinates put the centre of cell (x, y, z) at (x, y, z). */
static inline nav_point nav_cells_to_world(const nav_tile_map *map, double x, double y, double z)
{
    const nav_layout *layout = &map->layout;
    return (nav_point){layout->origin.x + x * layout->cell_size, layout->origin.y + y * layout->cell_size,
                       layout->origin.z + z * layout->cell_size};
}

static inline nav_point nav_world_to_cells(const nav_tile_map *map, nav_point point)
{
    const nav_layout *layout = &map->layout;
    return (nav_point){(point.x - layout->origin.x) / layout->cell_size,
                       (point.y - layout->origin.y) / layout->cell_size,
                       (point.z - layout->origin.z) / layout->cell_size};
}

/* The cell of the map that is nearest to a point in cell coordinates. */
static inline nav_voxel nav_nearest_cell(const nav_tile_map *map, nav_point at)
{
    nav_voxel size = map->layout.size;
    return (nav_voxel){(int32_t)nav_clamp(at.x + 0.5, 0, size.x - 1), (int32_t)nav_clamp(at.y + 0.5, 0, size.y - 1),
                       (int32_t)nav_clamp(at.z + 0.5, 0, size.z - 1)};
}

/* What the cells from `low` to `high` fill. On a grid it is flat. */
static inline nav_box nav_cells_box(const nav_tile_map *map, nav_voxel low, nav_voxel high)
{
    double half = map->map.dimensions == 3 ? 0.5 : 0;
    return (nav_box){nav_cells_to_world(map, low.x - 0.5, low.y - 0.5, low.z - half),
                     nav_cells_to_world(map, high.x + 0.5, high.y + 0.5, high.z + half)};
}

/* The same for a square or cube of cells. */
static inline nav_box nav_block_box(const nav_tile_map *map, nav_voxel low, int32_t side)
{
    int32_t last = side - 1;
    return nav_cells_box(map, low,
                         (nav_voxel){low.x + last, low.y + last, map->map.dimensions == 3 ? low.z + last : 0});
}
