/* Paths on meshes and quadtrees that end as soon as the goal is in range and in sight. */
#include "engine/geometry/convex.h"
#include "engine/queries/internal.h"

static bool is_near_enough(nav_trip *trip, nav_point point, const nav_spot *goal)
{
    return nav_is_in_range(trip->view, point, goal, trip->query->stop_within * (1 + 1e-9) + 1e-9);
}

/* Ends the course where it first comes near enough to the goal. False if it never does. */
static bool stop_short(nav_trip *trip, const nav_spot *goal)
{
    nav_course *course = &trip->path->course;
    double within = trip->query->stop_within;
    for (size_t i = 0; i < course->count; i++) {
        nav_waypoint *end = &course->items[i];
        nav_point start = i > 0 && !end->link ? end[-1].at : end->at, along = nav_unit(nav_minus(end->at, start));
        double ahead = nav_dot(nav_minus(goal->point, start), along);
        nav_point foot = {ahead * along.x, ahead * along.y, ahead * along.z};
        double aside = nav_distance(nav_minus(goal->point, start), foot);
        double length = nav_distance(start, end->at), entry = ahead - sqrt(nav_max(within * within - aside * aside, 0));
        if (entry > 0 && entry < length && is_near_enough(trip, nav_between(start, end->at, entry / length), goal)) {
            end->at = nav_between(start, end->at, entry / length);
            end->cost = nav_view_line_cost(trip->view, start, end->at);
        } else if (!is_near_enough(trip, end->at, goal)) {
            continue;
        }
        course->count = i + 1;
        return true;
    }
    return false;
}

typedef struct {
    nav_trip *trip;
    const nav_spot *goal;
    nav_shadow_edges edges; /* of what the goal sees */
    nav_spot best;
} closing_in;

static void try_point(closing_in *run, const nav_plot *plot, nav_point at, double *bound)
{
    double cost = plot->so_far + plot->cost * nav_distance(plot->from, at);
    if (cost < *bound * (1 - 1e-9) && is_near_enough(run->trip, at, run->goal)) {
        run->best = (nav_spot){plot->node, at};
        *bound = cost;
    }
}

/* The nearest point of a line that is in range. */
static void try_line(closing_in *run, const nav_plot *plot, nav_point from, nav_point to, double *bound)
{
    nav_point ends[2];
    if (nav_segment_within(from, to, run->goal->point, run->trip->query->stop_within, ends))
        try_point(run, plot, nav_nearest_on_segment(plot->from, ends[0], ends[1]), bound);
}

/* The cheapest place is straight towards the goal, or else where a wall or the edge of a shadow cuts into the range. */
static nav_status try_plot(void *context, const nav_plot *plot, double *bound)
{
    closing_in *run = context;
    nav_view *view = run->trip->view;
    const nav_mesh *mesh = nav_mesh_of(view->map);
    const nav_point_list *ring = plot->ring;
    nav_point goal = run->goal->point, ends[2];
    double within = run->trip->query->stop_within, apart = nav_distance(plot->from, goal);
    if (nav_distance(mesh->map.kind->nearest_point(&mesh->map, plot->node, goal), goal) > within)
        return NAV_OK;
    nav_point straight = apart > within ? nav_between(goal, plot->from, within / apart) : plot->from;
    if (nav_ring_holds(mesh, ring, straight))
        try_point(run, plot, straight, bound);
    for (size_t i = 0; i < ring->count; i++)
        try_line(run, plot, ring->items[i], ring->items[(i + 1) % ring->count], bound);
    for (size_t i = 0; i < run->edges.count && ring->count >= 3; i++)
        if (nav_plot_crossing(mesh, plot, run->edges.items[i], ends))
            try_line(run, plot, ends[0], ends[1], bound);
    nav_view_spend(view, run->edges.count);
    return view->status;
}

/* No path can save more than the range on the cheapest to the goal, or on the straight line. */
static bool might_stop_sooner(nav_trip *trip, const nav_spot *goal, bool arrived, double to_goal)
{
    nav_view *view = trip->view;
    double unit = nav_mesh_of(view->map)->least_cost, cost = nav_course_cost(trip->path->course);
    double least = nav_max(to_goal, view->min_cost * nav_distance(trip->start.point, goal->point)) -
                   unit * trip->query->stop_within;
    return view->map->dimensions == 2 && view->one_cost && nav_trip_goes_at_any_angle(trip) &&
           trip->query->bounds.expansions == INFINITY && (!arrived || cost > nav_max(least, 0) * (1 + 1e-9));
}

static nav_status stop_sooner(nav_trip *trip, const nav_spot *goal, nav_bounds bounds, bool *arrived)
{
    closing_in run = {trip, goal, .best.node = NAV_NO_NODE};
    nav_ground_search search = {trip->view,
                                trip->start,
                                goal,
                                1,
                                bounds,
                                .on_plot = try_plot,
                                .context = &run,
                                .within = trip->query->stop_within};
    search.bounds.cost = *arrived ? nav_course_cost(trip->path->course) : INFINITY;
    nav_status status =
        goal->node == NAV_NO_NODE ? NAV_OK : nav_mesh_find_shadows(trip->view, *goal, false, &run.edges);
    status = status == NAV_OK ? nav_search_any_angle(&search) : status;
    nav_free(run.edges.items);
    trip->path->expanded += search.expanded;
    if (status != NAV_OK || run.best.node == NAV_NO_NODE)
        return status;
    NAV_TRY(nav_trip_go_to(trip, &run.best, 1, bounds));
    *arrived = trip->path->course.count > 0;
    return NAV_OK;
}

/* A goal that is solid is approached by the nearest point that can be reached. */
nav_status nav_trip_go_near(nav_trip *trip, const nav_spot *goals, size_t count)
{
    nav_bounds bounds = trip->query->bounds;
    bounds.cost = INFINITY;
    nav_path best = *trip->path;
    for (uint32_t goal = 0; goal < count; goal++) {
        nav_spots stand_ins = {&goals[goal], 1};
        if (goals[goal].node == NAV_NO_NODE)
            NAV_TRY(nav_trip_find_stand_ins(trip, &goals[goal], 1, trip->query->stop_within, &stand_ins));
        NAV_TRY(nav_trip_go_to(trip, stand_ins.items, stand_ins.count, bounds));
        double to_goal = goals[goal].node == NAV_NO_NODE ? 0 : nav_course_cost(trip->path->course);
        bool found = trip->path->course.count > 0, arrived = stop_short(trip, &goals[goal]);
        if (found && might_stop_sooner(trip, &goals[goal], arrived, to_goal))
            NAV_TRY(stop_sooner(trip, &goals[goal], bounds, &arrived));
        if (arrived && (best.course.count == 0 || nav_course_cost(trip->path->course) < nav_course_cost(best.course))) {
            best = *trip->path;
            best.goal = goal;
        } else if (best.course.count == 0 && trip->path->reason != NAV_NO_REASON) {
            best.reason = trip->path->reason;
        }
    }
    best.expanded = trip->path->expanded;
    *trip->path = best;
    return NAV_OK;
}
