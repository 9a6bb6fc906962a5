/* Measures courses, and lays them on the ground of a 3D mesh. */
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

static nav_status drape_leg(nav_view *view, const nav_waypoint *start, nav_waypoint end, nav_course *draped)
{
    nav_hit unused;
    nav_trail trail =
        end.link ? (nav_trail){NULL, 0} : nav_mesh_trail(view, (nav_spot){start->node, start->at}, end.at, &unused);
    for (size_t i = 1; i + 1 < trail.count; i++) {
        const nav_footing *footing = &trail.items[i];
        nav_waypoint point = {footing->spot.point, footing->cost, .node = footing->spot.node, .underfoot = true};
        if (!NAV_ARENA_PUSH(&view->scratch->arena, draped, point))
            return NAV_NO_MEMORY;
    }
    end.cost = trail.count ? trail.items[trail.count - 1].cost : end.cost;
    return NAV_ARENA_PUSH(&view->scratch->arena, draped, end) ? view->status : NAV_NO_MEMORY;
}

nav_status nav_course_drape(nav_view *view, nav_course *course)
{
    const nav_mesh *mesh = nav_mesh_of(view->map);
    if (!mesh || mesh->up == NAV_FLAT || course->count < 2)
        return NAV_OK;
    nav_course draped = {0};
    if (!NAV_ARENA_PUSH(&view->scratch->arena, &draped, course->items[0]))
        return NAV_NO_MEMORY;
    for (size_t i = 1; i < course->count; i++)
        NAV_TRY(drape_leg(view, &course->items[i - 1], course->items[i], &draped));
    *course = draped;
    return NAV_OK;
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
