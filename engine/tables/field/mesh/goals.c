/* Gives each polygon the goals that lie on it. */
#include "engine/tables/field/mesh/internal.h"

enum { BISECTIONS = 48 };

typedef struct {
    nav_mesh_field *field;
    nav_view *view;
    uint32_t goal;
    double radius; /* of a circle round the shape */
} placing;

static nav_status add_goal(const placing *run, nav_gate_type type, nav_node node, nav_point at)
{
    return nav_mesh_field_add_gate(
        run->field, (nav_gate){nav_flat(at), .polygons = {node, NAV_NO_NODE}, .number = run->goal, .type = type});
}

static nav_status add_point_goal(const placing *run, nav_point point)
{
    nav_nodes *fan = &run->view->scratch->stack;
    nav_spot spot = run->view->map->kind->locate(run->view, point);
    if (spot.node == NAV_NO_NODE)
        return NAV_OK;
    NAV_TRY(nav_mesh_fan(run->view, spot, fan));
    for (size_t i = 0; i < fan->count; i++)
        NAV_TRY(add_goal(run, NAV_GATE_GOAL_POINT, fan->items[i], nav_mesh_plan(run->field->mesh, spot.point)));
    return NAV_OK;
}

/* Where a walk that is known to enter the shape does so. */
static nav_point entry(const nav_shape *shape, nav_point from, nav_point to)
{
    double clear = 0, inside = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (clear + inside) / 2;
        *(nav_shape_blocks(shape, from, nav_between(from, to, middle)) ? &inside : &clear) = middle;
    }
    return nav_between(from, to, inside);
}

/* The part of a shape that is on a polygon is nearest either where the whole shape is, or at one of its own corners. */
static nav_status add_shape_goal(const placing *run, nav_node node)
{
    const nav_shape *shape = &run->field->goals.items[run->goal];
    const nav_polygon *polygon = nav_mesh_polygon(run->field->mesh, node);
    if (!nav_rects_touch(polygon->bounds, nav_rect_between(shape->bounds.low, shape->bounds.high)))
        return NAV_OK;
    NAV_TRY(add_goal(run, NAV_GATE_GOAL_SHAPE, node, polygon->centre));
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point ends[2] = {nav_on_polygon(polygon, polygon->sides[side].at),
                             nav_on_polygon(polygon, polygon->sides[nav_side_after(polygon, side)].at)};
        for (int end = 0; end < 2 && nav_shape_blocks(shape, ends[0], ends[1]); end++)
            if (!nav_shape_blocks(shape, ends[end], ends[end]))
                NAV_TRY(add_goal(run, NAV_GATE_GOAL_POINT, node, entry(shape, ends[end], ends[!end])));
        NAV_TRY(nav_scratch_spend(run->view->scratch, 4 * shape->count));
    }
    for (const nav_point *corner = shape->points; corner < shape->points + shape->count; corner++) {
        double height = nav_polygon_height(polygon, *corner);
        if (height >= shape->low_height && height <= shape->high_height &&
            nav_same_point(nav_polygon_nearest(polygon, *corner), *corner))
            NAV_TRY(add_goal(run, NAV_GATE_GOAL_POINT, node, *corner));
    }
    return NAV_OK;
}

static double visit_polygon(void *context, nav_node node, double distance)
{
    const placing *run = context;
    nav_view_fail(run->view, add_shape_goal(run, node));
    return run->view->status == NAV_OK ? run->radius : -1;
}

nav_status nav_mesh_field_add_goals(nav_mesh_field *field, nav_view *view)
{
    for (placing run = {field, view}; run.goal < field->goals.count && view->status == NAV_OK; run.goal++) {
        const nav_shape *shape = &field->goals.items[run.goal];
        run.radius = nav_distance(shape->bounds.low, shape->bounds.high) / 2 + field->mesh->noise;
        if (shape->type == NAV_SHAPE_POINT)
            NAV_TRY(add_point_goal(&run, shape->points[0]));
        else
            nav_mesh_visit_plan(view, nav_between(shape->bounds.low, shape->bounds.high, 0.5), run.radius,
                                visit_polygon, &run);
    }
    return view->status;
}
