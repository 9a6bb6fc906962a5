/* Partial paths: to the reachable place that is nearest to a goal in a straight line; of equals, the cheapest. */
#include "engine/queries/internal.h"

typedef struct {
    nav_trip *trip;
    nav_point goal;
    double distance;
    struct {
        nav_spot *items;
        size_t count;
    } spots;
    size_t first; /* those before it have been beaten */
} nearest_spots;

static double keep_if_connected(void *context, nav_node node, double distance)
{
    nearest_spots *found = context;
    nav_view *view = found->trip->view;
    const nav_map *map = view->map;
    if (nav_view_spend(view, 2) && map->kind->connected(view, found->trip->start.node, node)) {
        if (distance * (1 + NAV_SAME_DISTANCE) < found->distance)
            found->first = found->spots.count;
        found->distance = nav_min(found->distance, distance);
        nav_spot spot = {node, map->kind->nearest_point ? map->kind->nearest_point(map, node, found->goal)
                                                        : nav_map_position(map, node)};
        if (!NAV_ARENA_PUSH(&view->scratch->arena, &found->spots, spot))
            nav_view_fail(view, NAV_NO_MEMORY);
    }
    return view->status == NAV_OK ? found->distance * (1 + NAV_SAME_DISTANCE) : -1;
}

nav_status nav_trip_find_stand_ins(nav_trip *trip, const nav_spot *goals, size_t count, double radius,
                                   nav_spots *stand_ins)
{
    nav_view *view = trip->view;
    nearest_spots found = {.trip = trip, .distance = radius};
    for (size_t i = 0; i < count && view->status == NAV_OK; i++) {
        found.goal = goals[i].point;
        view->map->kind->visit_near(view, found.goal, found.distance * (1 + NAV_SAME_DISTANCE), keep_if_connected,
                                    &found);
    }
    NAV_TRY(view->status);
    *stand_ins =
        (nav_spots){found.spots.count ? found.spots.items + found.first : goals, found.spots.count - found.first};
    return NAV_OK;
}

bool nav_trip_is_unhindered(const nav_trip *trip)
{
    const nav_bounds *bounds = &trip->query->bounds;
    return trip->view->connected_is_sure && bounds->cost == INFINITY && bounds->depth == INFINITY &&
           bounds->expansions == INFINITY;
}

/* Where the components tell what can be reached, the stand-ins are found without flooding the map. */
static nav_status go_to_stand_ins(nav_trip *trip, const nav_goals *goals)
{
    uint32_t unused;
    nav_spots stand_ins;
    nav_goals nearest;
    double from_start = nav_goals_distance(goals, nav_map_position(trip->view->map, trip->start.node), &unused);
    NAV_TRY(nav_trip_find_stand_ins(trip, goals->spots, goals->spot_count, from_start, &stand_ins));
    NAV_TRY(nav_goals_init(&nearest, trip->view, trip->start.node, stand_ins.items, stand_ins.count, 0));
    return nav_trip_attempt(trip, &nearest);
}

typedef struct {
    const nav_goals *goals;
    nav_view *view;
    size_t turn, best_turn;
    double distance, cost;
} watch;

static bool note_nearest(void *context, nav_node node, double cost)
{
    watch *best = context;
    uint32_t unused;
    double distance = nav_goals_distance(best->goals, nav_map_position(best->view->map, node), &unused);
    best->view->scratch->effort += best->goals->spot_count;
    if (distance * (1 + NAV_SAME_DISTANCE) < best->distance ||
        (distance <= best->distance * (1 + NAV_SAME_DISTANCE) && cost < best->cost)) {
        best->best_turn = best->turn;
        best->distance = distance;
        best->cost = cost;
    }
    best->turn++;
    return false;
}

static bool stop_at_best(void *context, nav_node node, double cost)
{
    watch *best = context;
    return best->turn++ == best->best_turn;
}

/* A search takes the same turns each time, so a second run stops where the first came nearest. */
static nav_status watch_search(nav_trip *trip, const nav_goals *goals)
{
    nav_path *path = trip->path;
    if (path->algorithm == NAV_JPS || path->algorithm == NAV_FLOYD_WARSHALL || path->algorithm == NAV_FMM ||
        path->algorithm == NAV_INDEX)
        path->algorithm = NAV_ASTAR; /* these do not look at every node on their way */
    watch best = {.goals = goals, .view = trip->view, .distance = INFINITY};
    nav_search search;
    NAV_TRY(nav_trip_prepare(trip, goals, path->algorithm, true, &search));
    search.on_visit = note_nearest;
    search.context = &best;
    NAV_TRY(nav_trip_search(&search, path->algorithm));
    path->expanded = search.expanded;
    if (search.route.count > 0) {
        path->reason = NAV_NO_REASON;
    } else {
        best.turn = 0;
        search.on_visit = stop_at_best;
        NAV_TRY(nav_trip_search(&search, path->algorithm));
    }
    return search.route.count ? nav_trip_take_route(trip, &search.route) : NAV_OK;
}

nav_status nav_trip_come_close(nav_trip *trip, const nav_goals *goals)
{
    nav_path *path = trip->path;
    if (nav_trip_is_unhindered(trip)) {
        nav_reason reason = path->reason;
        NAV_TRY(go_to_stand_ins(trip, goals));
        path->reason = reason;
    } else {
        NAV_TRY(watch_search(trip, goals));
    }
    if (path->found && path->reason != NAV_NO_REASON)
        nav_goals_distance(goals, path->points.items[path->points.count - 1], &path->goal);
    return NAV_OK;
}
