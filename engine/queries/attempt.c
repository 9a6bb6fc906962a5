/* Runs the algorithm that a path query has settled on. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"
#include "engine/queries/polyline.h"
#include "engine/search/open_space.h"
#include "engine/tables/all_pairs/all_pairs.h"
#include "engine/tables/clusters.h"

nav_status nav_trip_take_route(nav_trip *trip, const nav_route *route)
{
    const nav_map *map = trip->view->map;
    nav_path *path = trip->path;
    path->found = true;
    path->cost = route->cost;
    path->goal = route->goal;
    path->nodes = route->nodes;
    path->node_count = map->kind->node_id ? route->count : 0;
    if (map->dimensions == 0)
        return NAV_OK;
    path->points =
        (nav_points){nav_arena_alloc(&trip->view->scratch->arena, route->count, sizeof(nav_point)), route->count};
    if (!path->points.items)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < route->count; i++)
        path->points.items[i] = nav_map_position(map, route->nodes[i]);
    if (map->spacing > 0)
        nav_polyline_keep_turns(&path->points);
    return NAV_OK;
}

nav_status nav_trip_prepare(nav_trip *trip, const nav_goals *goals, nav_algorithm algorithm, bool thorough,
                            nav_search *search)
{
    static const nav_metric metrics[] = {
        [NAV_HEURISTIC_ZERO] = NAV_METRIC_NONE,
        [NAV_HEURISTIC_EUCLIDEAN] = NAV_METRIC_EUCLIDEAN,
        [NAV_HEURISTIC_MANHATTAN] = NAV_METRIC_MANHATTAN,
        [NAV_HEURISTIC_OCTILE] = NAV_METRIC_OCTILE,
    };
    const nav_path_query *query = trip->query;
    nav_view *view = trip->view;
    *search = nav_search_defaults(view, &trip->start.node);
    search->goals = goals;
    search->bounds = query->bounds;
    search->bias = query->bias.point;
    search->greedy = algorithm == NAV_GREEDY;
    if (!thorough && query->bounds.cost < INFINITY)
        nav_estimate_init(&search->floor, view, goals, view->map->metric, view->min_cost, false);
    if (algorithm == NAV_DIJKSTRA || algorithm == NAV_BFS || algorithm == NAV_DFS)
        return NAV_OK;
    bool named = query->heuristic != NAV_HEURISTIC_AUTO && query->heuristic != NAV_HEURISTIC_CLUSTER;
    /* A free edge leaves nothing to scale by. Only a search that need not be exact goes by plain distance then. */
    double scale = view->min_cost == 0 && (named || search->greedy) ? 1 : view->min_cost;
    nav_estimate_init(&search->estimate, view, goals, named ? metrics[query->heuristic] : view->map->metric,
                      scale * query->weight, thorough);
    if (query->heuristic == NAV_HEURISTIC_CLUSTER)
        return nav_clusters_guide(trip->context->clusters, view, goals, query->weight, &search->estimate);
    return NAV_OK;
}

nav_status nav_trip_search(nav_search *search, nav_algorithm algorithm)
{
    switch (algorithm) {
    case NAV_BFS:
        return nav_search_breadth_first(search);
    case NAV_DFS:
        return nav_search_depth_first(search);
    case NAV_IDA_STAR:
        return nav_search_iterative_deepening(search);
    case NAV_JPS:
        return nav_search_jump_points(search);
    default:
        return search->bounds.depth < INFINITY ? nav_search_best_first_within_depth(search)
                                               : nav_search_best_first(search);
    }
}

static double steps_in(const nav_map *map, const nav_route *route)
{
    double steps = 0;
    for (size_t i = 1; i < route->count; i++) {
        nav_point apart = nav_minus(nav_map_position(map, route->nodes[i]), nav_map_position(map, route->nodes[i - 1]));
        steps += round(nav_max(fabs(apart.x), fabs(apart.y)) / map->spacing);
    }
    return steps;
}

static nav_status search_for(nav_trip *trip, const nav_goals *goals)
{
    nav_path *path = trip->path;
    nav_search search;
    NAV_TRY(nav_trip_prepare(trip, goals, path->algorithm, false, &search));
    if (nav_path_query_suits_table(trip->query) && nav_search_suits_open_space(&search))
        NAV_TRY(nav_search_open_space(&search));
    else
        NAV_TRY(nav_trip_search(&search, path->algorithm));
    /* Jumping knows only the cheapest ways. If those take too many steps, a dearer one may not. */
    if (path->algorithm == NAV_JPS && search.bounds.depth < INFINITY &&
        steps_in(trip->view->map, &search.route) > search.bounds.depth) {
        path->algorithm = NAV_ASTAR;
        NAV_TRY(nav_trip_search(&search, path->algorithm));
    }
    path->expanded = search.expanded;
    path->reason = search.reason;
    return search.route.count ? nav_trip_take_route(trip, &search.route) : NAV_OK;
}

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

static nav_status look_up(nav_trip *trip, const nav_goals *goals)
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

nav_status nav_trip_attempt(nav_trip *trip, const nav_goals *goals)
{
    if (trip->path->algorithm == NAV_FLOYD_WARSHALL)
        return look_up(trip, goals);
    if (trip->path->algorithm == NAV_INDEX)
        return nav_trip_consult_index(trip, goals);
    return trip->path->algorithm == NAV_FMM ? nav_trip_march(trip, goals) : search_for(trip, goals);
}
