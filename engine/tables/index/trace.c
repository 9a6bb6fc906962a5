/* Spells out the way that two climbs have found, shortcut by shortcut. */
#include "engine/tables/index/climb.h"

/* A node that the way comes to, and how. */
typedef struct {
    uint32_t rank;
    nav_via via;
} leg;

typedef struct {
    leg *items;
    size_t count;
} legs;

static void reverse(leg *items, size_t count)
{
    for (size_t low = 0, high = count - 1; low < count / 2; low++, high--) {
        leg swapped = items[low];
        items[low] = items[high];
        items[high] = swapped;
    }
}

/* The legs from where the climb was entered, which comes first with its tag for a via, up to the hub. */
static bool list_legs(const nav_climb *climb, uint32_t foothold, uint32_t hub, legs *list)
{
    const nav_rungs *rungs = nav_hierarchy_rungs(climb->hierarchy, climb->backward);
    const nav_labels *labels = nav_hierarchy_labels(climb->hierarchy, climb->backward);
    nav_arena *arena = &climb->scratch->arena;
    uint32_t rank = climb->footholds[foothold].rank;
    size_t before = list->count;
    do {
        if (!NAV_ARENA_PUSH(arena, list, (leg){climb->footholds[foothold].rank, climb->footholds[foothold].via}))
            return false;
        foothold = climb->footholds[foothold].parent;
    } while (foothold != NAV_NO_NODE);
    reverse(list->items + before, list->count - before);
    while (rank != hub) {
        uint32_t entry = labels->first[rank];
        while (labels->hubs[entry] != hub)
            entry++;
        const nav_shortcut *arc = &rungs->items[rungs->first[rank] + labels->rungs[entry]];
        if (!NAV_ARENA_PUSH(arena, list, (leg){arc->to, arc->via}))
            return false;
        rank = arc->to;
    }
    return true;
}

static bool list_all_legs(const nav_climb *up, const nav_climb *down, nav_meeting meeting, legs *list, uint32_t *tag)
{
    if (!list_legs(up, meeting.up, meeting.hub, list))
        return false;
    list->items->via = 0;
    size_t climbed = list->count;
    if (!list_legs(down, meeting.down, meeting.hub, list))
        return false;
    *tag = list->items[climbed].via;
    /* On the way down, each node is come to by the arc that was climbed from it. */
    list->count--;
    for (size_t i = climbed; i < list->count; i++)
        list->items[i].via = list->items[i + 1].via ^ 1;
    reverse(list->items + climbed, list->count - climbed);
    return true;
}

/* A detour, and where its first node goes. */
typedef struct {
    nav_via via;
    uint32_t at;
} gap;

/* Breadth first, so that the processor can wait for many detours at once. `gaps` has room for one more than all. */
static void fill_gaps(const nav_detour *detours, gap *gaps, size_t count, nav_node *nodes)
{
    for (size_t next = 0; next < count; next++) {
        nav_via backward = gaps[next].via % 2;
        const nav_detour *detour = &detours[gaps[next].via / 2];
        nav_via first = (backward ? detour->after : detour->before) ^ backward;
        nav_via second = (backward ? detour->before : detour->after) ^ backward;
        uint32_t middle = gaps[next].at + detours[first / 2].count;
        __builtin_prefetch(&detours[second / 2]);
        nodes[middle] = detour->middle;
        gaps[count] = (gap){first, gaps[next].at};
        count += first >= 2;
        gaps[count] = (gap){second, middle + 1};
        count += second >= 2;
    }
}

/* Goes on from the last time that the way is at each node. What that leaves out was free. */
static nav_status cut_circles(const nav_hierarchy *hierarchy, nav_marks *marks, nav_route *route)
{
    NAV_TRY(nav_marks_reset(marks, hierarchy->count));
    for (uint32_t i = 0; i < route->count; i++) {
        nav_mark *mark = nav_marks_touch(marks, route->nodes[i]);
        if (!mark)
            return NAV_NO_MEMORY;
        mark->parent = i;
    }
    size_t kept = 0;
    for (size_t i = 0; i < route->count; i = nav_marks_at(marks, route->nodes[i])->parent + 1)
        route->nodes[kept++] = route->nodes[i];
    route->count = kept;
    return NAV_OK;
}

nav_status nav_climbs_trace(const nav_climb *up, const nav_climb *down, nav_meeting meeting, nav_route *route)
{
    const nav_hierarchy *hierarchy = up->hierarchy;
    nav_scratch *scratch = up->scratch;
    legs list = {0};
    *route = (nav_route){.cost = meeting.cost};
    if (!list_all_legs(up, down, meeting, &list, &route->goal))
        return NAV_NO_MEMORY;
    size_t count = list.count, gap_count = 0;
    for (size_t i = 0; i < list.count; i++)
        count += hierarchy->detours[list.items[i].via / 2].count;
    route->nodes = nav_arena_alloc(&scratch->arena, count, sizeof *route->nodes);
    gap *gaps = nav_arena_alloc(&scratch->arena, count + 1, sizeof *gaps);
    if (!route->nodes || !gaps || count > UINT32_MAX)
        return NAV_NO_MEMORY;
    for (const leg *each = list.items; each < list.items + list.count; each++) {
        gaps[gap_count] = (gap){each->via, (uint32_t)route->count};
        gap_count += each->via >= 2;
        route->count += hierarchy->detours[each->via / 2].count;
        route->nodes[route->count++] = hierarchy->node_at[each->rank];
    }
    fill_gaps(hierarchy->detours, gaps, gap_count, route->nodes);
    NAV_TRY(hierarchy->may_circle ? cut_circles(hierarchy, &scratch->marks, route) : NAV_OK);
    return nav_scratch_spend(scratch, count);
}
