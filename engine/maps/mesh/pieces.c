/* Collects convex polygons for a tile, and makes them out of triangles. */
#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

void nav_pieces_clear(nav_pieces *pieces)
{
    pieces->sides.count = pieces->faces.count = pieces->begun = 0;
}

void nav_pieces_finish(nav_pieces *pieces)
{
    nav_free(pieces->sides.items);
    nav_free(pieces->faces.items);
}

nav_status nav_pieces_add_side(nav_pieces *pieces, nav_point at, nav_node beyond)
{
    return NAV_PUSH(&pieces->sides, (nav_side){.at = at, .beyond = beyond}) ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_pieces_close(nav_pieces *pieces, double cost, nav_area area)
{
    nav_piece face = {pieces->begun, pieces->sides.count - pieces->begun, cost, area, pieces->slope};
    pieces->begun = pieces->sides.count;
    return NAV_PUSH(&pieces->faces, face) ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_pieces_add_ring(nav_pieces *pieces, const nav_point *ring, size_t count, double cost, nav_area area)
{
    bool reversed = nav_ring_area(ring, count) < 0;
    for (size_t i = 0; i < count; i++)
        NAV_TRY(nav_pieces_add_side(pieces, ring[reversed ? count - 1 - i : i], NAV_NO_NODE));
    return nav_pieces_close(pieces, cost, area);
}

nav_status nav_pieces_add_rect(nav_pieces *pieces, nav_rect rect, double cost, nav_area area)
{
    const nav_point ring[4] = {
        {rect.left, rect.bottom, 0}, {rect.right, rect.bottom, 0}, {rect.right, rect.top, 0}, {rect.left, rect.top, 0}};
    return nav_pieces_add_ring(pieces, ring, 4, cost, area);
}

nav_point nav_sides_centre(const nav_side *sides, size_t count)
{
    nav_point first = sides[0].at, moment = {0, 0, 0};
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        nav_point a = nav_minus(sides[i - 1].at, first), b = nav_minus(sides[i].at, first);
        area += nav_cross(a, b);
        moment = (nav_point){moment.x + (a.x + b.x) * nav_cross(a, b), moment.y + (a.y + b.y) * nav_cross(a, b), 0};
    }
    return area > 0 ? (nav_point){first.x + moment.x / (3 * area), first.y + moment.y / (3 * area), 0} : first;
}

static nav_polygon measure(const nav_piece *face, const nav_side *sides)
{
    nav_polygon polygon = {
        sides, (uint32_t)face->count, face->area, face->cost, nav_sides_centre(sides, face->count), nav_rect_empty()};
    for (uint32_t i = 0; i < polygon.count; i++)
        polygon.bounds = nav_rect_union(polygon.bounds, nav_rect_between(sides[i].at, sides[i].at));
    polygon.centre.z = nav_slope_height(&face->slope, polygon.centre);
    polygon.rise_x = face->slope.rise_x;
    polygon.rise_y = face->slope.rise_y;
    polygon.climb = face->slope.climb;
    return polygon;
}

static void list_neighbours(nav_mesh_tile *tile, uint32_t *room)
{
    nav_node *neighbours = room + tile->count + 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tile->count; i++) {
        room[i] = count;
        for (uint32_t side = 0; side < tile->polygons[i].count; side++)
            if (tile->polygons[i].sides[side].beyond != NAV_NO_NODE)
                neighbours[count++] = tile->polygons[i].sides[side].beyond;
    }
    room[tile->count] = count;
    tile->first_neighbour = room;
    tile->neighbours = neighbours;
}

nav_status nav_pieces_pack(nav_pieces *pieces, bool linked, nav_chunks *tiles, uint32_t index)
{
    if (index >= tiles->count)
        NAV_TRY(nav_chunks_resize(tiles, index + 1));
    size_t groups = (pieces->faces.count + NAV_POLYGONS_PER_GROUP - 1) / NAV_POLYGONS_PER_GROUP;
    size_t lists = linked ? (pieces->faces.count + 1 + pieces->sides.count) * sizeof(uint32_t) : 0;
    nav_mesh_tile *tile = nav_chunk_create(sizeof *tile + pieces->faces.count * sizeof(nav_polygon) +
                                           pieces->sides.count * sizeof(nav_side) + groups * sizeof(nav_rect) + lists);
    if (!tile)
        return NAV_NO_MEMORY;
    tile->count = (uint32_t)pieces->faces.count;
    tile->bounds = nav_rect_empty();
    nav_rect *group_bounds = (nav_rect *)(tile->polygons + tile->count);
    nav_side *sides = (nav_side *)(group_bounds + groups);
    tile->group_bounds = group_bounds;
    for (uint32_t i = 0; i < tile->count; i++) {
        const nav_piece *face = &pieces->faces.items[i];
        memcpy(sides + face->first, pieces->sides.items + face->first, face->count * sizeof *sides);
        tile->polygons[i] = measure(face, sides + face->first);
        nav_rect own = tile->polygons[i].bounds, *group = &group_bounds[i / NAV_POLYGONS_PER_GROUP];
        *group = i % NAV_POLYGONS_PER_GROUP ? nav_rect_union(*group, own) : own;
        tile->bounds = nav_rect_union(tile->bounds, own);
    }
    tile->first_neighbour = tile->neighbours = NULL;
    if (linked)
        list_neighbours(tile, (uint32_t *)(sides + pieces->sides.count));
    nav_pieces_clear(pieces);
    return nav_chunks_set(tiles, index, tile);
}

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
