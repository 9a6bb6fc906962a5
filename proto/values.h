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
extern const nav_type nav_points_type, nav_places_type, nav_cells_type;
extern const nav_type nav_shapes_type; /* nav_shapes */
extern const nav_type nav_goals_type;  /* nav_shapes, from points too */

/* Into a nav_filter. */
extern const nav_member nav_filter_members[];

/* Names of maps and tables. */
bool nav_is_name(const char *text);
#define NAV_NAME_RULE "a name is a letter or digit, then up to 127 letters, digits, '.', '_' or '-'"
