/*
 * A* through voxels of one cost, where a great many paths tie. Two things keep it from trying them all.
 *
 * It searches from both ends in turn. A detour close to the goal makes A* fill all the space that leads straight there,
 * but the search from the goal pays for it at once. If neither end gets through soon, both begin again, and order their
 * nodes also by the detour made so far (BAE*). That lets them stop when their two detours add up to the best path's.
 *
 * In the open it takes only canonical steps, as jump point search does: after a step, those that keep to some of
 * its axes. Any other neighbour has a way that is as cheap and ends in a straighter step.
 */
#include "engine/search/open_space.h"

#include "engine/maps/voxel/steps.h"
#include "engine/search/steps.h"

#include <stdlib.h>

/* Expansions: in a turn, and before the two ends join forces. */
enum { TURN = 64, PATIENCE = 30000 };

/* Lengths are whole numbers of this unit, so that equal ones tie exactly. */
#define UNIT 0x1p28
#define ROOT_2 379625062.0
#define ROOT_3 464943848.0

/* Past these, one plain search for all the goals is the better. The second is in voxels. */
enum { MOST_GOALS = 16, WIDEST_GOAL = 16 };

/* The box around the voxels at which a side begins. */
typedef struct {
    nav_voxel low, high;
} end;

/* A mark's parent holds the step that led to it. Those of the search from the goal follow those from the start. */
typedef struct {
    end from, to;
    nav_node first_mark;
    bool exhausted, cut_short; /* it ran out of nodes; it left out some that lead no way short enough */
    double key;                /* of the nodes on the stack, and no more than any other's */
    nav_nodes stack;
    nav_heap heap;
} side;

typedef struct {
    nav_search *search;
    nav_tile_view *cells;
    nav_marks *marks;
    side sides[2];
    nav_goal_nodes goals;
    uint32_t goal; /* whose turn it is */
    bool together;
    double shortest;
    nav_node meeting;
    uint32_t canonical[27];
    double lengths[27];
} meeting_search;

static inline int gap(int at, int low, int high)
{
    return at < low ? low - at : at > high ? at - high : 0;
}

static inline double octile(nav_voxel at, end to)
{
    int x = gap(at.x, to.low.x, to.high.x), y = gap(at.y, to.low.y, to.high.y), z = gap(at.z, to.low.z, to.high.z);
    int low = x < y ? x : y, high = x ^ y ^ low, least = low < z ? low : z, most = high > z ? high : z;
    return (double)((int64_t)most * (int64_t)UNIT + ((int64_t)x + y + z - most - least) * (int64_t)(ROOT_2 - UNIT) +
                    least * (int64_t)(ROOT_3 - ROOT_2));
}

static void list_steps(meeting_search *run)
{
    for (int i = 0; i < 27; i++) {
        const nav_voxel_step *step = &nav_voxel_steps[i];
        run->lengths[i] = octile((nav_voxel){step->x, step->y, step->z}, (end){0});
        run->canonical[i] = i == NAV_NO_STEP ? NAV_ALL_STEPS : 0;
        for (int kept = 1; kept < 8; kept++)
            run->canonical[i] |= NAV_ALL_STEPS & 1U << (NAV_NO_STEP + (kept & 1) * step->x +
                                                        (kept >> 1 & 1) * 3 * step->y + (kept >> 2) * 9 * step->z);
    }
}

/* Infinite if that side has not been there. */
static inline double length_so_far(const meeting_search *run, const side *from, nav_node node)
{
    const nav_mark *page = run->marks->directory.items[(from->first_mark + node) >> NAV_MARK_SHIFT];
    return page && !nav_mark_outdated(run->marks, &page[node % NAV_MARKS_PER_PAGE])
               ? page[node % NAV_MARKS_PER_PAGE].cost
               : INFINITY;
}

static inline bool reach(meeting_search *run, side *own, const side *other, nav_node node, nav_voxel at, double length,
                         int step)
{
    double ahead = length + octile(at, own->to);
    if (ahead >= run->shortest) {
        own->cut_short = true;
        return true;
    }
    nav_mark *mark = nav_marks_touch(run->marks, own->first_mark + node);
    if (!mark || mark->cost <= length)
        return mark;
    mark->cost = length;
    mark->parent = (nav_node)step;
    double through = length + length_so_far(run, other, node);
    if (through < run->shortest) {
        run->shortest = through;
        run->meeting = node;
    }
    double key = run->together ? ahead + length - octile(at, own->from) : ahead;
    return key <= own->key ? NAV_PUSH(&own->stack, node) : nav_heap_push(&own->heap, key, node);
}

static inline bool expand(meeting_search *run, side *own, const side *other, nav_node node, const nav_mark *mark)
{
    const nav_voxels *voxels = run->cells->map;
    nav_voxel at = nav_voxel_of(voxels, node);
    uint32_t open = nav_voxel_surroundings(run->cells, node);
    uint32_t steps = open == (1 << 27) - 1 ? run->canonical[mark->parent] : nav_open_steps(open);
    for (; steps; steps &= steps - 1) {
        int number = __builtin_ctz(steps);
        const nav_voxel_step *step = &nav_voxel_steps[number];
        nav_voxel next = {at.x + step->x, at.y + step->y, at.z + step->z};
        if (!reach(run, own, other, nav_voxel_node(voxels, next.x, next.y, next.z), next,
                   mark->cost + run->lengths[number], number))
            return false;
    }
    return true;
}

static double cost_of_step(const nav_map *map)
{
    return map->spacing * map->min_cost;
}

static nav_status begin(meeting_search *run, bool together)
{
    nav_search *search = run->search;
    side *forward = &run->sides[0], *backward = &run->sides[1];
    NAV_TRY(nav_marks_reset(run->marks, 2 * search->view->map->node_limit));
    run->together = together;
    run->meeting = NAV_NO_NODE;
    double most = search->route.count ? search->route.cost : nav_cost_allowance(search->bounds.cost);
    run->shortest = most / cost_of_step(search->view->map) * UNIT * (1 + 1e-8) + 1;
    for (side *own = forward; own <= backward; own++) {
        own->key = 0;
        own->stack.count = own->heap.count = 0;
        own->exhausted = own->cut_short = false;
    }
    bool fits = reach(run, forward, backward, search->starts[0], forward->from.low, 0, NAV_NO_STEP);
    for (const nav_goal_node *each = run->goals.items; each < run->goals.items + run->goals.count; each++)
        if (each->goal == run->goal)
            fits &=
                reach(run, backward, forward, each->node, nav_voxel_of(run->cells->map, each->node), 0, NAV_NO_STEP);
    return fits ? nav_search_spend(search, run->goals.count) : NAV_NO_MEMORY;
}

static nav_status meet(meeting_search *run)
{
    size_t impatient = run->search->expanded + PATIENCE;
    NAV_TRY(begin(run, false));
    for (;;) {
        if (!run->together && run->search->expanded == impatient)
            NAV_TRY(begin(run, true));
        size_t which = run->search->expanded / TURN % 2;
        side *own = &run->sides[which], *other = &run->sides[!which];
        nav_node node;
        if (own->stack.count) {
            node = own->stack.items[--own->stack.count];
        } else if (own->heap.count) {
            nav_heap_entry top = nav_heap_pop(&own->heap);
            own->key = top.key;
            node = top.node;
        } else {
            own->exhausted = true;
            return NAV_OK;
        }
        if (run->together ? own->key + other->key >= 2 * run->shortest : own->key >= run->shortest)
            return NAV_OK;
        nav_mark *mark = nav_marks_at(run->marks, own->first_mark + node);
        if (nav_mark_closed(mark))
            continue;
        nav_mark_set_closed(mark, true);
        run->search->expanded++;
        if (!expand(run, own, other, node, mark))
            return NAV_NO_MEMORY;
        NAV_TRY(nav_search_spend(run->search, 4));
    }
}

/* Counts the nodes from the meeting back to a side's own end, and lists them `stride` apart if there is a list. */
static size_t trace(const meeting_search *run, const side *own, nav_node *list, ptrdiff_t stride, double *length)
{
    const nav_voxels *voxels = run->cells->map;
    nav_voxel at = nav_voxel_of(voxels, run->meeting);
    for (ptrdiff_t count = 0;; count++) {
        nav_node node = nav_voxel_node(voxels, at.x, at.y, at.z);
        nav_node number = nav_marks_at(run->marks, own->first_mark + node)->parent;
        if (list)
            list[count * stride] = node;
        if (number == NAV_NO_STEP)
            return (size_t)count;
        const nav_voxel_step *step = &nav_voxel_steps[number];
        at = (nav_voxel){at.x - step->x, at.y - step->y, at.z - step->z};
        *length += step->length;
    }
}

/* Keeps the way that was found if it is the best so far, and else notes whether the bound on cost was to blame. */
static nav_status take_route(meeting_search *run)
{
    nav_search *search = run->search;
    const side *forward = &run->sides[0], *backward = &run->sides[1];
    bool shut_in = (forward->exhausted && !forward->cut_short) || (backward->exhausted && !backward->cut_short);
    if (search->route.count == 0 && (!shut_in || run->meeting != NAV_NO_NODE))
        search->reason = NAV_MAX_COST;
    if (run->meeting == NAV_NO_NODE)
        return NAV_OK;
    double length = 0, unused = 0;
    size_t before = trace(run, forward, NULL, 0, &length), after = trace(run, backward, NULL, 0, &length);
    double cost = length * cost_of_step(search->view->map);
    if (search->route.count ? !nav_cheaper(cost, search->route.cost) : cost > nav_cost_allowance(search->bounds.cost))
        return NAV_OK;
    NAV_TRY(nav_search_begin_route(search, before + 1 + after, cost));
    trace(run, forward, search->route.nodes + before, -1, &unused);
    trace(run, backward, search->route.nodes + before, 1, &unused);
    search->route.goal = run->goal;
    return NAV_OK;
}

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

/* Each goal has a search of its own, the nearest first, which the best way so far cuts short. */
static nav_status try_goals(meeting_search *run)
{
    const nav_voxels *voxels = run->cells->map;
    nav_voxel start = nav_voxel_of(voxels, run->search->starts[0]);
    end ends[MOST_GOALS];
    bool waiting[MOST_GOALS] = {false};
    for (const nav_goal_node *each = run->goals.items; each < run->goals.items + run->goals.count; each++) {
        nav_voxel at = nav_voxel_of(voxels, each->node);
        end box = waiting[each->goal] ? ends[each->goal] : (end){at, at};
        ends[each->goal] = (end){{least(at.x, box.low.x), least(at.y, box.low.y), least(at.z, box.low.z)},
                                 {-least(-at.x, -box.high.x), -least(-at.y, -box.high.y), -least(-at.z, -box.high.z)}};
        waiting[each->goal] = true;
    }
    for (;;) {
        run->goal = NAV_NO_GOAL;
        for (uint32_t goal = 0; goal < MOST_GOALS; goal++)
            if (waiting[goal] &&
                (run->goal == NAV_NO_GOAL || octile(start, ends[goal]) < octile(start, ends[run->goal])))
                run->goal = goal;
        if (run->goal == NAV_NO_GOAL)
            return NAV_OK;
        waiting[run->goal] = false;
        run->sides[0].from = run->sides[1].to = (end){start, start};
        run->sides[1].from = run->sides[0].to = ends[run->goal];
        NAV_TRY(meet(run));
        NAV_TRY(take_route(run));
    }
}

bool nav_is_open_space(const nav_view *view)
{
    const nav_voxels *voxels = nav_voxels_of(view->map);
    return voxels && voxels->layout.moves == 26 && voxels->map.node_limit < 1U << 31 && view->one_cost;
}

bool nav_search_suits_open_space(const nav_search *search)
{
    return nav_is_open_space(search->view) && search->goals->spot_count <= MOST_GOALS &&
           search->goals->within <= WIDEST_GOAL * search->view->map->spacing && search->bounds.depth == INFINITY &&
           search->bounds.expansions == INFINITY;
}

nav_status nav_search_open_space(nav_search *search)
{
    nav_view *view = search->view;
    meeting_search run = {search, nav_tile_view_of(view), &view->scratch->marks};
    run.sides[1].first_mark = view->map->node_limit;
    NAV_TRY(nav_search_begin(search));
    NAV_TRY(nav_goals_list(search->goals, view, &run.goals));
    list_steps(&run);
    nav_status status = try_goals(&run);
    for (int i = 0; i < 2; i++) {
        nav_free(run.sides[i].stack.items);
        nav_free(run.sides[i].heap.items);
    }
    return status == NAV_OK ? view->status : status;
}
