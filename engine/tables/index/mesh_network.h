/*
 * The junctions of a flat mesh of one cost are the corners that a path can bend round, joined where a straight line
 * passes both, and the ends of its links. Sight is traced over a packed copy of the sides, since each query does that
 * twice.
 */
#pragma once

#include "engine/tables/index/junctions.h"

#define NAV_NO_SIDE UINT32_MAX

typedef struct {
    double x, y;
    uint32_t next, twin; /* in its polygon; and the same side in the polygon beyond */
    nav_node junction;   /* where it starts */
    nav_node polygon;
} nav_packed_side;

typedef struct {
    double x, y;
    float inward_x, inward_y, spread; /* as a nav_side's; all 0 at the end of a link */
    nav_node polygon;
} nav_mesh_junction;

/* After the corners come the take-off and the landing of each of the mesh's jumps. */
typedef struct {
    nav_junctions junctions;
    const nav_mesh *mesh;
    uint32_t side_count, corner_count;
    uint32_t *first_side; /* by tile */
    nav_packed_side *sides;
    nav_mesh_junction *points;
    nav_landmark *link_ends;
} nav_mesh_network;

static inline uint32_t nav_first_packed_side(const nav_mesh_network *own, nav_node node)
{
    uint32_t index = node >> own->mesh->tile_shift;
    const nav_mesh_tile *tile = nav_chunks_get(&own->mesh->tiles, index);
    return own->first_side[index] + (uint32_t)(nav_mesh_polygon(own->mesh, node)->sides - tile->polygons->sides);
}

nav_status nav_mesh_network_find(nav_junctions *junctions, nav_view *view);
void nav_mesh_network_finish(nav_junctions *junctions);
