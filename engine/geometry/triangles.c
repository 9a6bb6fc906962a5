#include "engine/geometry/triangles.h"

#include "engine/geometry/geos.h"

#include <stdlib.h>

typedef struct {
    nav_point at;
    uint32_t place;
} corner;

static int by_position(const void *left, const void *right)
{
    return nav_compare_points(*(const nav_point *)left, *(const nav_point *)right);
}

/* A fan over three corners that are nearly in line would have a sliver. */
static bool is_plainly_convex(const nav_point *ring, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        nav_point in = nav_unit(nav_minus(ring[i], ring[(i + count - 1) % count]));
        if (fabs(nav_cross(in, nav_unit(nav_minus(ring[(i + 1) % count], ring[i])))) < 0.01)
            return false;
    }
    return nav_ring_is_convex(ring, count);
}

/* Leaves `corners` empty if a triangle has a corner that the ring has not. */
static nav_status find_places(const nav_point *ring, size_t count, nav_points triangles, nav_indices *corners)
{
    corner *sorted = nav_alloc(count, sizeof *sorted);
    if (!sorted || !NAV_RESERVE(corners, triangles.count)) {
        nav_free(sorted);
        return NAV_NO_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (corner){ring[i], i};
    qsort(sorted, count, sizeof *sorted, by_position);
    double winding = nav_ring_area(ring, count);
    for (size_t i = 0; i < triangles.count; i++) {
        const nav_point *triangle = &triangles.items[i - i % 3];
        const nav_point *at = &triangle[nav_ring_area(triangle, 3) * winding < 0 ? 2 - i % 3 : i % 3];
        const corner *found = bsearch(at, sorted, count, sizeof *sorted, by_position);
        if (!found) {
            corners->count = 0;
            break;
        }
        corners->items[corners->count++] = found->place;
    }
    nav_free(sorted);
    return NAV_OK;
}

nav_status nav_ring_triangulate(nav_workshop *shop, const nav_point *ring, size_t count, nav_indices *corners)
{
    corners->count = 0;
    if (count > 3 && !is_plainly_convex(ring, count)) {
        const nav_region *region = nav_region_of_ring(shop, ring, count);
        nav_point_list triangles = {0};
        if (region && (nav_ring_is_convex(ring, count) || GEOSisValid_r(shop->geos, region) == 1))
            nav_region_triangulate(shop, region, &triangles);
        nav_status status = shop->status == NAV_OK
                                ? find_places(ring, count, (nav_points){triangles.items, triangles.count}, corners)
                                : shop->status;
        nav_free(triangles.items);
        if (status != NAV_OK || corners->count > 0)
            return status;
    }
    for (uint32_t i = 2; i < count; i++)
        if (!NAV_PUSH(corners, 0) || !NAV_PUSH(corners, i - 1) || !NAV_PUSH(corners, i))
            return NAV_NO_MEMORY;
    return NAV_OK;
}
