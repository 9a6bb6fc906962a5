/* Path queries that are answered from the map's index. */
#include "engine/queries/internal.h"
#include "engine/tables/index/index.h"

/* Each goal takes a look around and a climb. Of many, one is near, and a search soon finds it. */
enum { MOST_GOALS = 256 };

enum { FEWEST_NODES_TO_SEARCH_FIRST = 8192 };

bool nav_trip_can_use_index(const nav_trip *trip, size_t goal_count)
{
    const nav_table *index = trip->context->index;
    if (!index || trip->view->filtered || !nav_path_query_suits_table(trip->query) || goal_count > MOST_GOALS)
        return false;
    return nav_index_has_junctions(index) || !trip->graph; /* no beacon has seen a query's own points */
}

/*
 * A look-up takes as long for a few steps as for the whole map. So where the ends are near, a search goes first, for
 * about that long. On a grid of one cost the look-up is quick enough.
 */
static double worth_searching(const nav_trip *trip, nav_spot goal)
{
    const nav_map *map = trip->view->map;
    if (map->node_count < FEWEST_NODES_TO_SEARCH_FIRST || map->metric == NAV_METRIC_NONE || goal.node == NAV_NO_NODE ||
        trip->graph || nav_search_can_jump(trip->view))
        return 0;
    nav_point size = nav_minus(map->bounds.high, map->bounds.low), apart = nav_minus(goal.point, trip->start.point);
    double area = nav_max(size.x * size.y, size.z * nav_max(size.x, size.y)), nodes = (double)map->node_count;
    double expansions = sqrt(nodes) * (nav_mesh_of(map) ? 3 : 1);
    return nav_dot(apart, apart) * nodes / area < expansions / 2 ? expansions : 0;
}

/* Leaves the way as it is unless it finds one. */
static nav_status search_briefly(nav_trip *trip, const nav_spot *goal, double expansions, nav_way *way)
{
    nav_bounds bounds = {INFINITY, INFINITY, expansions};
    if (nav_mesh_of(trip->view->map)) {
        nav_ground_search search = {trip->view, trip->start, goal, 1, bounds};
        NAV_TRY(nav_search_any_angle(&search));
        if (search.course.count)
            *way = (nav_way){{.cost = nav_course_cost(search.course)}, search.course, search.expanded};
        return NAV_OK;
    }
    nav_goals goals = {goal, 1, .nodes = {&(nav_goal_node){goal->node}, 1}, .any_walkable = true};
    nav_search search;
    NAV_TRY(nav_trip_prepare(trip, &goals, NAV_ASTAR, true, &search));
    search.bounds = bounds;
    NAV_TRY(nav_search_best_first(&search));
    if (search.route.count)
        *way = (nav_way){search.route, .expanded = search.expanded};
    return NAV_OK;
}

static nav_status take_way(nav_trip *trip, const nav_spot *spots, size_t count)
{
    nav_path *path = trip->path;
    nav_way way = {.route.cost = INFINITY};
    double expansions = count == 1 ? worth_searching(trip, *spots) : 0;
    NAV_TRY(expansions > 0 ? search_briefly(trip, spots, expansions, &way) : NAV_OK);
    if (way.route.cost == INFINITY)
        NAV_TRY(nav_index_find_way(trip->context->index, trip->view, trip->start, spots, count, &way));
    path->expanded += way.route.cost < INFINITY ? way.expanded : 0; /* as when a search knows that beforehand */
    path->reason = way.route.cost == INFINITY ? NAV_DISCONNECTED : NAV_NO_REASON;
    if (path->reason == NAV_NO_REASON && nav_mesh_of(trip->view->map)) {
        path->course = way.course; /* which is held to the bound on cost once it is finished */
        path->goal = way.route.goal;
        return NAV_OK;
    }
    if (path->reason == NAV_NO_REASON && way.route.cost > nav_cost_allowance(trip->query->bounds.cost))
        path->reason = NAV_MAX_COST;
    return path->reason == NAV_NO_REASON ? nav_trip_take_route(trip, &way.route) : NAV_OK;
}

nav_status nav_trip_try_hierarchy(nav_trip *trip, const nav_spot *spots, size_t count)
{
    bool serves = trip->path->algorithm == NAV_INDEX && nav_index_has_junctions(trip->context->index);
    return serves ? take_way(trip, spots, count) : NAV_OK;
}

static nav_status follow_beacons(nav_trip *trip, const nav_goals *goals, nav_goal_nodes nodes)
{
    nav_search search;
    NAV_TRY(nav_trip_prepare(trip, goals, NAV_ASTAR, false, &search));
    NAV_TRY(nav_index_guide(trip->context->index, trip->view, nodes, &search.estimate));
    NAV_TRY(nav_search_best_first(&search));
    trip->path->expanded = search.expanded;
    trip->path->reason = search.reason;
    return search.route.count ? nav_trip_take_route(trip, &search.route) : NAV_OK;
}

nav_status nav_trip_consult_index(nav_trip *trip, const nav_goals *goals)
{
    nav_goal_nodes nodes;
    NAV_TRY(nav_goals_list(goals, trip->view, &nodes));
    if (nodes.count == 0)
        return NAV_OK;
    if (!nav_index_has_junctions(trip->context->index))
        return follow_beacons(trip, goals, nodes);
    nav_spot *spots = nav_arena_alloc(&trip->view->scratch->arena, nodes.count, sizeof *spots);
    if (!spots)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < nodes.count; i++)
        spots[i] = (nav_spot){nodes.items[i].node, nav_map_position(trip->view->map, nodes.items[i].node)};
    NAV_TRY(take_way(trip, spots, nodes.count));
    if (trip->path->found)
        trip->path->goal = nodes.items[trip->path->goal].goal;
    return NAV_OK;
}
