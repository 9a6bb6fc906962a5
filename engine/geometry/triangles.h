/* Cuts a face of a model into triangles between its own corners. */
#pragma once

#include "engine/geometry/box_tree.h"
#include "engine/geometry/regions.h"

/*
 * Replaces `corners` with three places in the ring for each triangle, wound as the ring is. The ring is in the plane,
 * with z at 0. One that crosses itself is cut as a fan, as is one that is plainly convex.
 */
nav_status nav_ring_triangulate(nav_workshop *shop, const nav_point *ring, size_t count, nav_indices *corners);
