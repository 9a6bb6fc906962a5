/* Pulls a string tight through a corridor of polygons. */
#include "engine/search/ground.h"

typedef struct {
    nav_point right, left; /* in the plan */
    nav_node node;
} gate;

static gate gate_at(const nav_view *view, nav_node node, nav_point point)
{
    nav_point at = nav_mesh_plan(nav_mesh_of(view->map), point);
    return (gate){at, at, node};
}

static nav_status add_waypoint(nav_view *view, nav_course *course, nav_node node, nav_point at, const nav_jump *jump)
{
    const nav_mesh *mesh = nav_mesh_of(view->map);
    at = nav_mesh_lift(mesh, nav_mesh_polygon(mesh, node), at);
    nav_point last = course->count ? course->items[course->count - 1].at : at;
    if (course->count && !jump && nav_distance(last, at) <= mesh->noise)
        return NAV_OK;
    nav_waypoint point = {at, jump ? jump->cost : nav_view_line_cost(view, last, at), jump ? jump->link : NULL, node};
    return NAV_ARENA_PUSH(&view->scratch->arena, course, point) ? view->status : NAV_NO_MEMORY;
}

/* From the course's last point. The last gate is a single point, where it ends. */
static nav_status pull_through(nav_view *view, const gate *gates, size_t count, nav_course *course)
{
    double noise = nav_mesh_of(view->map)->noise;
    nav_point apex = nav_mesh_plan(nav_mesh_of(view->map), course->items[course->count - 1].at);
    nav_cone funnel = {{0, 0, 0}, {0, 0, 0}};
    size_t set_by[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        nav_point right = nav_minus(gates[i].right, apex), left = nav_minus(gates[i].left, apex);
        bool unset = nav_rough_length(funnel.right) == 0;
        NAV_TRY(nav_scratch_spend(view->scratch, 2));
        if (unset && nav_side_holds_eye(right, left, noise))
            continue;
        bool past_left = !unset && nav_cross(right, funnel.left) < 0 && nav_cross(funnel.right, right) > 0;
        bool past_right = !unset && nav_cross(funnel.right, left) < 0 && nav_cross(left, funnel.left) > 0;
        if (past_left || past_right) {
            i = set_by[past_left];
            apex = past_left ? gates[i].left : gates[i].right;
            NAV_TRY(add_waypoint(view, course, gates[i].node, apex, NULL));
            funnel = (nav_cone){{0, 0, 0}, {0, 0, 0}};
            continue;
        }
        if (unset || nav_cross(funnel.right, right) >= 0) {
            funnel.right = right;
            set_by[0] = i;
        }
        if (unset || nav_cross(left, funnel.left) >= 0) {
            funnel.left = left;
            set_by[1] = i;
        }
    }
    return add_waypoint(view, course, gates[count - 1].node, gates[count - 1].left, NULL);
}

/* NULL if the search went from the one polygon to the other on foot. */
static const nav_jump *jump_between(nav_view *view, nav_node from, nav_node to)
{
    nav_arcs arcs = nav_view_arcs(view, from);
    nav_jumps jumps = nav_mesh_jumps_from(nav_mesh_of(view->map), from);
    double least = INFINITY;
    for (size_t i = 0; jumps.count && i < arcs.count; i++)
        least = arcs.items[i].to == to ? nav_min(least, arcs.items[i].cost) : least;
    for (size_t i = 0; i < jumps.count; i++)
        if (jumps.items[i].to_node == to && nav_jump_arc_cost(view, &jumps.items[i]) == least)
            return &jumps.items[i];
    return NULL;
}

nav_status nav_course_through(nav_view *view, const nav_route *route, nav_spot start, nav_spot end, nav_course *course)
{
    const nav_mesh *mesh = nav_mesh_of(view->map);
    gate *gates = nav_arena_alloc(&view->scratch->arena, route->count, sizeof *gates);
    if (!gates)
        return NAV_NO_MEMORY;
    size_t count = 0;
    *course = (nav_course){0};
    NAV_TRY(add_waypoint(view, course, start.node, nav_mesh_plan(mesh, start.point), NULL));
    for (size_t i = 1; i < route->count; i++) {
        const nav_jump *jump = jump_between(view, route->nodes[i - 1], route->nodes[i]);
        if (jump) {
            gates[count] = gate_at(view, jump->from_node, jump->from);
            NAV_TRY(pull_through(view, gates, count + 1, course));
            NAV_TRY(add_waypoint(view, course, jump->to_node, nav_mesh_plan(mesh, jump->to), jump));
            count = 0;
        } else {
            const nav_polygon *polygon = nav_mesh_polygon(mesh, route->nodes[i - 1]);
            uint32_t side = nav_side_towards(polygon, route->nodes[i]);
            gates[count++] =
                (gate){polygon->sides[side].at, polygon->sides[nav_side_after(polygon, side)].at, route->nodes[i - 1]};
        }
    }
    gates[count] = gate_at(view, end.node, end.point);
    NAV_TRY(pull_through(view, gates, count + 1, course));
    return nav_course_drape(view, course);
}
