/*
 * A contraction hierarchy (Geisberger, Sanders, Schultes and Delling): between any two nodes there is a cheapest way
 * that climbs from its start and comes down to its goal. Rank 0 is the top. As many nodes from there down as there is
 * room for have labels, which list the hubs that a climb from them could end at.
 */
#pragma once

#include "engine/search/search.h"
#include "engine/tables/table.h"

/* The graph that a hierarchy is built over. It has no loops, and at most one arc from one node to another. */
typedef struct {
    uint32_t count;
    bool two_way;  /* each arc has a twin of the same cost, so only those to a higher number are read */
    double effort; /* the most that the build may take, in arcs looked at */
    nav_status (*arcs)(void *context, nav_node node, nav_arcs *arcs);
    void *context;
} nav_network;

/* Twice the index of a nav_detour, plus 1 to walk it backward. Below 2 there is nothing between an arc's ends. */
typedef uint32_t nav_via;

/* The nodes that a shortcut passes. */
typedef struct {
    nav_via before;
    nav_node middle; /* by the network's numbers */
    nav_via after;
    uint32_t count;
} nav_detour;

/* An arc of the network, or one that stands for several. `via` runs towards `to`, even in a list of arcs in. */
typedef struct {
    nav_node to;
    nav_via via;
    double cost;
} nav_shortcut;

/* By rank: the arcs to nodes above. */
typedef struct {
    uint32_t *first;
    nav_shortcut *items;
} nav_rungs;

/* By rank, entries from `first` on. A way between two labelled nodes is cheapest through a hub that they share. */
typedef struct {
    uint32_t *first;
    uint32_t *hubs;
    double *costs;
    uint16_t *rungs; /* which of the node's own to take towards the hub */
} nav_labels;

typedef struct {
    uint32_t count, labelled, detour_count;
    bool two_way;
    bool may_circle; /* some arcs are so cheap that a cheapest way could pass a node twice */
    uint32_t *rank_of;
    nav_node *node_at;
    nav_detour *detours;
    /* Out and in; only the first if it is two-way. */
    nav_rungs rungs[2];
    nav_labels labels[2];
} nav_hierarchy;

/* NAV_TOO_LARGE if it would take more than the network's effort. It starts all zeros, and is finished in any case. */
nav_status nav_hierarchy_contract(nav_hierarchy *hierarchy, const nav_network *network, const nav_build *build);
/* The second step of a build. */
nav_status nav_hierarchy_label(nav_hierarchy *hierarchy, size_t most_entries, const nav_build *build);
void nav_hierarchy_finish(nav_hierarchy *hierarchy);
size_t nav_hierarchy_bytes(const nav_hierarchy *hierarchy);
void nav_hierarchy_save(const nav_hierarchy *hierarchy, nav_sink *sink);
nav_status nav_hierarchy_load(nav_hierarchy *hierarchy, uint32_t count, nav_source *source);

enum { NAV_LABEL_ENTRY_BYTES = sizeof(uint32_t) + sizeof(double) + sizeof(uint16_t) };

static inline const nav_rungs *nav_hierarchy_rungs(const nav_hierarchy *hierarchy, bool inward)
{
    return &hierarchy->rungs[inward && !hierarchy->two_way];
}

static inline const nav_labels *nav_hierarchy_labels(const nav_hierarchy *hierarchy, bool inward)
{
    return &hierarchy->labels[inward && !hierarchy->two_way];
}
