/*
 * Goals, rooms and places to avoid: shapes in the ground plane, where points passed in are (x, y) in that plane, or
 * solids. A solid is a point, a box of two corners or a sphere, in three dimensions.
 */
#pragma once

#include "engine/geometry/point.h"

#include <stddef.h>

typedef enum { NAV_SHAPE_POINT, NAV_SHAPE_SEGMENT, NAV_SHAPE_BOX, NAV_SHAPE_CIRCLE, NAV_SHAPE_POLYGON } nav_shape_type;

typedef struct {
    nav_shape_type type;
    const nav_point *points; /* the point, the ends, the four corners, the centre, or the vertices */
    size_t count;
    double radius;
    double low_height, high_height; /* infinite unless it is confined to a floor */
    nav_box bounds;
    bool solid;
} nav_shape;

typedef struct {
    const nav_shape *items;
    size_t count;
} nav_shapes;

typedef enum { NAV_APART, NAV_OVERLAPS, NAV_COVERS } nav_overlap;

/* Borrows `points`. */
nav_shape nav_shape_make(nav_shape_type type, const nav_point *points, size_t count, double radius);
nav_shape nav_solid_make(nav_shape_type type, const nav_point *points, size_t count, double radius);
bool nav_shape_equal(const nav_shape *a, const nav_shape *b);

/* The point itself if the shape holds it. */
nav_point nav_shape_nearest(const nav_shape *shape, nav_point point);
/* Its outline counts as part of the shape. */
bool nav_shape_holds(const nav_shape *shape, nav_point point);
/* How a solid lies to the inside of a box: touching the box's face is NAV_APART. */
nav_overlap nav_solid_overlap(const nav_shape *solid, nav_box box);

/* The rest are for shapes in the plane. */

/* How the shape, grown by `radius`, lies to the inside of a box: touching the box's edge is NAV_APART. */
nav_overlap nav_shape_overlap_grown(const nav_shape *shape, double radius, nav_box box);
/* The same for all that is outside a polygon. */
nav_overlap nav_outside_overlap(const nav_shape *polygon, double radius, nav_box box);

static inline nav_overlap nav_shape_overlap(const nav_shape *shape, nav_box box)
{
    return nav_shape_overlap_grown(shape, 0, box);
}

/* Whether a walk from a to b in the plane comes nearer to the shape than `radius`, which is above 0. */
bool nav_shape_is_near(const nav_shape *shape, double radius, nav_point a, nav_point b);

/*
 * Whether a walk from a to b, whose z is its height, enters the shape; a and b may be one point. Grazing an outline
 * does not count, but touching a segment does, since it has no inside.
 */
bool nav_shape_blocks(const nav_shape *shape, nav_point a, nav_point b);
