/* Moves a character along a path that it was given earlier, and notices when the map has cut that path. */
#include "engine/queries/internal.h"
#include "engine/queries/polyline.h"

/* The cost of a leg where the map has sight, else 0; infinite if it cannot be walked. */
static double leg_cost(nav_view *view, nav_point from, nav_point to)
{
    if (view->map->kind->line_cost)
        return nav_view_line_cost(view, from, to);
    return view->map->kind->can_walk(view, from, to) ? 0 : INFINITY;
}

/* With sight a point is moved onto the ground, or snapped; on a network it stays where it is, between nodes. */
static nav_status place_point(nav_view *view, const nav_place *place, double snap, nav_point *point, bool *walkable,
                              nav_error *error)
{
    nav_spot spot;
    NAV_TRY(nav_view_locate(view, place, snap, &spot, error));
    *point = view->map->kind->line_cost || place->id ? spot.point : place->point;
    *walkable &= spot.node != NAV_NO_NODE;
    return NAV_OK;
}

static void skip_waypoints(nav_view *view, nav_following *state)
{
    nav_points *path = &state->path;
    double around = leg_cost(view, state->position, path->items[0]);
    for (; path->count > 1; path->items++, path->count--) {
        around += leg_cost(view, path->items[0], path->items[1]);
        double direct = leg_cost(view, state->position, path->items[1]);
        if (!nav_shortcut_pays(direct, around))
            break;
        around = direct;
    }
}

static void advance(nav_view *view, nav_following *state, double distance)
{
    nav_points *path = &state->path;
    while (path->count > 0 && view->status == NAV_OK) {
        if (distance > 0 && view->map->kind->line_cost)
            skip_waypoints(view, state);
        double ahead = nav_distance(state->position, path->items[0]);
        if (ahead > distance + 1e-6) {
            state->position = nav_between(state->position, path->items[0], distance / ahead);
            return;
        }
        state->position = *path->items++;
        path->count--;
        distance = nav_max(distance - ahead, 0);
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
    NAV_TRY(nav_in_member(
        error, "pos", place_point(&view, &query->position, query->walker.snap, &following->position, &open, error)));
    for (size_t i = 0; i < query->path.count; i++) {
        nav_status status = place_point(&view, &query->path.items[i], 0, &points[i], &open, error);
        NAV_TRY(nav_in_member(error, "path", nav_in_item(error, i, status)));
        open = open && leg_cost(&view, i ? points[i - 1] : following->position, points[i]) < INFINITY;
    }
    if (open) {
        advance(&view, following, query->distance);
        following->progress = following->path.count ? NAV_MOVING : NAV_AT_END;
    }
    return view.status;
}
