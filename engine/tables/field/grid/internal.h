/* What the files of the Fast Marching table share. */
#pragma once

#include "engine/tables/field/grid/grid_field.h"
#include "engine/tables/field/stencil.h"

#include <stdlib.h>

typedef struct {
    nav_node node;
    uint32_t goal;
    float time;
    bool covered; /* the goal covers the whole cell */
} nav_start_value;

typedef NAV_ARRAY(nav_start_value) nav_start_values;

/* Finds the exact times near the goals, sorted by node, and sets the field's seeds. The caller frees `values`. */
nav_status nav_grid_field_find_seeds(nav_grid_field *field, nav_view *view, nav_start_values *values);
/* Where a goal is nearest to `from`. A point goal at the very edge of open ground is moved onto it. */
nav_point nav_field_goal_point(nav_view *view, const nav_shape *goal, nav_point from);
/* The time by the straight line from a cell to a point, as a seed has it. */
float nav_grid_field_straight_time(nav_grid_view *cells, nav_cell cell, nav_point goal);

static inline const nav_start_value *nav_start_value_at(const nav_start_values *values, nav_node node)
{
    return values->count ? bsearch(&node, values->items, values->count, sizeof *values->items, nav_compare_nodes)
                         : NULL;
}

static inline const nav_field_seed *nav_grid_field_seed_at(const nav_grid_field *field, nav_cell cell)
{
    nav_node node = nav_grid_node(field->grid, cell.x, cell.y);
    return field->seed_count ? bsearch(&node, field->seeds, field->seed_count, sizeof *field->seeds, nav_compare_nodes)
                             : NULL;
}

/* Whole tiles, from `low` to `high` inclusive, in cells. */
typedef struct {
    nav_cell low, high;
} nav_window;

typedef struct {
    nav_window window;
    nav_node stop_at;       /* or NAV_NO_NODE */
    const nav_build *build; /* for progress; may be NULL */
    size_t accepted;
} nav_march;

/* Replaces the field's tiles with a fresh march inside the window. */
nav_status nav_grid_field_march(nav_grid_field *field, nav_view *view, const nav_start_values *values,
                                nav_march *march);
/* Takes over the tiles of `old` and marches again where they are wrong. Gives up if a fresh march would be quicker. */
nav_status nav_grid_field_repair(nav_grid_field *field, nav_view *view, const nav_start_values *values,
                                 const nav_grid_field *old, bool *repaired);

/* Sets up a table's field as far as its seeds. The caller frees `values`, which may be NULL. */
nav_status nav_grid_field_begin(nav_grid_field *field, const nav_table_spec *spec, nav_view *view,
                                nav_start_values *values);
nav_field_extent nav_grid_field_extent(const nav_map *map);
void nav_grid_field_read_row(const void *state, nav_view *view, int y, int z, float *times);
/* All infinite. */
nav_field_tile *nav_field_tile_create(const nav_grid *grid, uint32_t index);
