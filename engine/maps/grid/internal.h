/* What the grid's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/grid/grid_view.h"
#include "engine/maps/tiles/internal.h"

nav_status nav_grid_open_view(nav_view *view, nav_error *error);
void nav_grid_keep_clear(nav_tile_view *cells, nav_voxel corner, uint64_t *closed);
nav_arcs nav_grid_arcs(nav_view *view, nav_node node);
double nav_grid_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit);
double nav_grid_clearance(nav_view *view, nav_point point, double within);
nav_status nav_grid_set_wall(nav_draft *draft, const nav_edit *edit, nav_error *error);
void nav_grid_save(const nav_map *map, nav_sink *sink);
nav_status nav_grid_load(nav_source *source, nav_map **map);
