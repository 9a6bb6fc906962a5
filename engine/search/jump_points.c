/*
 * Jump point search (Harabor and Grastien) without corner cutting. Rows and columns are scanned 64 cells at a time,
 * and a diagonal run hands its finds straight to the node it began at, so a parent is one diagonal and then one
 * straight run away.
 */
#include "engine/maps/grid/grid_view.h"
#include "engine/search/steps.h"

#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

/* In cells: how much longer most jumps make the way to the goal, at most. */
enum { USUAL_DETOUR = 256 };
enum { MOST_FINDS = 32 };

typedef struct {
    nav_search *search;
    nav_tile_view *cells;
    nav_frontier frontier;
    uint64_t *goal_keys[2]; /* sorted by row and then column; by column and then row */
    size_t goal_count;
    nav_cell goal_low, goal_span;
    int longest_jump; /* keeps a short trip from scanning all of a wide, open map */
    double step_cost;
    nav_node node; /* being expanded */
    nav_cell origin;
    double cost;
    nav_cell finds[MOST_FINDS]; /* reached from it, and not yet opened */
    size_t find_count;
    size_t effort;
    nav_status status;
} jumping;

bool nav_search_can_jump(nav_view *view)
{
    const nav_grid *grid = nav_grid_of(view->map);
    return grid && grid->layout.moves == 8 && !grid->has_walls && view->one_cost;
}

static uint64_t goal_key(int line, int along)
{
    return (uint64_t)line << 32 | (uint32_t)along;
}

/* How many steps along the line the next goal lies; INT32_MAX if none does. */
static int steps_to_goal(const jumping *run, bool vertical, int line, int along, int way)
{
    const uint64_t *keys = run->goal_keys[vertical], sought = goal_key(line, along + (way > 0));
    size_t low = nav_first_key_from(keys, run->goal_count, sought);
    size_t found = way > 0 ? low : low - 1;
    return found < run->goal_count && keys[found] >> 32 == (uint64_t)line ? abs((int)(uint32_t)keys[found] - along)
                                                                          : INT32_MAX;
}

INLINE bool column_may_hold_goal(const jumping *run, int x)
{
    return (unsigned)(x - run->goal_low.x) <= (unsigned)run->goal_span.x;
}

INLINE bool row_may_hold_goal(const jumping *run, int y)
{
    return (unsigned)(y - run->goal_low.y) <= (unsigned)run->goal_span.y;
}

INLINE const uint64_t *lines_at(nav_tile_view *cells, bool vertical, int line, int along)
{
    return vertical ? nav_grid_view_tile(cells, line, along)->open_by_column
                    : nav_grid_view_tile(cells, along, line)->open;
}

typedef struct {
    int steps;
    bool dead_end; /* the cell after those steps is blocked, and there is nothing to stop for before it */
} jump;

/*
 * A cell is a jump point if the line beside it opens there: nothing but a turn at this cell reaches that best.
 * `tile` holds the cell that the scan starts at.
 */
INLINE jump scan(jumping *run, const nav_tile *tile, bool vertical, int line, int along, int way)
{
    unsigned in_tile = (unsigned)line % NAV_TILE, offset = (unsigned)along % NAV_TILE;
    uint64_t ahead = way > 0 ? ~1ULL << offset : ~(~0ULL << offset), carry_before = 0, carry_after = 0;
    const uint64_t *lines = vertical ? tile->open_by_column : tile->open;
    for (int base = along & -NAV_TILE;; ahead = ~0ULL) {
        uint64_t before =
            in_tile > 0 ? lines[in_tile - 1] : lines_at(run->cells, vertical, line - 1, base)[NAV_TILE - 1];
        uint64_t after =
            in_tile < NAV_TILE - 1 ? lines[in_tile + 1] : lines_at(run->cells, vertical, line + 1, base)[0];
        uint64_t openings = way > 0 ? (before & ~(before << 1 | carry_before)) | (after & ~(after << 1 | carry_after))
                                    : (before & ~(before >> 1 | carry_before)) | (after & ~(after >> 1 | carry_after));
        uint64_t stops = (openings | ~lines[in_tile]) & ahead;
        if (stops) {
            int bit = way > 0 ? __builtin_ctzll(stops) : NAV_TILE - 1 - __builtin_clzll(stops);
            bool blocked = !(lines[in_tile] >> bit & 1);
            return (jump){(base + bit - along) * way - blocked, blocked};
        }
        int passed = way > 0 ? base + NAV_TILE - 1 - along : along - base;
        if (passed >= run->longest_jump)
            return (jump){passed, false};
        carry_before = way > 0 ? before >> 63 : before << 63;
        carry_after = way > 0 ? after >> 63 : after << 63;
        base += way * NAV_TILE;
        lines = lines_at(run->cells, vertical, line, base);
        run->effort++;
    }
}

static void open_find(jumping *run, int x, int y)
{
    const nav_grid *grid = run->cells->map;
    nav_node node = nav_grid_node(grid, x, y);
    double steps = nav_metric_length(NAV_METRIC_OCTILE, abs(x - run->origin.x), abs(y - run->origin.y), 0);
    double cost = run->cost + run->step_cost * steps;
    nav_mark *mark = nav_marks_touch(&run->frontier.scratch->marks, node);
    if (!mark) {
        run->status = NAV_NO_MEMORY;
        return;
    }
    bool stays_closed = nav_mark_closed(mark) && run->search->bounds.cost == INFINITY;
    if (!nav_cheaper(cost, mark->cost) || stays_closed || !nav_search_admits(run->search, node, cost, 0))
        return;
    mark->cost = cost;
    mark->parent = run->node;
    nav_mark_set_closed(mark, false);
    const nav_estimate *estimate = &run->search->estimate;
    double guess = estimate->grid && !estimate->guide ? nav_estimate_at_cell(estimate, (nav_cell){x, y})
                                                      : nav_estimate_of(estimate, node);
    if (!nav_frontier_push(&run->frontier, cost + guess, node))
        run->status = NAV_NO_MEMORY;
}

static void open_finds(jumping *run)
{
    for (size_t i = 0; i < run->find_count; i++)
        open_find(run, run->finds[i].x, run->finds[i].y);
    run->find_count = 0;
}

/* Jump points lie far apart, so a mark is seldom in the cache. The scan goes on while it comes. */
INLINE void reach(jumping *run, int x, int y)
{
    const nav_mark *mark = nav_marks_place(&run->frontier.scratch->marks, nav_grid_node(run->cells->map, x, y));
    if (!mark)
        run->status = NAV_NO_MEMORY;
    __builtin_prefetch(mark);
    run->finds[run->find_count++] = (nav_cell){x, y};
    if (run->find_count == MOST_FINDS)
        open_finds(run);
}

/* Returns whether the first step was open. */
INLINE bool jump_straight(jumping *run, const nav_tile *tile, int x, int y, int dx, int dy)
{
    bool vertical = dx == 0;
    int line = vertical ? x : y, along = vertical ? y : x, way = dx + dy;
    jump found = scan(run, tile, vertical, line, along, way);
    if (vertical ? column_may_hold_goal(run, x) : row_may_hold_goal(run, y)) {
        int steps = steps_to_goal(run, vertical, line, along, way);
        found = steps <= found.steps ? (jump){steps, false} : found;
    }
    if (!found.dead_end)
        reach(run, x + dx * found.steps, y + dy * found.steps);
    return found.steps > 0;
}

/* For a cell from which both straight steps beside the diagonal are open. */
INLINE void jump_diagonally(jumping *run, const nav_tile *tile, int x, int y, int dx, int dy)
{
    for (int steps = 1;; steps++) {
        bool leaves_tile = ((x ^ (x + dx)) | (y ^ (y + dy))) & -NAV_TILE;
        x += dx;
        y += dy;
        if (leaves_tile) {
            tile = nav_grid_view_tile(run->cells, x, y);
            run->effort += NAV_TILE;
        }
        if (!nav_bit(tile->open, x, y))
            return;
        bool may_be_goal = column_may_hold_goal(run, x) && row_may_hold_goal(run, y);
        if (steps > run->longest_jump / 4 || (may_be_goal && steps_to_goal(run, false, y, x + 1, -1) == 1)) {
            reach(run, x, y);
            return;
        }
        bool across = jump_straight(run, tile, x, y, dx, 0), down = jump_straight(run, tile, x, y, 0, dy);
        if (!(across & down))
            return;
    }
}

/* Directions as bits. */
enum { EAST = 1, SOUTH = 2, WEST = 4, NORTH = 8, SOUTH_EAST = 16, SOUTH_WEST = 32, NORTH_WEST = 64, NORTH_EAST = 128 };

static unsigned direction(int dx, int dy)
{
    static const uint8_t bits[3][3] = {
        {NORTH_WEST, NORTH, NORTH_EAST}, {WEST, 0, EAST}, {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return bits[dy + 1][dx + 1];
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

static unsigned directions_onward(jumping *run, nav_node parent)
{
    if (parent == NAV_NO_NODE)
        return 0xFF;
    nav_cell from = nav_grid_cell(run->cells->map, parent), at = run->origin;
    int across = abs(at.x - from.x), down = abs(at.y - from.y);
    int dx = across >= down ? sign(at.x - from.x) : 0, dy = down >= across ? sign(at.y - from.y) : 0;
    unsigned onward = direction(dx, dy) | direction(dx, 0) | direction(0, dy);
    for (int side = -1; side <= 1 && !(dx && dy); side += 2) {
        int side_x = dx ? 0 : side, side_y = dx ? side : 0;
        if (!nav_grid_is_open(run->cells, at.x - dx + side_x, at.y - dy + side_y))
            onward |= direction(side_x, side_y) | direction(dx + side_x, dy + side_y);
    }
    return onward;
}

static void expand(jumping *run, unsigned onward)
{
    int x = run->origin.x, y = run->origin.y;
    const nav_tile *tile = nav_view_tile(run->cells, run->node / NAV_TILE_CELLS);
    bool east = onward & EAST && jump_straight(run, tile, x, y, 1, 0),
         south = onward & SOUTH && jump_straight(run, tile, x, y, 0, 1);
    bool west = onward & WEST && jump_straight(run, tile, x, y, -1, 0),
         north = onward & NORTH && jump_straight(run, tile, x, y, 0, -1);
    if (onward & SOUTH_EAST && south && east)
        jump_diagonally(run, tile, x, y, 1, 1);
    if (onward & SOUTH_WEST && south && west)
        jump_diagonally(run, tile, x, y, -1, 1);
    if (onward & NORTH_WEST && north && west)
        jump_diagonally(run, tile, x, y, -1, -1);
    if (onward & NORTH_EAST && north && east)
        jump_diagonally(run, tile, x, y, 1, -1);
}

static nav_status index_goals(jumping *run, nav_cell start)
{
    nav_goal_nodes goals;
    NAV_TRY(nav_goals_list(run->search->goals, run->search->view, &goals));
    uint64_t *keys = nav_arena_alloc(&run->search->view->scratch->arena, 2 * goals.count, sizeof *keys);
    if (!keys)
        return NAV_NO_MEMORY;
    nav_box box = nav_box_empty();
    double nearest = 1 << 12;
    for (size_t i = 0; i < goals.count; i++) {
        nav_cell cell = nav_grid_cell(run->cells->map, goals.items[i].node);
        keys[i] = goal_key(cell.y, cell.x);
        keys[goals.count + i] = goal_key(cell.x, cell.y);
        nav_box_include(&box, (nav_point){cell.x, cell.y, 0});
        nearest = nav_min(nearest, abs(cell.x - start.x) + abs(cell.y - start.y));
    }
    for (int vertical = 0; vertical < 2; vertical++) {
        run->goal_keys[vertical] = keys + vertical * goals.count;
        qsort(run->goal_keys[vertical], goals.count, sizeof *keys, nav_compare_keys);
    }
    run->goal_count = goals.count;
    if (goals.count) {
        run->goal_low = (nav_cell){(int32_t)box.low.x, (int32_t)box.low.y};
        run->goal_span = (nav_cell){(int32_t)(box.high.x - box.low.x), (int32_t)(box.high.y - box.low.y)};
    }
    run->longest_jump = 32 + 2 * (int)nearest;
    return NAV_OK;
}

/* Puts back the turns between diagonal and straight runs, and adds the cost up from them. */
static nav_status trace(jumping *run)
{
    nav_search *search = run->search;
    const nav_grid *grid = run->cells->map;
    NAV_TRY(nav_search_trace(search, run->node));
    nav_route jumps = search->route;
    NAV_TRY(nav_search_begin_route(search, 2 * jumps.count, 0));
    nav_route *route = &search->route;
    route->nodes[0] = jumps.nodes[0];
    route->count = 1;
    for (size_t i = 1; i < jumps.count; i++) {
        nav_cell from = nav_grid_cell(grid, jumps.nodes[i - 1]), to = nav_grid_cell(grid, jumps.nodes[i]);
        int across = abs(to.x - from.x), down = abs(to.y - from.y), diagonal = across < down ? across : down;
        if (diagonal > 0 && across != down)
            route->nodes[route->count++] =
                nav_grid_node(grid, from.x + sign(to.x - from.x) * diagonal, from.y + sign(to.y - from.y) * diagonal);
        route->nodes[route->count++] = jumps.nodes[i];
        route->cost += run->step_cost * nav_metric_length(NAV_METRIC_OCTILE, across, down, 0);
    }
    return NAV_OK;
}

nav_status nav_search_jump_points(nav_search *search)
{
    jumping run = {.search = search, .cells = nav_tile_view_of(search->view)};
    const nav_grid *grid = run.cells->map;
    run.step_cost = grid->map.min_cost * grid->layout.cell_size;
    NAV_TRY(index_goals(&run, nav_grid_cell(grid, *search->starts)));
    NAV_TRY(nav_frontier_init(&run.frontier, search));
    nav_frontier_expect(&run.frontier, USUAL_DETOUR * run.step_cost);
    for (const nav_mark *mark; (mark = nav_frontier_pop(&run.frontier, &run.node));) {
        nav_verdict verdict = nav_search_visit(search, run.node, mark->cost);
        if (verdict != NAV_GO_ON)
            return verdict == NAV_ARRIVED ? trace(&run) : NAV_OK;
        run.origin = nav_grid_cell(grid, run.node);
        run.cost = mark->cost;
        run.effort = 32; /* for the scans that stay within the tile */
        expand(&run, directions_onward(&run, mark->parent));
        open_finds(&run);
        NAV_TRY(run.status);
        NAV_TRY(nav_search_spend(search, run.effort));
    }
    return search->view->status;
}
