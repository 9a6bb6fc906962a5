/* A level's geometry as the triangles that Recast takes: floats, with y up. */
#pragma once

#include "engine/maps/mesh/bake.h"

/* All zeros is empty. */
typedef struct {
    nav_box bounds;   /* of what is to be baked, with the height in z */
    nav_point origin; /* that has been taken off the vertices, likewise */
    float *vertices;
    NAV_ARRAY(int) corners;
    NAV_ARRAY(bool) walkable;
    NAV_ARRAY(nav_rect) rects;
    size_t facing_up, facing_down; /* within the slope that can be walked */
} nav_level;

nav_status nav_level_init(nav_level *level, const nav_faces *faces, const nav_bake_options *options,
                          nav_scratch *scratch, nav_error *error);
void nav_level_finish(nav_level *level);
