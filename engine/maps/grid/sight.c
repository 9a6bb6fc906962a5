/* Straight lines over a grid. A line is clear if, between its ends, it touches no wall or blocked cell. */
#include "engine/maps/grid/internal.h"
#include "engine/maps/tiles/axis.h"

typedef struct {
    double share; /* of the way, when the line was stopped */
    nav_point normal;
} stop;

static double stopped(stop *where, double share, int dx, int dy)
{
    *where = (stop){share, nav_unit((nav_point){-dx, -dy, 0})};
    return INFINITY;
}

/* The mean cost along the line. `beside` is a step to a neighbour that must be open all the way, or no step. */
static double walk(nav_tile_view *cells, nav_axis x, nav_axis y, double corner_margin, nav_cell beside, stop *where)
{
    double share = 0, mean = 0;
    for (int dx = 0, dy = 0;; x.cell += dx, y.cell += dy) {
        if ((beside.x || beside.y) && !nav_grid_can_step(cells, x.cell, y.cell, beside.x, beside.y))
            return stopped(where, share, x.step, y.step);
        double at_x = nav_axis_next_border(&x), at_y = nav_axis_next_border(&y), next = nav_min(nav_min(at_x, at_y), 1);
        mean += (next - share) * nav_grid_cost(cells, x.cell, y.cell);
        share = next;
        if (!x.crossings && !y.crossings)
            return mean;
        bool corner = x.crossings && y.crossings && fabs(at_x - at_y) <= corner_margin;
        dx = corner || at_x < at_y ? x.step : 0;
        dy = corner || !dx ? y.step : 0;
        if (!corner && !nav_grid_can_step(cells, x.cell, y.cell, dx, dy))
            return stopped(where, share, dx, dy);
        if (corner && !nav_grid_can_cut(cells, x.cell, y.cell, dx, dy)) {
            bool past_x = nav_grid_can_step(cells, x.cell, y.cell, dx, 0);
            bool past_y = nav_grid_can_step(cells, x.cell, y.cell, 0, dy);
            return stopped(where, share, past_x && !past_y ? 0 : dx, past_y && !past_x ? 0 : dy);
        }
        x.crossings -= dx != 0;
        y.crossings -= dy != 0;
    }
}

static double mean_cost(nav_tile_view *cells, nav_axis x, nav_axis y, double noise, double length, stop *where)
{
    /* A point on a wall belongs to the cell after it, so a line from there into the cell before goes through. */
    int own_x = nav_cell_at(x.start, cells->map->layout.width), own_y = nav_cell_at(y.start, cells->map->layout.height);
    if (own_x > x.cell && nav_grid_is_open(cells, own_x, y.cell) && nav_grid_has_wall(cells, x.cell, y.cell, 1, 0))
        return stopped(where, 0, -1, 0);
    if (own_y > y.cell && nav_grid_is_open(cells, x.cell, own_y) && nav_grid_has_wall(cells, x.cell, y.cell, 0, 1))
        return stopped(where, 0, 0, -1);
    if (!nav_grid_is_open(cells, x.cell, y.cell)) {
        bool on_x = fabs(x.start - round(x.start)) <= noise, on_y = fabs(y.start - round(y.start)) <= noise;
        return stopped(where, 0, on_x ? x.step : 0, on_y ? y.step : 0);
    }
    double corner_margin = x.step && y.step ? noise * length / fabs(x.change * y.change) : 0;
    nav_cell beside = {-nav_axis_runs_on_border(&x, noise), -nav_axis_runs_on_border(&y, noise)};
    double mean = walk(cells, x, y, corner_margin, beside, where);
    if (!beside.x && !beside.y)
        return mean;
    stop other_side = {INFINITY, {0, 0, 0}};
    x.cell += beside.x;
    y.cell += beside.y;
    mean = (mean + walk(cells, x, y, corner_margin, (nav_cell){0, 0}, &other_side)) / 2;
    if (other_side.share < where->share)
        *where = other_side;
    return mean;
}

double nav_grid_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit)
{
    nav_tile_view *cells = nav_tile_view_of(view);
    const nav_layout *layout = &cells->map->layout;
    nav_point a = nav_grid_to_cells(cells->map, from), b = nav_grid_to_cells(cells->map, to);
    double noise = 1e-9 + 1e-15 * (fabs(from.x) + fabs(from.y)) / layout->cell_size;
    nav_axis x = nav_axis_follow(a.x + 0.5, b.x + 0.5, noise, layout->width);
    nav_axis y = nav_axis_follow(a.y + 0.5, b.y + 0.5, noise, layout->height);
    if (!x.step && !y.step)
        return 0;
    double length = nav_distance(a, b);
    stop where = {INFINITY, {0, 0, 0}};
    double mean = mean_cost(cells, x, y, noise, length, &where);
    nav_view_spend(view, 4 + (size_t)(nav_min(where.share, 1) * length));
    if (isinf(mean))
        *hit = (nav_hit){nav_between(from, to, where.share), where.normal};
    return mean * length * layout->cell_size;
}
