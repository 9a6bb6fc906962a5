/* A grid or a voxel map as a march sees it: cells in tiles, along two axes or three. On a grid z is 0. */
#pragma once

#include "engine/maps/tiles/tile_view.h"

typedef union {
    struct {
        int32_t x, y, z;
    };
    int32_t along[3];
} nav_site;

/* It holds for every view of one map under one filter. */
typedef struct {
    int axes;
    nav_site size;
    nav_point origin;
    double cell_size, max_cost;
    bool one_cost, has_walls;
    int32_t clearance;                 /* how many cells away a blocked one can matter to the agent's size */
    int shift, row_shift, layer_shift; /* of a tile's side, and of the rows and layers in its index */
    const nav_chunks *tiles;
} nav_lattice;

bool nav_is_lattice(const nav_map *map);
nav_lattice nav_lattice_of(nav_view *view);

static inline bool nav_lattice_holds(const nav_lattice *lattice, nav_site site)
{
    return (uint32_t)site.x < (uint32_t)lattice->size.x && (uint32_t)site.y < (uint32_t)lattice->size.y &&
           (uint32_t)site.z < (uint32_t)lattice->size.z;
}

static inline nav_site nav_site_step(nav_site site, int axis, int cells)
{
    return (nav_site){{site.x + (axis == 0) * cells, site.y + (axis == 1) * cells, site.z + (axis == 2) * cells}};
}

static inline int32_t nav_lattice_side(const nav_lattice *lattice)
{
    return 1 << lattice->shift;
}

/* Where a site lies in its tile. */
static inline nav_site nav_lattice_within(const nav_lattice *lattice, nav_site site)
{
    int32_t mask = nav_lattice_side(lattice) - 1;
    return (nav_site){{site.x & mask, site.y & mask, site.z & mask}};
}

/* For a site inside the lattice, as is the next. */
static inline uint32_t nav_lattice_tile_index(const nav_lattice *lattice, nav_site site)
{
    int shift = lattice->shift;
    return (uint32_t)site.z >> shift << lattice->layer_shift | (uint32_t)site.y >> shift << lattice->row_shift |
           (uint32_t)site.x >> shift;
}

static inline nav_node nav_lattice_node(const nav_lattice *lattice, nav_site site)
{
    nav_site within = nav_lattice_within(lattice, site);
    return nav_lattice_tile_index(lattice, site) * NAV_TILE_CELLS +
           (uint32_t)((within.z << lattice->shift | within.y) << lattice->shift | within.x);
}

static inline nav_site nav_lattice_site(const nav_lattice *lattice, nav_node node)
{
    uint32_t tile = node / NAV_TILE_CELLS, cell = node % NAV_TILE_CELLS, mask = nav_lattice_side(lattice) - 1;
    uint32_t in_layer = tile & ((1U << lattice->layer_shift) - 1);
    int shift = lattice->shift;
    return (nav_site){{(int32_t)((tile & ((1U << lattice->row_shift) - 1)) << shift | (cell & mask)),
                       (int32_t)(in_layer >> lattice->row_shift << shift | (cell >> shift & mask)),
                       (int32_t)(tile >> lattice->layer_shift << shift | cell >> 2 * shift)}};
}

/* How much of a tile lies inside the lattice. */
nav_site nav_lattice_tile_size(const nav_lattice *lattice, uint32_t index);

static inline const nav_tile *nav_lattice_tile(const nav_lattice *lattice, nav_view *view, uint32_t index)
{
    return view->filtered ? nav_filtered_tile(nav_tile_view_of(view), index) : nav_chunks_get(lattice->tiles, index);
}

/* Infinite if the site is blocked or outside. */
static inline double nav_lattice_cost(const nav_lattice *lattice, nav_view *view, nav_site site)
{
    if (!nav_lattice_holds(lattice, site))
        return INFINITY;
    nav_node node = nav_lattice_node(lattice, site);
    const nav_tile *tile = nav_lattice_tile(lattice, view, node / NAV_TILE_CELLS);
    return nav_tile_is_open(tile, node % NAV_TILE_CELLS) ? nav_tile_terrain(tile, node % NAV_TILE_CELLS)->cost
                                                         : INFINITY;
}

/* Whether a wall stands between a site and the next on one side, which is -1 or 1. */
static inline bool nav_lattice_has_wall(const nav_lattice *lattice, nav_view *view, nav_site site, int axis, int side)
{
    site = nav_site_step(site, axis, side < 0 ? side : 0);
    if (!lattice->has_walls || !nav_lattice_holds(lattice, site))
        return false;
    const nav_tile *tile = nav_lattice_tile(lattice, view, nav_lattice_tile_index(lattice, site));
    return nav_bit(axis == 0 ? tile->east_walls : tile->south_walls, site.x, site.y);
}

static inline nav_point nav_site_point(nav_site site)
{
    return (nav_point){site.x, site.y, site.z};
}

/* Cell coordinates put a cell's centre at its site. */
static inline nav_point nav_lattice_to_world(const nav_lattice *lattice, nav_point at)
{
    nav_point origin = lattice->origin;
    double size = lattice->cell_size;
    return (nav_point){origin.x + at.x * size, origin.y + at.y * size, origin.z + at.z * size};
}

static inline nav_point nav_lattice_to_cells(const nav_lattice *lattice, nav_point point)
{
    nav_point apart = nav_minus(point, lattice->origin);
    return (nav_point){apart.x / lattice->cell_size, apart.y / lattice->cell_size, apart.z / lattice->cell_size};
}

static inline nav_point nav_lattice_centre(const nav_lattice *lattice, nav_site site)
{
    return nav_lattice_to_world(lattice, nav_site_point(site));
}

/* From `low` to `high` inclusive. */
typedef struct {
    nav_site low, high;
} nav_window;

/* The sites of the lattice that are nearest to a box in cell coordinates, grown by a margin. */
nav_window nav_lattice_window(const nav_lattice *lattice, nav_box cells, double margin);
/* The same, rounded out to whole tiles. */
nav_window nav_lattice_tile_window(const nav_lattice *lattice, nav_box cells, double margin);

/* Moves on to the window's next site, `step` apart along each axis. False after the last. */
static inline bool nav_window_next(nav_window window, int32_t step, nav_site *site)
{
    for (int axis = 0; axis < 3; axis++) {
        site->along[axis] += step;
        if (site->along[axis] <= window.high.along[axis])
            return true;
        site->along[axis] = window.low.along[axis];
    }
    return false;
}
