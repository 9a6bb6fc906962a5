/* Path queries that are answered from the map's index. */
#include "engine/queries/internal.h"
#include "engine/tables/index/index.h"

/* Each goal takes a look around and a climb. Of many, one is near, and a search soon finds it. */
enum { MOST_GOALS = 256 };

bool nav_trip_can_use_index(const nav_trip *trip, size_t goal_count)
{
    const nav_table *index = trip->context->index;
    if (!index || trip->view->filtered || !nav_path_query_suits_table(trip->query) || goal_count > MOST_GOALS)
        return false;
    return nav_index_has_hierarchy(index) || !trip->graph; /* no beacon has seen a query's own points */
}

static nav_status take_way(nav_trip *trip, const nav_spot *spots, size_t count)
{
    nav_path *path = trip->path;
    nav_way way;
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
    bool serves = trip->path->algorithm == NAV_INDEX && nav_index_has_hierarchy(trip->context->index);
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
    if (!nav_index_has_hierarchy(trip->context->index))
        return follow_beacons(trip, goals, nodes);
    nav_spot *spots = nav_arena_alloc(&trip->view->scratch->arena, nodes.count, sizeof *spots);
    if (!spots)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < nodes.count; i++)
        spots[i] = (nav_spot){nodes.items[i].node};
    NAV_TRY(take_way(trip, spots, nodes.count));
    if (trip->path->found)
        trip->path->goal = nodes.items[trip->path->goal].goal;
    return NAV_OK;
}
