/* Seeded maps and edits, and a slow, obvious search to hold the fast ones against. */
#pragma once

#include "engine/maps/graph/graph.h"
#include "engine/maps/grid/grid_view.h"
#include "tests/unit/support.h"

/* The last two include free edges. */
typedef enum { ONE_COST, REAL_COSTS, TIED_COSTS, EXTREME_COSTS, COST_STYLES } cost_style;

double random_arc_cost(cost_style style);
/* Nodes are called "0", "1" and so on. `cost` gives infinity where there is no arc. */
nav_map *make_graph(uint32_t count, double (*cost)(uint32_t from, uint32_t to));
/* Half the edges are one-way, and a few edges and nodes are disabled. */
nav_map *random_graph(uint32_t count, uint32_t edges, cost_style style);
void edit_graph_at_random(nav_map **map, cost_style style);

typedef struct {
    int width, height;
    double blocked; /* the share of single cells; some rectangles are blocked too, unless it is 0 */
    cost_style costs;
    bool walls;
    int moves; /* 0 for 8 */
} grid_style;

/* Some patches are in the area "mud". */
nav_map *random_grid(grid_style style);
void edit_grid_at_random(nav_map **map, grid_style style);
nav_node random_node(nav_view *view);

/* By node: the cheapest cost from `start` (to it, if the view is backward). The caller frees it. */
double *slow_distances(nav_view *view, nav_node start);
/* Of an arc that must be open. */
double arc_cost(nav_view *view, nav_node from, nav_node to);
/* What a route costs, step by step. It must begin at the given node, and take only steps that are open. */
double walk_route(nav_view *view, nav_node at, const nav_route *route);
