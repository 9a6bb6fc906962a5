/* A fresh march, on flat arrays. It accepts a band of cells at a time, and works out their neighbours together. */
#include "engine/tables/field/front.h"
#include "engine/tables/field/lattice/flat.h"

/* Such a function is compiled apart for each number of axes, order and processor, so that its loops are vectorised. */
#define SPECIALISED static inline __attribute__((always_inline))

enum { BATCH = 256, LANES = 8, SIDES = 6 };

/* The stencils of a batch of cells, a member an array, so that they can be solved side by side. */
typedef struct {
    float near[SIDES][BATCH], far[SIDES][BATCH]; /* before and after along each axis */
    float slowness[BATCH], time[BATCH];
} stencils;

typedef struct {
    nav_front front;
    nav_lattice_field *field;
    const nav_start_values *values;
    nav_flat_window flat;
    float even_slowness;
    NAV_ARRAY(uint32_t) accepted;
    const float *stop_time;
    stencils batch;
} marching;

static inline ptrdiff_t step_to(const marching *run, int side)
{
    ptrdiff_t step = side < 2 ? 1 : run->flat.steps[side / 2];
    return side % 2 ? step : -step;
}

/* Second-order differences hold only over ground of one slowness, and nothing crosses a wall. */
static void mask_stencils(marching *run, const uint32_t *cells, size_t count)
{
    stencils *batch = &run->batch;
    for (int side = 0; side < 2 * run->field->lattice.axes; side++) {
        ptrdiff_t step = step_to(run, side), back = step < 0 ? step : 0;
        for (size_t i = 0; run->flat.slowness && run->field->order == 2 && i < count; i++) {
            const float *slowness = &run->flat.slowness[cells[i]];
            bool even = (slowness[step] == *slowness) & (slowness[2 * step] == *slowness);
            batch->far[side][i] = nav_greater(batch->far[side][i], (float)!even * NAV_FLAT_WAITING);
        }
        for (size_t i = 0; run->flat.walls && i < count; i++) {
            const uint8_t *walls = &run->flat.walls[cells[i]];
            batch->near[side][i] = walls[back] >> side / 2 & 1 ? NAV_FLAT_WAITING : batch->near[side][i];
            batch->far[side][i] = walls[back + step] >> side / 2 & 1 ? NAV_FLAT_WAITING : batch->far[side][i];
        }
    }
}

SPECIALISED nav_axis_times axis_times(const stencils *batch, size_t i, int side, int order)
{
    return (nav_axis_times){batch->near[side][i], batch->near[side + 1][i], order == 2 ? batch->far[side][i] : INFINITY,
                            order == 2 ? batch->far[side + 1][i] : INFINITY};
}

SPECIALISED float solve(const stencils *batch, size_t i, int axes, int order)
{
    nav_axis_times x = axis_times(batch, i, 0, order), y = axis_times(batch, i, 2, order);
    return axes == 2 ? nav_stencil_solve(x, y, batch->slowness[i])
                     : nav_stencil_solve_in_space(x, y, axis_times(batch, i, 4, order), batch->slowness[i]);
}

/* A seeded cell takes a marched time only if that is clearly better than its straight line. */
static bool undercuts_seed(marching *run, uint32_t cell, size_t i)
{
    const nav_lattice *lattice = &run->field->lattice;
    float straight = nav_start_value_at(run->values, nav_lattice_node(lattice, nav_flat_site(&run->flat, cell)))->time;
    run->batch.time[i] = solve(&run->batch, i, lattice->axes, 1);
    return run->batch.time[i] < straight - nav_seed_margin(lattice->axes) * run->batch.slowness[i];
}

SPECIALISED nav_status update_cells(marching *run, const uint32_t *cells, size_t count, int axes, int order)
{
    stencils *batch = &run->batch;
    const float *times = run->flat.times, *slowness = run->flat.slowness;
    for (size_t i = 0; i < count; i++) {
        const float *at = &times[cells[i]];
#pragma GCC unroll 6
        for (int side = 0; side < 2 * axes; side++) {
            batch->near[side][i] = at[step_to(run, side)];
            if (order == 2)
                batch->far[side][i] = at[2 * step_to(run, side)];
        }
        batch->slowness[i] = slowness ? slowness[cells[i]] : run->even_slowness;
    }
    if (slowness || run->flat.walls)
        mask_stencils(run, cells, count);
    for (size_t i = 0; i < (count + LANES - 1) / LANES * LANES; i++)
        batch->time[i] = solve(batch, i, axes, order);
    for (size_t i = 0; i < count; i++) {
        if (batch->time[i] >= NAV_FLAT_BLOCKED ||
            (times[cells[i]] == NAV_FLAT_SEEDED && !undercuts_seed(run, cells[i], i)))
            continue;
        if (!nav_bands_push(&run->front.bands, cells[i], batch->time[i]))
            return NAV_NO_MEMORY;
    }
    return NAV_OK;
}

SPECIALISED nav_status update_neighbours(marching *run, size_t count, int axes, int order)
{
    const float *times = run->flat.times;
    const uint32_t *accepted = run->accepted.items;
    uint32_t waiting[BATCH];
    size_t waiting_count = 0;
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 6
        for (int side = 0; side < 2 * axes; side++) {
            uint32_t neighbour = accepted[i] + (uint32_t)step_to(run, side);
            bool waits = times[neighbour] > NAV_FLAT_BLOCKED;
            waiting[waiting_count] = neighbour;
            waiting_count += waits;
            if (side >= 2) /* the far end of its stencil is in a row that the front has not touched */
                __builtin_prefetch(&times[neighbour + step_to(run, side) * order * waits]);
        }
        if (waiting_count > BATCH - SIDES || i + 1 == count) {
            NAV_TRY(update_cells(run, waiting, waiting_count, axes, order));
            NAV_TRY(nav_scratch_spend(run->front.view->scratch, waiting_count));
            waiting_count = 0;
        }
    }
    return NAV_OK;
}

/* A cell is queued once for each accepted neighbour. Its first band accepts it, at the least of its times there. */
SPECIALISED nav_status accept_band(nav_front *front, const nav_band *band)
{
    marching *run = (marching *)front;
    if (!NAV_RESERVE(&run->accepted, band->count))
        return NAV_NO_MEMORY;
    float *times = run->flat.times;
    uint32_t *accepted = run->accepted.items;
    size_t count = 0;
    for (size_t i = 0; i < band->count; i++) {
        nav_arrival arrival = band->items[i];
        float held = times[arrival.cell];
        accepted[count] = arrival.cell;
        count += held > NAV_FLAT_BLOCKED;
        times[arrival.cell] = nav_lesser(held, arrival.time);
    }
    front->accepted += count;
    front->done = *run->stop_time < NAV_FLAT_BLOCKED;
    if (run->field->lattice.axes == 2)
        return run->field->order == 2 ? update_neighbours(run, count, 2, 2) : update_neighbours(run, count, 2, 1);
    return run->field->order == 2 ? update_neighbours(run, count, 3, 2) : update_neighbours(run, count, 3, 1);
}

static nav_status accept_plainly(nav_front *front, const nav_band *band)
{
    return accept_band(front, band);
}

#ifdef __x86_64__
/* No operation is fused or reordered, so wider vectors give the same bits. */
__attribute__((target("avx2"))) static nav_status accept_by_avx2(nav_front *front, const nav_band *band)
{
    return accept_band(front, band);
}
#endif

static nav_status run_march(marching *run, nav_march *march)
{
    const nav_lattice *lattice = &run->field->lattice;
    nav_view *view = run->front.view;
    NAV_TRY(nav_bands_init(&run->front.bands, NAV_BAND_WIDTH * nav_slowness(view->min_cost),
                           lattice->max_cost * nav_most_factor(view)));
    NAV_TRY(nav_flat_window_init(&run->flat, lattice, view, march->window));
    for (size_t i = 0; i < run->values->count; i++) {
        const nav_start_value *seed = &run->values->items[i];
        uint32_t cell = nav_flat_index(&run->flat, nav_lattice_site(lattice, seed->node));
        run->flat.times[cell] = NAV_FLAT_SEEDED;
        if (!nav_bands_push(&run->front.bands, cell, seed->time))
            return NAV_NO_MEMORY;
    }
    run->stop_time = run->flat.times;
    if (march->stop_at != NAV_NO_NODE)
        run->stop_time += nav_flat_index(&run->flat, nav_lattice_site(lattice, march->stop_at));
    run->front.expected = run->flat.open_count;
    NAV_TRY(nav_front_advance(&run->front));
    march->accepted += run->front.accepted;
    return nav_flat_window_store(&run->flat, run->field, view->scratch);
}

nav_status nav_lattice_field_march(nav_lattice_field *field, nav_view *view, const nav_start_values *values,
                                   nav_march *march)
{
    marching run = {
        {accept_plainly, view, march->build}, field, values, .even_slowness = nav_slowness(view->map->min_cost)};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        run.front.accept = accept_by_avx2;
#endif
    nav_status status = run_march(&run, march);
    nav_bands_finish(&run.front.bands);
    nav_flat_window_finish(&run.flat);
    nav_free(run.accepted.items);
    return status;
}
