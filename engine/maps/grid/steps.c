/* The steps that lead out of a cell. */
#include "engine/maps/grid/internal.h"

/* Straight steps first. Diagonal step 4 + i passes between straight steps i and i + 1. */
static const nav_cell steps[8] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static inline double step_cost(int step, double cell_size, double both_costs)
{
    return cell_size * (step < 4 ? 0.5 : M_SQRT1_2) * both_costs;
}

/* Looks each neighbour up once, unless there are walls to ask about too. */
static nav_arcs arcs_anywhere(nav_tile_view *cells, nav_node node)
{
    const nav_grid *grid = cells->map;
    nav_cell at = nav_grid_cell(grid, node);
    double here = nav_grid_cost(cells, at.x, at.y);
    size_t count = 0;
    unsigned open = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        int dx = steps[i].x, dy = steps[i].y, x = at.x + dx, y = at.y + dy;
        if (i >= grid->layout.moves || (i >= 4 && !(open >> (i - 4) & open >> (i - 3) % 4 & 1)))
            continue;
        const nav_tile *tile = nav_grid_view_tile(cells, x, y);
        if (!nav_bit(tile->open, x, y))
            continue;
        if (grid->has_walls && !(i < 4 ? nav_grid_can_step : nav_grid_can_cut)(cells, at.x, at.y, dx, dy))
            continue;
        open |= 1U << i;
        double there = nav_tile_terrain(tile, nav_cell_in_tile(x, y))->cost;
        cells->arcs[count++] = (nav_arc){step_cost(i, grid->layout.cell_size, here + there), nav_grid_node(grid, x, y)};
    }
    return (nav_arcs){cells->arcs, count};
}

/* Bit i says whether steps[i] is open. Each row has its three cells in the lowest bits. */
static unsigned open_steps(uint64_t above, uint64_t level, uint64_t below)
{
    uint64_t east = level >> 2 & 1, south = below >> 1 & 1, west = level & 1, north = above >> 1 & 1;
    return (unsigned)(east | south << 1 | west << 2 | north << 3 | (east & south & below >> 2) << 4 |
                      (west & south & below) << 5 | (west & north & above) << 6 | (east & north & above >> 2) << 7);
}

static inline nav_node neighbour_in_tile(nav_node node, int step)
{
    return node + (nav_node)(steps[step].y * NAV_TILE + steps[step].x);
}

nav_arcs nav_grid_arcs(nav_view *view, nav_node node)
{
    nav_tile_view *cells = nav_tile_view_of(view);
    const nav_tile *tile = nav_view_tile(cells, node / NAV_TILE_CELLS);
    unsigned x = node % NAV_TILE, y = node / NAV_TILE % NAV_TILE;
    if (x - 1 >= NAV_TILE - 2 || y - 1 >= NAV_TILE - 2 || tile->has_walls)
        return arcs_anywhere(cells, node);

    unsigned open = open_steps(tile->open[y - 1] >> (x - 1), tile->open[y] >> (x - 1), tile->open[y + 1] >> (x - 1));
    open &= (1U << cells->map->layout.moves) - 1;
    double size = cells->map->layout.cell_size, here = nav_tile_terrain(tile, node % NAV_TILE_CELLS)->cost;
    if (open == 0xFF && !tile->terrain_of) { /* open ground, which is most of most maps */
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            cells->arcs[i] = (nav_arc){step_cost(i, size, here + here), neighbour_in_tile(node, i)};
        return (nav_arcs){cells->arcs, 8};
    }
    size_t count = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        double there = nav_tile_terrain(tile, neighbour_in_tile(node, i) % NAV_TILE_CELLS)->cost;
        cells->arcs[count] = (nav_arc){step_cost(i, size, here + there), neighbour_in_tile(node, i)};
        count += open >> i & 1; /* a closed step is overwritten by the next */
    }
    return (nav_arcs){cells->arcs, count};
}
