/* Makes a mesh from a document's or a file's own polygons. */
#pragma once

#include "engine/geometry/regions.h"
#include "engine/maps/mesh/mesh.h"

typedef struct {
    size_t first, count; /* among the corners */
    double cost;
    nav_area area;
} nav_face;

/* All zeros is empty. */
typedef struct {
    nav_point_list vertices;
    nav_indices corners; /* each below the number of vertices */
    NAV_ARRAY(nav_face) faces;
    const nav_areas *areas;
    double weld;
} nav_faces;

void nav_faces_finish(nav_faces *faces);

/*
 * Welds the vertices, joins T-junctions, splits what is concave and drops what has no area. If a face crosses itself,
 * *at_fault is its index.
 */
nav_status nav_mesh_create(nav_faces *faces, const nav_limits *limits, nav_scratch *scratch, nav_map **map,
                           size_t *at_fault, nav_error *error);
