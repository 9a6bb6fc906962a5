/* The ends of a trip. On a graph with a world, a point is itself and not the nearest node. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"

bool nav_joins_points(const nav_map *map)
{
    return map->kind == &nav_world_graph_kind;
}

nav_status nav_locate_end(nav_view *view, const nav_place *place, const char *member, double snap, nav_spot *spot,
                          nav_error *error)
{
    nav_status status =
        (nav_joins_points(view->map) ? nav_graph_locate_exactly : nav_view_locate)(view, place, snap, spot, error);
    return member ? nav_in_member(error, member, status) : status;
}

nav_status nav_locate_ends(nav_view *view, nav_places places, const char *member, double snap, nav_spot **spots,
                           nav_error *error)
{
    *spots = nav_arena_alloc(&view->scratch->arena, places.count, sizeof **spots);
    if (!*spots)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < places.count; i++) {
        NAV_TRY(nav_in_member(
            error, member,
            nav_in_item(error, i, nav_locate_end(view, &places.items[i], NULL, snap, &(*spots)[i], error))));
        NAV_TRY(nav_scratch_spend(view->scratch, 4));
    }
    return NAV_OK;
}

nav_status nav_places_connected(nav_view *view, const nav_place *from, const nav_place *to, bool *connected,
                                nav_error *error)
{
    nav_spot start, goal;
    nav_view joined;
    NAV_TRY(nav_locate_end(view, from, "from", 0, &start, error));
    NAV_TRY(nav_locate_end(view, to, "to", 0, &goal, error));
    if (nav_joins_points(view->map)) {
        NAV_TRY(nav_graph_join(view, &start, &goal, 1, &joined));
        view = &joined;
    }
    *connected = start.node != NAV_NO_NODE && goal.node != NAV_NO_NODE &&
                 view->map->kind->connected(view, start.node, goal.node);
    return view->status;
}
