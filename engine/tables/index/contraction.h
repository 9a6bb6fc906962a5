/* A network while its nodes are being taken out: contraction.c takes them, and witnesses.c says what that costs. */
#pragma once

#include "engine/tables/index/hierarchy.h"

typedef struct {
    nav_shortcut *items;
    uint32_t count, capacity;
} nav_shortcuts;

/* A pair of a node's arcs, by their places, that is the only cheapest way between its ends that could be found. */
typedef struct {
    uint32_t in, out;
} nav_bypass;

enum { NAV_SOURCES_AT_ONCE = 16 };

typedef struct {
    double from[NAV_SOURCES_AT_ONCE];
} nav_source_costs;

typedef struct {
    bool two_way;
    nav_shortcuts *lists[2]; /* by node, out and in; the same if it is two-way */
    double effort;
    nav_nodes nearby;
    uint32_t *place_of; /* by node: its place among those nearby, from 1; else 0 */
    NAV_ARRAY(nav_source_costs) room;
    nav_source_costs *costs; /* by place, in the room */
    NAV_ARRAY(nav_bypass) bypasses;
} nav_contraction;

/*
 * Lists the bypasses that taking a node out would need. Each sweep finds witnesses of at least one more arc than the
 * two that are found without any. Too few sweeps give more bypasses than are needed, and never too few.
 */
typedef nav_status nav_bypass_finder(nav_contraction *run, nav_node node, int sweeps);

/* The versions that this processor can run, the fastest first and the portable one last; NULL past them. */
nav_bypass_finder *nav_bypass_finder_at(size_t rank);

static inline nav_status nav_find_bypasses(nav_contraction *run, nav_node node, int sweeps)
{
    return nav_bypass_finder_at(0)(run, node, sweeps);
}
