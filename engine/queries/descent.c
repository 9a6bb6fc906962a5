/* Paths by Fast Marching. */
#include "engine/queries/internal.h"
#include "engine/queries/polyline.h"
#include "engine/tables/field/lattice/lattice_field.h"
#include "engine/tables/field/mesh/mesh_field.h"

static nav_status take_descent(nav_trip *trip, const nav_descent *descent)
{
    nav_path *path = trip->path;
    path->points = descent->points;
    path->goal = descent->goal;
    path->reason = NAV_DISCONNECTED;
    if (path->points.count == 0 && descent->course.count == 0)
        return NAV_OK;
    if (descent->tolerance > 0)
        NAV_TRY(nav_polyline_simplify(trip->view, &path->points, descent->tolerance));
    path->cost = descent->course.count ? nav_course_cost(descent->course) : nav_polyline_cost(trip->view, path->points);
    path->found = path->cost <= nav_cost_allowance(trip->query->bounds.cost);
    path->reason = path->found ? NAV_NO_REASON : NAV_MAX_COST;
    path->course = descent->course;
    return path->found && path->course.count ? nav_trip_take_course(trip) : NAV_OK;
}

nav_status nav_trip_descend(nav_trip *trip, nav_error *error)
{
    const nav_table *table = trip->context->field;
    if (!isnan(trip->query->heading))
        NAV_TRY(nav_require_facing(table, "heading", error));
    if (table->spec->turn_radius > 0 && trip->query->smooth != NAV_SMOOTH_NONE)
        return NAV_FAIL_AT(error, "smooth", NAV_UNSUPPORTED, "would cut the turns that the table's turn_radius needs");
    if (trip->start.node == NAV_NO_NODE)
        return NAV_OK;
    trip->path->reason = NAV_GOAL_NOT_WALKABLE;
    if (!nav_field_has_goal(table))
        return NAV_OK;
    nav_descent descent;
    NAV_TRY(nav_field_descend(table, trip->view, trip->start, trip->query->heading, &descent));
    return take_descent(trip, &descent);
}

nav_status nav_trip_march(nav_trip *trip, const nav_goals *goals)
{
    nav_view *view = trip->view;
    nav_goal_nodes nodes;
    NAV_TRY(nav_goals_list(goals, view, &nodes));
    nav_point *points = nav_arena_alloc(&view->scratch->arena, nodes.count, sizeof *points);
    nav_shape *shapes = nav_arena_alloc(&view->scratch->arena, nodes.count, sizeof *shapes);
    if (!points || !shapes)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < nodes.count; i++) {
        const nav_spot *spot = &goals->spots[nodes.items[i].goal];
        points[i] = spot->node == nodes.items[i].node ? spot->point : nav_map_position(view->map, nodes.items[i].node);
        shapes[i] = nav_shape_make(NAV_SHAPE_POINT, &points[i], 1, 0);
    }
    nav_lattice_field field;
    nav_descent descent;
    nav_status status = nav_lattice_field_init_towards(&field, view, (nav_shapes){shapes, nodes.count},
                                                       trip->start.node, &trip->path->expanded);
    if (status == NAV_OK)
        status = nav_lattice_field_descend(&field, view, trip->start, NAV_ANY_HEADING, &descent);
    if (status == NAV_OK)
        status = take_descent(trip, &descent);
    nav_lattice_field_finish(&field);
    if (status == NAV_OK && trip->path->goal < nodes.count)
        trip->path->goal = nodes.items[trip->path->goal].goal;
    return status;
}

nav_status nav_trip_march_over_ground(nav_trip *trip, const nav_spot *goals, size_t count)
{
    nav_view *view = trip->view;
    nav_path *path = trip->path;
    nav_shape *shapes = nav_arena_alloc(&view->scratch->arena, count, sizeof *shapes);
    if (!shapes)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        shapes[i] = nav_shape_make(NAV_SHAPE_POINT, &goals[i].point, 1, 0);
    nav_mesh_field field;
    nav_descent descent = {0};
    nav_status status =
        nav_mesh_field_init_towards(&field, view, (nav_shapes){shapes, count}, trip->start, &path->expanded);
    if (status == NAV_OK)
        status = nav_mesh_field_descend(&field, view, trip->start, NAV_ANY_HEADING, &descent);
    nav_mesh_field_finish(&field);
    path->course = descent.course;
    path->goal = descent.goal;
    path->reason = descent.course.count ? NAV_NO_REASON : NAV_DISCONNECTED;
    return status;
}
