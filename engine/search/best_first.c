/* Dijkstra, A* and greedy search: one loop with three keys. */
#include "engine/search/steps.h"

/* A node that was opened again has left its descendants' costs too high. */
static void add_up_route(nav_search *search)
{
    nav_route *route = &search->route;
    route->cost = 0;
    for (size_t i = 1; i < route->count; i++) {
        nav_arcs arcs = nav_view_arcs(search->view, route->nodes[i - 1]);
        for (size_t j = 0; j < arcs.count; j++)
            route->cost += arcs.items[j].to == route->nodes[i] ? arcs.items[j].cost : 0;
    }
}

nav_status nav_search_best_first(nav_search *search)
{
    nav_frontier frontier;
    NAV_TRY(nav_frontier_init(&frontier, search));
    nav_marks *marks = &frontier.scratch->marks;
    /* An inexact order may close a node too dear to get on from within the bound, though a cheaper way would do. */
    bool reopens = !frontier.keys_never_fall && search->bounds.cost < INFINITY;
    double cost_weight = search->greedy ? 0 : 1;
    nav_node node;
    for (const nav_mark *here; (here = nav_frontier_pop(&frontier, &node));) {
        double so_far = here->cost;
        nav_verdict verdict = nav_search_visit(search, node, so_far);
        if (verdict == NAV_GIVE_UP)
            break;
        if (verdict == NAV_ARRIVED) {
            NAV_TRY(nav_search_trace(search, node));
            if (reopens)
                add_up_route(search);
            break;
        }
        nav_arcs arcs = nav_view_arcs(search->view, node);
        NAV_TRY(nav_search_spend(search, arcs.count));
        for (size_t i = 0; i < arcs.count; i++) {
            nav_node to = arcs.items[i].to;
            double cost = so_far + arcs.items[i].cost;
            nav_mark *there = nav_marks_touch(marks, to);
            if (!there)
                return NAV_NO_MEMORY;
            if (!nav_cheaper(cost, there->cost) || (nav_mark_closed(there) && !reopens) ||
                !nav_search_admits(search, to, cost, 0))
                continue;
            there->cost = cost;
            there->parent = node;
            nav_mark_set_closed(there, false);
            if (!nav_frontier_push(&frontier, cost_weight * cost + nav_estimate_of(&search->estimate, to), to))
                return NAV_NO_MEMORY;
        }
    }
    return search->view->status;
}
