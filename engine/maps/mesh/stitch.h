/* Several meshes as one. */
#pragma once

#include "engine/maps/mesh/faces.h"

typedef struct {
    const nav_map *map;
    nav_place offset;
} nav_stitched;

/*
 * Copies the ground of each, with its obstacles, regions and links. An id that an earlier part has taken gets the
 * part's index in front, as "1:door". `climb` is the least that any polygon is to have. An error points to its part.
 */
nav_status nav_mesh_stitch(const nav_stitched *parts, size_t count, double weld, double climb, const nav_limits *limits,
                           nav_scratch *scratch, nav_map **map, nav_error *error);
