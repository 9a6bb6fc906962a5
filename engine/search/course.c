/* Measures and trims courses. */
#include "engine/search/ground.h"

double nav_course_cost(nav_course course)
{
    double cost = 0;
    for (size_t i = 0; i < course.count; i++)
        cost += course.items[i].cost;
    return cost;
}

double nav_course_length(nav_course course)
{
    double length = 0;
    for (size_t i = 1; i < course.count; i++)
        length += nav_distance(course.items[i - 1].at, course.items[i].at);
    return length;
}

void nav_course_keep_corners(nav_course *course)
{
    size_t kept = 0;
    for (size_t i = 0; i < course->count; i++) {
        if (course->items[i].underfoot && i + 1 < course->count)
            course->items[i + 1].cost += course->items[i].cost;
        else
            course->items[kept++] = course->items[i];
    }
    course->count = kept;
}

static bool is_grazed(const nav_waypoint *point, nav_point before, const nav_waypoint *next, double noise)
{
    return !point->link && !next->link &&
           nav_distance(nav_nearest_on_segment(point->at, before, next->at), point->at) <= noise;
}

void nav_course_drop_idle_points(nav_course *course, double noise, bool one_cost)
{
    nav_waypoint *points = course->items;
    size_t kept = 1, count = course->count;
    for (size_t i = 1; i < count; i++) {
        bool repeats = !points[i].link && nav_distance(points[i].at, points[kept - 1].at) <= noise;
        if (repeats || (one_cost && i + 1 < count && is_grazed(&points[i], points[kept - 1].at, &points[i + 1], noise)))
            points[i + 1 < count ? i + 1 : kept - 1].cost += points[i].cost;
        else
            points[kept++] = points[i];
    }
    course->count = kept;
}

void nav_course_cut(nav_course *course, double cost)
{
    for (size_t i = 1; i < course->count; cost -= course->items[i++].cost) {
        nav_waypoint *end = &course->items[i];
        if (end->cost <= nav_cost_allowance(cost))
            continue;
        course->count = end->link || cost <= 0 ? i : i + 1;
        end->at = nav_between(end[-1].at, end->at, cost / end->cost);
        end->cost = cost;
    }
}
