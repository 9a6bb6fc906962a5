/* The names of a map's areas. Terrain and arcs refer to them by number; 0 is "no area". NULL is an empty list. */
#pragma once

#include "engine/base/chunks.h"
#include "engine/base/stream.h"

enum { NAV_MOST_AREAS = 4096, NAV_LONGEST_NAME = 255 };

typedef uint16_t nav_area;
typedef struct nav_areas nav_areas; /* a chunk, shared between versions */

size_t nav_areas_count(const nav_areas *areas);
const char *nav_areas_name(const nav_areas *areas, nav_area area);
/* 0 if there is none of that name. */
nav_area nav_areas_find(const nav_areas *areas, const char *name);
/* Replaces *areas with a longer list if the name is new. NULL and "" give 0. */
nav_status nav_areas_intern(const nav_areas **areas, const char *name, nav_area *area, nav_error *error);

void nav_areas_save(const nav_areas *areas, nav_sink *sink);
nav_status nav_areas_load(const nav_areas **areas, nav_source *source);
