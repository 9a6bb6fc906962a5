/*
 * The Fast Marching table of a grid: the travel time from each cell to the nearest goal, in 4 bytes a cell.
 *
 * Each time is a fixed function of times that are clearly earlier (stencil.h), so the field has one solution, whatever
 * the order of work. A repaired field therefore equals a fresh one bit for bit.
 */
#pragma once

#include "engine/maps/grid/grid_view.h"
#include "engine/tables/field/compact/blocks.h"
#include "engine/tables/field/domain.h"

/* Times are in cells times cost, and infinite where no goal can be reached. A tile holds only its part of the grid. */
typedef struct {
    nav_chunk chunk;
    int32_t width;
    float times[];
} nav_field_tile;

/* A cell near a goal, with a straight line to it over even ground. */
typedef struct {
    nav_node node;
    uint32_t goal;
} nav_field_seed;

typedef struct {
    const nav_grid *grid;
    nav_shapes goals;
    int order;
    nav_chunks tiles;           /* numbered as the grid's; NULL where all times are infinite */
    nav_compact_blocks compact; /* in place of the tiles, in a compact table */
    nav_field_seed *seeds;      /* sorted; without the cells that a goal covers whole */
    size_t seed_count;
    float latest_seed;
} nav_grid_field;

static inline const nav_grid_field *nav_grid_field_of(const nav_table *table)
{
    return ((const nav_field_table *)table)->state;
}

/* From the tiles. The cell may be outside the grid. */
static inline float nav_grid_field_time(const nav_grid_field *field, int x, int y)
{
    const nav_field_tile *tile = nav_grid_holds(field->grid, x, y)
                                     ? nav_chunks_get(&field->tiles, nav_grid_tile_index(field->grid, x, y))
                                     : NULL;
    return tile ? tile->times[y % NAV_TILE * tile->width + x % NAV_TILE] : INFINITY;
}

/* The same from a finished field, which may be compact. */
static inline float nav_grid_field_read(const nav_grid_field *field, int x, int y)
{
    if (!field->compact.entries)
        return nav_grid_field_time(field, x, y);
    return nav_grid_holds(field->grid, x, y) ? nav_compact_time(&field->compact, x, y) : INFINITY;
}

/* Marches from the goals only until it has reached `start`. Borrows the goals; finish the field whatever happens. */
nav_status nav_grid_field_init_towards(nav_grid_field *field, nav_view *view, nav_shapes goals, nav_node start,
                                       size_t *accepted);
void nav_grid_field_finish(void *state);

/* As nav_field_sample and nav_field_descend, on a nav_grid_field. */
bool nav_grid_field_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                           nav_point *direction);
nav_status nav_grid_field_descend(const void *state, nav_view *view, nav_spot start, double heading,
                                  nav_descent *descent);
