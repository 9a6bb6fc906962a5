/* What hiding and fleeing share: each chooses a place by its own measure, and the answer is the path to it. */
#pragma once

#include "engine/queries/behaviour.h"
#include "engine/queries/internal.h"

typedef struct {
    nav_path_query options;
    nav_view view;
    nav_trip trip;
    nav_spot chosen; /* its node is NAV_NO_NODE while there is none */
    bool cut_short;  /* by the bound on cost */
} nav_escape;

/* Locates the start. If that is not walkable the path says so, and there is no more to do. */
nav_status nav_escape_begin(nav_escape *escape, const nav_context *context, const nav_escape_query *query,
                            nav_path *path, nav_error *error);

/* Is shown a place that can be reached, and returns true if no more are wanted. */
typedef bool nav_place_visitor(void *context, nav_spot spot);

/* Shows what is within the bound on cost, the cheapest first: on a mesh as plots, and elsewhere node by node. */
nav_status nav_escape_explore(nav_escape *escape, nav_place_visitor *on_node, nav_plot_visitor *on_plot, void *context);
/* Finds the path to what has been chosen. If that costs too much after all, `stops_early` goes part of the way. */
nav_status nav_escape_finish(nav_escape *escape, bool stops_early, nav_error *error);
