/* Makes a mesh from a document's or a file's own polygons. */
#pragma once

#include "engine/geometry/regions.h"
#include "engine/maps/mesh/mesh.h"

#define NAV_DEFAULT_WELD 0.001

typedef struct {
    size_t first, count; /* among the corners; a face with none is left out */
    double cost;
    nav_area area;
    double climb; /* see nav_polygon */
} nav_face;

/* All zeros is empty. */
typedef struct {
    nav_point_list vertices; /* as a client gives them */
    nav_indices corners;     /* each below the number of vertices */
    NAV_ARRAY(nav_face) faces;
    const nav_areas *areas;
    nav_up up;
    double weld;
    double weld_height; /* in place of `weld`, upwards, if it is more */
} nav_faces;

void nav_faces_finish(nav_faces *faces);
/* A face with vertices of its own. */
nav_status nav_faces_add_ring(nav_faces *faces, const nav_point *ring, size_t count, nav_face face);

/*
 * Welds the vertices, joins T-junctions, splits what is concave or bent and drops what has no area. It uses the faces
 * up. If one crosses itself, *at_fault is its index.
 */
nav_status nav_mesh_create(nav_faces *faces, const nav_limits *limits, nav_scratch *scratch, nav_map **map,
                           size_t *at_fault, nav_error *error);
