/* Heuristics: a guess at the cost from a node to the nearest goal. All zeros guesses 0. */
#pragma once

#include "engine/maps/grid/grid.h"
#include "engine/search/goals.h"

#include <stdlib.h>

enum { NAV_MOST_AIMS = 8 };

typedef struct {
    const nav_map *map;
    nav_metric metric;
    double scale;
    double slack; /* how far short of an aim a goal may lie */
    size_t aim_count;
    nav_box aims[NAV_MOST_AIMS]; /* the goals; past this many, boxes around groups of them */
    bool consistent;             /* it never falls by more than the cost of an arc */
    /* If set, is shown the plain guess and may raise it. */
    double (*guide)(const void *context, nav_node node, double guess);
    const void *guide_context;
    const nav_grid *grid; /* set if the only aim is `cell` of this grid, which is the common case */
    nav_cell cell;
} nav_estimate;

/* With `all_spots` it aims at goals that cannot be reached too, so that a partial path heads their way. */
void nav_estimate_init(nav_estimate *estimate, const nav_view *view, const nav_goals *goals, nav_metric metric,
                       double scale, bool all_spots);

static inline double nav_metric_length(nav_metric metric, double x, double y, double z)
{
    if (metric == NAV_METRIC_EUCLIDEAN)
        return sqrt(x * x + y * y + z * z);
    if (metric == NAV_METRIC_MANHATTAN)
        return x + y + z;
    if (z == 0)
        return nav_max(x, y) + (M_SQRT2 - 1) * nav_min(x, y);
    double longest = nav_max(x, nav_max(y, z)), shortest = nav_min(x, nav_min(y, z));
    return longest + (M_SQRT2 - 1) * (x + y + z - longest - shortest) + (sqrt(3) - M_SQRT2) * shortest;
}

static inline double nav_estimate_at(const nav_estimate *estimate, nav_point at)
{
    double least = INFINITY;
    for (size_t i = 0; i < estimate->aim_count; i++) {
        nav_point apart = nav_minus(nav_box_nearest(estimate->aims[i], at), at);
        least = nav_min(least, nav_metric_length(estimate->metric, fabs(apart.x), fabs(apart.y), fabs(apart.z)));
    }
    return estimate->aim_count ? estimate->scale * nav_max(least - estimate->slack, 0) : 0;
}

/* For an estimate that has a grid. */
static inline double nav_estimate_at_cell(const nav_estimate *estimate, nav_cell at)
{
    double steps = nav_metric_length(estimate->metric, abs(at.x - estimate->cell.x), abs(at.y - estimate->cell.y), 0);
    return estimate->scale * estimate->grid->layout.cell_size * steps;
}

static inline double nav_estimate_of(const nav_estimate *estimate, nav_node node)
{
    double guess = 0;
    if (estimate->grid)
        guess = nav_estimate_at_cell(estimate, nav_grid_cell(estimate->grid, node));
    else if (estimate->aim_count)
        guess = nav_estimate_at(estimate, nav_map_position(estimate->map, node));
    return estimate->guide ? estimate->guide(estimate->guide_context, node, guess) : guess;
}
