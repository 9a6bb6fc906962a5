/* What the voxel map's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/voxel/voxel_view.h"

nav_status nav_voxels_open_view(nav_view *view, nav_error *error);
nav_arcs nav_voxels_arcs(nav_view *view, nav_node node);

nav_spot nav_voxels_locate(nav_view *view, nav_point point);
void nav_voxels_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);

double nav_voxels_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit);

/* Shares the components of `base`, which may be NULL, if the bricks that differ from it connect as they did. */
nav_status nav_voxels_find_components(nav_voxels *voxels, const nav_voxels *base);
bool nav_voxels_connected(nav_view *view, nav_node from, nav_node to);

nav_status nav_voxels_begin_draft(nav_draft *draft);
nav_status nav_voxels_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_voxels_seal_draft(nav_draft *draft);

/* Makes the draft's bricks its ground, and lays the world on them wherever either has changed. */
nav_status nav_voxels_lay_world(nav_draft *draft);

/* Works out all that follows from the bricks. */
nav_status nav_voxels_seal(nav_voxels *voxels, const nav_voxels *base);

void nav_voxels_save(const nav_map *map, nav_sink *sink);
nav_status nav_voxels_load(nav_source *source, nav_map **map);
