#include "engine/maps/graph/internal.h"

/* Takes the first arc if it leads to `to`, and gives its cost if it is open. */
static double take_cost(const nav_graph *graph, nav_arcs *arcs, nav_node to)
{
    if (arcs->count == 0 || arcs->items->to != to)
        return INFINITY;
    const nav_arc *arc = arcs->items++;
    arcs->count--;
    return nav_graph_arc_is_open(graph, arc) ? arc->cost : INFINITY;
}

/* Switching a node rewrites its neighbours, so every arc that changes belongs to a node that is not shared. */
nav_status nav_graph_diff(const nav_graph *old, const nav_graph *graph, size_t most, nav_arc_changes *changes)
{
    uint32_t count = old->nodes.count > graph->nodes.count ? old->nodes.count : graph->nodes.count;
    for (nav_node node = 0; (node = nav_chunks_next_difference(&old->nodes, &graph->nodes, node)) < count; node++) {
        nav_arcs before = nav_graph_arcs_if_enabled(old, node, false);
        nav_arcs after = nav_graph_arcs_if_enabled(graph, node, false);
        while (before.count || after.count) {
            bool older = !after.count || (before.count && before.items->to < after.items->to);
            nav_arc_change change = {.from = node, .to = older ? before.items->to : after.items->to};
            change.old_cost = take_cost(old, &before, change.to);
            change.cost = take_cost(graph, &after, change.to);
            if (change.cost != change.old_cost && !NAV_PUSH(changes, change))
                return NAV_NO_MEMORY;
        }
        if (changes->count > most)
            break;
    }
    return NAV_OK;
}
