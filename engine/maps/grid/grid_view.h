/* A grid's cells, walls and steps as a view shows them. */
#pragma once

#include "engine/maps/grid/grid.h"
#include "engine/maps/tiles/tile_view.h"

/* The tile that holds a cell, which may be outside the grid. */
static inline const nav_tile *nav_grid_view_tile(nav_tile_view *cells, int x, int y)
{
    if (!nav_grid_holds(cells->map, x, y))
        return &nav_solid_tile;
    return nav_view_tile(cells, nav_grid_tile_index(cells->map, x, y));
}

static inline bool nav_grid_is_open(nav_tile_view *cells, int x, int y)
{
    return nav_bit(nav_grid_view_tile(cells, x, y)->open, x, y);
}

static inline double nav_grid_cost(nav_tile_view *cells, int x, int y)
{
    return nav_tile_terrain(nav_grid_view_tile(cells, x, y), nav_cell_in_tile(x, y))->cost;
}

/* Whether a wall stands between a cell and its neighbour along one axis. */
static inline bool nav_grid_has_wall(nav_tile_view *cells, int x, int y, int dx, int dy)
{
    if (!cells->map->has_walls)
        return false;
    x += dx < 0 ? dx : 0;
    y += dy < 0 ? dy : 0;
    const nav_tile *tile = nav_grid_view_tile(cells, x, y);
    return nav_bit(dx ? tile->east_walls : tile->south_walls, x, y);
}

/* A step along one axis from an open cell. */
static inline bool nav_grid_can_step(nav_tile_view *cells, int x, int y, int dx, int dy)
{
    return nav_grid_is_open(cells, x + dx, y + dy) && !nav_grid_has_wall(cells, x, y, dx, dy);
}

/* A diagonal step from an open cell: both ways round the corner must be open. */
static inline bool nav_grid_can_cut(nav_tile_view *cells, int x, int y, int dx, int dy)
{
    return nav_grid_can_step(cells, x, y, dx, 0) && nav_grid_can_step(cells, x, y, 0, dy) &&
           nav_grid_can_step(cells, x + dx, y, 0, dy) && !nav_grid_has_wall(cells, x, y + dy, dx, 0);
}
