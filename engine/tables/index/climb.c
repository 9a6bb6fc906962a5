#include "engine/tables/index/climb.h"

enum { FIRST_CAPACITY = 128 };

/* The key of a rank, or the free one where it would go. */
static inline nav_foothold_key *key_of(const nav_climb *climb, uint32_t rank)
{
    uint32_t mask = 2 * climb->capacity - 1, at = (uint32_t)((uint64_t)rank * 0x9E3779B97F4A7C15 >> 32) & mask;
    while (climb->keys[at].rank != rank && climb->keys[at].rank != NAV_NO_NODE)
        at = (at + 1) & mask;
    return &climb->keys[at];
}

static nav_status grow(nav_climb *climb, size_t needed)
{
    size_t capacity = climb->capacity ? climb->capacity : FIRST_CAPACITY;
    while (capacity < needed)
        capacity *= 2;
    nav_arena *arena = &climb->scratch->arena;
    nav_foothold *footholds = nav_arena_alloc(arena, capacity, sizeof *footholds);
    climb->keys = nav_arena_alloc(arena, 2 * capacity, sizeof *climb->keys);
    if (!footholds || !climb->keys)
        return NAV_NO_MEMORY;
    climb->capacity = (uint32_t)capacity;
    memset(climb->keys, 0xFF, 2 * capacity * sizeof *climb->keys);
    for (uint32_t i = 0; i < climb->count; i++) {
        footholds[i] = climb->footholds[i];
        *key_of(climb, footholds[i].rank) = (nav_foothold_key){footholds[i].rank, i};
    }
    climb->footholds = footholds;
    return NAV_OK;
}

static inline nav_status make_room(nav_climb *climb, size_t more)
{
    nav_heap *heap = &climb->scratch->heap;
    if (!NAV_RESERVE(heap, heap->count + more + 4))
        return NAV_NO_MEMORY;
    return climb->count + more <= climb->capacity ? NAV_OK : grow(climb, climb->count + more);
}

/* There must be room for it. */
static inline void reach(nav_climb *climb, nav_foothold next)
{
    nav_foothold_key *key = key_of(climb, next.rank);
    if (key->rank == next.rank) {
        if (next.cost < climb->footholds[key->foothold].cost)
            climb->footholds[key->foothold] = next;
        return;
    }
    *key = (nav_foothold_key){next.rank, climb->count};
    climb->footholds[climb->count++] = next;
    if (next.rank >= climb->hierarchy->labelled) {
        const nav_rungs *rungs = nav_hierarchy_rungs(climb->hierarchy, climb->backward);
        __builtin_prefetch(&rungs->items[rungs->first[next.rank]]);
        __builtin_prefetch(&rungs->items[rungs->first[next.rank + 1] - 1]);
        nav_heap_push(&climb->scratch->heap, -(double)next.rank, key->foothold);
    } else {
        const nav_labels *labels = nav_hierarchy_labels(climb->hierarchy, climb->backward);
        __builtin_prefetch(&labels->hubs[labels->first[next.rank]]);
        __builtin_prefetch(&labels->costs[labels->first[next.rank]]);
    }
}

nav_status nav_climb_begin(nav_climb *climb)
{
    climb->count = 0;
    climb->scratch->heap.count = 0;
    if (climb->capacity == 0)
        return grow(climb, 0);
    memset(climb->keys, 0xFF, 2 * sizeof *climb->keys * climb->capacity);
    return NAV_OK;
}

nav_status nav_climb_enter(nav_climb *climb, nav_arcs entries, uint32_t tag)
{
    NAV_TRY(make_room(climb, entries.count));
    for (const nav_arc *each = entries.items; each < entries.items + entries.count; each++)
        reach(climb, (nav_foothold){each->cost, climb->hierarchy->rank_of[each->to], NAV_NO_NODE, tag});
    return nav_scratch_spend(climb->scratch, entries.count);
}

/* A node that is cheaper to come down to than to climb to is on no cheapest way up. */
static inline bool is_undercut(const nav_climb *climb, nav_foothold here)
{
    const nav_rungs *rungs = nav_hierarchy_rungs(climb->hierarchy, !climb->backward);
    for (uint32_t i = rungs->first[here.rank]; i < rungs->first[here.rank + 1]; i++) {
        const nav_foothold_key *key = key_of(climb, rungs->items[i].to);
        if (key->rank != NAV_NO_NODE &&
            nav_cheaper(climb->footholds[key->foothold].cost + rungs->items[i].cost, here.cost))
            return true;
    }
    return false;
}

/* Arcs lead only upward, so a node's cost is final once all below it have had their turn. */
nav_status nav_climb_run(nav_climb *climb)
{
    const nav_rungs *rungs = nav_hierarchy_rungs(climb->hierarchy, climb->backward);
    for (nav_heap *heap = &climb->scratch->heap; heap->count;) {
        uint32_t index = nav_heap_pop(heap).node;
        nav_foothold here = climb->footholds[index];
        uint32_t first = rungs->first[here.rank], count = rungs->first[here.rank + 1] - first;
        if (is_undercut(climb, here))
            continue;
        NAV_TRY(make_room(climb, count));
        for (const nav_shortcut *arc = rungs->items + first; arc < rungs->items + first + count; arc++)
            reach(climb, (nav_foothold){here.cost + arc->cost, arc->to, index, arc->via});
        NAV_TRY(nav_scratch_spend(climb->scratch, count));
    }
    return NAV_OK;
}

/* A foothold's label. Below the labelled nodes it has only itself. */
typedef struct {
    const uint32_t *hubs;
    const double *costs;
    uint32_t count;
} label;

static inline label label_of(const nav_climb *climb, uint32_t foothold)
{
    static const double nothing = 0;
    const nav_labels *labels = nav_hierarchy_labels(climb->hierarchy, climb->backward);
    const uint32_t *rank = &climb->footholds[foothold].rank;
    if (*rank >= climb->hierarchy->labelled)
        return (label){rank, &nothing, 1};
    uint32_t first = labels->first[*rank];
    return (label){labels->hubs + first, labels->costs + first, labels->first[*rank + 1] - first};
}

/* Sets the scratch's cost of each hub that the climb can end at. The caller must clear them again. */
static nav_status spread(const nav_climb *climb)
{
    NAV_TRY(nav_scratch_spend(climb->scratch, 16 * (size_t)climb->count));
    double *by_hub = nav_scratch_infinities(climb->scratch, climb->hierarchy->count);
    if (!by_hub)
        return NAV_NO_MEMORY;
    for (uint32_t foothold = 0; foothold < climb->count; foothold++) {
        label own = label_of(climb, foothold);
        double so_far = climb->footholds[foothold].cost;
        for (uint32_t i = 0; i < own.count; i++)
            by_hub[own.hubs[i]] = nav_min(so_far + own.costs[i], by_hub[own.hubs[i]]);
    }
    return NAV_OK;
}

static void clear(const nav_climb *climb)
{
    double *by_hub = climb->scratch->infinities.items;
    for (uint32_t foothold = 0; foothold < climb->count; foothold++) {
        label own = label_of(climb, foothold);
        for (uint32_t i = 0; i < own.count; i++)
            by_hub[own.hubs[i]] = INFINITY;
    }
}

static inline double least_through(const double *by_hub, label own)
{
    double even = INFINITY, odd = by_hub[own.hubs[own.count - 1]] + own.costs[own.count - 1];
    for (uint32_t i = 0; i + 1 < own.count; i += 2) {
        even = nav_min(by_hub[own.hubs[i]] + own.costs[i], even);
        odd = nav_min(by_hub[own.hubs[i + 1]] + own.costs[i + 1], odd);
    }
    return nav_min(even, odd);
}

/* The foothold that gave a hub its cost. */
static uint32_t foothold_under(const nav_climb *climb, uint32_t hub, double cost)
{
    for (uint32_t foothold = 0;; foothold++) {
        label own = label_of(climb, foothold);
        for (uint32_t i = 0; i < own.count; i++)
            if (own.hubs[i] == hub && climb->footholds[foothold].cost + own.costs[i] == cost)
                return foothold;
    }
}

nav_status nav_climbs_meet(const nav_climb *up, const nav_climb *down, nav_meeting *meeting)
{
    *meeting = (nav_meeting){INFINITY};
    NAV_TRY(spread(up));
    const double *by_hub = up->scratch->infinities.items;
    double least_onward = INFINITY;
    for (uint32_t foothold = 0; foothold < down->count; foothold++) {
        double onward = least_through(by_hub, label_of(down, foothold));
        if (onward + down->footholds[foothold].cost < meeting->cost) {
            *meeting = (nav_meeting){onward + down->footholds[foothold].cost, .down = foothold};
            least_onward = onward;
        }
    }
    if (meeting->cost < INFINITY) {
        label own = label_of(down, meeting->down);
        uint32_t i = 0;
        while (by_hub[own.hubs[i]] + own.costs[i] != least_onward)
            i++;
        meeting->hub = own.hubs[i];
        meeting->up = foothold_under(up, meeting->hub, by_hub[meeting->hub]);
    }
    clear(up);
    return NAV_OK;
}

nav_status nav_climb_summarise(const nav_climb *climb, nav_arcs *summary)
{
    NAV_TRY(spread(climb));
    double *by_hub = climb->scratch->infinities.items;
    struct {
        nav_arc *items;
        size_t count;
    } found = {0};
    for (uint32_t foothold = 0; foothold < climb->count; foothold++) {
        label own = label_of(climb, foothold);
        for (const uint32_t *hub = own.hubs; hub < own.hubs + own.count; by_hub[*hub++] = INFINITY) {
            if (by_hub[*hub] < INFINITY &&
                !NAV_ARENA_PUSH(&climb->scratch->arena, &found, (nav_arc){by_hub[*hub], *hub})) {
                clear(climb);
                return NAV_NO_MEMORY;
            }
        }
    }
    *summary = (nav_arcs){found.items, found.count};
    return NAV_OK;
}

nav_status nav_climb_meet_each(const nav_climb *climb, const nav_arcs *summaries, size_t count, double *costs)
{
    NAV_TRY(spread(climb));
    const double *by_hub = climb->scratch->infinities.items;
    for (size_t each = 0; each < count; each++) {
        double least = INFINITY;
        for (size_t i = 0; i < summaries[each].count; i++)
            least = nav_min(by_hub[summaries[each].items[i].to] + summaries[each].items[i].cost, least);
        costs[each] = least;
    }
    clear(climb);
    return nav_scratch_spend(climb->scratch, 16 * count);
}
