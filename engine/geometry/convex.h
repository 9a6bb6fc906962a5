/* Convex rings, flat or tilted in space. */
#pragma once

#include "engine/geometry/regions.h"

/* Keeps the part of the ring that is not beyond the plane through `origin`, where `normal` points. It may be nothing.
 */
nav_status nav_convex_clip(nav_point_list *ring, nav_point origin, nav_point normal);
nav_status nav_convex_clip_to_box(nav_point_list *ring, nav_box box);
/* Square to a ring of any shape, and as long as twice its area. It points up if the ring runs counter-clockwise. */
nav_point nav_ring_normal(const nav_point *ring, size_t count);
