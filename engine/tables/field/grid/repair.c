/*
 * Marches again only where times change. Cells that may be wrong are checked in the order of their times, and a cell
 * that changes has the later cells around it checked in turn. A time that has lost its support is taken away before
 * it is replaced, so that two cells cannot go on propping each other up.
 */
#include "engine/tables/field/grid/internal.h"

/* Checking a cell costs about this many cells of a fresh march. */
enum { CHECK_COST = 6 };

/* The neighbours, then the cells beyond them. */
static const nav_cell cross[8] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-2, 0}, {2, 0}, {0, -2}, {0, 2}};

typedef struct {
    nav_grid_field *field;
    nav_grid_view *cells;
    nav_scratch *scratch; /* a mark's cost is the key that its cell is queued under; closed marks are seeds */
    const nav_start_values *values;
    size_t checks_left;
} repairing;

static bool well_inside(nav_cell at, nav_cell tile_size)
{
    return at.x % NAV_TILE >= 2 && at.x % NAV_TILE < tile_size.x - 2 && at.y % NAV_TILE >= 2 &&
           at.y % NAV_TILE < tile_size.y - 2;
}

static float read_times(const nav_grid_field *field, nav_cell at, float *around)
{
    const nav_field_tile *tile = nav_chunks_get(&field->tiles, nav_grid_tile_index(field->grid, at.x, at.y));
    if (tile && well_inside(at, nav_grid_tile_size(field->grid, (nav_cell){at.x & -NAV_TILE, at.y & -NAV_TILE}))) {
        const float *here = &tile->times[at.y % NAV_TILE * tile->width + at.x % NAV_TILE];
        for (int i = 0; i < 8; i++)
            around[i] = here[cross[i].y * tile->width + cross[i].x];
        return *here;
    }
    for (int i = 0; i < 8; i++)
        around[i] = nav_grid_field_time(field, at.x + cross[i].x, at.y + cross[i].y);
    return nav_grid_field_time(field, at.x, at.y);
}

static nav_status write_time(nav_grid_field *field, nav_cell at, float time)
{
    uint32_t index = nav_grid_tile_index(field->grid, at.x, at.y);
    if (!nav_chunks_get(&field->tiles, index)) {
        nav_field_tile *fresh = nav_field_tile_create(field->grid, index);
        NAV_TRY(fresh ? nav_chunks_set(&field->tiles, index, fresh) : NAV_NO_MEMORY);
    }
    nav_field_tile *tile = nav_chunks_edit(&field->tiles, index, 0);
    if (!tile)
        return NAV_NO_MEMORY;
    tile->times[at.y % NAV_TILE * tile->width + at.x % NAV_TILE] = time;
    return NAV_OK;
}

/* What march.c would give an open cell with these times around it. */
static float evaluate(const repairing *run, nav_cell at, const float *around, float slowness, bool seeded)
{
    float times[8];
    for (int i = 0; i < 8; i++)
        times[i] = i < 4 || (run->field->order == 2 && !seeded) ? around[i] : INFINITY;
    for (int i = 0; i < 4 && (!run->cells->one_cost || run->field->grid->has_walls); i++) {
        int dx = cross[i].x, dy = cross[i].y;
        if (nav_grid_has_wall(run->cells, at.x, at.y, dx, dy))
            times[i] = INFINITY;
        if (times[i + 4] < times[i] &&
            (nav_grid_has_wall(run->cells, at.x + dx, at.y + dy, dx, dy) ||
             nav_slowness(nav_grid_cost(run->cells, at.x + dx, at.y + dy)) != slowness ||
             nav_slowness(nav_grid_cost(run->cells, at.x + 2 * dx, at.y + 2 * dy)) != slowness))
            times[i + 4] = INFINITY;
    }
    float time = nav_stencil_solve((nav_axis_times){times[0], times[1], times[4], times[5]},
                                   (nav_axis_times){times[2], times[3], times[6], times[7]}, slowness);
    if (!seeded)
        return time;
    float straight = nav_start_value_at(run->values, nav_grid_node(run->field->grid, at.x, at.y))->time;
    return time < straight - NAV_SEED_MARGIN * slowness ? time : straight;
}

static nav_status enqueue(repairing *run, int x, int y, float key)
{
    if (key == INFINITY || !nav_grid_holds(run->field->grid, x, y))
        return NAV_OK;
    nav_node node = nav_grid_node(run->field->grid, x, y);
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
    nav_cell at = nav_grid_cell(run->field->grid, node);
    const nav_tile *ground = nav_grid_view_tile_at(run->cells, node / NAV_TILE_CELLS);
    float around[8], held = read_times(run->field, at, around);
    float slowness = nav_slowness(nav_tile_terrain(ground, node % NAV_TILE_CELLS)->cost);
    float time = nav_bit(ground->open, at.x, at.y) ? evaluate(run, at, around, slowness, seeded) : INFINITY;
    if (time == held)
        return NAV_OK;
    if (time > now + slowness / 4) {
        NAV_TRY(enqueue(run, at.x, at.y, held > now ? nav_lesser(time, held) : time));
        if (held > now)
            return NAV_OK;
        time = INFINITY;
    }
    NAV_TRY(write_time(run->field, at, time));
    float earlier = nav_lesser(time, held);
    for (int i = 0; i < 4; i++) {
        if (around[i] > earlier)
            NAV_TRY(enqueue(run, at.x + cross[i].x, at.y + cross[i].y, nav_lesser(around[i], time + slowness)));
        /* The cell beyond uses this one only by way of the cell between. */
        if (run->field->order == 2 && around[i] > earlier && around[i] < INFINITY && around[i + 4] > around[i])
            NAV_TRY(enqueue(run, at.x + cross[i + 4].x, at.y + cross[i + 4].y,
                            nav_lesser(around[i + 4], around[i] + slowness / 2)));
    }
    return NAV_OK;
}

/* Each cell whose stencil holds the changed one is checked at once, and queues itself for later if need be. */
static nav_status enqueue_around(repairing *run, int x, int y)
{
    NAV_TRY(enqueue(run, x, y, -1));
    for (int i = 0; i < 8; i++)
        NAV_TRY(enqueue(run, x + cross[i].x, y + cross[i].y, -1));
    return NAV_OK;
}

static nav_status enqueue_tile_changes(repairing *run, nav_grid_view *old_cells, nav_cell corner)
{
    const nav_tile *old = nav_grid_view_tile(old_cells, corner.x, corner.y);
    const nav_tile *tile = nav_grid_view_tile(run->cells, corner.x, corner.y);
    bool same_costs =
        old->min_cost == old->max_cost && tile->min_cost == tile->max_cost && old->min_cost == tile->min_cost;
    for (int y = 0; old != tile && y < NAV_TILE && run->scratch->heap.count <= run->checks_left; y++) {
        uint64_t changed = (old->open[y] ^ tile->open[y]) | (old->east_walls[y] ^ tile->east_walls[y]) |
                           (old->south_walls[y] ^ tile->south_walls[y]);
        for (int x = 0; !same_costs && x < NAV_TILE; x++) {
            unsigned cell = nav_cell_in_tile(x, y);
            changed |= (uint64_t)(nav_tile_terrain(old, cell)->cost != nav_tile_terrain(tile, cell)->cost) << x;
        }
        for (; changed; changed &= changed - 1)
            NAV_TRY(enqueue_around(run, corner.x + __builtin_ctzll(changed), corner.y + y));
    }
    return nav_scratch_spend(run->scratch, 64);
}

static nav_status enqueue_changes(repairing *run, const nav_grid_field *old)
{
    const nav_grid *grid = run->field->grid;
    nav_view old_view;
    nav_error unused;
    NAV_TRY(nav_view_open(&old_view, &old->grid->map, run->cells->view->filter, run->scratch, &unused));
    int spill = (run->cells->clearance + NAV_TILE - 1) & -NAV_TILE; /* a wide agent is kept out of the next tiles too */
    for (uint32_t index = 0;
         (index = nav_chunks_next_difference(&old->grid->tiles, &grid->tiles, index)) < grid->tiles.count; index++) {
        nav_cell corner = nav_grid_tile_corner(grid, index);
        for (int y = corner.y - spill; y <= corner.y + spill; y += NAV_TILE)
            for (int x = corner.x - spill; x <= corner.x + spill; x += NAV_TILE)
                NAV_TRY(enqueue_tile_changes(run, nav_grid_view_of(&old_view), (nav_cell){x, y}));
    }
    for (size_t i = 0; i < old->seed_count + run->values->count; i++) {
        bool current = i >= old->seed_count;
        nav_node node = current ? run->values->items[i - old->seed_count].node : old->seeds[i].node;
        nav_cell cell = nav_grid_cell(grid, node);
        NAV_TRY(enqueue(run, cell.x, cell.y, -1));
        nav_mark_set_closed(nav_marks_at(&run->scratch->marks, node), current);
    }
    return old_view.status;
}

nav_status nav_grid_field_repair(nav_grid_field *field, nav_view *view, const nav_start_values *values,
                                 const nav_grid_field *old, bool *repaired)
{
    nav_scratch *scratch = view->scratch;
    repairing run = {field, nav_grid_view_of(view), scratch, values, 4096 + view->map->node_count / CHECK_COST};
    scratch->heap.count = 0;
    NAV_TRY(nav_marks_reset(&scratch->marks, view->map->node_limit));
    NAV_TRY(nav_chunks_copy(&field->tiles, &old->tiles));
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
