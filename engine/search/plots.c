/* The ground as an any-angle search covers it, for queries that choose their own goal. */
#include "engine/geometry/convex.h"
#include "engine/search/any_angle.h"

nav_status nav_show_plot(nav_any_angle *run, uint32_t index, nav_node node, const nav_cone *cone)
{
    const nav_root *root = &run->roots.items[index];
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, node);
    nav_plot plot = {nav_mesh_lift(run->mesh, nav_mesh_polygon(run->mesh, root->node), root->at),
                     root->cost,
                     nav_polygon_cost(run->view, polygon),
                     node,
                     &run->plot,
                     !cone && (root->link || root->parent == NAV_NO_ROOT)};
    NAV_TRY(nav_polygon_ring(run->mesh, polygon, plot.ring));
    for (int left = 0; cone && left < 2; left++) {
        nav_point outward =
            left ? (nav_point){-cone->left.y, cone->left.x, 0} : (nav_point){cone->right.y, -cone->right.x, 0};
        NAV_TRY(nav_convex_clip(plot.ring, plot.from, nav_mesh_turn(run->mesh, outward)));
    }
    return plot.ring->count ? run->search->on_plot(run->search->context, &plot, &run->allowance) : NAV_OK;
}

bool nav_plot_crossing(const nav_mesh *mesh, const nav_plot *plot, nav_shadow_edge edge, nav_point ends[2])
{
    double enter = 0, leave = INFINITY;
    nav_point from = nav_mesh_plan(mesh, plot->ring->items[plot->ring->count - 1]), to;
    for (size_t i = 0; i < plot->ring->count && enter <= leave; i++, from = to) {
        to = nav_mesh_plan(mesh, plot->ring->items[i]);
        if (nav_distance(from, to) <= mesh->noise)
            continue;
        double depth = nav_cross(nav_minus(to, from), nav_minus(edge.start, from));
        double rate = nav_cross(nav_minus(to, from), edge.along);
        enter = rate > 0 ? nav_max(enter, -depth / rate) : enter;
        leave = rate < 0 ? nav_min(leave, -depth / rate) : rate == 0 && depth < 0 ? -1 : leave;
    }
    if (enter > leave || leave == INFINITY)
        return false;
    ends[0] = (nav_point){edge.start.x + enter * edge.along.x, edge.start.y + enter * edge.along.y, 0};
    ends[1] = (nav_point){edge.start.x + leave * edge.along.x, edge.start.y + leave * edge.along.y, 0};
    return true;
}

bool nav_ring_holds(const nav_mesh *mesh, const nav_point_list *ring, nav_point at)
{
    nav_rect bounds = nav_rect_empty(); /* the sides of a ring of no width would let their whole line through */
    for (size_t i = 0; i < ring->count; i++) {
        nav_point a = nav_mesh_plan(mesh, ring->items[i]), b = nav_mesh_plan(mesh, ring->items[(i + 1) % ring->count]);
        double length = nav_distance(a, b);
        if (length > mesh->noise && nav_cross(nav_minus(b, a), nav_minus(at, a)) < -mesh->noise * length)
            return false;
        bounds = nav_rect_union(bounds, nav_rect_between(a, b));
    }
    return nav_rects_touch(nav_rect_grown(bounds, mesh->noise), nav_rect_between(at, at));
}
