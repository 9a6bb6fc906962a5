/* A window of a lattice as flat arrays with a blocked border, so that a march finds a neighbour by one addition. */
#pragma once

#include "engine/tables/field/lattice/internal.h"

/* What `times` holds for a cell that is not accepted. The stencil takes each for "no neighbour". */
#define NAV_FLAT_BLOCKED 1e38F
#define NAV_FLAT_SEEDED 2e38F
#define NAV_FLAT_WAITING 3e38F

typedef struct {
    nav_window window;
    nav_site first;     /* at index 0, in the border */
    ptrdiff_t steps[3]; /* from a cell to the next along each axis */
    float *times;
    float *slowness; /* NULL if it is the same everywhere */
    uint8_t *walls;  /* a bit for each axis, set if there is a wall after the cell; NULL if there are none */
    size_t open_count;
} nav_flat_window;

/* Each open cell starts out waiting. Finish it whatever happens. */
nav_status nav_flat_window_init(nav_flat_window *flat, const nav_lattice *lattice, nav_view *view, nav_window window);
void nav_flat_window_finish(nav_flat_window *flat);
/* Replaces the field's tiles. */
nav_status nav_flat_window_store(const nav_flat_window *flat, nav_lattice_field *field, nav_scratch *scratch);

static inline uint32_t nav_flat_index(const nav_flat_window *flat, nav_site site)
{
    return (uint32_t)((site.z - flat->first.z) * flat->steps[2] + (site.y - flat->first.y) * flat->steps[1] + site.x -
                      flat->first.x);
}

static inline nav_site nav_flat_site(const nav_flat_window *flat, uint32_t index)
{
    return (nav_site){{flat->first.x + (int32_t)(index % flat->steps[1]),
                       flat->first.y + (int32_t)(index % flat->steps[2] / flat->steps[1]),
                       flat->first.z + (int32_t)(index / flat->steps[2])}};
}
