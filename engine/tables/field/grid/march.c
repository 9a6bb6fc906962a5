/* A fresh march, on flat arrays. It accepts a band of cells at a time, and works out their neighbours together. */
#include "engine/tables/field/front.h"
#include "engine/tables/field/grid/internal.h"

/* What `times` holds for a cell that is not accepted. The stencil takes each for "no neighbour". */
#define BLOCKED 1e38F
#define SEEDED 2e38F
#define WAITING 3e38F

enum { BORDER = 2, BATCH = 256, EAST_WALL = 1, SOUTH_WALL = 2 };

/* The stencils of a batch of cells, a member an array, so that they can be solved side by side. */
typedef struct {
    float near[4][BATCH], far[4][BATCH]; /* west, east, north, south */
    float slowness[BATCH], time[BATCH];
} stencils;

typedef struct {
    nav_front front;
    nav_grid_field *field;
    nav_grid_view *cells;
    const nav_start_values *values;
    nav_march *march;
    ptrdiff_t stride;
    float *times;
    float *slowness; /* NULL if it is `even_slowness` everywhere */
    uint8_t *walls;  /* NULL if there are none */
    float even_slowness;
    NAV_ARRAY(uint32_t) accepted;
    const float *stop_time;
    stencils batch;
} marching;

static uint32_t flat_index(const marching *run, int x, int y)
{
    nav_cell low = run->march->window.low;
    return (uint32_t)((y - low.y + BORDER) * run->stride + x - low.x + BORDER);
}

static void load_tile(marching *run, nav_cell corner)
{
    static const float fours[16][4] = {
#define STATE(bits, bit) ((bits) >> (bit)&1 ? WAITING : BLOCKED)
#define FOUR(bits) {STATE(bits, 0), STATE(bits, 1), STATE(bits, 2), STATE(bits, 3)}
        FOUR(0), FOUR(1), FOUR(2),  FOUR(3),  FOUR(4),  FOUR(5),  FOUR(6),  FOUR(7),
        FOUR(8), FOUR(9), FOUR(10), FOUR(11), FOUR(12), FOUR(13), FOUR(14), FOUR(15),
    };
    const nav_tile *tile = nav_grid_view_tile(run->cells, corner.x, corner.y);
    nav_cell size = nav_grid_tile_size(run->field->grid, corner);
    run->front.expected += tile->open_count;
    for (int y = 0; y < size.y; y++) {
        uint32_t row = flat_index(run, corner.x, corner.y + y);
        for (int x = 0; x < size.x; x += 4) /* what spills past the grid's edge is border, and blocked */
            memcpy(&run->times[row + x], fours[tile->open[y] >> x & 15], sizeof fours[0]);
        for (int x = 0; run->slowness && x < size.x; x++)
            run->slowness[row + x] = nav_slowness(nav_tile_terrain(tile, nav_cell_in_tile(x, y))->cost);
        for (int x = 0; tile->has_walls && x < size.x; x++)
            run->walls[row + x] =
                (uint8_t)(nav_bit(tile->east_walls, x, y) * EAST_WALL + nav_bit(tile->south_walls, x, y) * SOUTH_WALL);
    }
}

static nav_status load_window(marching *run)
{
    nav_window window = run->march->window;
    ptrdiff_t width = window.high.x - window.low.x + 1, height = window.high.y - window.low.y + 1;
    run->stride =
        (width + 2 * BORDER + 15) / 32 * 32 + 16; /* an odd number of cache lines, so that columns do not collide */
    size_t count = (size_t)(run->stride * (height + 2 * BORDER));
    bool even = run->cells->one_cost, walled = run->field->grid->has_walls;
    if (count > UINT32_MAX || !nav_memory_has_room(count * (even ? 8 : 12)))
        return NAV_NO_MEMORY;
    run->times = nav_alloc(count, sizeof(float));
    run->slowness = even ? NULL : nav_alloc_zeroed(count, sizeof(float));
    run->walls = walled ? nav_alloc_zeroed(count, 1) : NULL;
    if (!run->times || (!even && !run->slowness) || (walled && !run->walls))
        return NAV_NO_MEMORY;
    for (ptrdiff_t y = 0; y < height + 2 * BORDER; y++)
        for (ptrdiff_t x = 0; x < run->stride;
             x += x == BORDER - 1 && y >= BORDER && y < height + BORDER ? width + 1 : 1)
            run->times[y * run->stride + x] = BLOCKED;
    for (int y = window.low.y; y <= window.high.y; y += NAV_TILE)
        for (int x = window.low.x; x <= window.high.x && nav_view_spend(run->cells->view, 256); x += NAV_TILE)
            load_tile(run, (nav_cell){x, y});
    return run->cells->view->status;
}

static nav_status store_window(marching *run)
{
    nav_grid_field *field = run->field;
    nav_window window = run->march->window;
    nav_chunks_finish(&field->tiles);
    NAV_TRY(nav_chunks_resize(&field->tiles, field->grid->tiles.count));
    for (int top = window.low.y; top <= window.high.y; top += NAV_TILE) {
        for (int left = window.low.x; left <= window.high.x; left += NAV_TILE) {
            uint32_t index = nav_grid_tile_index(field->grid, left, top);
            nav_cell size = nav_grid_tile_size(field->grid, (nav_cell){left, top});
            nav_field_tile *tile = nav_field_tile_create(field->grid, index);
            if (!tile)
                return NAV_NO_MEMORY;
            int reached = 0;
            for (int y = 0; y < size.y; y++) {
                const float *row = &run->times[flat_index(run, left, top + y)];
                for (int x = 0; x < size.x; x++) {
                    tile->times[y * size.x + x] = row[x] < BLOCKED ? row[x] : INFINITY;
                    reached |= row[x] < BLOCKED;
                }
            }
            if (reached)
                NAV_TRY(nav_chunks_set(&field->tiles, index, tile));
            else
                nav_chunk_release(tile);
        }
    }
    return NAV_OK;
}

/* Second-order differences hold only over ground of one slowness, and nothing crosses a wall. */
static void mask_stencils(const marching *run, const uint32_t *cells, size_t count, stencils *batch)
{
    const ptrdiff_t steps[4] = {-1, 1, -run->stride, run->stride};
    for (int side = 0; side < 4; side++) {
        ptrdiff_t step = steps[side], back = step < 0 ? step : 0;
        for (size_t i = 0; run->slowness && run->field->order == 2 && i < count; i++) {
            const float *slowness = &run->slowness[cells[i]];
            bool even = (slowness[step] == *slowness) & (slowness[2 * step] == *slowness);
            batch->far[side][i] = nav_greater(batch->far[side][i], (float)!even * WAITING);
        }
        for (size_t i = 0; run->walls && i < count; i++) {
            const uint8_t *walls = &run->walls[cells[i]], wall = side < 2 ? EAST_WALL : SOUTH_WALL;
            batch->near[side][i] = walls[back] & wall ? WAITING : batch->near[side][i];
            batch->far[side][i] = walls[back + step] & wall ? WAITING : batch->far[side][i];
        }
    }
}

static inline void solve_batch(stencils *batch, size_t count, bool second_order)
{
    for (size_t i = 0; i < (count + 3) / 4 * 4; i++) {
        nav_axis_times across = {batch->near[0][i], batch->near[1][i], INFINITY, INFINITY};
        nav_axis_times down = {batch->near[2][i], batch->near[3][i], INFINITY, INFINITY};
        if (second_order) {
            across.beyond_before = batch->far[0][i];
            across.beyond_after = batch->far[1][i];
            down.beyond_before = batch->far[2][i];
            down.beyond_after = batch->far[3][i];
        }
        batch->time[i] = nav_stencil_solve(across, down, batch->slowness[i]);
    }
}

/* A seeded cell takes a marched time only if that is clearly better than its straight line. */
static bool undercuts_seed(const marching *run, uint32_t cell, stencils *batch, size_t i)
{
    nav_cell low = run->march->window.low;
    nav_node node = nav_grid_node(run->field->grid, (int)(cell % run->stride) - BORDER + low.x,
                                  (int)(cell / run->stride) - BORDER + low.y);
    batch->time[i] = nav_stencil_solve((nav_axis_times){batch->near[0][i], batch->near[1][i], INFINITY, INFINITY},
                                       (nav_axis_times){batch->near[2][i], batch->near[3][i], INFINITY, INFINITY},
                                       batch->slowness[i]);
    return batch->time[i] < nav_start_value_at(run->values, node)->time - NAV_SEED_MARGIN * batch->slowness[i];
}

static nav_status update_cells(marching *run, const uint32_t *cells, size_t count, stencils *batch)
{
    const ptrdiff_t stride = run->stride;
    bool second_order = run->field->order == 2;
    for (size_t i = 0; i < count; i++) {
        const float *at = &run->times[cells[i]];
        batch->near[0][i] = at[-1];
        batch->near[1][i] = at[1];
        batch->near[2][i] = at[-stride];
        batch->near[3][i] = at[stride];
        if (second_order) {
            batch->far[0][i] = at[-2];
            batch->far[1][i] = at[2];
            batch->far[2][i] = at[-2 * stride];
            batch->far[3][i] = at[2 * stride];
        }
        batch->slowness[i] = run->slowness ? run->slowness[cells[i]] : run->even_slowness;
    }
    if (run->slowness || run->walls)
        mask_stencils(run, cells, count, batch);
    if (second_order)
        solve_batch(batch, count, true);
    else
        solve_batch(batch, count, false);
    for (size_t i = 0; i < count; i++) {
        if (batch->time[i] >= BLOCKED || (run->times[cells[i]] == SEEDED && !undercuts_seed(run, cells[i], batch, i)))
            continue;
        if (!nav_bands_push(&run->front.bands, cells[i], batch->time[i]))
            return NAV_NO_MEMORY;
    }
    return NAV_OK;
}

/* A cell is queued once for each accepted neighbour. Its first band accepts it, at the least of its times there. */
static nav_status accept_band(nav_front *front, const nav_band *band)
{
    marching *run = (marching *)front;
    if (!NAV_RESERVE(&run->accepted, band->count))
        return NAV_NO_MEMORY;
    float *times = run->times;
    uint32_t *accepted = run->accepted.items, waiting[BATCH];
    size_t count = 0, waiting_count = 0;
    for (size_t i = 0; i < band->count; i++) {
        nav_arrival arrival = band->items[i];
        float held = times[arrival.cell];
        accepted[count] = arrival.cell;
        count += held > BLOCKED;
        times[arrival.cell] = nav_lesser(held, arrival.time);
    }
    const uint32_t steps[4] = {(uint32_t)-1, 1, (uint32_t)-run->stride, (uint32_t)run->stride};
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 4; side++) {
            waiting[waiting_count] = accepted[i] + steps[side];
            waiting_count += times[accepted[i] + steps[side]] > BLOCKED;
        }
        if (waiting_count > BATCH - 4 || i + 1 == count) {
            NAV_TRY(update_cells(run, waiting, waiting_count, &run->batch));
            waiting_count = 0;
        }
    }
    front->accepted += count;
    front->done = *run->stop_time < BLOCKED;
    return NAV_OK;
}

static nav_status run_march(marching *run)
{
    const nav_grid *grid = run->field->grid;
    const nav_view *view = run->cells->view;
    NAV_TRY(nav_bands_init(&run->front.bands, NAV_BAND_WIDTH * nav_slowness(view->min_cost),
                           grid->max_cost * nav_most_factor(view)));
    NAV_TRY(load_window(run));
    for (size_t i = 0; i < run->values->count; i++) {
        nav_cell cell = nav_grid_cell(grid, run->values->items[i].node);
        run->times[flat_index(run, cell.x, cell.y)] = SEEDED;
        if (!nav_bands_push(&run->front.bands, flat_index(run, cell.x, cell.y), run->values->items[i].time))
            return NAV_NO_MEMORY;
    }
    nav_cell stop = nav_grid_cell(grid, run->march->stop_at);
    run->stop_time = &run->times[run->march->stop_at == NAV_NO_NODE ? 0 : flat_index(run, stop.x, stop.y)];
    NAV_TRY(nav_front_advance(&run->front));
    run->march->accepted += run->front.accepted;
    return store_window(run);
}

nav_status nav_grid_field_march(nav_grid_field *field, nav_view *view, const nav_start_values *values, nav_march *march)
{
    marching run = {{accept_band, view, march->build},
                    .field = field,
                    .cells = nav_grid_view_of(view),
                    .values = values,
                    .march = march};
    run.even_slowness = nav_slowness(field->grid->map.min_cost);
    nav_status status = run_march(&run);
    nav_bands_finish(&run.front.bands);
    nav_free(run.times);
    nav_free(run.slowness);
    nav_free(run.walls);
    nav_free(run.accepted.items);
    return status;
}
