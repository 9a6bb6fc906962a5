/* The cells of a grid that are too near to a blocked one for a query's agent_radius. */
#include "engine/maps/grid/internal.h"

/* The blocked cells among the 64 of a row from x on, where x is a multiple of 64. */
static uint64_t blocked_word(nav_tile_view *cells, int x, int y)
{
    if (!nav_grid_holds(cells->map, x, y))
        return ~0ULL;
    uint32_t index = nav_grid_tile_index(cells->map, x, y);
    return ~nav_tile_before_clearance(cells, index)->open[y % NAV_TILE];
}

static uint64_t spread(uint64_t bits, int32_t reach)
{
    for (int32_t done = 0; done < reach && done < NAV_TILE;) {
        int32_t step = done + 1 < reach - done ? done + 1 : reach - done;
        if (step >= NAV_TILE)
            break;
        bits |= bits << step | bits >> step;
        done += step;
    }
    return bits;
}

/* Closes the cells of a tile that are too near to a blocked cell of row y. */
static void keep_clear_of_row(nav_tile_view *cells, nav_voxel corner, int y, uint64_t *closed)
{
    int32_t clearance = cells->clearance;
    int64_t west = INT32_MIN, east = INT32_MAX; /* the nearest blocked cells beside the tile, counted from it */
    for (int x = NAV_TILE; x - NAV_TILE < clearance && (west == INT32_MIN || east == INT32_MAX); x += NAV_TILE) {
        uint64_t before = blocked_word(cells, corner.x - x, y), after = blocked_word(cells, corner.x + x, y);
        if (before && west == INT32_MIN)
            west = NAV_TILE - 1 - __builtin_clzll(before) - x;
        if (after && east == INT32_MAX)
            east = x + __builtin_ctzll(after);
    }
    uint64_t within = blocked_word(cells, corner.x, y);
    int level = y - corner.y;
    for (int row = level > clearance ? level - clearance : 0; row < NAV_TILE && row <= level + clearance; row++) {
        int32_t reach = cells->reach[row > level ? row - level : level - row];
        closed[row] |= spread(within, reach) | nav_bit_span(0, west + reach) | nav_bit_span(east - reach, NAV_TILE);
    }
}

void nav_grid_keep_clear(nav_tile_view *cells, nav_voxel corner, uint64_t *closed)
{
    int first = corner.y - cells->clearance, last = corner.y + NAV_TILE - 1 + cells->clearance;
    for (int y = first < -1 ? -1 : first; y <= last && y <= cells->map->layout.height; y++)
        if (nav_view_spend(cells->view, (size_t)cells->clearance))
            keep_clear_of_row(cells, corner, y, closed);
}

nav_status nav_grid_open_view(nav_view *view, nav_error *error)
{
    NAV_TRY(nav_tile_view_open(view, error));
    nav_tile_view *cells = nav_tile_view_of(view);
    int32_t *reach = cells->clearance ? nav_view_alloc(view, (size_t)cells->clearance + 1, sizeof *reach) : NULL;
    for (int32_t rows = 0; reach && rows <= cells->clearance; rows++) {
        double gap = nav_max(rows - 0.5, 0);
        reach[rows] = nav_cells_nearer_than(sqrt(cells->radius * cells->radius - gap * gap));
    }
    cells->reach = reach;
    return view->status;
}
