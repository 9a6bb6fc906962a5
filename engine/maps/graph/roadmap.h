/* The roadmap that keeps furthest from the walls: the Voronoi diagram of points along them. */
#pragma once

#include "engine/geometry/regions.h"
#include "engine/maps/view.h"

/* Appends the two ends of each road over a mesh. */
nav_status nav_find_roads(nav_view *ground, const nav_limits *limits, nav_point_list *ends, nav_error *error);
