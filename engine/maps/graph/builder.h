/* Makes a graph from nodes and arcs that come in any order and may repeat. */
#pragma once

#include "engine/maps/graph/graph.h"

typedef struct {
    nav_arc arc;
    nav_node from;
} nav_listed_arc;

typedef struct {
    nav_graph *graph;
    const nav_limits *limits;
    NAV_ARRAY(nav_listed_arc) arcs;
} nav_graph_builder;

/* Call nav_graph_builder_finish afterwards, whatever has failed. */
nav_status nav_graph_builder_init(nav_graph_builder *builder, bool z_up, const nav_limits *limits);
void nav_graph_builder_finish(nav_graph_builder *builder);

/* Each takes the members of the edit of that name. Of repeated arcs the cheapest stays; self-loops are dropped. */
nav_status nav_graph_builder_add_node(nav_graph_builder *builder, const nav_edit *node, nav_error *error);
nav_status nav_graph_builder_add_edge(nav_graph_builder *builder, const nav_edit *edge, nav_error *error);
/* By node number; both nodes must be there when the graph is sealed. */
nav_status nav_graph_builder_add_arc(nav_graph_builder *builder, nav_node from, nav_arc arc);

nav_status nav_graph_builder_seal(nav_graph_builder *builder, nav_map **map);
