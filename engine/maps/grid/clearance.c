/* How far a point of a grid is from the nearest blocked cell, wall or border. */
#include "engine/maps/grid/internal.h"

/* Which bitmap of a tile stands in the way, and where in its cell that lies. */
typedef enum { BLOCKED_CELLS, EAST_WALLS, SOUTH_WALLS } hindrance;

static inline uint64_t word_of(nav_tile_view *cells, hindrance what, int x, int y)
{
    const nav_tile *tile = nav_grid_view_tile(cells, x, y);
    unsigned row = y % (unsigned)NAV_TILE;
    return what == BLOCKED_CELLS ? ~tile->open[row]
           : what == EAST_WALLS  ? tile->east_walls[row]
                                 : tile->south_walls[row];
}

/* Along a row, from `x` to the nearest of them; `reach` or more if none is nearer than that. */
static double gap_in_row(nav_tile_view *cells, hindrance what, double x, int y, double reach)
{
    double half = what == EAST_WALLS ? 0 : 0.5, gap = reach;
    x -= what == EAST_WALLS ? 0.5 : 0;
    int next = (int)(x + 2) - 1; /* the first cell after x, which is never below -1 */
    for (int from = next; from - half - x < gap; from = (from | (NAV_TILE - 1)) + 1) {
        uint64_t ahead = word_of(cells, what, from, y) >> from % (unsigned)NAV_TILE;
        gap = ahead ? nav_min(gap, from + __builtin_ctzll(ahead) - half - x) : gap;
    }
    for (int from = next - 1; x - from - half < gap; from = (from & -NAV_TILE) - 1) {
        uint64_t behind = word_of(cells, what, from, y) << (NAV_TILE - 1 - from % (unsigned)NAV_TILE);
        gap = behind ? nav_min(gap, x - (from - __builtin_clzll(behind)) - half) : gap;
    }
    return nav_max(gap, 0);
}

/* In cells, from the point's own row outwards. */
static double nearest_of(nav_tile_view *cells, hindrance what, nav_point at, double nearest)
{
    double half = what == SOUTH_WALLS ? 0 : 0.5, y = at.y - (what == SOUTH_WALLS ? 0.5 : 0),
           squared = nearest * nearest;
    int next = (int)(y + 2) - 1;
    for (int step = -1; step <= 1; step += 2) {
        for (int row = step < 0 ? next - 1 : next;; row += step) {
            double across = nav_max(fabs(row - y) - half, 0);
            if (across * across >= squared)
                break;
            double along = gap_in_row(cells, what, at.x, row, sqrt(squared - across * across));
            squared = nav_min(squared, across * across + along * along);
        }
    }
    return sqrt(squared);
}

double nav_grid_clearance(nav_view *view, nav_point point, double within)
{
    nav_tile_view *cells = nav_tile_view_of(view);
    const nav_layout *layout = &cells->map->layout;
    nav_point at = nav_grid_to_cells(cells->map, point);
    double to_border = nav_min(nav_min(at.x, at.y) + 0.5, nav_min(layout->width - at.x, layout->height - at.y) - 0.5);
    double nearest = nav_min(within / layout->cell_size, to_border);
    if (nearest <= 0 || !nav_view_spend(view, 2 + (size_t)(nearest * (2 + nearest / 16))))
        return 0;
    nearest = nearest_of(cells, BLOCKED_CELLS, at, nearest);
    if (cells->map->has_walls)
        nearest = nearest_of(cells, SOUTH_WALLS, at, nearest_of(cells, EAST_WALLS, at, nearest));
    return nearest * layout->cell_size;
}
