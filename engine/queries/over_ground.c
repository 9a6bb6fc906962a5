/* Path queries on meshes and quadtrees, which run between exact points. */
#include "engine/queries/internal.h"

static nav_status by_any_angle(nav_trip *trip, const nav_spot *goals, size_t count, nav_bounds bounds, bool partial)
{
    nav_path *path = trip->path;
    nav_ground_search search = {trip->view, trip->start, goals, count, bounds, partial};
    bool unguided = path->algorithm == NAV_DIJKSTRA || trip->query->heuristic == NAV_HEURISTIC_ZERO;
    search.haste = unguided ? -1 : trip->query->weight - 1;
    NAV_TRY(nav_search_any_angle(&search));
    if (partial && nav_course_cost(search.course) > nav_cost_allowance(bounds.cost)) {
        nav_course_cut(&search.course, bounds.cost);
        search.reason = NAV_MAX_COST;
    }
    path->course = search.course;
    path->goal = search.goal;
    path->reason = search.reason;
    path->expanded += search.expanded;
    return NAV_OK;
}

/* The search knows only the polygons' centres, so the bound on cost waits for the path that has been pulled tight. */
static nav_status by_corridor(nav_trip *trip, nav_algorithm algorithm, const nav_spot *spots, size_t count)
{
    nav_path *path = trip->path;
    nav_goals goals;
    nav_search search;
    NAV_TRY(nav_goals_init(&goals, trip->view, trip->start.node, spots, count, 0));
    if (goals.hopeless)
        return NAV_OK;
    NAV_TRY(nav_trip_prepare(trip, &goals, algorithm, false, &search));
    search.bounds.cost = INFINITY;
    NAV_TRY(nav_trip_search(&search, algorithm));
    path->reason = path->course.count ? path->reason : search.reason;
    path->expanded += search.expanded;
    if (search.route.count == 0)
        return NAV_OK;
    /* Of the goals in the last polygon, the cheapest. */
    for (uint32_t goal = 0; goal < count; goal++) {
        nav_course course;
        if (spots[goal].node != search.route.nodes[search.route.count - 1])
            continue;
        NAV_TRY(nav_course_through(trip->view, &search.route, trip->start, spots[goal], &course));
        if (path->course.count == 0 || nav_course_cost(course) < nav_course_cost(path->course)) {
            path->course = course;
            path->goal = goal;
        }
    }
    return NAV_OK;
}

/* Whether slopes add so much to a course that a way round them may be cheaper. */
static bool is_hilly(const nav_mesh *mesh, nav_course course)
{
    double in_plan = 0;
    for (size_t i = 1; mesh->up != NAV_FLAT && i < course.count; i++)
        in_plan += nav_distance(nav_mesh_plan(mesh, course.items[i - 1].at), nav_mesh_plan(mesh, course.items[i].at));
    return mesh->up != NAV_FLAT && nav_course_length(course) > 1.05 * in_plan;
}

bool nav_trip_goes_at_any_angle(const nav_trip *trip)
{
    nav_algorithm algorithm = trip->path->algorithm;
    nav_heuristic heuristic = trip->query->heuristic;
    if (algorithm == NAV_ASTAR || algorithm == NAV_DIJKSTRA) /* steps and their metrics are between polygons */
        return trip->query->bounds.depth == INFINITY && heuristic != NAV_HEURISTIC_MANHATTAN &&
               heuristic != NAV_HEURISTIC_OCTILE;
    return algorithm == NAV_POLYANYA || algorithm == NAV_ANY_ANGLE || algorithm == NAV_INDEX;
}

/* A way over several costs gets cheaper once its crossings have slid, and only then is it held to the bound. */
double nav_cost_to_search(const nav_view *view, double max_cost)
{
    return view->one_cost ? max_cost : 1.5 * max_cost;
}

nav_status nav_trip_go_to(nav_trip *trip, const nav_spot *goals, size_t count, nav_bounds bounds)
{
    nav_algorithm algorithm = trip->path->algorithm;
    trip->path->course = (nav_course){0};
    trip->path->reason = NAV_DISCONNECTED;
    if (algorithm == NAV_FMM)
        return nav_trip_march_over_ground(trip, goals, count);
    if (algorithm == NAV_INDEX)
        return nav_trip_try_hierarchy(trip, goals, count);
    if (!nav_trip_goes_at_any_angle(trip))
        return by_corridor(trip, algorithm, goals, count);
    bounds.cost = nav_cost_to_search(trip->view, bounds.cost);
    NAV_TRY(by_any_angle(trip, goals, count, bounds, false));
    bool looks_again = algorithm != NAV_POLYANYA && bounds.expansions == INFINITY &&
                       is_hilly(nav_mesh_of(trip->view->map), trip->path->course);
    return looks_again ? by_corridor(trip, NAV_ASTAR, goals, count) : NAV_OK;
}

static nav_status come_close(nav_trip *trip, const nav_spot *goals, size_t count)
{
    nav_path *path = trip->path;
    nav_reason reason = path->reason;
    nav_bounds bounds = trip->query->bounds;
    if (nav_trip_is_unhindered(trip)) {
        nav_spots stand_ins;
        NAV_TRY(nav_trip_find_stand_ins(trip, goals, count, INFINITY, &stand_ins));
        NAV_TRY(nav_trip_go_to(trip, stand_ins.items, stand_ins.count, bounds));
    } else {
        bool exact =
            path->algorithm == NAV_POLYANYA || (path->algorithm == NAV_INDEX && nav_is_polyanya_exact(trip->view));
        path->algorithm = exact ? NAV_POLYANYA : NAV_ANY_ANGLE;
        path->expanded = 0;
        bounds.expansions = nav_min(bounds.expansions, bounds.depth);
        NAV_TRY(by_any_angle(trip, goals, count, bounds, true));
        reason = path->reason == NAV_NO_REASON ? NAV_NO_REASON : reason;
    }
    path->reason = reason;
    if (path->course.count && reason != NAV_NO_REASON)
        nav_goals_distance(&(nav_goals){goals, count}, path->course.items[path->course.count - 1].at, &path->goal);
    return NAV_OK;
}

nav_status nav_trip_over_ground(nav_trip *trip, const nav_spot *goals, size_t count)
{
    const nav_path_query *query = trip->query;
    nav_path *path = trip->path;
    path->reason = NAV_DISCONNECTED;
    NAV_TRY(query->stop_within > 0 ? nav_trip_go_near(trip, goals, count)
                                   : nav_trip_go_to(trip, goals, count, query->bounds));
    if (nav_course_cost(path->course) > nav_cost_allowance(query->bounds.cost)) {
        path->course.count = 0;
        path->reason = NAV_MAX_COST;
    }
    bool any_walkable = false;
    for (size_t i = 0; i < count; i++)
        any_walkable |= goals[i].node != NAV_NO_NODE;
    if (path->reason == NAV_DISCONNECTED && !any_walkable)
        path->reason = NAV_GOAL_NOT_WALKABLE;
    if (path->course.count == 0 && query->partial)
        NAV_TRY(come_close(trip, goals, count));
    return path->course.count ? nav_trip_take_course(trip) : trip->view->status;
}
