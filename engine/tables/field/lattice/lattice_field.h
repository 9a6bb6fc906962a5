/*
 * The Fast Marching table of a grid or a voxel map: the travel time from each cell to the nearest goal, in 4 bytes.
 *
 * Each time is a fixed function of times that are clearly earlier (stencil.h), so the field has one solution, whatever
 * the order of work. A repaired field therefore equals a fresh one bit for bit.
 */
#pragma once

#include "engine/tables/field/compact/blocks.h"
#include "engine/tables/field/domain.h"
#include "engine/tables/field/lattice/lattice.h"

/* Times are in cells times cost, and infinite where no goal can be reached. A tile holds only its part of the map. */
typedef struct {
    nav_chunk chunk;
    nav_site size;
    float times[];
} nav_field_tile;

/* A cell near a goal, with a straight line to it over even ground. */
typedef struct {
    nav_node node;
    uint32_t goal;
} nav_field_seed;

typedef struct {
    nav_lattice lattice;
    nav_shapes goals;
    int order;
    nav_chunks tiles;           /* numbered as the map's; NULL where all times are infinite */
    nav_compact_blocks compact; /* in place of the tiles, in a compact table */
    nav_field_seed *seeds;      /* sorted; without the cells that a goal covers whole */
    size_t seed_count;
    float latest_seed;
    bool has_goal; /* some cell is seeded or covered */
} nav_lattice_field;

static inline const nav_lattice_field *nav_lattice_field_of(const nav_table *table)
{
    return ((const nav_field_table *)table)->state;
}

static inline ptrdiff_t nav_field_tile_place(const nav_field_tile *tile, nav_site within)
{
    return (within.z * tile->size.y + within.y) * tile->size.x + within.x;
}

/* From the tiles. The site may be outside the map. */
static inline float nav_lattice_field_time(const nav_lattice_field *field, nav_site site)
{
    const nav_lattice *lattice = &field->lattice;
    const nav_field_tile *tile =
        nav_lattice_holds(lattice, site) ? nav_chunks_get(&field->tiles, nav_lattice_tile_index(lattice, site)) : NULL;
    return tile ? tile->times[nav_field_tile_place(tile, nav_lattice_within(lattice, site))] : INFINITY;
}

/* The same from a finished field, which may be compact. */
static inline float nav_lattice_field_read(const nav_lattice_field *field, nav_site site)
{
    if (!field->compact.entries)
        return nav_lattice_field_time(field, site);
    return nav_lattice_holds(&field->lattice, site) ? nav_compact_time(&field->compact, site.x, site.y) : INFINITY;
}

/* Marches from the goals only until it has reached `start`. Borrows the goals; finish the field whatever happens. */
nav_status nav_lattice_field_init_towards(nav_lattice_field *field, nav_view *view, nav_shapes goals, nav_node start,
                                          size_t *accepted);

/* The domain's functions, on a nav_lattice_field. */
void nav_lattice_field_finish(void *state);
bool nav_lattice_field_has_goal(const void *state, nav_view *view);
bool nav_lattice_field_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                              nav_point *direction);
nav_status nav_lattice_field_descend(const void *state, nav_view *view, nav_spot start, double heading,
                                     nav_descent *descent);
nav_field_extent nav_lattice_field_extent(const void *state);
void nav_lattice_field_read_row(const void *state, nav_view *view, int y, int z, float *times);
