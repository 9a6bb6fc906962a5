/* What the files of the fields on lattices share. */
#pragma once

#include "engine/tables/field/lattice/lattice_field.h"
#include "engine/tables/field/lattice/stencil.h"

#include <stdlib.h>

typedef struct {
    nav_node node;
    uint32_t goal;
    float time;
    bool covered; /* the goal covers the whole cell */
} nav_start_value;

typedef NAV_ARRAY(nav_start_value) nav_start_values;

/* Sets up a field as far as its seeds, whose exact times go in `values`, sorted by node. The caller frees those. */
nav_status nav_lattice_field_seed(nav_lattice_field *field, nav_view *view, nav_shapes goals, int order,
                                  nav_start_values *values);
/* The same for a table that is being loaded, and needs no times. */
nav_status nav_lattice_field_reseed(nav_lattice_field *field, nav_view *view, const nav_table_spec *spec);
/* Where a goal is nearest to `from`. A point goal at the very edge of open ground is moved onto it. */
nav_point nav_field_goal_point(nav_view *view, const nav_shape *goal, nav_point from);
/* The time by the straight line from a cell to a point, as a seed has it. */
float nav_lattice_straight_time(const nav_lattice *lattice, nav_view *view, nav_site site, nav_point goal);

static inline const nav_start_value *nav_start_value_at(const nav_start_values *values, nav_node node)
{
    return values->count ? bsearch(&node, values->items, values->count, sizeof *values->items, nav_compare_nodes)
                         : NULL;
}

static inline const nav_field_seed *nav_lattice_field_seed_at(const nav_lattice_field *field, nav_site site)
{
    nav_node node = nav_lattice_node(&field->lattice, site);
    return field->seed_count ? bsearch(&node, field->seeds, field->seed_count, sizeof *field->seeds, nav_compare_nodes)
                             : NULL;
}

typedef struct {
    nav_window window;      /* of whole tiles */
    nav_node stop_at;       /* or NAV_NO_NODE */
    const nav_build *build; /* for progress; may be NULL */
    size_t accepted;
} nav_march;

/* Replaces the field's tiles with a fresh march inside the window. */
nav_status nav_lattice_field_march(nav_lattice_field *field, nav_view *view, const nav_start_values *values,
                                   nav_march *march);
/* Takes over the tiles of `old` and marches again where they are wrong. Gives up if a fresh march would be quicker. */
nav_status nav_lattice_field_repair(nav_lattice_field *field, nav_view *view, const nav_start_values *values,
                                    const nav_field_table *old, bool *repaired);

/* All infinite. */
nav_field_tile *nav_field_tile_create(const nav_lattice *lattice, uint32_t index);
