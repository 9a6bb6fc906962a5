/* The searches, written once for every kind of map. Each takes a nav_search and leaves its outcome in it. */
#pragma once

#include "engine/search/estimate.h"

typedef enum {
    NAV_NO_REASON,
    NAV_START_NOT_WALKABLE,
    NAV_GOAL_NOT_WALKABLE,
    NAV_DISCONNECTED,
    NAV_MAX_COST,
    NAV_MAX_DEPTH,
    NAV_MAX_EXPANSIONS,
} nav_reason;

/* Inclusive; infinite for none. */
typedef struct {
    double cost, depth, expansions;
} nav_bounds;

static const nav_bounds nav_unbounded = {INFINITY, INFINITY, INFINITY};

/* In the scratch's arena. On a lattice it may leave out the nodes between turns. */
typedef struct {
    nav_node *nodes;
    size_t count; /* 0 if no way was found */
    double cost;
    uint32_t goal;
} nav_route;

typedef struct {
    nav_view *view;
    const nav_node *starts;
    size_t start_count;     /* more than 1 only for nav_search_best_first */
    const nav_goals *goals; /* may be NULL if there is an `on_visit` */
    nav_bounds bounds;
    nav_estimate estimate; /* orders the search */
    nav_estimate floor;    /* never too high: gives up early on what cannot stay within bounds.cost */
    bool greedy;           /* orders by the estimate alone */
    nav_point bias;
    /* Is shown each node as its turn comes, and may return true to end the search there. */
    bool (*on_visit)(void *context, nav_node node, double cost);
    void *context;

    nav_route route;
    nav_reason reason; /* why there is no route */
    size_t expanded;
} nav_search;

/* A Dijkstra search with no goal and no bounds. Borrows `start`. */
nav_search nav_search_defaults(nav_view *view, const nav_node *start);

/* Dijkstra, A* or greedy, by the estimate. It ignores bounds.depth. The marks keep costs and parents afterwards. */
nav_status nav_search_best_first(nav_search *search);
/* The same within bounds.depth, where a dearer way to a node may be the only one with few enough steps. */
nav_status nav_search_best_first_within_depth(nav_search *search);
nav_status nav_search_breadth_first(nav_search *search);
nav_status nav_search_depth_first(nav_search *search);
nav_status nav_search_iterative_deepening(nav_search *search);

/* Jump point search, for the views that nav_search_can_jump accepts. It ignores bounds.depth. */
bool nav_search_can_jump(nav_view *view);
nav_status nav_search_jump_points(nav_search *search);

/* Sums of the same costs in another order differ by rounding. Less than this share is no difference. */
#define NAV_COST_NOISE 1e-13

static inline bool nav_cheaper(double cost, double than)
{
    return cost * (1 + NAV_COST_NOISE) < than;
}

/* The bound on cost, widened so that a cost copied from a rounded answer is within it. */
static inline double nav_cost_allowance(double max_cost)
{
    return max_cost * (1 + 1e-12) + 5e-7;
}

/* Whether a straight line that costs `direct` may stand in for a way that costs `around`. */
static inline bool nav_shortcut_pays(double direct, double around)
{
    return direct < INFINITY && direct <= around * (1 + 1e-9);
}
