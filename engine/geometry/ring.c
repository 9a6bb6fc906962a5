#include "engine/geometry/ring.h"

double nav_ring_area(const nav_point *ring, size_t count)
{
    double area = 0;
    for (size_t i = 2; i < count; i++)
        area += nav_cross(nav_minus(ring[i - 1], ring[0]), nav_minus(ring[i], ring[0]));
    return area;
}

nav_point nav_ring_normal(const nav_point *ring, size_t count)
{
    nav_point normal = {0, 0, 0};
    for (size_t i = 2; i < count; i++) {
        nav_point a = nav_minus(ring[i - 1], ring[0]), b = nav_minus(ring[i], ring[0]);
        normal.x += a.y * b.z - a.z * b.y;
        normal.y += a.z * b.x - a.x * b.z;
        normal.z += nav_cross(a, b);
    }
    return normal;
}

bool nav_ring_is_convex(const nav_point *ring, size_t count)
{
    double area = nav_ring_area(ring, count);
    size_t rises = 0; /* a star turns one way too, but goes round more than once */
    for (size_t i = 0; i < count; i++) {
        nav_point in = nav_minus(ring[i], ring[(i + count - 1) % count]),
                  out = nav_minus(ring[(i + 1) % count], ring[i]);
        double turn = nav_cross(in, out) * (area > 0 ? 1 : -1);
        if (turn < 0 || (turn == 0 && nav_dot(in, out) <= 0))
            return false;
        rises += in.y <= 0 && out.y > 0;
    }
    return area != 0 && rises == 1;
}
