/* Points and boxes in world coordinates. On a flat map z is 0. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double x, y, z;
} nav_point;

typedef struct {
    nav_point low, high;
} nav_box;

typedef struct {
    nav_point *items;
    size_t count;
} nav_points;

/* Unlike fmin and fmax these compile to one instruction, because they need not mind NaN. */
static inline double nav_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double nav_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double nav_clamp(double value, double low, double high)
{
    return nav_min(nav_max(value, low), high);
}

static inline nav_point nav_plus(nav_point a, nav_point b)
{
    return (nav_point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline nav_point nav_minus(nav_point a, nav_point b)
{
    return (nav_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double nav_dot(nav_point a, nav_point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* In the ground plane: positive if b points to the left of a. */
static inline double nav_cross(nav_point a, nav_point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double nav_distance(nav_point a, nav_point b)
{
    nav_point apart = nav_minus(a, b);
    return sqrt(nav_dot(apart, apart));
}

static inline bool nav_same_point(nav_point a, nav_point b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* In the ground plane: by x, then by y. */
static inline int nav_compare_points(nav_point a, nav_point b)
{
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static inline nav_point nav_between(nav_point a, nav_point b, double share)
{
    return (nav_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

/* The zero vector stays as it is. */
static inline nav_point nav_unit(nav_point vector)
{
    double length = sqrt(nav_dot(vector, vector));
    return length > 0 ? (nav_point){vector.x / length, vector.y / length, vector.z / length} : vector;
}

static inline nav_point nav_nearest_on_segment(nav_point point, nav_point a, nav_point b)
{
    nav_point along = nav_minus(b, a);
    double squared = nav_dot(along, along);
    return squared > 0 ? nav_between(a, b, nav_clamp(nav_dot(nav_minus(point, a), along) / squared, 0, 1)) : a;
}

/* How far off walkable ground a point may lie and still count as on it: rounding to 6 decimals, or to a float. */
static inline double nav_tolerance(nav_point point)
{
    return nav_max(0.001, 0x1p-22 * nav_max(fabs(point.x), nav_max(fabs(point.y), fabs(point.z))));
}

static inline nav_box nav_box_empty(void)
{
    return (nav_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool nav_box_is_empty(nav_box box)
{
    return box.low.x > box.high.x;
}

static inline void nav_box_include(nav_box *box, nav_point point)
{
    box->low = (nav_point){nav_min(box->low.x, point.x), nav_min(box->low.y, point.y), nav_min(box->low.z, point.z)};
    box->high =
        (nav_point){nav_max(box->high.x, point.x), nav_max(box->high.y, point.y), nav_max(box->high.z, point.z)};
}

static inline void nav_box_include_box(nav_box *box, nav_box other)
{
    nav_box_include(box, other.low);
    nav_box_include(box, other.high);
}

static inline nav_point nav_box_nearest(nav_box box, nav_point point)
{
    return (nav_point){nav_clamp(point.x, box.low.x, box.high.x), nav_clamp(point.y, box.low.y, box.high.y),
                       nav_clamp(point.z, box.low.z, box.high.z)};
}

/* Which axis is up. Stored by number. */
typedef enum { NAV_FLAT, NAV_Y_UP, NAV_Z_UP } nav_up;

/* Between a client's point and one with the height in z, either way. */
static inline nav_point nav_turn_up(nav_up up, nav_point point)
{
    return up == NAV_Y_UP ? (nav_point){point.x, point.z, point.y} : point;
}

static inline nav_point nav_flat(nav_point point)
{
    return (nav_point){point.x, point.y, 0};
}
