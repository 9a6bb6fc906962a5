/* Finds the ground that an agent can walk on in a level's geometry, tile by tile. */
#pragma once

#include "engine/base/parallel.h"
#include "engine/maps/mesh/faces.h"

typedef struct {
    double agent_radius, agent_height, max_climb, max_slope; /* the last in degrees */
    double cell_size, cell_height;
    nav_box bounds;
} nav_bake_options;

static inline nav_bake_options nav_bake_options_defaults(void)
{
    nav_box everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    return (nav_bake_options){0.6, 2, 0.9, 45, 0.3, 0.2, everywhere};
}

/* The faces are the level. The scratch's deadline must be safe to ask from any thread. Errors name an option. */
nav_status nav_mesh_bake(const nav_faces *level, const nav_bake_options *options, nav_threads threads,
                         const nav_limits *limits, nav_scratch *scratch, nav_map **map, nav_error *error);
