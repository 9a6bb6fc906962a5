/* A grid's field that is marched whole and then packed. It is read as the whole one is. */
#include "engine/maps/grid/grid_view.h"
#include "engine/tables/field/lattice/internal.h"

enum { SIDE = NAV_COMPACT_SIDE, RIM = 2, PADDED = SIDE + 2 * RIM };

/* As a share of the time that it takes to cross the cell. */
#define TOLERANCE 0.1F

static const nav_cell sides[4] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static bool suits(const nav_table_spec *spec, const nav_map *map)
{
    return nav_grid_of(map) && spec->compact;
}

/* How much later than its earliest neighbour a cell is. It is infinite if the cell is not reached. */
static float drop_from(nav_tile_view *cells, nav_cell cell, const float *time)
{
    float earliest = *time;
    if (earliest == INFINITY)
        return INFINITY;
    for (int i = 0; i < 4; i++)
        if (!nav_grid_has_wall(cells, cell.x, cell.y, sides[i].x, sides[i].y))
            earliest = nav_lesser(earliest, time[sides[i].y * PADDED + sides[i].x]);
    return *time - earliest;
}

/*
 * No time moves by half the drop from it or to it, so each cell keeps an earlier neighbour and every descent still
 * arrives. A seed is known by its exact time.
 */
static nav_status pack_block(const nav_lattice_field *field, nav_tile_view *cells, nav_compact_blocks *blocks,
                             uint32_t block)
{
    int left = (int)(block % blocks->across) * SIDE - RIM, top = (int)(block / blocks->across) * SIDE - RIM;
    if (!nav_chunks_get(&field->tiles, nav_grid_tile_index(cells->map, left + RIM, top + RIM)))
        return NAV_OK;
    float around[PADDED * PADDED], drops[PADDED * PADDED], times[NAV_COMPACT_CELLS], tolerances[NAV_COMPACT_CELLS];
    for (int i = 0; i < PADDED * PADDED; i++)
        around[i] = nav_lattice_field_time(field, (nav_site){{left + i % PADDED, top + i / PADDED}});
    for (int y = 1; y < PADDED - 1; y++)
        for (int x = 1; x < PADDED - 1; x++)
            drops[y * PADDED + x] = drop_from(cells, (nav_cell){left + x, top + y}, &around[y * PADDED + x]);
    for (int i = 0; i < NAV_COMPACT_CELLS; i++) {
        int x = RIM + i % SIDE, y = RIM + i / SIDE;
        const float *drop = &drops[y * PADDED + x];
        float least = nav_lesser(nav_lesser(drop[-1], drop[1]), nav_lesser(drop[-PADDED], drop[PADDED]));
        times[i] = around[y * PADDED + x];
        tolerances[i] = nav_lesser(0.45F * nav_lesser(least, *drop),
                                   TOLERANCE * nav_slowness(nav_grid_cost(cells, left + x, top + y)));
        if (times[i] <= field->latest_seed && nav_lattice_field_seed_at(field, (nav_site){{left + x, top + y}}))
            tolerances[i] = 0;
    }
    NAV_TRY(nav_compact_blocks_add(blocks, block, times, tolerances));
    return nav_scratch_spend(cells->view->scratch, 4 * NAV_COMPACT_CELLS);
}

static void count_bytes(nav_field_table *table)
{
    nav_lattice_field *field = table->state;
    table->table.bytes = field->seed_count * sizeof *field->seeds + nav_compact_blocks_trim(&field->compact);
}

/* What is packed cannot be repaired, so each version is marched anew. */
static nav_status build_field(nav_field_table *table, nav_view *view, const nav_field_table *old,
                              const nav_build *build)
{
    nav_lattice_field *field = table->state;
    NAV_TRY(nav_lattice_domain.build(table, view, NULL, build));
    NAV_TRY(nav_compact_blocks_init(&field->compact, field->lattice.size.x, field->lattice.size.y));
    for (uint32_t block = 0; block < field->compact.count; block++)
        NAV_TRY(pack_block(field, nav_tile_view_of(view), &field->compact, block));
    nav_chunks_finish(&field->tiles);
    count_bytes(table);
    return view->status;
}

static void save(const void *state, nav_sink *sink)
{
    nav_compact_blocks_save(&((const nav_lattice_field *)state)->compact, sink);
}

static nav_status load(nav_field_table *table, nav_view *view, nav_source *source)
{
    nav_lattice_field *field = table->state;
    NAV_TRY(nav_lattice_field_reseed(field, view, table->table.spec));
    NAV_TRY(nav_compact_blocks_init(&field->compact, field->lattice.size.x, field->lattice.size.y));
    NAV_TRY(nav_compact_blocks_load(&field->compact, source));
    count_bytes(table);
    return NAV_OK;
}

const nav_field_domain nav_compact_domain = {
    .state_size = sizeof(nav_lattice_field),
    .suits = suits,
    .build = build_field,
    .finish = nav_lattice_field_finish,
    .save = save,
    .load = load,
    .has_goal = nav_lattice_field_has_goal,
    .sample = nav_lattice_field_sample,
    .descend = nav_lattice_field_descend,
    .extent = nav_lattice_field_extent,
    .read_row = nav_lattice_field_read_row,
};
