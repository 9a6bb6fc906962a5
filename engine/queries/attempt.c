/* Runs the algorithm that a path query has settled on. */
#include "engine/queries/internal.h"
#include "engine/search/open_space.h"
#include "engine/tables/clusters.h"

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

nav_status nav_trip_attempt(nav_trip *trip, const nav_goals *goals)
{
    if (trip->path->algorithm == NAV_FLOYD_WARSHALL)
        return nav_trip_follow_hops(trip, goals);
    if (trip->path->algorithm == NAV_INDEX)
        return nav_trip_consult_index(trip, goals);
    return trip->path->algorithm == NAV_FMM ? nav_trip_march(trip, goals) : search_for(trip, goals);
}
