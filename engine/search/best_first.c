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

/* Which of up to 64 arcs improve on what their heads have, as bits. A branch for each would often be mispredicted. */
static inline bool find_improving(nav_marks *marks, double so_far, const nav_arc *arcs, size_t count, uint64_t *bits)
{
    uint64_t improving = 0;
    for (size_t i = count; i-- > 0;) {
        const nav_mark *there = nav_marks_place(marks, arcs[i].to);
        if (!there)
            return false;
        improving =
            2 * improving + ((int)nav_mark_outdated(marks, there) | nav_cheaper(so_far + arcs[i].cost, there->cost));
    }
    *bits = improving;
    return true;
}

static inline nav_status expand(nav_search *search, nav_frontier *frontier, nav_node node, double so_far, bool reopens)
{
    nav_marks *marks = &frontier->scratch->marks;
    nav_arcs arcs = nav_view_arcs(search->view, node);
    NAV_TRY(nav_search_spend(search, arcs.count));
    for (size_t first = 0; first < arcs.count; first += 64) {
        uint64_t improving;
        if (!find_improving(marks, so_far, arcs.items + first, arcs.count - first < 64 ? arcs.count - first : 64,
                            &improving))
            return NAV_NO_MEMORY;
        for (; improving; improving &= improving - 1) {
            nav_arc arc = arcs.items[first + __builtin_ctzll(improving)];
            double cost = so_far + arc.cost;
            nav_mark *there = nav_marks_at(marks, arc.to);
            /* Two arcs may lead to one node. */
            bool better = (int)nav_cheaper(cost, there->cost) & (reopens | !nav_mark_closed(there));
            if (!((int)better | nav_mark_outdated(marks, there)) || !nav_search_admits(search, arc.to, cost, 0))
                continue;
            *there = (nav_mark){cost, node, marks->stamp};
            if (!nav_frontier_push(frontier, (search->greedy ? 0 : cost) + nav_estimate_of(&search->estimate, arc.to),
                                   arc.to))
                return NAV_NO_MEMORY;
        }
    }
    return NAV_OK;
}

nav_status nav_search_best_first(nav_search *search)
{
    nav_frontier frontier;
    NAV_TRY(nav_frontier_init(&frontier, search));
    const nav_grid *grid = nav_grid_of(search->view->map);
    if (grid) /* a step away from the goal raises both the cost and the estimate */
        nav_frontier_expect(&frontier, M_SQRT2 * grid->layout.cell_size * (grid->map.max_cost + grid->map.min_cost));
    /* An inexact order may close a node too dear to get on from within the bound, though a cheaper way would do. */
    bool reopens = !frontier.keys_never_fall && search->bounds.cost < INFINITY;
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
        NAV_TRY(expand(search, &frontier, node, so_far, reopens));
    }
    return search->view->status;
}
