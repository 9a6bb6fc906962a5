/* Collects convex polygons, and packs them into a tile. */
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
    nav_point ring[4];
    nav_rect_corners(rect, ring);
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
