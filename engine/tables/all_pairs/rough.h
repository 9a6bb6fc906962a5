/* Floyd-Warshall in 16 bits, which fill four times the lanes of doubles. Costs are rounded up, so it gives upper
 * bounds. */
#pragma once

#include "engine/tables/all_pairs/solving.h"

typedef struct {
    nav_solving *run;
    double per_cost;     /* units in a unit of cost */
    nav_bound_row *rows; /* all nodes' rows for one group of targets, then for the next */
    nav_bound_row *arcs; /* laid out alike: the bounds that single arcs give */
    void *allocation;
} nav_rough_table;

/* Free `allocation` whatever happens. Bounds to a target that is disabled, or only padding, are 0. */
nav_status nav_rough_table_init(nav_rough_table *rough, nav_solving *run);

/* More than the cost by up to one unit; NAV_NO_BOUND if that is too many. */
static inline uint16_t nav_rough_units(const nav_rough_table *rough, double cost)
{
    return (uint16_t)(int)nav_min(cost * rough->per_cost + 1, NAV_NO_BOUND);
}

static inline nav_bound_row *nav_rough_column(const nav_rough_table *rough, size_t group)
{
    return &rough->rows[group * rough->run->side * NAV_BLOCK];
}

static inline uint16_t *nav_rough_at(const nav_rough_table *rough, nav_node from, nav_node to)
{
    return &nav_rough_column(rough, to / NAV_BLOCK)[from].to[to % NAV_BLOCK];
}
