/* What the graph's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/graph/builder.h"
#include "engine/maps/ids.h"

nav_graph *nav_graph_create(void);
/* Works out all that follows from the nodes. `base` is the version that it was edited from, or NULL. */
nav_status nav_graph_seal(nav_graph *graph, const nav_graph *base, nav_scratch *scratch);

static inline size_t nav_graph_node_size(const nav_graph_node *node, size_t arc_count)
{
    return sizeof *node + node->id_size + arc_count * sizeof(nav_arc);
}

nav_status nav_graph_append_node(nav_graph *graph, const nav_edit *edit, const nav_limits *limits, nav_error *error);
nav_status nav_graph_check_position(const nav_graph *graph, const nav_place *position, nav_error *error);
/* Finds an edge's ends and makes the arc from the first to the second. */
nav_status nav_graph_read_edge(nav_graph *graph, const nav_edit *edge, nav_node *from, nav_arc *arc, nav_error *error);
double nav_graph_default_cost(const nav_graph *graph, nav_node from, nav_node to);

nav_node nav_graph_find(const nav_map *map, const char *id);
nav_status nav_graph_require(const nav_graph *graph, const char *id, const char *member, nav_node *node,
                             nav_error *error);

static inline nav_ids nav_graph_ids(const nav_graph *graph)
{
    return (nav_ids){(nav_chunks *)&graph->ids, &graph->nodes, offsetof(nav_graph_node, id)};
}

nav_status nav_graph_open_view(nav_view *view, nav_error *error);
bool nav_graph_is_walkable(nav_view *view, nav_node node);
nav_arcs nav_graph_view_arcs(nav_view *view, nav_node node);
double nav_graph_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit);
bool nav_graph_strikes(nav_view *view, nav_point hit, nav_point target);
bool nav_graph_can_walk(nav_view *view, nav_point from, nav_point to);

nav_status nav_graph_index_positions(nav_graph *graph, const nav_graph *base);
void nav_graph_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);

/* Shares the components of `base` if a look around each change shows that they still hold. */
nav_status nav_graph_inherit_components(nav_graph *graph, const nav_graph *base, nav_scratch *scratch);
bool nav_graph_connected(nav_view *view, nav_node from, nav_node to);

nav_status nav_graph_begin_draft(nav_draft *draft);
nav_status nav_graph_add_node(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_graph_set_node(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_graph_remove_node(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_graph_edit_edge(nav_draft *draft, const nav_edit *edit, nav_error *error);
/* Writes an arc at both its ends, or removes it if `arc` is NULL. */
nav_status nav_graph_put_arc(nav_draft *draft, nav_node from, nav_node to, const nav_arc *arc);
nav_status nav_graph_drop_node(nav_draft *draft, nav_node index);
/* Call after changing where a node is or whether it is enabled. */
nav_status nav_graph_refresh_node(nav_draft *draft, nav_node index);

/* Whether an obstacle of this map, grown as they are, is in the way between two ground positions. */
bool nav_graph_is_blocked(const nav_map *map, const nav_shape *shape, nav_point from, nav_point to);

nav_status nav_graph_edit_obstacle(nav_draft *draft, const nav_edit *edit, nav_error *error);
/* Gives a node edges of its own to all that it sees. */
nav_status nav_graph_link_by_sight(nav_draft *draft, nav_node node);
/* Brings the nodes and arcs into line with the world. */
nav_status nav_graph_lay_world(nav_draft *draft);

/* A query's point is allowed the error of a float, which far from the origin would let a node stand inside a wall. */
static inline nav_spot nav_graph_find_on_ground(nav_view *ground, nav_point point)
{
    return nav_view_nearest(ground, point, nav_tolerance((nav_point){0, 0, 0}));
}

/* What is open at this moment of a draft. */
typedef struct {
    nav_draft *draft;
    nav_view ground; /* if there is a world; else the obstacles are looked at one by one */
    nav_overlay_finder finder;
    nav_status status;
} nav_lookout;

nav_status nav_lookout_init(nav_lookout *lookout, nav_draft *draft);
/* Returns the first failure. */
nav_status nav_lookout_finish(nav_lookout *lookout, nav_status status);
/* The two may be one point. */
bool nav_lookout_is_clear(nav_lookout *lookout, nav_point from, nav_point to);

/* Adds and removes the generated nodes; for a roadmap, its arcs too. */
nav_status nav_graph_generate_nodes(nav_draft *draft, nav_view *ground);
/* Links again by sight the nodes that are new or moved, or can see where the world has changed. */
nav_status nav_graph_generate_sight(nav_draft *draft, nav_view *ground);
/* Makes `wanted`, which is sorted, the node's generated neighbours. */
nav_status nav_graph_set_generated_arcs(nav_draft *draft, nav_node node, const nav_indices *wanted);

static inline bool nav_draft_touches(const nav_draft *draft, nav_rect rect)
{
    bool touches = draft->everywhere;
    for (size_t i = 0; !touches && i < draft->touched.count; i++, draft->scratch->effort++)
        touches = nav_rects_touch(draft->touched.items[i], rect);
    return touches;
}

void nav_graph_save(const nav_map *map, nav_sink *sink);
nav_status nav_graph_load(nav_source *source, nav_map **map);
