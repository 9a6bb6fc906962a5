/*
 * The index: what `auto` answers from on a large map. Where it can, it reduces the map to a network of junctions and
 * builds a hierarchy over that. Elsewhere it has beacons, which guide A* over the junctions or over the map itself.
 * The answers are always exact. It is never repaired, only built again.
 */
#pragma once

#include "engine/tables/index/junctions.h"
#include "engine/tables/table.h"

/* A build is NAV_UNSUPPORTED where it turns out that no index would be of use. */
extern const nav_table_class nav_index_class;

/* Whether one is worth making unasked. It takes microseconds. */
bool nav_index_pays(const nav_map *map);
/* Whether any edits could make it so. */
bool nav_index_could_come_to_pay(const nav_map *map);

/* The views below are of the table's map, unfiltered; the spots are walkable. */
bool nav_index_has_junctions(const nav_table *table);
bool nav_index_has_hierarchy(const nav_table *table);
/* With junctions: the way to the cheapest of the goals that are walkable. Its cost is infinite if there is none. */
nav_status nav_index_find_way(const nav_table *table, nav_view *view, nav_spot start, const nav_spot *goals,
                              size_t goal_count, nav_way *way);

/* One side of a matrix. Its spots need not be walkable. */
typedef struct {
    const nav_spot *spots;
    size_t count, stride; /* from one of its entries to the next in the matrix */
} nav_matrix_side;

/* With a hierarchy: sets the cost of each pair that is walkable. */
nav_status nav_index_fill_matrix(const nav_table *table, nav_view *view, nav_matrix_side from, nav_matrix_side to,
                                 double *costs);
/* Without junctions: raises an estimate of the way to any of the goals. */
nav_status nav_index_guide(const nav_table *table, nav_view *view, nav_goal_nodes goals, nav_estimate *estimate);
