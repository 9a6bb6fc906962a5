/* Shortens courses: past waypoints that are not needed, and across borders of cost. */
#include "engine/search/ground.h"

enum { REFRACTION_ROUNDS = 12, BISECTIONS = 40, RETREATS = 3 };

static bool skip_waypoints(nav_view *view, nav_course *course, bool furthest)
{
    nav_waypoint *points = course->items;
    size_t kept = 1, count = course->count;
    for (size_t next = 1; next < count && view->status == NAV_OK; next++) {
        nav_waypoint reached = points[next];
        double around = reached.cost;
        for (size_t tried = next + 1; tried < count; tried++) {
            around += points[tried].cost;
            double direct = nav_view_line_cost(view, points[kept - 1].at, points[tried].at);
            if (nav_shortcut_pays(direct, around)) {
                reached = points[next = tried];
                reached.cost = direct;
                reached.link = NULL;
            } else if (!furthest) {
                break;
            }
        }
        points[kept++] = reached;
    }
    course->count = kept;
    return kept < count;
}

nav_status nav_course_straighten(nav_view *view, nav_course *course, bool furthest)
{
    nav_course_keep_corners(course);
    while (skip_waypoints(view, course, furthest) && view->status == NAV_OK)
        continue; /* dropping a waypoint can bring another into sight of the one before */
    NAV_TRY(view->status);
    return nav_course_drape(view, course);
}

/* Snell's law: the cost along the border is convex, so its slope changes sign once. */
static nav_point best_crossing(const nav_waypoint *point, nav_point before, nav_point after, double cost_in,
                               double cost_out)
{
    nav_point along = nav_minus(point->border[1], point->border[0]);
    double low = 0, high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        nav_point at = nav_between(point->border[0], point->border[1], (low + high) / 2);
        double slope = cost_in * nav_dot(nav_unit(nav_minus(at, before)), along) +
                       cost_out * nav_dot(nav_unit(nav_minus(at, after)), along);
        *(slope > 0 ? &high : &low) = (low + high) / 2;
    }
    return nav_between(point->border[0], point->border[1], (low + high) / 2);
}

static void slide(nav_view *view, nav_waypoint *point)
{
    nav_point before = point[-1].at, after = point[1].at;
    double in = nav_distance(before, point->at), out = nav_distance(point->at, after);
    if (!point->slides || point[1].link || in == 0 || out == 0)
        return;
    nav_point wanted = best_crossing(point, before, after, point->cost / in, point[1].cost / out);
    for (int i = 0; i < RETREATS && nav_distance(wanted, point->at) > 1e-7 * (in + out);
         i++, wanted = nav_between(point->at, wanted, 0.5)) {
        double cost_in = nav_view_line_cost(view, before, wanted), cost_out = nav_view_line_cost(view, wanted, after);
        if (cost_in + cost_out < point->cost + point[1].cost) {
            point->at = wanted;
            point->cost = cost_in;
            point[1].cost = cost_out;
            return;
        }
    }
}

nav_status nav_course_refract(nav_view *view, nav_course *course)
{
    nav_course_keep_corners(course);
    for (int round = 0; round < REFRACTION_ROUNDS; round++) {
        double before = nav_course_cost(*course);
        for (size_t i = 1; i + 1 < course->count; i++)
            slide(view, &course->items[i]);
        if (nav_course_cost(*course) >= before * (1 - 1e-7))
            break;
    }
    return nav_course_straighten(view, course, false);
}
