/*
 * The clusters table: the map cut into rooms, with the cost between the centres of any two. As a heuristic it knows
 * of the walls in the way, which a straight line does not; but it measures by way of centres, so it may overestimate.
 */
#pragma once

#include "engine/search/estimate.h"
#include "engine/tables/table.h"

extern const nav_table_class nav_clusters_class;

nav_status nav_clusters_require_kind(const nav_map *map, nav_error *error);
/* Makes the estimate follow the table towards the goals, times `weight`. It allocates in the scratch's arena. */
nav_status nav_clusters_guide(const nav_table *table, nav_view *view, const nav_goals *goals, double weight,
                              nav_estimate *estimate);
