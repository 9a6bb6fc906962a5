/* Path queries that are answered from a Floyd-Warshall table. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"
#include "engine/tables/all_pairs/all_pairs.h"

/* Follows the hops between two nodes, and adds up the exact costs. The trip's own ends come first and last. */
static nav_status read_route(nav_trip *trip, nav_arc exit, nav_arc entry, nav_goal_node goal, nav_route *route)
{
    const nav_graph *graph = nav_graph_of(trip->context->all_pairs->map);
    const uint16_t *hops =
        exit.to == entry.to ? NULL : nav_pairs_hops(nav_all_pairs_row(trip->context->all_pairs, entry.to));
    size_t most = 3;
    for (nav_node node = exit.to; node != entry.to; node = hops[node])
        most++;
    nav_node *nodes = nav_arena_alloc(&trip->view->scratch->arena, most, sizeof *nodes);
    if (!nodes)
        return NAV_NO_MEMORY;
    *route = (nav_route){nodes, 0, exit.cost, goal.goal};
    if (trip->start.node != exit.to)
        nodes[route->count++] = trip->start.node;
    nodes[route->count++] = exit.to;
    for (nav_node node = exit.to; node != entry.to; node = hops[node]) {
        nodes[route->count++] = hops[node];
        route->cost += nav_graph_arc(graph, node, hops[node])->cost;
    }
    if (goal.node != entry.to)
        nodes[route->count++] = goal.node;
    route->cost += entry.cost;
    return nav_scratch_spend(trip->view->scratch, route->count);
}

/* Tries each node that the start is joined to with each that the goal is. Without a world they are the ends themselves.
 */
static nav_status look_up_goal(nav_trip *trip, nav_goal_node goal, nav_route *best)
{
    const nav_table *table = trip->context->all_pairs;
    nav_arc ends[2] = {{.to = trip->start.node}, {.to = goal.node}};
    nav_arcs exits = {&ends[0], 1}, entries = {&ends[1], 1};
    if (trip->graph && goal.node != trip->start.node) {
        exits = nav_joined_entries(trip->view, trip->start.node, &ends[0]);
        entries = nav_joined_entries(trip->view, goal.node, &ends[1]);
    }
    for (size_t j = 0; j <= entries.count; j++) {
        nav_arc entry =
            j < entries.count ? entries.items[j] : (nav_arc){.to = goal.node}; /* the last: in plain sight */
        NAV_TRY(nav_scratch_spend(trip->view->scratch, exits.count));
        for (const nav_arc *exit = exits.items; exit < exits.items + exits.count && (j < entries.count || trip->graph);
             exit++) {
            double rough = exit->to == entry.to ? 0 : INFINITY;
            if (exit->to < table->map->node_limit && entry.to < table->map->node_limit)
                rough = fabsf(nav_all_pairs_row(table, entry.to)->distances[exit->to]);
            if (rough == INFINITY || exit->cost + rough * (1 - 1e-6) + entry.cost > best->cost)
                continue;
            nav_route route;
            NAV_TRY(read_route(trip, *exit, entry, goal, &route));
            if (route.cost < best->cost || (route.cost == best->cost && route.goal < best->goal))
                *best = route;
        }
    }
    return NAV_OK;
}

nav_status nav_trip_follow_hops(nav_trip *trip, const nav_goals *goals)
{
    nav_goal_nodes nodes;
    nav_route best = {.cost = INFINITY};
    NAV_TRY(nav_goals_list(goals, trip->view, &nodes));
    for (size_t i = 0; i < nodes.count; i++)
        NAV_TRY(look_up_goal(trip, nodes.items[i], &best));
    if (best.count == 0)
        return NAV_OK;
    trip->path->reason = best.cost > nav_cost_allowance(trip->query->bounds.cost) ? NAV_MAX_COST : NAV_NO_REASON;
    return trip->path->reason ? NAV_OK : nav_trip_take_route(trip, &best);
}
