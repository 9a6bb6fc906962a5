/* The types of shapes, and of their members where they stand among others. */
#pragma once

#include "proto/values.h"

extern const nav_type nav_shape_object_type; /* nav_shape */
extern const nav_type nav_shapes_type;       /* nav_shapes */
extern const nav_type nav_goals_type;        /* nav_shapes, from points too */

extern const nav_type nav_polygon_type, nav_box_type; /* nav_shape, from the bare points */

typedef struct {
    nav_place centre;
    double radius;
} nav_circle;

/* A shape's members, where they stand among others. */
typedef struct {
    nav_shape polygon, box;
    nav_points segment;
    nav_circle circle;
    nav_point heights;
} nav_drawing;

extern const nav_member nav_drawing_members[];
nav_drawing nav_drawing_defaults(void);
/* If none is given, and none required, the shape has no points. */
nav_status nav_drawing_to_shape(const nav_decoding *in, const nav_drawing *drawn, bool required, nav_shape *shape);
