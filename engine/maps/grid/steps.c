/* The steps that lead out of a cell. */
#include "engine/maps/grid/internal.h"

/* Straight steps first. */
static const nav_cell steps[8] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static nav_arcs arcs_anywhere(nav_grid_view *cells, nav_node node)
{
    const nav_grid *grid = cells->grid;
    nav_cell at = nav_grid_cell(grid, node);
    double here = nav_grid_cost(cells, at.x, at.y);
    size_t count = 0;
    for (int i = 0; i < grid->layout.moves; i++) {
        int dx = steps[i].x, dy = steps[i].y;
        if (i < 4 ? !nav_grid_can_step(cells, at.x, at.y, dx, dy) : !nav_grid_can_cut(cells, at.x, at.y, dx, dy))
            continue;
        double half_length = grid->layout.cell_size * (i < 4 ? 0.5 : M_SQRT1_2);
        cells->arcs[count++] = (nav_arc){.cost = half_length * (here + nav_grid_cost(cells, at.x + dx, at.y + dy)),
                                         .to = nav_grid_node(grid, at.x + dx, at.y + dy)};
    }
    return (nav_arcs){cells->arcs, count};
}

nav_arcs nav_grid_arcs(nav_view *view, nav_node node)
{
    nav_grid_view *cells = nav_grid_view_of(view);
    const nav_tile *tile = nav_grid_view_tile_at(cells, node / NAV_TILE_CELLS);
    unsigned x = node % NAV_TILE, y = node / NAV_TILE % NAV_TILE;
    if (x - 1 >= NAV_TILE - 2 || y - 1 >= NAV_TILE - 2 || tile->has_walls)
        return arcs_anywhere(cells, node);

    uint64_t above = tile->open[y - 1] >> (x - 1), level = tile->open[y] >> (x - 1),
             below = tile->open[y + 1] >> (x - 1);
    unsigned east = level >> 2 & 1, south = below >> 1 & 1, west = level & 1, north = above >> 1 & 1;
    unsigned diagonal = cells->grid->layout.moves == 8;
    const uint64_t open[8] = {
        east,
        south,
        west,
        north,
        diagonal & east & south & below >> 2,
        diagonal & west & south & below,
        diagonal & west & north & above,
        diagonal & east & north & above >> 2,
    };
    double size = cells->grid->layout.cell_size, here = nav_tile_terrain(tile, node % NAV_TILE_CELLS)->cost;
    size_t count = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        nav_node to = node + (nav_node)(steps[i].y * NAV_TILE + steps[i].x);
        double there = nav_tile_terrain(tile, to % NAV_TILE_CELLS)->cost;
        cells->arcs[count].cost = size * (i < 4 ? 0.5 : M_SQRT1_2) * (here + there);
        cells->arcs[count].to = to;
        count += open[i]; /* a closed step is overwritten by the next */
    }
    return (nav_arcs){cells->arcs, count};
}
