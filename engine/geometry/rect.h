/* Rectangles in the ground plane. */
#pragma once

#include "engine/geometry/point.h"

typedef struct {
    double left, bottom, right, top;
} nav_rect;

static inline nav_rect nav_rect_empty(void)
{
    return (nav_rect){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

static inline bool nav_rect_is_empty(nav_rect rect)
{
    return rect.left > rect.right;
}

static inline nav_rect nav_rect_between(nav_point a, nav_point b)
{
    return (nav_rect){nav_min(a.x, b.x), nav_min(a.y, b.y), nav_max(a.x, b.x), nav_max(a.y, b.y)};
}

static inline nav_rect nav_rect_union(nav_rect a, nav_rect b)
{
    return (nav_rect){nav_min(a.left, b.left), nav_min(a.bottom, b.bottom), nav_max(a.right, b.right),
                      nav_max(a.top, b.top)};
}

static inline nav_rect nav_rect_grown(nav_rect rect, double margin)
{
    return (nav_rect){rect.left - margin, rect.bottom - margin, rect.right + margin, rect.top + margin};
}

static inline nav_rect nav_rect_of(nav_box box)
{
    return (nav_rect){box.low.x, box.low.y, box.high.x, box.high.y};
}

static inline nav_box nav_rect_box(nav_rect rect)
{
    return (nav_box){{rect.left, rect.bottom, 0}, {rect.right, rect.top, 0}};
}

static inline bool nav_rects_touch(nav_rect a, nav_rect b)
{
    return (a.left <= b.right) & (b.left <= a.right) & (a.bottom <= b.top) & (b.bottom <= a.top);
}

static inline double nav_rect_gap(nav_rect a, nav_rect b)
{
    double x = nav_max(nav_max(a.left - b.right, b.left - a.right), 0);
    double y = nav_max(nav_max(a.bottom - b.top, b.bottom - a.top), 0);
    return sqrt(x * x + y * y);
}

/* Counter-clockwise. */
static inline void nav_rect_corners(nav_rect rect, nav_point corners[4])
{
    for (int i = 0; i < 4; i++)
        corners[i] = (nav_point){i == 1 || i == 2 ? rect.right : rect.left, i < 2 ? rect.bottom : rect.top, 0};
}
