/* Which options of a path query go together. One that would have no effect is refused, never ignored. */
#include "engine/maps/graph/graph.h"
#include "engine/maps/grid/grid.h"
#include "engine/queries/internal.h"
#include "engine/tables/clusters.h"

const char *const nav_algorithm_names[] = {
    [NAV_AUTO] = "auto",
    [NAV_FLOYD_WARSHALL] = "floyd_warshall",
    [NAV_FMM] = "fmm",
    [NAV_ASTAR] = "astar",
    [NAV_DIJKSTRA] = "dijkstra",
    [NAV_BFS] = "bfs",
    [NAV_DFS] = "dfs",
    [NAV_GREEDY] = "greedy",
    [NAV_IDA_STAR] = "ida_star",
    [NAV_JPS] = "jps",
    [NAV_POLYANYA] = "polyanya",
    [NAV_ALGORITHM_COUNT] = NULL,
    [NAV_ANY_ANGLE] = "any_angle",
    [NAV_INDEX] = "index",
};

enum { HEURISTIC = 1, WEIGHT = 2, BIAS = 4, DEPTH = 8, EXPANSIONS = 16, STEP_BOUNDS = DEPTH | EXPANSIONS };

static const unsigned options_taken[NAV_ALGORITHM_COUNT] = {
    [NAV_AUTO] = HEURISTIC | WEIGHT | STEP_BOUNDS,
    [NAV_ASTAR] = HEURISTIC | WEIGHT | STEP_BOUNDS,
    [NAV_DIJKSTRA] = STEP_BOUNDS,
    [NAV_BFS] = BIAS | STEP_BOUNDS,
    [NAV_DFS] = BIAS | STEP_BOUNDS,
    [NAV_GREEDY] = HEURISTIC | STEP_BOUNDS,
    [NAV_IDA_STAR] = HEURISTIC | WEIGHT | STEP_BOUNDS,
    [NAV_JPS] = HEURISTIC | WEIGHT | STEP_BOUNDS,
    [NAV_POLYANYA] = EXPANSIONS,
};

nav_path_query nav_path_query_defaults(void)
{
    return (nav_path_query){.heading = NAV_ANY_HEADING, .weight = 1, .bounds = nav_unbounded, .cut_at = INFINITY};
}

bool nav_path_query_suits_table(const nav_path_query *query)
{
    return query->algorithm == NAV_AUTO && !query->descends && query->heuristic == NAV_HEURISTIC_AUTO &&
           query->weight == 1 && query->bounds.depth == INFINITY && query->bounds.expansions == INFINITY;
}

static nav_status check_goal(const nav_path_query *query, nav_error *error)
{
    int ways = nav_place_given(&query->to) + (query->to_any.items != NULL) + query->descends;
    if (ways != 1)
        return NAV_FAIL_AT(error, "to", NAV_INVALID, "a path takes one of \"to\", \"to_any\" and \"table\"");
    if (query->to_any.items && query->to_any.count == 0)
        return NAV_FAIL_AT(error, "to_any", NAV_INVALID, "needs at least one place");
    if (!query->descends && !isnan(query->heading))
        return NAV_FAIL_AT(error, "heading", NAV_UNSUPPORTED, "needs a \"table\" that was built with a turn_radius");
    if (!query->descends)
        return NAV_OK;
    if (query->algorithm != NAV_AUTO && query->algorithm != NAV_FMM)
        return NAV_FAIL_AT(error, "algorithm", NAV_UNSUPPORTED, "a path down a table is found by fmm");
    if (query->stop_within > 0)
        return NAV_FAIL_AT(error, "stop_within", NAV_UNSUPPORTED, "a table has its own goals; make them circles");
    if (query->partial)
        return NAV_FAIL_AT(error, "partial", NAV_UNSUPPORTED, "a table knows only whole ways; ask with \"to\"");
    return NAV_OK;
}

static nav_status check_algorithm(const nav_path_query *query, const nav_map *map, nav_error *error)
{
    nav_algorithm algorithm = query->descends ? NAV_FMM : query->algorithm;
    const char *name = nav_algorithm_names[algorithm];
    if ((algorithm == NAV_FMM && !nav_field_suits(map)) || (algorithm == NAV_JPS && !nav_grid_of(map)) ||
        (algorithm == NAV_FLOYD_WARSHALL && !nav_graph_of(map)) ||
        (algorithm == NAV_POLYANYA && !nav_polyanya_suits(map)))
        return NAV_FAIL_AT(error, query->descends ? "table" : "algorithm", NAV_UNSUPPORTED, "%s does not work on a %s",
                           name, map->kind->noun);
    const struct {
        const char *member;
        unsigned option;
        bool given;
    } options[] = {
        {"heuristic", HEURISTIC,
         query->heuristic != NAV_HEURISTIC_AUTO &&
             !(algorithm == NAV_DIJKSTRA && query->heuristic == NAV_HEURISTIC_ZERO)},
        {"weight", WEIGHT, query->weight != 1},
        {"bias", BIAS, nav_place_given(&query->bias)},
        {"max_depth", DEPTH, query->bounds.depth < INFINITY},
        {"max_expansions", EXPANSIONS, query->bounds.expansions < INFINITY},
    };
    for (size_t i = 0; i < NAV_COUNT(options); i++)
        if (options[i].given && !(options_taken[algorithm] & options[i].option))
            return NAV_FAIL_AT(error, options[i].member, NAV_UNSUPPORTED, "has no meaning for the algorithm %s", name);
    return NAV_OK;
}

nav_status nav_path_query_check(const nav_path_query *query, const nav_map *map, nav_error *error)
{
    NAV_TRY(check_goal(query, error));
    NAV_TRY(check_algorithm(query, map, error));
    if (query->smooth != NAV_SMOOTH_NONE)
        NAV_TRY(nav_in_member(error, "smooth", nav_require_sight(map, "smoothing", error)));
    if (query->heuristic == NAV_HEURISTIC_CLUSTER)
        NAV_TRY(nav_in_member(error, "heuristic", nav_clusters_require_kind(map, error)));
    bool geometric = query->heuristic >= NAV_HEURISTIC_EUCLIDEAN && query->heuristic <= NAV_HEURISTIC_OCTILE;
    const char *member = geometric                       ? "heuristic"
                         : nav_place_given(&query->bias) ? "bias"
                         : query->stop_within > 0        ? "stop_within"
                         : query->partial                ? "partial"
                                                         : NULL;
    if (member)
        NAV_TRY(nav_in_member(error, member, nav_require_positions(map, "this", error)));
    if (nav_place_given(&query->bias) && query->bias.dimensions != map->dimensions)
        return NAV_FAIL_AT(error, "bias", NAV_INVALID, "a direction on this map has %d coordinates", map->dimensions);
    return NAV_OK;
}
