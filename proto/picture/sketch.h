/* What there is to draw of a map, whatever its kind: cells, polygons, a network, or a network over polygons. */
#pragma once

#include "engine/maps/graph/graph.h"
#include "engine/maps/grid/grid.h"

typedef struct {
    const nav_map *map;
    nav_up up;
    const nav_tile_map *cells; /* each of these three is NULL if the map has none */
    const nav_mesh *polygons;
    const nav_graph *network;
} nav_sketch;

nav_sketch nav_sketch_of(const nav_map *map);

/* A client's point as it is drawn: the ground plane in x and y, and the height in z. It also goes back. */
static inline nav_point nav_sketch_turn(const nav_sketch *sketch, nav_point point)
{
    return sketch->up == NAV_Y_UP ? (nav_point){point.x, point.z, point.y} : point;
}

/* Each shows its visitor all that the sketch has of one sort, until that fails. */
nav_status nav_sketch_walls(const nav_sketch *sketch, nav_status (*visit)(void *context, nav_point a, nav_point b),
                            void *context);
nav_status nav_sketch_polygons(const nav_sketch *sketch,
                               nav_status (*visit)(void *context, nav_node node, const nav_polygon *polygon),
                               void *context);

/* Two arcs that mirror each other are one edge. */
typedef struct {
    nav_node from;
    const nav_arc *arc;
    bool directed, open;
} nav_sketched_edge;

nav_status nav_sketch_edges(const nav_sketch *sketch, nav_status (*visit)(void *context, nav_sketched_edge edge),
                            void *context);
