/* What the voxel map's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/tiles/internal.h"
#include "engine/maps/voxel/voxel_view.h"

void nav_voxels_keep_clear(nav_tile_view *cells, nav_voxel corner, uint64_t *closed);
nav_arcs nav_voxels_arcs(nav_view *view, nav_node node);
double nav_voxels_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit);
void nav_voxels_save(const nav_map *map, nav_sink *sink);
nav_status nav_voxels_load(nav_source *source, nav_map **map);
