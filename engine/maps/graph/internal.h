/* What the graph's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/graph/builder.h"
#include "engine/maps/view.h"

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
/* Enters the last node. */
nav_status nav_graph_ids_add(nav_graph *graph);
/* Forgets `node`, and gives its number to the last node. Call it before the nodes change. */
nav_status nav_graph_ids_remove(nav_graph *graph, nav_node node);

nav_status nav_graph_open_view(nav_view *view, nav_error *error);
bool nav_graph_is_walkable(nav_view *view, nav_node node);
nav_arcs nav_graph_view_arcs(nav_view *view, nav_node node);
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

void nav_graph_save(const nav_map *map, nav_sink *sink);
nav_status nav_graph_load(nav_source *source, nav_map **map);
