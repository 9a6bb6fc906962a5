/* The types of the interface's own values: ids, points, places, shapes and filters. */
#pragma once

#include "engine/maps/edit.h"
#include "engine/maps/view.h"
#include "proto/members.h"

extern const nav_type nav_id_type;     /* const char * */
extern const nav_type nav_point_type;  /* nav_place, with no id */
extern const nav_type nav_place_type;  /* nav_place */
extern const nav_type nav_flat_type;   /* nav_point, of two coordinates */
extern const nav_type nav_cell_type;   /* nav_cell */
extern const nav_type nav_choice_type; /* nav_choice */
extern const nav_type nav_points_type, nav_places_type;
extern const nav_type nav_cells_type;  /* nav_cells, all of two coordinates or all of three */
extern const nav_type nav_shapes_type; /* nav_shapes */
extern const nav_type nav_goals_type;  /* nav_shapes, from points too */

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

/* Into a nav_filter. */
extern const nav_member nav_filter_members[];

/* Names of maps and tables. */
bool nav_is_name(const char *text);
#define NAV_NAME_RULE "a name is a letter or digit, then up to 127 letters, digits, '.', '_' or '-'"
