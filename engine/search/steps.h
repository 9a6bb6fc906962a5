/* The steps that all searches share. */
#pragma once

#include "engine/search/frontier.h"

typedef enum { NAV_GO_ON, NAV_ARRIVED, NAV_GIVE_UP } nav_verdict;

/* Clears the outcome and the scratch. */
nav_status nav_search_begin(nav_search *search);
/* Makes room for a route of `count` nodes. */
nav_status nav_search_begin_route(nav_search *search, size_t count, double cost);
/* The route to `node` along the marks' parents. */
nav_status nav_search_trace(nav_search *search, nav_node node);

/* Call when a node's turn comes, before looking at its arcs. */
static inline nav_verdict nav_search_visit(nav_search *search, nav_node node, double cost)
{
    const nav_goals *goals = search->goals;
    bool plainly_not = !goals || (goals->within == 0 && goals->nodes.count == 1 && goals->nodes.items->node != node);
    search->route.goal = plainly_not ? NAV_NO_GOAL : nav_goals_match(goals, search->view, node);
    if (search->route.goal != NAV_NO_GOAL || (search->on_visit && search->on_visit(search->context, node, cost)))
        return NAV_ARRIVED;
    if ((double)search->expanded >= search->bounds.expansions) {
        search->reason = NAV_MAX_EXPANSIONS;
        return NAV_GIVE_UP;
    }
    search->expanded++;
    return NAV_GO_ON;
}

/* Whether a node may be reached at this cost and depth. If not, that bound becomes the reason for a failure. */
static inline bool nav_search_admits(nav_search *search, nav_node node, double cost, double depth)
{
    if (search->bounds.cost < INFINITY &&
        cost + nav_estimate_of(&search->floor, node) > nav_cost_allowance(search->bounds.cost)) {
        search->reason = NAV_MAX_COST;
        return false;
    }
    if (depth > search->bounds.depth && search->reason != NAV_MAX_COST)
        search->reason = NAV_MAX_DEPTH;
    return depth <= search->bounds.depth;
}

/* Counts the work of expanding a node, and passes on a failure of the view. */
static inline nav_status nav_search_spend(nav_search *search, size_t arc_count)
{
    NAV_TRY(search->view->status);
    return nav_scratch_spend(search->view->scratch, arc_count + 4);
}

typedef struct {
    double key;
    nav_arc arc;
} nav_ranked_arc;

/* The lowest key first; equals keep their order. */
void nav_sort_arcs(nav_ranked_arc *arcs, size_t count);
/* A key that puts first the arc that points most nearly along the search's bias. */
double nav_search_bias_key(const nav_search *search, nav_node from, nav_node to);
