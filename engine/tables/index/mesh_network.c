#include "engine/tables/index/mesh_network.h"

#include "engine/base/union_find.h"

#include <stdlib.h>
#include <xxhash.h>

static const nav_side *unpacked(const nav_mesh_network *own, uint32_t side)
{
    nav_node node = own->sides[side].polygon;
    return &nav_mesh_polygon(own->mesh, node)->sides[side - nav_first_packed_side(own, node)];
}

static void pack_polygon(nav_mesh_network *own, nav_node node)
{
    const nav_polygon *polygon = nav_mesh_polygon(own->mesh, node);
    uint32_t first = nav_first_packed_side(own, node);
    for (uint32_t side = 0; side < polygon->count; side++) {
        const nav_side *given = &polygon->sides[side];
        const nav_polygon *beyond = given->beyond == NAV_NO_NODE ? NULL : nav_mesh_polygon(own->mesh, given->beyond);
        uint32_t twin = beyond ? nav_side_towards(beyond, node) : 0;
        twin = beyond && twin < beyond->count ? nav_first_packed_side(own, given->beyond) + twin : NAV_NO_SIDE;
        own->sides[first + side] =
            (nav_packed_side){given->at.x, given->at.y, first + nav_side_after(polygon, side), twin, NAV_NO_NODE, node};
    }
}

static nav_status pack_sides(nav_mesh_network *own, nav_view *view)
{
    const nav_chunks *tiles = &own->mesh->tiles;
    own->first_side = nav_alloc(tiles->count, sizeof *own->first_side);
    if (!own->first_side)
        return NAV_NO_MEMORY;
    for (uint32_t index = 0; index < tiles->count; index++) {
        const nav_mesh_tile *tile = nav_chunks_get(tiles, index);
        own->first_side[index] = own->side_count;
        for (uint32_t place = 0; tile && place < tile->count; place++)
            own->side_count += tile->polygons[place].count;
    }
    own->sides = nav_alloc(own->side_count, sizeof *own->sides);
    if (!own->sides)
        return NAV_NO_MEMORY;
    for (nav_node node = 0; (node = view->map->kind->next_node(view, node)) != NAV_NO_NODE && nav_view_spend(view, 16);
         node++)
        pack_polygon(own, node);
    return view->status;
}

/* The sides that start at one corner are found by walking, since two parts of the ground may touch at a point. */
static nav_status number_corners(nav_mesh_network *own, uint32_t *sets, size_t link_ends)
{
    nav_packed_side *sides = own->sides;
    nav_sets_init(sets, own->side_count);
    for (uint32_t side = 0; side < own->side_count; side++)
        if (sides[side].twin != NAV_NO_SIDE)
            nav_sets_join(sets, side, sides[sides[side].twin].next);
    for (uint32_t side = 0; side < own->side_count; side++)
        if (unpacked(own, side)->corner & NAV_CORNER_REFLEX && sides[nav_set_of(sets, side)].junction == NAV_NO_NODE)
            sides[nav_set_of(sets, side)].junction = own->corner_count++;
    own->points = nav_alloc(own->corner_count + link_ends, sizeof *own->points);
    if (!own->points)
        return NAV_NO_MEMORY;
    for (uint32_t side = 0; side < own->side_count; side++) {
        const nav_side *corner = unpacked(own, side);
        sides[side].junction = sides[nav_set_of(sets, side)].junction;
        if (corner->corner & NAV_CORNER_REFLEX)
            own->points[sides[side].junction] = (nav_mesh_junction){
                corner->at.x, corner->at.y, corner->inward_x, corner->inward_y, corner->spread, sides[side].polygon};
    }
    return NAV_OK;
}

/* A saved map keeps its world and not its polygons, and another version of GEOS may cut that differently. */
static uint64_t fingerprint(const nav_mesh_network *own)
{
    uint64_t hash = 0;
    for (const nav_mesh_junction *point = own->points; point < own->points + own->junctions.count; point++)
        hash = XXH3_64bits_withSeed((double[]){point->x, point->y, point->inward_x, point->inward_y},
                                    4 * sizeof(double), hash);
    return hash;
}

nav_status nav_mesh_network_find(nav_junctions *junctions, nav_view *view)
{
    nav_mesh_network *own = (nav_mesh_network *)junctions;
    own->mesh = nav_mesh_of(junctions->map);
    nav_jumps jumps = nav_mesh_jumps(own->mesh);
    NAV_TRY(pack_sides(own, view));
    uint32_t *sets = nav_arena_alloc(&view->scratch->arena, own->side_count, sizeof *sets);
    own->link_ends = nav_alloc(2 * jumps.count, sizeof *own->link_ends);
    NAV_TRY(sets && own->link_ends ? number_corners(own, sets, 2 * jumps.count) : NAV_NO_MEMORY);
    junctions->count = own->corner_count;
    for (size_t end = 0; end < 2 * jumps.count; end++) {
        const nav_jump *jump = &jumps.items[end / 2];
        nav_spot spot = end % 2 ? (nav_spot){jump->to_node, jump->to} : (nav_spot){jump->from_node, jump->from};
        own->link_ends[end] = (nav_landmark){spot.node, junctions->count, spot.point};
        own->points[junctions->count++] = (nav_mesh_junction){spot.point.x, spot.point.y, .polygon = spot.node};
    }
    qsort(own->link_ends, 2 * jumps.count, sizeof *own->link_ends, nav_compare_nodes);
    junctions->two_way = junctions->direct_is_best = jumps.count == 0;
    junctions->fingerprint = fingerprint(own);
    junctions->bytes = own->side_count * sizeof *own->sides + junctions->count * sizeof *own->points +
                       2 * jumps.count * sizeof *own->link_ends;
    return NAV_OK;
}

void nav_mesh_network_finish(nav_junctions *junctions)
{
    nav_mesh_network *own = (nav_mesh_network *)junctions;
    nav_free(own->first_side);
    nav_free(own->sides);
    nav_free(own->points);
    nav_free(own->link_ends);
}
