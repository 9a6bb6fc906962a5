/*
 * A network of junctions as a map of its own, which the general searches can walk. It serves, with beacons, where the
 * network is too tangled to contract: A* then takes a stretch of open ground in one step.
 */
#pragma once

#include "engine/tables/index/beacons.h"
#include "engine/tables/index/hierarchy.h"
#include "engine/tables/index/junctions.h"

/* The nodes are the junctions, and one more that stands for the start of a search. It is never retained. */
typedef struct {
    nav_map map;
    const nav_junctions *junctions;
    uint32_t *first; /* by junction, of its arcs out; then, unless they are two-way, of its arcs in */
    nav_arc *arcs;
} nav_junction_map;

/* It starts all zeros, and is finished in any case. NAV_TOO_LARGE if it would take more than `most_bytes`. */
nav_status nav_junction_map_build(nav_junction_map *own, const nav_junctions *junctions, const nav_network *network,
                                  size_t most_bytes, nav_scratch *scratch);
void nav_junction_map_finish(nav_junction_map *own);
void nav_junction_map_save(const nav_junction_map *own, nav_sink *sink);
nav_status nav_junction_map_load(nav_junction_map *own, const nav_junctions *junctions, nav_source *source);

nav_view nav_junction_map_view(const nav_junction_map *own, nav_scratch *scratch);

/*
 * Replaces way->route with the junctions on the way to the cheapest goal, if that is cheaper. The view and the spots
 * are of the map that the junctions were found on, and the beacons of this one.
 */
nav_status nav_junction_map_search(const nav_junction_map *own, const nav_beacons *beacons, nav_view *view,
                                   nav_spot start, const nav_spot *goals, size_t goal_count, nav_way *way);
