/* Which cells of a grid are connected. */
#include "engine/maps/grid/internal.h"

static void find_crossings(const void *map, uint32_t index, int axis, nav_crossings *found)
{
    const nav_grid *grid = map;
    nav_cell corner = nav_grid_tile_corner(grid, index);
    bool east = axis == 0;
    enum { LAST = NAV_TILE - 1 };
    nav_cell beyond = {corner.x + (east ? NAV_TILE : 0), corner.y + (east ? 0 : NAV_TILE)};
    if (!nav_grid_holds(grid, corner.x, corner.y) || !nav_grid_holds(grid, beyond.x, beyond.y))
        return;
    const nav_tile *near = nav_grid_tile(grid, corner.x, corner.y), *far = nav_grid_tile(grid, beyond.x, beyond.y);
    uint64_t open = east ? near->open_by_column[LAST] & far->open_by_column[0] : near->open[LAST] & far->open[0];
    if (!near->has_walls && !far->has_walls)
        open &= ~(open << 1); /* neighbours along the edge cross between the same regions */
    for (; open; open &= open - 1) {
        int along = __builtin_ctzll(open), x = east ? LAST : along, y = east ? along : LAST;
        if (!nav_bit(east ? near->east_walls : near->south_walls, x, y))
            nav_crossings_add(found, nav_tile_region(near, x, y), nav_tile_region(far, east ? 0 : x, east ? y : 0));
    }
}

static nav_tiling tiling_of(const nav_grid *grid)
{
    return (nav_tiling){grid, &grid->tiles, {1, 1U << grid->tile_row_shift, 0}, find_crossings};
}

nav_status nav_grid_find_components(nav_grid *grid, const nav_grid *base)
{
    nav_tiling now = tiling_of(grid), before = tiling_of(base ? base : grid);
    grid->components = base && nav_tilings_connect_alike(&now, &before) ? nav_chunk_retain(base->components)
                                                                        : nav_components_create(&now);
    return grid->components ? NAV_OK : NAV_NO_MEMORY;
}

bool nav_grid_connected(nav_view *view, nav_node from, nav_node to)
{
    const nav_grid *grid = (const nav_grid *)view->map;
    return nav_component_of(grid->components, &grid->tiles, from) ==
           nav_component_of(grid->components, &grid->tiles, to);
}
