/*
 * Marches again only where times change. Cells that may be wrong are checked in the order of their times, and a cell
 * that changes has the later cells around it checked in turn. A time that has lost its support is taken away before
 * it is replaced, so that two cells cannot go on propping each other up.
 */
#include "engine/tables/field/lattice/internal.h"

/* Checking a cell costs about this many cells of a fresh march. */
enum { CHECK_COST = 6, SIDES = 6 };

typedef struct {
    nav_lattice_field *field;
    const nav_lattice *lattice;
    nav_view *view;
    nav_scratch *scratch; /* a mark's cost is the key that its cell is queued under; closed marks are seeds */
    const nav_start_values *values;
    size_t checks_left;
} repairing;

/* The times of the neighbours and of the cells beyond them: before and after along each axis. */
typedef struct {
    float near[SIDES], far[SIDES];
} cross;

static inline nav_site towards(nav_site site, int side, int cells)
{
    return nav_site_step(site, side / 2, side % 2 ? cells : -cells);
}

static float read_times(const nav_lattice_field *field, nav_site at, cross *around)
{
    const nav_lattice *lattice = &field->lattice;
    const nav_field_tile *tile = nav_chunks_get(&field->tiles, nav_lattice_tile_index(lattice, at));
    nav_site within = nav_lattice_within(lattice, at);
    const float *here = tile ? &tile->times[nav_field_tile_place(tile, within)] : NULL;
    for (ptrdiff_t axis = 0, step = 1; axis < lattice->axes; step *= tile ? tile->size.along[axis] : 0, axis++) {
        bool well_inside = tile && within.along[axis] >= 2 && within.along[axis] < tile->size.along[axis] - 2;
        for (int side = 2 * (int)axis; side < 2 * axis + 2; side++) {
            ptrdiff_t out = side % 2 ? step : -step;
            around->near[side] = well_inside ? here[out] : nav_lattice_field_time(field, towards(at, side, 1));
            around->far[side] = well_inside ? here[2 * out] : nav_lattice_field_time(field, towards(at, side, 2));
        }
    }
    return here ? *here : INFINITY;
}

static nav_status write_time(nav_lattice_field *field, nav_site at, float time)
{
    uint32_t index = nav_lattice_tile_index(&field->lattice, at);
    if (!nav_chunks_get(&field->tiles, index)) {
        nav_field_tile *fresh = nav_field_tile_create(&field->lattice, index);
        NAV_TRY(fresh ? nav_chunks_set(&field->tiles, index, fresh) : NAV_NO_MEMORY);
    }
    nav_field_tile *tile = nav_chunks_edit(&field->tiles, index, 0);
    if (!tile)
        return NAV_NO_MEMORY;
    tile->times[nav_field_tile_place(tile, nav_lattice_within(&field->lattice, at))] = time;
    return NAV_OK;
}

static void mask_side(const repairing *run, nav_site at, int side, float slowness, cross *times)
{
    nav_site next = towards(at, side, 1);
    if (nav_lattice_has_wall(run->lattice, run->view, at, side / 2, side % 2 ? 1 : -1))
        times->near[side] = INFINITY;
    if (times->far[side] < times->near[side] &&
        (nav_lattice_has_wall(run->lattice, run->view, next, side / 2, side % 2 ? 1 : -1) ||
         nav_slowness(nav_lattice_cost(run->lattice, run->view, next)) != slowness ||
         nav_slowness(nav_lattice_cost(run->lattice, run->view, towards(at, side, 2))) != slowness))
        times->far[side] = INFINITY;
}

static nav_axis_times axis_times(const cross *times, int side)
{
    return (nav_axis_times){times->near[side], times->near[side + 1], times->far[side], times->far[side + 1]};
}

/* What march.c would give an open cell with these times around it. */
static float evaluate(const repairing *run, nav_site at, cross times, float slowness, bool seeded)
{
    int axes = run->lattice->axes;
    for (int side = 0; side < SIDES && (run->field->order == 1 || seeded); side++)
        times.far[side] = INFINITY;
    for (int side = 0; side < 2 * axes && (!run->lattice->one_cost || run->lattice->has_walls); side++)
        mask_side(run, at, side, slowness, &times);
    nav_axis_times x = axis_times(&times, 0), y = axis_times(&times, 2);
    float time = axes == 2 ? nav_stencil_solve(x, y, slowness)
                           : nav_stencil_solve_in_space(x, y, axis_times(&times, 4), slowness);
    if (!seeded)
        return time;
    float straight = nav_start_value_at(run->values, nav_lattice_node(run->lattice, at))->time;
    return time < straight - nav_seed_margin(axes) * slowness ? time : straight;
}

static inline nav_status enqueue(repairing *run, nav_site site, float key)
{
    if (key == INFINITY || !nav_lattice_holds(run->lattice, site))
        return NAV_OK;
    nav_node node = nav_lattice_node(run->lattice, site);
    nav_mark *mark = nav_marks_touch(&run->scratch->marks, node);
    if (!mark)
        return NAV_NO_MEMORY;
    if (key >= mark->cost)
        return NAV_OK;
    mark->cost = key;
    return nav_heap_push(&run->scratch->heap, key, node) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status check_cell(repairing *run, nav_node node, float now, bool seeded)
{
    nav_site at = nav_lattice_site(run->lattice, node);
    const nav_tile *ground = nav_lattice_tile(run->lattice, run->view, node / NAV_TILE_CELLS);
    cross around = {0};
    float held = read_times(run->field, at, &around);
    float slowness = nav_slowness(nav_tile_terrain(ground, node % NAV_TILE_CELLS)->cost);
    float time =
        nav_tile_is_open(ground, node % NAV_TILE_CELLS) ? evaluate(run, at, around, slowness, seeded) : INFINITY;
    if (time == held)
        return NAV_OK;
    if (time > now + slowness / 4) {
        NAV_TRY(enqueue(run, at, held > now ? nav_lesser(time, held) : time));
        if (held > now)
            return NAV_OK;
        time = INFINITY;
    }
    NAV_TRY(write_time(run->field, at, time));
    float earlier = nav_lesser(time, held);
    for (int side = 0; side < 2 * run->lattice->axes; side++) {
        float near = around.near[side], far = around.far[side];
        if (near > earlier)
            NAV_TRY(enqueue(run, towards(at, side, 1), nav_lesser(near, time + slowness)));
        /* The cell beyond uses this one only by way of the cell between. */
        if (run->field->order == 2 && near > earlier && near < INFINITY && far > near)
            NAV_TRY(enqueue(run, towards(at, side, 2), nav_lesser(far, near + slowness / 2)));
    }
    return NAV_OK;
}

/* Each cell whose stencil holds the changed one is checked at once, and queues itself for later if need be. */
static nav_status enqueue_around(repairing *run, nav_site site)
{
    NAV_TRY(enqueue(run, site, -1));
    for (int side = 0; side < 2 * run->lattice->axes; side++)
        for (int cells = 1; cells <= 2; cells++)
            NAV_TRY(enqueue(run, towards(site, side, cells), -1));
    return NAV_OK;
}

static nav_status enqueue_tile_changes(repairing *run, const nav_tile *old, uint32_t index)
{
    const nav_tile *tile = nav_lattice_tile(run->lattice, run->view, index);
    bool same_costs =
        old->min_cost == old->max_cost && tile->min_cost == tile->max_cost && old->min_cost == tile->min_cost;
    for (uint32_t word = 0; old != tile && word < NAV_TILE && run->scratch->heap.count <= run->checks_left; word++) {
        uint64_t changed = 0;
        for (uint32_t bit = 0; !same_costs && bit < NAV_TILE; bit++) {
            unsigned cell = word * NAV_TILE + bit;
            changed |= (uint64_t)(nav_tile_terrain(old, cell)->cost != nav_tile_terrain(tile, cell)->cost) << bit;
        }
        changed = (changed & tile->open[word]) | (old->open[word] ^ tile->open[word]) |
                  (old->east_walls[word] ^ tile->east_walls[word]) | (old->south_walls[word] ^ tile->south_walls[word]);
        for (nav_node first = index * NAV_TILE_CELLS + word * NAV_TILE; changed; changed &= changed - 1)
            NAV_TRY(enqueue_around(run, nav_lattice_site(run->lattice, first + __builtin_ctzll(changed))));
    }
    return nav_scratch_spend(run->scratch, 64);
}

static nav_status enqueue_changes(repairing *run, const nav_field_table *old_table)
{
    const nav_lattice_field *old = old_table->state;
    const nav_lattice *lattice = run->lattice;
    nav_view old_view;
    NAV_TRY(nav_field_open_view(&old_table->table, run->scratch, &old_view));
    int32_t side = nav_lattice_side(lattice);
    int32_t spill = (lattice->clearance + side - 1) & -side; /* a wide agent is kept out of the next tiles too */
    for (uint32_t index = 0;
         (index = nav_chunks_next_difference(old->lattice.tiles, lattice->tiles, index)) < lattice->tiles->count;
         index++) {
        nav_point corner = nav_site_point(nav_lattice_site(lattice, index * NAV_TILE_CELLS));
        nav_window around = nav_lattice_tile_window(lattice, (nav_box){corner, corner}, spill);
        nav_site site = around.low;
        do {
            uint32_t near = nav_lattice_tile_index(lattice, site);
            NAV_TRY(enqueue_tile_changes(run, nav_lattice_tile(&old->lattice, &old_view, near), near));
        } while (nav_window_next(around, side, &site));
    }
    for (size_t i = 0; i < old->seed_count + run->values->count; i++) {
        bool current = i >= old->seed_count;
        nav_node node = current ? run->values->items[i - old->seed_count].node : old->seeds[i].node;
        NAV_TRY(enqueue(run, nav_lattice_site(lattice, node), -1));
        nav_mark_set_closed(nav_marks_at(&run->scratch->marks, node), current);
    }
    return old_view.status;
}

nav_status nav_lattice_field_repair(nav_lattice_field *field, nav_view *view, const nav_start_values *values,
                                    const nav_field_table *old, bool *repaired)
{
    nav_scratch *scratch = view->scratch;
    repairing run = {field, &field->lattice, view, scratch, values, 4096 + view->map->node_count / CHECK_COST};
    scratch->heap.count = 0;
    NAV_TRY(nav_marks_reset(&scratch->marks, view->map->node_limit));
    NAV_TRY(nav_chunks_copy(&field->tiles, &nav_lattice_field_of(&old->table)->tiles));
    NAV_TRY(enqueue_changes(&run, old));
    while (scratch->heap.count > 0 && scratch->heap.count <= run.checks_left) {
        nav_heap_entry top = nav_heap_pop(&scratch->heap);
        nav_mark *mark = nav_marks_at(&scratch->marks, top.node);
        if (top.key != mark->cost)
            continue;
        mark->cost = INFINITY;
        run.checks_left--;
        NAV_TRY(check_cell(&run, top.node, (float)top.key, nav_mark_closed(mark)));
        NAV_TRY(nav_scratch_spend(scratch, 16));
    }
    *repaired = scratch->heap.count == 0;
    return view->status;
}
