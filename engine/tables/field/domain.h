/* What a front can be marched over. Each domain is a folder that fills in this interface, and a row in field.c. */
#pragma once

#include "engine/tables/field/field.h"

typedef struct nav_field_domain nav_field_domain;

typedef struct {
    nav_table table;
    const nav_field_domain *domain;
    const nav_map *obstructed; /* the map with the shapes to avoid as obstacles, where it needs that; else NULL */
    nav_filter filter;         /* what is then left of the table's */
    void *state;               /* the domain's own, zeroed at first */
    bool has_goal;
    bool repaired; /* and not marched anew */
} nav_field_table;

/* Views are nav_field_open_view's. `build` and `load` add to table.bytes. */
struct nav_field_domain {
    size_t state_size;
    bool (*suits)(const nav_table_spec *spec, const nav_map *map);
    /* May be NULL. */
    nav_status (*check)(const nav_table_spec *spec, const nav_map *map, nav_error *error);
    nav_status (*build)(nav_field_table *table, nav_view *view, const nav_field_table *old, const nav_build *build);
    void (*finish)(void *state);
    void (*save)(const void *state, nav_sink *sink);
    nav_status (*load)(nav_field_table *table, nav_view *view, nav_source *source);

    bool (*has_goal)(const void *state, nav_view *view);
    bool (*sample)(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                   nav_point *direction);
    nav_status (*descend)(const void *state, nav_view *view, nav_spot start, double heading, nav_descent *descent);
    /* NULL off a lattice. */
    nav_field_extent (*extent)(const void *state);
    void (*read_row)(const void *state, nav_view *view, int y, int z, float *times);
};

extern const nav_field_domain nav_facing_domain, nav_compact_domain, nav_lattice_domain, nav_mesh_domain;
