/* Makes convex polygons out of a region: triangles first, which are then merged. */
#include <stdlib.h>

#include "engine/maps/mesh/internal.h"

/* A side of a triangle, in the ring of the polygon that it has become part of. */
typedef struct {
    nav_point at;
    uint32_t next, previous;
    bool gone;
} half_edge;

/* A side by its ends in a fixed order, so that the two halves of a diagonal sort together. */
typedef struct {
    double length;
    nav_point low, high;
    uint32_t edge;
} diagonal;

static int longest_first(const void *left, const void *right)
{
    const diagonal *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? 1 : -1;
    int order = nav_compare_points(a->low, b->low);
    return order ? order : nav_compare_points(a->high, b->high);
}

bool nav_triangle_is_sliver(const nav_point *triangle, double noise)
{
    double longest = 0;
    for (int i = 0; i < 3; i++)
        longest = nav_max(longest, nav_distance(triangle[i], triangle[(i + 1) % 3]));
    return fabs(nav_ring_area(triangle, 3)) <= longest * noise / 2;
}

/*
 * Where two obstacles touch, rounding can leave a gap that only a sliver crosses. Dropping the slivers closes it, and
 * the linking of sides bridges those that lay in the open.
 */
static size_t list_edges(const nav_point_list *corners, double noise, half_edge *edges, diagonal *diagonals)
{
    uint32_t count = 0;
    for (const nav_point *triangle = corners->items; triangle < corners->items + corners->count; triangle += 3) {
        double area = nav_ring_area(triangle, 3);
        if (nav_triangle_is_sliver(triangle, noise))
            continue;
        for (uint32_t i = 0; i < 3; i++) {
            nav_point a = triangle[area > 0 ? i : 2 - i], b = triangle[area > 0 ? (i + 1) % 3 : 2 - (i + 1) % 3];
            bool rising = nav_compare_points(a, b) < 0;
            edges[count + i] = (half_edge){a, count + (i + 1) % 3, count + (i + 2) % 3, false};
            diagonals[count + i] = (diagonal){nav_distance(a, b), rising ? a : b, rising ? b : a, count + i};
        }
        count += 3;
    }
    return count;
}

/* Whether the corner where `edge` starts would stay convex without it and its twin. */
static bool stays_convex(const half_edge *edges, uint32_t edge, uint32_t twin)
{
    nav_point in = nav_minus(edges[edge].at, edges[edges[edge].previous].at);
    nav_point out = nav_minus(edges[edges[edges[twin].next].next].at, edges[edge].at);
    return nav_cross(in, out) > 0 || (nav_cross(in, out) == 0 && nav_dot(in, out) > 0);
}

/* Hertel and Mehlhorn's method: take out each diagonal that neither of its ends needs. */
static void merge_triangles(half_edge *edges, diagonal *diagonals, size_t count)
{
    qsort(diagonals, count, sizeof *diagonals, longest_first);
    for (size_t i = 0; i + 1 < count; i++) {
        uint32_t pair[2] = {diagonals[i].edge, diagonals[i + 1].edge};
        if (longest_first(&diagonals[i], &diagonals[i + 1]) != 0 || edges[pair[0]].gone ||
            nav_same_point(edges[pair[0]].at, edges[pair[1]].at) || !stays_convex(edges, pair[0], pair[1]) ||
            !stays_convex(edges, pair[1], pair[0]))
            continue;
        for (int half = 0; half < 2; half++) {
            uint32_t before = edges[pair[half]].previous, after = edges[pair[1 - half]].next;
            edges[before].next = after;
            edges[after].previous = before;
            edges[pair[half]].gone = true;
        }
    }
}

static nav_status add_rings(nav_pieces *pieces, half_edge *edges, size_t count, double cost, nav_area area)
{
    for (uint32_t first = 0; first < count; first++) {
        if (edges[first].gone)
            continue;
        for (uint32_t edge = first; !edges[edge].gone; edge = edges[edge].next) {
            edges[edge].gone = true;
            NAV_TRY(nav_pieces_add_side(pieces, edges[edge].at, NAV_NO_NODE));
        }
        NAV_TRY(nav_pieces_close(pieces, cost, area));
    }
    return NAV_OK;
}

nav_status nav_pieces_add_region(nav_pieces *pieces, nav_workshop *shop, const nav_region *region, double noise,
                                 double cost, nav_area area)
{
    nav_point_list corners = {0};
    nav_region_triangulate(shop, region, &corners);
    half_edge *edges = nav_alloc(corners.count, sizeof *edges);
    diagonal *diagonals = nav_alloc(corners.count, sizeof *diagonals);
    nav_status status = edges && diagonals ? shop->status : NAV_NO_MEMORY;
    if (status == NAV_OK && corners.count > 0) {
        size_t count = list_edges(&corners, noise, edges, diagonals);
        merge_triangles(edges, diagonals, count);
        status = add_rings(pieces, edges, count, cost, area);
    }
    nav_free(corners.items);
    nav_free(edges);
    nav_free(diagonals);
    return status;
}
