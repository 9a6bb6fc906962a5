/* A map for the eye: as a PNG picture, and as the outlines that a client can draw for itself. */
#pragma once

#include "engine/queries/query.h"
#include "proto/writer.h"

enum { NAV_LARGEST_PICTURE = 4096 }; /* pixels along a side */

typedef struct {
    nav_path_query path; /* drawn if it has a start */
    nav_points bounds;   /* two corners in the ground plane; none for the whole map */
    double width;        /* 0 to suit the map */
    double level;        /* NaN for the default */
    bool plain;
} nav_picture_query;

nav_status nav_write_picture(nav_writer *out, const nav_context *context, const nav_picture_query *query,
                             nav_error *error);
/* An answer's members, after its version. */
nav_status nav_write_geometry(nav_writer *out, const nav_map *map, nav_scratch *scratch);
