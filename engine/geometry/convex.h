/* Convex rings, flat or tilted in space. */
#pragma once

#include "engine/geometry/ring.h"

/* Keeps the part of the ring that is not beyond the plane through `origin`, where `normal` points. It may be nothing.
 */
nav_status nav_convex_clip(nav_point_list *ring, nav_point origin, nav_point normal);
nav_status nav_convex_clip_to_box(nav_point_list *ring, nav_box box);
/* The ends of the part of a segment that is in a ball. False if there is none. */
bool nav_segment_within(nav_point from, nav_point to, nav_point centre, double radius, nav_point ends[2]);
