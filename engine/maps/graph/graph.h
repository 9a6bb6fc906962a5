/* A path network. Nodes are numbered without gaps: when one is removed, the last takes its number. */
#pragma once

#include "engine/maps/mesh/cones.h"

enum {
    NAV_ARC_DISABLED = 1,
    NAV_ARC_DEFAULT_COST = 2, /* its cost follows its ends when they move */
    NAV_ARC_COVERED = 4,      /* by an obstacle */
    NAV_ARC_GENERATED = 8,    /* it comes and goes with what is in sight */
    NAV_ARC_REMOVED = 16,     /* a generated arc that a client removed: kept, disabled, so that it stays away */
    NAV_ARC_CLOSED = NAV_ARC_DISABLED | NAV_ARC_COVERED,
};

/* What navd makes of a world. Stored by number. */
typedef enum { NAV_GENERATE_NOTHING, NAV_GENERATE_SIGHT, NAV_GENERATE_CORNERS, NAV_GENERATE_VORONOI } nav_generation;

/* A chunk. After the id come the arcs out, sorted by head, and then the arcs in, sorted by tail. */
typedef struct {
    nav_chunk chunk;
    uint32_t out_count, in_count;
    nav_point position;
    double min_cost;  /* of its open arcs out, per unit of distance */
    double horizon;   /* what changes further away than this is out of its sight */
    uint16_t id_size; /* padded to keep the arcs aligned */
    bool enabled;     /* neither switched off nor covered */
    bool switched_off, covered, generated;
    bool has_disabled_arcs;
    _Alignas(nav_arc) char id[];
} nav_graph_node;

typedef struct {
    nav_map map;
    bool z_up;
    nav_generation generation;
    const nav_mesh *ground;                      /* its world, for sight; NULL if it has none */
    const struct nav_graph_landmarks *landmarks; /* its nodes by the ground's polygons */
    nav_chunks nodes;
    nav_chunks ids;                        /* a hash table from id to node */
    const struct nav_graph_tree *tree;     /* finds nodes by position; NULL on a small graph */
    const struct nav_graph_strays *strays; /* nodes that have come or moved since the tree was built */
    _Atomic(const struct nav_graph_components *) components; /* NULL until a query needs them */
} nav_graph;

/* The second is for a graph with a world, which has sight. */
extern const nav_map_kind nav_graph_kind, nav_world_graph_kind;

/* NULL if the map is of another kind. */
static inline const nav_graph *nav_graph_of(const nav_map *map)
{
    return map->kind == &nav_graph_kind || map->kind == &nav_world_graph_kind ? (const nav_graph *)map : NULL;
}

static inline nav_up nav_graph_up(const nav_graph *graph)
{
    return graph->map.dimensions < 3 ? NAV_FLAT : graph->z_up ? NAV_Z_UP : NAV_Y_UP;
}

static inline const nav_graph_node *nav_graph_at(const nav_graph *graph, nav_node node)
{
    return nav_chunks_get(&graph->nodes, node);
}

/* All arcs, open or not. In an arc that leads in, `to` is the node that it comes from. */
static inline nav_arcs nav_graph_arcs(const nav_graph_node *node, bool inward)
{
    const nav_arc *out = (const nav_arc *)(node->id + node->id_size);
    return inward ? (nav_arcs){out + node->out_count, node->in_count} : (nav_arcs){out, node->out_count};
}

/* Where the arc to `other` is, or would go. */
static inline size_t nav_arcs_place(nav_arcs arcs, nav_node other)
{
    size_t low = 0;
    for (size_t left = arcs.count; left > 1; left -= left / 2)
        low += arcs.items[low + left / 2].to <= other ? left / 2 : 0;
    return low + (arcs.count && arcs.items[low].to < other);
}

/* NULL if there is none. */
static inline const nav_arc *nav_graph_arc(const nav_graph *graph, nav_node from, nav_node to)
{
    nav_arcs arcs = nav_graph_arcs(nav_graph_at(graph, from), false);
    size_t place = nav_arcs_place(arcs, to);
    return place < arcs.count && arcs.items[place].to == to ? &arcs.items[place] : NULL;
}

/* The arcs of an enabled node; none for one that is disabled, or that the graph does not have. */
static inline nav_arcs nav_graph_arcs_if_enabled(const nav_graph *graph, nav_node node, bool inward)
{
    bool usable = node < graph->nodes.count && nav_graph_at(graph, node)->enabled;
    return usable ? nav_graph_arcs(nav_graph_at(graph, node), inward) : (nav_arcs){NULL, 0};
}

/* For an arc of an enabled node. */
static inline bool nav_graph_arc_is_open(const nav_graph *graph, const nav_arc *arc)
{
    return !(arc->flags & NAV_ARC_CLOSED) &&
           (graph->map.node_count == graph->nodes.count || nav_graph_at(graph, arc->to)->enabled);
}

typedef struct {
    nav_node from, to;
    double cost; /* infinite if the arc is closed or gone */
    double old_cost;
} nav_arc_change;

typedef NAV_ARRAY(nav_arc_change) nav_arc_changes;

/*
 * Lists the open arcs that differ between two graphs, by node number, in time that follows what they do not share.
 * Stops early once there are more than `most`.
 */
nav_status nav_graph_diff(const nav_graph *old, const nav_graph *graph, size_t most, nav_arc_changes *changes);

/* For a graph with a world. */
nav_view *nav_graph_ground_view(nav_view *view);
nav_landmarks nav_graph_landmarks(const nav_graph *graph);
