/*
 * How a time follows from those at a gate. Between two points the front is taken for an arc of a circle, which it is
 * round a goal and behind a corner; a straight front there would need many more points for the same error.
 */
#include "engine/tables/field/mesh/internal.h"

#include <float.h>

/* In lengths of the stretch between two points: an arc of this radius is straight, and this near an end is at it. */
#define STRAIGHT 1e30
#define AT_THE_END 1e-9

nav_crossing nav_crossing_of(const nav_mesh_field *field, const nav_view *view, nav_node node)
{
    const nav_polygon *polygon = nav_mesh_polygon(field->mesh, node);
    const uint32_t *first = &field->first_listed[nav_polygon_number(field, node)];
    return (nav_crossing){
        field, node, polygon, nav_polygon_cost(view, polygon), &field->listed[first[0]], &field->listed[first[1]]};
}

nav_wave nav_wave_at(const nav_crossing *crossing, const nav_gate *gate, uint32_t point)
{
    const nav_gate_point *own = &crossing->field->points[point];
    nav_wave wave = {gate, point, nav_gate_position(crossing, gate, point), own->time, crossing->cost, own->radius};
    if (point + 1 == gate->first + gate->count)
        return wave;
    nav_point apart = nav_minus(nav_gate_position(crossing, gate, point + 1), wave.at);
    double length = sqrt(nav_dot(apart, apart)), lag = (own[1].time - own->time) / wave.cost;
    if (!(fabs(lag) < length))
        return wave; /* the front runs along the side, or has not reached both points */
    /* Where the two points disagree, the flatter arc is the safer: it promises less. */
    double radius = nav_max(own->radius * wave.cost, own[1].radius * wave.cost - lag);
    if (2 * radius + lag < length * (1 - 1e-4) || radius > STRAIGHT * length)
        radius = STRAIGHT * length;
    wave.length = length;
    wave.along = (nav_point){apart.x / length, apart.y / length, apart.z / length};
    wave.centre_along = (length * length - lag * (2 * radius + lag)) / (2 * length);
    wave.centre_behind = sqrt(nav_max((radius - wave.centre_along) * (radius + wave.centre_along), 0));
    wave.arc_radius = radius;
    return wave;
}

/* The time at a place, measured from the wave's point. It subtracts no radii, which may be enormous. */
static double time_in_arc(const nav_wave *wave, double along, double ahead, double *distance)
{
    double past_centre = along - wave->centre_along, depth = ahead + wave->centre_behind;
    double squares_apart = along * (along - 2 * wave->centre_along) + ahead * (ahead + 2 * wave->centre_behind);
    *distance = sqrt(past_centre * past_centre + depth * depth);
    return nav_max(wave->time + wave->cost * squares_apart / (*distance + wave->arc_radius), 0);
}

nav_way nav_way_through_arc(const nav_wave *wave, nav_point from)
{
    nav_way way = {INFINITY};
    if (wave->length == 0)
        return way;
    nav_point apart = nav_minus(from, wave->at);
    double along = nav_dot(apart, wave->along), past_centre = along - wave->centre_along;
    nav_point aside = {apart.x - along * wave->along.x, apart.y - along * wave->along.y,
                       apart.z - along * wave->along.z};
    double ahead = sqrt(nav_dot(aside, aside)), depth = ahead + wave->centre_behind;
    double crossed = depth > 0 ? along - past_centre * ahead / depth : along;
    if (!(crossed > AT_THE_END * wave->length && crossed < (1 - AT_THE_END) * wave->length))
        return way;
    double distance;
    way.rest = time_in_arc(wave, crossed, 0, &distance);
    way.time = time_in_arc(wave, along, ahead, &distance);
    way.radius = distance / wave->cost;
    way.at = (nav_point){wave->at.x + crossed * wave->along.x, wave->at.y + crossed * wave->along.y,
                         wave->at.z + crossed * wave->along.z};
    way.gate = wave->gate;
    way.point = wave->point;
    way.between = true;
    return way;
}

/* False if the shape's nearest point is off this polygon; its outline then has goal points of its own here. */
static bool find_in_shape(const nav_crossing *crossing, const nav_shape *shape, nav_point from, nav_point *nearest)
{
    nav_point in_plan = nav_shape_nearest(shape, nav_flat(from));
    *nearest = nav_on_polygon(crossing->polygon, in_plan);
    return nearest->z >= shape->low_height && nearest->z <= shape->high_height &&
           nav_distance(nav_polygon_nearest(crossing->polygon, in_plan), in_plan) <= crossing->field->mesh->noise;
}

nav_way nav_way_to_point(const nav_crossing *crossing, const nav_wave *wave, nav_point from)
{
    const nav_gate *gate = wave->gate;
    nav_way way = {INFINITY, wave->radius, wave->time, wave->at, gate, wave->point};
    if (gate->type == NAV_GATE_GOAL_SHAPE &&
        !find_in_shape(crossing, &crossing->field->goals.items[gate->number], from, &way.at))
        return way;
    double distance = nav_distance(from, way.at);
    bool is_corner =
        gate->type == NAV_GATE_SIDE && (wave->point == gate->first || wave->point == gate->first + gate->count - 1);
    way.radius = (is_corner && distance > crossing->field->mesh->noise ? 0 : way.radius) + distance / wave->cost;
    /* Strictly later, so that a descent can tell its way among the points that share a corner. */
    way.time = nav_max(wave->time + wave->cost * distance, wave->time * (1 + 2 * DBL_EPSILON) + DBL_MIN);
    return way;
}

static void keep_if_quicker(const nav_way *way, const nav_way *after, nav_way *best)
{
    bool same = way->point == after->point && way->between == after->between;
    if (way->gate && way->time < best->time && (nav_gate_is_goal(way->gate) || (way->rest < after->rest && !same)))
        *best = *way;
}

/* No way by a gate's point, or by the arc after it, is earlier than that point's time less this. */
static double slack_of(const nav_crossing *crossing, const nav_gate *gate, nav_point from)
{
    if (gate->type != NAV_GATE_SIDE)
        return 0;
    nav_point first = nav_on_polygon(crossing->polygon, gate->from), last = nav_on_polygon(crossing->polygon, gate->to);
    double stretch = nav_distance(first, last) / (gate->count - 1);
    return crossing->cost * (stretch - nav_distance(nav_nearest_on_segment(from, first, last), from));
}

void nav_find_way(const nav_crossing *crossing, nav_point from, const nav_way *after, nav_way *best)
{
    const nav_mesh_field *field = crossing->field;
    for (const uint32_t *listed = crossing->gates; listed < crossing->gates_end; listed++) {
        const nav_gate *gate = &field->gates.items[*listed];
        double slack = slack_of(crossing, gate, from);
        for (uint32_t point = gate->first; gate->type != NAV_GATE_LANDING && point < gate->first + gate->count;
             point++) {
            if (field->points[point].time - slack >= best->time)
                continue;
            nav_wave wave = nav_wave_at(crossing, gate, point);
            nav_way straight = nav_way_to_point(crossing, &wave, from), through = nav_way_through_arc(&wave, from);
            keep_if_quicker(&straight, after, best);
            keep_if_quicker(&through, after, best);
        }
    }
}

nav_way nav_way_from_spot(const nav_mesh_field *field, const nav_view *view, nav_spot spot)
{
    nav_crossing crossing = nav_crossing_of(field, view, spot.node);
    nav_way best = {INFINITY}, nowhere = {.rest = INFINITY, .point = NAV_NO_POINT};
    nav_find_way(&crossing, nav_on_polygon(crossing.polygon, nav_mesh_plan(field->mesh, spot.point)), &nowhere, &best);
    return best;
}
