/* A grid through a view. A filter is applied tile by tile, when a search first touches each. */
#pragma once

#include "engine/maps/grid/grid.h"
#include "engine/maps/tiles/filter.h"

typedef struct {
    nav_view *view;
    const nav_grid *grid;
    bool filtered;
    bool one_cost;
    int32_t clearance;    /* how many cells away a blocked cell can matter to the agent's size; 0 for none */
    const int32_t *reach; /* by distance in rows: how far along the row it does */
    nav_tile_cache before_clearance, tiles;
    nav_arc arcs[8];
} nav_grid_view;

static inline nav_grid_view *nav_grid_view_of(nav_view *view)
{
    return view->state;
}

const nav_tile *nav_grid_filtered_tile(nav_grid_view *cells, uint32_t index);

static inline const nav_tile *nav_grid_view_tile_at(nav_grid_view *cells, uint32_t index)
{
    return cells->filtered ? nav_grid_filtered_tile(cells, index) : nav_chunks_get(&cells->grid->tiles, index);
}

/* The tile that holds a cell, which may be outside the grid. */
static inline const nav_tile *nav_grid_view_tile(nav_grid_view *cells, int x, int y)
{
    if (!nav_grid_holds(cells->grid, x, y))
        return &nav_solid_tile;
    return nav_grid_view_tile_at(cells, nav_grid_tile_index(cells->grid, x, y));
}

static inline bool nav_grid_is_open(nav_grid_view *cells, int x, int y)
{
    return nav_bit(nav_grid_view_tile(cells, x, y)->open, x, y);
}

static inline double nav_grid_cost(nav_grid_view *cells, int x, int y)
{
    return nav_tile_terrain(nav_grid_view_tile(cells, x, y), nav_cell_in_tile(x, y))->cost;
}

/* Whether a wall stands between a cell and its neighbour along one axis. */
static inline bool nav_grid_has_wall(nav_grid_view *cells, int x, int y, int dx, int dy)
{
    if (!cells->grid->has_walls)
        return false;
    x += dx < 0 ? dx : 0;
    y += dy < 0 ? dy : 0;
    const nav_tile *tile = nav_grid_view_tile(cells, x, y);
    return nav_bit(dx ? tile->east_walls : tile->south_walls, x, y);
}

/* A step along one axis from an open cell. */
static inline bool nav_grid_can_step(nav_grid_view *cells, int x, int y, int dx, int dy)
{
    return nav_grid_is_open(cells, x + dx, y + dy) && !nav_grid_has_wall(cells, x, y, dx, dy);
}

/* A diagonal step from an open cell: both ways round the corner must be open. */
static inline bool nav_grid_can_cut(nav_grid_view *cells, int x, int y, int dx, int dy)
{
    return nav_grid_can_step(cells, x, y, dx, 0) && nav_grid_can_step(cells, x, y, 0, dy) &&
           nav_grid_can_step(cells, x + dx, y, 0, dy) && !nav_grid_has_wall(cells, x, y + dy, dx, 0);
}

typedef enum {
    NAV_CELLS_OVERLAPPED, /* by an obstacle, grown by the world's agent_radius */
    NAV_CELLS_NOT_WITHIN, /* a border, likewise */
    NAV_CELLS_CENTRED_IN, /* a region */
} nav_raster_rule;

/* Sets the bits of such cells of the tile at `corner`. Returns the work done. */
size_t nav_grid_rasterize(const nav_grid *grid, const nav_shape *shape, nav_raster_rule rule, nav_cell corner,
                          uint64_t *bitmap);
