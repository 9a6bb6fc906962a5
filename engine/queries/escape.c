#include "engine/queries/escape.h"

#include "engine/maps/graph/joined.h"

nav_status nav_escape_begin(nav_escape *escape, const nav_context *context, const nav_escape_query *query,
                            nav_path *path, nav_error *error)
{
    const nav_path_query *options = &query->path;
    *path = (nav_path){.algorithm = NAV_DIJKSTRA, .reason = NAV_START_NOT_WALKABLE};
    *escape = (nav_escape){*options, .chosen.node = NAV_NO_NODE};
    escape->trip = (nav_trip){context, &escape->options, &escape->view, .path = path};
    if (options->smooth != NAV_SMOOTH_NONE)
        NAV_TRY(nav_in_member(error, "smooth", nav_require_sight(context->map, "smoothing", error)));
    NAV_TRY(nav_view_open(&escape->view, context->map, &options->walker.filter, context->scratch, error));
    return nav_locate_end(&escape->view, &options->from, "from", options->walker.snap, &escape->trip.start, error);
}

typedef struct {
    const nav_escape *escape;
    const nav_map *map;
    nav_place_visitor *visit;
    void *context;
} flooding;

static bool show_node(void *context, nav_node node, double cost)
{
    const flooding *run = context;
    bool own = node < run->escape->view.map->node_limit;
    return run->visit(run->context, own ? (nav_spot){node, nav_map_position(run->map, node)} : run->escape->trip.start);
}

nav_status nav_escape_explore(nav_escape *escape, nav_place_visitor *on_node, nav_plot_visitor *on_plot, void *context)
{
    nav_view joined, *view = &escape->view;
    nav_spot start = escape->trip.start;
    if (nav_mesh_of(view->map)) {
        nav_ground_search search = {view, start, .bounds = escape->options.bounds, .on_plot = on_plot,
                                    .context = context};
        NAV_TRY(nav_search_any_angle(&search));
        escape->cut_short = escape->options.bounds.cost < INFINITY;
        escape->trip.path->expanded = search.expanded;
        return NAV_OK;
    }
    NAV_TRY(nav_graph_join_start(&view, &start, &joined));
    nav_search search = nav_search_defaults(view, &start.node);
    search.bounds = escape->options.bounds;
    search.on_visit = show_node;
    search.context = &(flooding){escape, view->map, on_node, context};
    NAV_TRY(nav_search_best_first(&search));
    escape->cut_short = search.reason == NAV_MAX_COST;
    escape->trip.path->expanded = search.expanded;
    return escape->view.status;
}

nav_status nav_escape_finish(nav_escape *escape, bool stops_early, nav_error *error)
{
    nav_path *path = escape->trip.path;
    double most = escape->options.bounds.cost;
    size_t explored = path->expanded;
    path->reason = escape->cut_short ? NAV_MAX_COST : NAV_DISCONNECTED;
    if (escape->chosen.node == NAV_NO_NODE)
        return NAV_OK;
    /* Slopes, and borders between costs, can make a path dearer than its plot said. */
    escape->options.bounds.cost = stops_early ? INFINITY : most;
    escape->options.cut_at = stops_early ? most : INFINITY;
    path->expanded = 0;
    NAV_TRY(nav_trip_run(&escape->trip, &escape->chosen, 1, error));
    path->expanded += explored;
    return path->found ? nav_trip_shape(&escape->trip, &escape->chosen) : escape->view.status;
}
