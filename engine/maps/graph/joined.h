/* A graph with a world, and some points of a query's own joined to the nodes that they see. */
#pragma once

#include "engine/maps/graph/graph.h"

/* For a point: finds it on the ground, and snaps it. For a node's id: as nav_view_locate. */
nav_status nav_graph_locate_exactly(nav_view *view, const nav_place *place, double snap, nav_spot *spot,
                                    nav_error *error);

/* The node of a spot that is on the ground but no node of the graph. */
#define NAV_OFF_NETWORK (NAV_NO_NODE - 1)

/*
 * Opens a view of a passing map in which the start and the goals that are NAV_OFF_NETWORK are nodes, numbered from the
 * graph's own limit on; it gives them those numbers. It lives in the scratch's arena, and can only be searched forward.
 */
nav_status nav_graph_join(nav_view *view, nav_spot *start, nav_spot *goals, size_t goal_count, nav_view *joined);
/* For a search with no goals: points *view at `joined`, which it opens, if the start is NAV_OFF_NETWORK. */
nav_status nav_graph_join_start(nav_view **view, nav_spot *start, nav_view *joined);
/* The graph's nodes that a node of that view is joined to, or the node itself, each with the cost between. */
nav_arcs nav_joined_entries(nav_view *joined, nav_node node, nav_arc *room);
