/* Lays courses on the ground of a 3D mesh. */
#include "engine/search/ground.h"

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
