/* Partial paths: to the reachable place that is nearest to a goal in a straight line; of equals, the cheapest. */
#include "engine/queries/internal.h"

/* Distances that differ by less than this share are equal. */
#define SAME_DISTANCE 1e-12

typedef struct {
    nav_trip *trip;
    double distance;
    NAV_ARRAY(nav_spot) spots;
} stand_ins;

static double keep_if_connected(void *context, nav_node node, double distance)
{
    stand_ins *found = context;
    nav_view *view = found->trip->view;
    if (nav_view_spend(view, 2) && view->map->kind->connected(view, found->trip->start.node, node)) {
        if (distance * (1 + SAME_DISTANCE) < found->distance)
            found->spots.count = 0;
        found->distance = nav_min(found->distance, distance);
        if (!NAV_PUSH(&found->spots, (nav_spot){node, nav_map_position(view->map, node)}))
            nav_view_fail(view, NAV_NO_MEMORY);
    }
    return found->distance * (1 + SAME_DISTANCE);
}

/* Where the components tell what can be reached, the stand-ins are found without flooding the map. */
static nav_status go_to_stand_ins(nav_trip *trip, const nav_goals *goals)
{
    nav_view *view = trip->view;
    uint32_t unused;
    stand_ins found = {.trip = trip};
    found.distance = nav_goals_distance(goals, nav_map_position(view->map, trip->start.node), &unused);
    for (size_t i = 0; i < goals->spot_count; i++)
        view->map->kind->visit_near(view, goals->spots[i].point, found.distance * (1 + SAME_DISTANCE),
                                    keep_if_connected, &found);
    nav_goals nearest;
    nav_status status = nav_goals_init(&nearest, view, trip->start.node, found.spots.items, found.spots.count, 0);
    if (status == NAV_OK)
        status = nav_trip_attempt(trip, &nearest);
    nav_free(found.spots.items);
    return status;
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
    if (distance * (1 + SAME_DISTANCE) < best->distance ||
        (distance <= best->distance * (1 + SAME_DISTANCE) && cost < best->cost)) {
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
    if (path->algorithm == NAV_JPS || path->algorithm == NAV_FLOYD_WARSHALL || path->algorithm == NAV_FMM)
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
    const nav_bounds *bounds = &trip->query->bounds;
    if (!trip->view->narrowed && bounds->cost == INFINITY && bounds->depth == INFINITY &&
        bounds->expansions == INFINITY) {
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
