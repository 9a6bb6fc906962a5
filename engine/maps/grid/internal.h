/* What the grid's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/grid/grid_view.h"

nav_status nav_grid_open_view(nav_view *view, nav_error *error);
nav_arcs nav_grid_arcs(nav_view *view, nav_node node);

nav_spot nav_grid_locate(nav_view *view, nav_point point);
void nav_grid_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);

double nav_grid_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit);
double nav_grid_clearance(nav_view *view, nav_point point, double within);

/* Shares the components of `base`, which may be NULL, if the tiles that differ from it connect as they did. */
nav_status nav_grid_find_components(nav_grid *grid, const nav_grid *base);
bool nav_grid_connected(nav_view *view, nav_node from, nav_node to);

nav_status nav_grid_begin_draft(nav_draft *draft);
nav_status nav_grid_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_grid_set_wall(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_grid_seal_draft(nav_draft *draft);

/* Makes the draft's tiles its ground, and lays the world on them wherever either has changed. */
nav_status nav_grid_lay_world(nav_draft *draft);

/* Works out all that follows from the tiles. */
nav_status nav_grid_seal(nav_grid *grid, const nav_grid *base);

void nav_grid_save(const nav_map *map, nav_sink *sink);
nav_status nav_grid_load(nav_source *source, nav_map **map);
