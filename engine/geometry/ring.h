/* Polygons as the lists of their corners. */
#pragma once

#include "engine/base/memory.h"
#include "engine/geometry/point.h"

typedef NAV_ARRAY(nav_point) nav_point_list;

/* Twice the area; positive if the ring runs counter-clockwise. */
double nav_ring_area(const nav_point *ring, size_t count);
/* Square to a ring in space, and as long as twice its area. It points up if the ring runs counter-clockwise. */
nav_point nav_ring_normal(const nav_point *ring, size_t count);
/* Either winding. Three corners in a line are allowed. */
bool nav_ring_is_convex(const nav_point *ring, size_t count);
