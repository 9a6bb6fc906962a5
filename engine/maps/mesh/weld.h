/* Makes faces that nearly meet, meet. Here a vertex has its height in z. */
#pragma once

#include "engine/maps/mesh/faces.h"

typedef struct {
    double along;
    nav_point at;
} nav_junction;

/* Starts with `given` and `scratch` alone. */
typedef struct {
    nav_faces *given;
    nav_scratch *scratch;
    nav_box_tree *tree; /* of the vertices */
    bool *on_loose_side;
    NAV_ARRAY(uint64_t) loose_sides; /* each as its two vertices, the lower first; sorted */
    nav_indices near;
    NAV_ARRAY(nav_junction) junctions;
} nav_welder;

void nav_welder_finish(nav_welder *welder);
/* Renumbers the corners so that near vertices are one. Those above one another get the same place in the plane. */
nav_status nav_weld_vertices(nav_welder *welder);
/* Notes the sides that only one face has: the walls, and the two halves of each T-junction. */
nav_status nav_find_loose_sides(nav_welder *welder);
/* Appends the vertices of other faces that lie along a side, in order. */
nav_status nav_add_junctions(nav_welder *welder, uint32_t from, uint32_t to, double climb, nav_point_list *ring);
