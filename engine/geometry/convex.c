#include "engine/geometry/convex.h"

#include <string.h>

nav_status nav_convex_clip(nav_point_list *ring, nav_point origin, nav_point normal)
{
    size_t count = ring->count, kept = 0;
    if (count == 0)
        return NAV_OK;
    if (!NAV_RESERVE(ring, 3 * count)) /* rounding can make a ring cross the plane more than twice */
        return NAV_NO_MEMORY;
    nav_point *part = ring->items + count, from = ring->items[count - 1];
    double before = nav_dot(nav_minus(from, origin), normal);
    for (size_t i = 0; i < count; i++) {
        nav_point to = ring->items[i];
        double beyond = nav_dot(nav_minus(to, origin), normal);
        if ((before < 0 && beyond > 0) || (before > 0 && beyond < 0))
            part[kept++] = nav_between(from, to, before / (before - beyond));
        if (beyond <= 0)
            part[kept++] = to;
        from = to;
        before = beyond;
    }
    memmove(ring->items, part, kept * sizeof *part);
    ring->count = kept;
    return NAV_OK;
}

nav_status nav_convex_clip_to_box(nav_point_list *ring, nav_box box)
{
    static const nav_point outwards[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    nav_box own = nav_box_empty();
    for (size_t i = 0; i < ring->count; i++)
        nav_box_include(&own, ring->items[i]);
    nav_point above = nav_minus(own.high, box.high), below = nav_minus(box.low, own.low);
    const double overhangs[] = {above.x, above.y, above.z, below.x, below.y, below.z};
    for (int side = 0; side < 6; side++)
        if (overhangs[side] > 0)
            NAV_TRY(nav_convex_clip(ring, side < 3 ? box.high : box.low, outwards[side]));
    return NAV_OK;
}

bool nav_segment_within(nav_point from, nav_point to, nav_point centre, double radius, nav_point ends[2])
{
    double length = nav_distance(from, to);
    double foot = length > 0 ? nav_dot(nav_minus(centre, from), nav_minus(to, from)) / (length * length) : 0;
    double aside = nav_distance(nav_between(from, to, foot), centre);
    double half = length > 0 ? sqrt(nav_max(radius * radius - aside * aside, 0)) / length : 0;
    ends[0] = nav_between(from, to, nav_max(foot - half, 0));
    ends[1] = nav_between(from, to, nav_min(foot + half, 1));
    return aside <= radius && foot + half >= 0 && foot - half <= 1;
}
