/* The walkable place nearest to a point. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"

typedef struct {
    nav_view *view;
    nav_node start, limit; /* the map's own nodes are below the limit */
    bool flooded;          /* the marks say what can be reached */
} origin;

nav_nearest_query nav_nearest_query_defaults(void)
{
    return (nav_nearest_query){.max_distance = INFINITY};
}

static bool can_reach(void *context, nav_node node)
{
    const origin *from = context;
    nav_view *view = from->view;
    if (node >= from->limit || !nav_view_spend(view, 2))
        return false;
    if (!from->flooded)
        return view->map->kind->connected(view, from->start, node);
    const nav_mark *mark = nav_marks_touch(&view->scratch->marks, node);
    nav_view_fail(view, mark ? NAV_OK : NAV_NO_MEMORY);
    return mark && mark->cost < INFINITY;
}

/* A search that does not arrive has been everywhere that it can. */
static nav_status search_for(origin *from, const nav_spot *spot)
{
    nav_view *view = from->view;
    nav_goals goals;
    NAV_TRY(nav_goals_init(&goals, view, from->start, spot, 1, 0));
    nav_search search = nav_search_defaults(view, &from->start);
    search.goals = &goals;
    nav_estimate_init(&search.estimate, view, &goals, view->map->metric, view->min_cost, false);
    NAV_TRY(nav_search_best_first(&search));
    from->flooded = search.route.count == 0;
    return NAV_OK;
}

static nav_status keep_reachable(nav_view *view, const nav_nearest_query *query, nav_spot *spot, nav_error *error)
{
    nav_spot start;
    nav_view joined;
    origin from = {view, .limit = view->map->node_limit};
    NAV_TRY(nav_locate_end(view, &query->reachable_from, "reachable_from", query->walker.snap, &start, error));
    if (start.node == NAV_NO_NODE || spot->node == NAV_NO_NODE) {
        spot->node = NAV_NO_NODE;
        return NAV_OK;
    }
    NAV_TRY(nav_graph_join_start(&from.view, &start, &joined));
    from.start = start.node;

    nav_point point = query->point.point;
    if (!can_reach(&from, spot->node))
        *spot = nav_view_nearest_such(view, point, query->max_distance, can_reach, &from);
    if (spot->node != NAV_NO_NODE && !view->connected_is_sure)
        NAV_TRY(search_for(&from, spot));
    if (from.flooded)
        *spot = nav_view_nearest_such(view, point, query->max_distance, can_reach, &from);
    return from.view->status;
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
        NAV_TRY(keep_reachable(&view, query, &nearest->spot, error));
    nearest->distance = nav_distance(nearest->spot.point, query->point.point);
    if (nearest->distance > nav_max(query->max_distance, nav_tolerance(query->point.point)))
        nearest->spot.node = NAV_NO_NODE;
    return view.status;
}
