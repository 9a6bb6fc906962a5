/* Moves a character along a path that it was given earlier, and notices when the map has cut that path. */
#include "engine/queries/internal.h"
#include "engine/queries/polyline.h"

/* Infinite if the leg cannot be walked. One that is not in plain sight counts at the least that it could cost. */
static double leg_cost(nav_view *view, nav_point from, nav_point to)
{
    const nav_map_kind *kind = view->map->kind;
    double cost = kind->line_cost ? nav_view_line_cost(view, from, to) : INFINITY;
    if (cost == INFINITY && kind->can_walk && kind->can_walk(view, from, to))
        return view->min_cost * nav_distance(from, to);
    return cost;
}

/* With sight a point is moved onto the ground, or snapped; on a network it stays where it is, between nodes. */
static nav_status place_point(nav_view *view, const nav_place *place, double snap, nav_point *point, bool *walkable,
                              nav_error *error)
{
    nav_spot spot;
    NAV_TRY(nav_locate_end(view, place, NULL, snap, &spot, error));
    *point = view->map->kind->line_cost || place->id ? spot.point : place->point;
    *walkable &= spot.node != NAV_NO_NODE;
    return NAV_OK;
}

/* The link that a leg stands for, unless walking it is as cheap. */
static const nav_overlay *link_of_leg(nav_view *view, nav_point from, nav_point to)
{
    const nav_mesh *mesh = nav_mesh_of(view->map);
    nav_jumps jumps = mesh ? nav_mesh_jumps(mesh) : (nav_jumps){NULL, 0};
    for (size_t i = 0; i < jumps.count && nav_view_spend(view, 1); i++) {
        const nav_jump *jump = &jumps.items[i];
        if (nav_distance(jump->from, from) <= nav_tolerance(from) && nav_distance(jump->to, to) <= nav_tolerance(to) &&
            jump->cost < nav_view_line_cost(view, from, to))
            return jump->link;
    }
    return NULL;
}

static void skip_waypoints(nav_view *view, nav_following *state)
{
    nav_points *path = &state->path;
    double around = leg_cost(view, state->position, path->items[0]);
    for (; path->count > 1; path->items++, path->count--) {
        around += leg_cost(view, path->items[0], path->items[1]);
        double direct = nav_view_line_cost(view, state->position, path->items[1]);
        if (!nav_shortcut_pays(direct, around))
            break;
        around = direct;
    }
}

/* Moves along the ground towards a waypoint. False if *distance runs out first. */
static bool stride(nav_view *view, nav_point *position, nav_point waypoint, double *distance)
{
    const nav_mesh *mesh = nav_mesh_of(view->map);
    nav_footing straight[2] = {[1].spot.point = waypoint};
    nav_hit unused;
    nav_trail trail = mesh && mesh->up != NAV_FLAT
                          ? nav_mesh_trail(view, (nav_spot){NAV_NO_NODE, *position}, waypoint, &unused)
                          : (nav_trail){NULL, 0};
    trail = trail.count ? trail : (nav_trail){straight, 2};
    for (size_t i = 1; i < trail.count; i++) {
        double ahead = nav_distance(*position, trail.items[i].spot.point);
        if (ahead > *distance + 1e-6) {
            *position = nav_between(*position, trail.items[i].spot.point, *distance / ahead);
            return false;
        }
        *position = trail.items[i].spot.point;
        *distance = nav_max(*distance - ahead, 0);
    }
    return true;
}

static void advance(nav_view *view, nav_following *state, double distance)
{
    nav_points *path = &state->path;
    while (path->count > 0 && view->status == NAV_OK) {
        if (distance > 0 && view->map->kind->line_cost)
            skip_waypoints(view, state);
        if (!stride(view, &state->position, path->items[0], &distance))
            return;
        path->items++;
        path->count--;
    }
}

nav_status nav_follow_path(const nav_context *context, const nav_follow_query *query, nav_following *following,
                           nav_error *error)
{
    nav_view view;
    NAV_TRY(nav_require_positions(context->map, "follow", error));
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    nav_point *points = nav_arena_alloc(&context->scratch->arena, query->path.count, sizeof *points);
    if (!points)
        return NAV_NO_MEMORY;
    *following = (nav_following){.progress = NAV_BLOCKED, .path = {points, query->path.count}};
    bool open = true;
    size_t beyond_link = 0; /* waypoints that it cannot walk to */
    NAV_TRY(nav_in_member(
        error, "pos", place_point(&view, &query->position, query->walker.snap, &following->position, &open, error)));
    for (size_t i = 0; i < query->path.count; i++) {
        nav_status status = place_point(&view, &query->path.items[i], 0, &points[i], &open, error);
        NAV_TRY(nav_in_member(error, "path", nav_in_item(error, i, status)));
        nav_point from = i ? points[i - 1] : following->position;
        const nav_overlay *link = open ? link_of_leg(&view, from, points[i]) : NULL;
        open = link || (open && leg_cost(&view, from, points[i]) < INFINITY);
        if (link && !following->link) {
            following->link = link;
            beyond_link = query->path.count - i;
        }
    }
    if (open) {
        following->path.count -= beyond_link;
        advance(&view, following, query->distance);
        following->link = following->path.count ? NULL : following->link;
        following->path.count += beyond_link;
        following->progress = following->path.count ? NAV_MOVING : NAV_AT_END;
    } else {
        following->link = NULL;
    }
    return view.status;
}
