/*
 * The Fast Marching table of a mesh. Times are kept at points along the sides that polygons share. Two neighbouring
 * points and any point of a polygon beside them make a triangle for the front to cross, so a long, thin polygon is
 * crossed in one step and needs no points inside it.
 *
 * Here a point has the plan in x and y, and its height in z.
 */
#pragma once

#include "engine/tables/field/domain.h"

typedef enum {
    NAV_GATE_SIDE,     /* between two polygons; the only kind with more than one point */
    NAV_GATE_TAKE_OFF, /* of a link; its landing is the next gate */
    NAV_GATE_LANDING,
    NAV_GATE_GOAL_POINT,
    NAV_GATE_GOAL_SHAPE, /* its point is wherever the shape is nearest */
} nav_gate_type;

/* A way into or out of a polygon. Its points are spread evenly from one end to the other. */
typedef struct {
    nav_point from, to;   /* in the plan */
    nav_node polygons[2]; /* the second is NAV_NO_NODE but for a side */
    uint32_t first, count;
    uint32_t number; /* of its goal, or among the mesh's jumps */
    nav_gate_type type;
} nav_gate;

typedef struct {
    double time;
    float radius;    /* of the front there, divided by the cost: so it stays about right where the cost changes */
    uint32_t parent; /* the point that the front first came from; these lead to a goal with no circles */
} nav_gate_point;

typedef struct {
    const nav_mesh *mesh;
    nav_shapes goals;
    double spacing; /* between the points of a side, unless it is very long */
    NAV_ARRAY(nav_gate) gates;
    uint32_t *first_of_tile; /* polygons are counted through the tiles */
    uint32_t *first_listed;  /* by that count: where a polygon's gates start in `listed` */
    uint32_t *listed;
    uint32_t polygon_count, point_count;
    nav_gate_point *points;
} nav_mesh_field;

/* Marches from the goals only until it has passed `start`. Borrows the goals; finish the field whatever happens. */
nav_status nav_mesh_field_init_towards(nav_mesh_field *field, nav_view *view, nav_shapes goals, nav_spot start,
                                       size_t *accepted);

/* The domain's functions, on a nav_mesh_field. */
void nav_mesh_field_finish(void *state);
bool nav_mesh_field_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                           nav_point *direction);
nav_status nav_mesh_field_descend(const void *state, nav_view *view, nav_spot start, double heading,
                                  nav_descent *descent);
