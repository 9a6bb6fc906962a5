/* The walkable place nearest to a point. */
#include "engine/queries/internal.h"

nav_nearest_query nav_nearest_query_defaults(void)
{
    return (nav_nearest_query){.max_distance = INFINITY};
}

/* The nearest place that can be reached is where a partial path ends. */
static nav_status keep_reachable(const nav_context *context, const nav_nearest_query *query, nav_view *view,
                                 nav_spot *spot, nav_error *error)
{
    nav_path_query approach = nav_path_query_defaults();
    approach.partial = true;
    nav_path path = {0};
    nav_trip trip = {.context = context, .query = &approach, .view = view, .path = &path};
    NAV_TRY(nav_in_member(error, "reachable_from",
                          nav_view_locate(view, &query->reachable_from, query->walker.snap, &trip.start, error)));
    if (trip.start.node != NAV_NO_NODE && spot->node != NAV_NO_NODE && view->connected_is_sure &&
        view->map->kind->connected(view, trip.start.node, spot->node))
        return NAV_OK;
    nav_spot wanted = {spot->node, query->point.point};
    NAV_TRY(nav_trip_run(&trip, &wanted, 1, error));
    if (!path.found) {
        spot->node = NAV_NO_NODE;
    } else if (path.reason != NAV_NO_REASON) {
        *spot = view->map->kind->locate(view, path.points.items[path.points.count - 1]);
        spot->node =
            path.node_count ? path.nodes[path.node_count - 1] : spot->node; /* two nodes may share a position */
    }
    return NAV_OK;
}

nav_status nav_find_nearest(const nav_context *context, const nav_nearest_query *query, nav_nearest *nearest,
                            nav_error *error)
{
    nav_view view;
    NAV_TRY(nav_require_positions(context->map, "nearest", error));
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_in_member(error, "point",
                          nav_view_locate(&view, &query->point, query->max_distance, &nearest->spot, error)));
    if (nav_place_given(&query->reachable_from))
        NAV_TRY(keep_reachable(context, query, &view, &nearest->spot, error));
    nearest->distance = nav_distance(nearest->spot.point, query->point.point);
    if (nearest->distance > nav_max(query->max_distance, nav_tolerance(query->point.point)))
        nearest->spot.node = NAV_NO_NODE;
    return view.status;
}
