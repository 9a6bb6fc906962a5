/* Straight lines on a graph: over the ground of its world or, without one, along its arcs. */
#include "engine/maps/graph/internal.h"

double nav_graph_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit)
{
    nav_view *ground = nav_graph_ground_view(view);
    double cost = ground->map->kind->line_cost(ground, from, to, hit);
    nav_view_fail(view, ground->status);
    return cost;
}

bool nav_graph_strikes(nav_view *view, nav_point hit, nav_point target)
{
    nav_view *ground = nav_graph_ground_view(view);
    bool struck = ground->map->kind->strikes(ground, hit, target);
    nav_view_fail(view, ground->status);
    return struck;
}

typedef struct {
    nav_view *view;
    nav_point from, to;
    bool found;
} approach;

static double look_for_arc(void *context, nav_node node, double distance)
{
    approach *leg = context;
    nav_point end = nav_map_position(leg->view->map, node);
    leg->view->backward = true;
    nav_arcs arcs = nav_graph_view_arcs(leg->view, node);
    leg->view->backward = false;
    for (size_t i = 0; i < arcs.count && !leg->found; i++) {
        nav_point start = nav_map_position(leg->view->map, arcs.items[i].to);
        leg->found = nav_distance(nav_nearest_on_segment(leg->from, start, end), leg->from) <= nav_tolerance(leg->from);
    }
    /* A path begins at the node nearest to where one stands, which need not be on the network. */
    nav_spot nearest = leg->found ? (nav_spot){0} : nav_view_nearest(leg->view, leg->from, INFINITY);
    leg->found = leg->found || nav_same_point(nearest.point, end);
    return nav_tolerance(leg->to);
}

bool nav_graph_can_walk(nav_view *view, nav_point from, nav_point to)
{
    if (((const nav_graph *)view->map)->ground) {
        nav_view *ground = nav_graph_ground_view(view);
        bool can = ground->map->kind->can_walk(ground, from, to);
        nav_view_fail(view, ground->status);
        return can;
    }
    approach leg = {view, from, to, false};
    nav_graph_visit_near(view, to, nav_tolerance(to), look_for_arc, &leg);
    return leg.found;
}
