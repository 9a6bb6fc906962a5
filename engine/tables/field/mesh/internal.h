/* What the files of a mesh's field share. */
#pragma once

#include "engine/tables/field/mesh/mesh_field.h"

#define NAV_NO_POINT UINT32_MAX

/* Finds the gates. No point is reached yet. */
nav_status nav_mesh_field_lay_out(nav_mesh_field *field, nav_view *view, nav_shapes goals);
nav_status nav_mesh_field_add_gate(nav_mesh_field *field, nav_gate gate);
nav_status nav_mesh_field_add_goals(nav_mesh_field *field, nav_view *view);
/* `stop_at` may have no node, and `build` may be NULL. */
nav_status nav_mesh_field_march(nav_mesh_field *field, nav_view *view, nav_spot stop_at, const nav_build *build,
                                size_t *accepted);

/* Where a polygon comes in the count through the tiles. */
static inline uint32_t nav_polygon_number(const nav_mesh_field *field, nav_node node)
{
    int shift = field->mesh->tile_shift;
    return field->first_of_tile[node >> shift] + (node & ((1U << shift) - 1));
}

static inline bool nav_gate_is_goal(const nav_gate *gate)
{
    return gate->type == NAV_GATE_GOAL_POINT || gate->type == NAV_GATE_GOAL_SHAPE;
}

/* A polygon that is being crossed. */
typedef struct {
    const nav_mesh_field *field;
    nav_node node;
    const nav_polygon *polygon;
    double cost;
    const uint32_t *gates, *gates_end;
} nav_crossing;

nav_crossing nav_crossing_of(const nav_mesh_field *field, const nav_view *view, nav_node node);

static inline nav_point nav_on_polygon(const nav_polygon *polygon, nav_point at)
{
    return (nav_point){at.x, at.y, nav_polygon_height(polygon, at)};
}

static inline nav_point nav_gate_position(const nav_crossing *crossing, const nav_gate *gate, uint32_t point)
{
    uint32_t place = point - gate->first;
    nav_point at = place == 0                 ? gate->from
                   : place == gate->count - 1 ? gate->to
                                              : nav_between(gate->from, gate->to, place / (gate->count - 1.0));
    return nav_on_polygon(crossing->polygon, at);
}

/* A straight way over one polygon to a gate, and from there on to a goal. */
typedef struct {
    double time, radius; /* where it starts; the time is infinite if there is no such way */
    double rest;         /* the time where it meets the gate */
    nav_point at;
    const nav_gate *gate;
    uint32_t point;
    bool between; /* it meets the gate between that point and the next */
} nav_way;

/* The front as it comes into a polygon: from a gate's point, or as an arc between that and the next. */
typedef struct {
    const nav_gate *gate;
    uint32_t point;
    nav_point at;
    double time, cost, radius;
    double length; /* to the next point; 0 if there is no arc */
    nav_point along;
    double centre_along, centre_behind, arc_radius; /* from `at` */
} nav_wave;

nav_wave nav_wave_at(const nav_crossing *crossing, const nav_gate *gate, uint32_t point);
/* Each gives an infinite time where the wave does not get to `from` that way. */
nav_way nav_way_to_point(const nav_crossing *crossing, const nav_wave *wave, nav_point from);
nav_way nav_way_through_arc(const nav_wave *wave, nav_point from);
/* Replaces *best with each quicker way that ends at a goal, or earlier than `after` does and somewhere else. */
void nav_find_way(const nav_crossing *crossing, nav_point from, const nav_way *after, nav_way *best);
/* The quickest way from a spot. It has no gate if there is none. */
nav_way nav_way_from_spot(const nav_mesh_field *field, const nav_view *view, nav_spot spot);
