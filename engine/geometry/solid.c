#include "engine/geometry/shape.h"

nav_shape nav_solid_make(nav_shape_type type, const nav_point *points, size_t count, double radius)
{
    nav_shape solid = nav_shape_make(type, points, count, radius);
    solid.solid = true;
    solid.bounds.low.z = points[0].z - radius;
    solid.bounds.high.z = points[count - 1].z + radius;
    return solid;
}

/* Along one axis. What has no thickness and lies between two cells belongs to the second, as a point there does. */
static nav_overlap span_overlap(double low, double high, double start, double end)
{
    double margin = 1e-12 + 1e-14 * (fabs(start) + fabs(end));
    if (low > end - margin || high < (low == high ? start - margin : start + margin))
        return NAV_APART;
    return low <= start + margin && high >= end - margin ? NAV_COVERS : NAV_OVERLAPS;
}

static nav_overlap sphere_overlap(nav_point centre, double radius, nav_box box)
{
    double margin = 1e-12 + 1e-14 * (fabs(centre.x) + fabs(centre.y) + fabs(centre.z) + radius);
    if (nav_distance(nav_box_nearest(box, centre), centre) > nav_max(radius - margin, 0))
        return NAV_APART;
    nav_point below = nav_minus(centre, box.low), above = nav_minus(box.high, centre);
    nav_point furthest = {nav_max(below.x, above.x), nav_max(below.y, above.y), nav_max(below.z, above.z)};
    return nav_dot(furthest, furthest) <= radius * radius ? NAV_COVERS : NAV_OVERLAPS;
}

nav_overlap nav_solid_overlap(const nav_shape *solid, nav_box box)
{
    if (solid->type == NAV_SHAPE_CIRCLE)
        return sphere_overlap(solid->points[0], solid->radius, box);
    nav_point low = solid->bounds.low, high = solid->bounds.high;
    nav_overlap x = span_overlap(low.x, high.x, box.low.x, box.high.x);
    nav_overlap y = span_overlap(low.y, high.y, box.low.y, box.high.y);
    nav_overlap z = span_overlap(low.z, high.z, box.low.z, box.high.z);
    nav_overlap least = x < y ? x : y;
    return least < z ? least : z;
}
