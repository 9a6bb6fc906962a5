/* The types of the interface's own values: names, ids, points, places and cells. */
#pragma once

#include "engine/maps/edit.h"
#include "proto/members.h"

extern const nav_type nav_id_type;     /* const char * */
extern const nav_type nav_point_type;  /* nav_place, with no id */
extern const nav_type nav_place_type;  /* nav_place */
extern const nav_type nav_flat_type;   /* nav_point, of two coordinates */
extern const nav_type nav_choice_type; /* nav_choice */
extern const nav_type nav_points_type, nav_places_type;
extern const nav_type nav_flats_type; /* nav_points */
extern const nav_type nav_cells_type; /* nav_cells, all of two coordinates or all of three */

/* Names of maps and tables. */
bool nav_is_name(const char *text);
#define NAV_NAME_RULE "a name is a letter or digit, then up to 127 letters, digits, '.', '_' or '-'"
