/* What can be seen from a point on a mesh, as cones that narrow from one polygon to the next. */
#pragma once

#include "engine/maps/mesh/mesh.h"

/* The directions from `right` counter-clockwise to `left`, less than half a turn. Both are offsets from the eye. */
typedef struct {
    nav_point right, left;
} nav_cone;

static inline double nav_rough_length(nav_point vector)
{
    return fabs(vector.x) + fabs(vector.y);
}

/*
 * The cone's two rays count as inside, so a cone of no width adds nothing to its neighbours. A ray through a near
 * point is less sure the further it goes.
 */
static inline bool nav_cone_holds(nav_cone cone, nav_point offset, double noise)
{
    double far = nav_rough_length(offset) / 4;
    return nav_cross(cone.right, offset) >= -noise * (nav_rough_length(cone.right) + far) &&
           nav_cross(offset, cone.left) >= -noise * (nav_rough_length(cone.left) + far);
}

static inline bool nav_cone_has_width(nav_cone cone, double noise)
{
    double width = nav_cross(cone.right, cone.left);
    return width > 0.5 * noise * nav_min(nav_rough_length(cone.right), nav_rough_length(cone.left)) ||
           (width > 0 && nav_dot(cone.right, cone.left) < 0);
}

/* The part that goes on through a far side of the polygon that it has entered. */
static inline nav_cone nav_cone_through(nav_cone cone, nav_point from, nav_point to)
{
    return (nav_cone){nav_cross(cone.right, from) > 0 ? from : cone.right,
                      nav_cross(to, cone.left) > 0 ? to : cone.left};
}

/* Whether the eye is clear of a side's line, so that the side spans a cone. The ends are offsets from the eye. */
static inline bool nav_side_faces_eye(nav_point from, nav_point to, double noise)
{
    return nav_cross(from, to) > noise * nav_rough_length(nav_minus(to, from));
}

static inline bool nav_side_holds_eye(nav_point from, nav_point to, double noise)
{
    return !nav_side_faces_eye(from, to, noise) &&
           nav_dot(from, to) <= 4 * noise * nav_rough_length(nav_minus(to, from));
}

/* A point to look out for, entered once for each polygon that holds it. */
typedef struct {
    nav_node node;
    uint32_t index;
    nav_point point;
} nav_landmark;

/* Sorted by node. */
typedef struct {
    const nav_landmark *items;
    size_t count;
} nav_landmarks;

/* Those in a polygon. */
static inline nav_landmarks nav_landmarks_in(nav_landmarks all, nav_node node)
{
    size_t low = 0, count = 0;
    for (size_t left = all.count; left > 1; left -= left / 2)
        low += all.items[low + left / 2 - 1].node < node ? left / 2 : 0;
    while (low + count < all.count && all.items[low + count].node == node)
        count++;
    return (nav_landmarks){count ? all.items + low : NULL, count};
}

/* Replaces `seen` with the sorted indices of the landmarks in sight. Nothing beyond *horizon has a bearing on that. */
nav_status nav_mesh_look_around(nav_view *view, nav_spot eye, nav_landmarks landmarks, nav_indices *seen,
                                double *horizon);

/* A ray in the plan along the edge of a corner's shadow. */
typedef struct {
    nav_point start, along;
} nav_shadow_edge;

typedef NAV_ARRAY(nav_shadow_edge) nav_shadow_edges;

/* Appends an edge for each corner in sight that casts a shadow; some more than once. `dark` moves them just into it. */
nav_status nav_mesh_find_shadows(nav_view *view, nav_spot eye, bool dark, nav_shadow_edges *edges);
