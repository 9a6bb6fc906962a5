/* Builds a hierarchy: takes out the node that is missed least, bridges the gap, and so on until none is left. */
#include "engine/tables/index/contraction.h"

/* How much a level counts against a node, beside the arcs that it adds for each that it takes away. */
#define WEIGHT_OF_LEVEL 0.3
/* A node this close to the lightest will do. Weighing is most of the work, and a stricter order gains nothing. */
#define WEIGHT_TOLERATED 0.6

/* At a hopeful guess, this many times what the earlier ones took. So a hopeless build ends early. The last quarter
 * takes less, so a build that has got that far goes on. */
#define LATER_NODES_TAKE 1.5

/* A node with more arcs than this is not even tried while there are others. */
enum { CROWDED = 256 };

typedef struct {
    nav_contraction graph;
    nav_hierarchy *hierarchy;
    const nav_network *network;
    const nav_build *build;
    int sides;
    uint32_t unranked;
    uint32_t *levels; /* by node: the longest climb that ends at it */
    nav_heap queue;
    NAV_ARRAY(nav_detour) detours;
} building;

static bool append(nav_shortcuts *list, nav_shortcut arc)
{
    if (list->count == list->capacity) {
        uint32_t capacity = list->count + list->count / 2 + 8;
        nav_shortcut *items = nav_resize(list->items, capacity, sizeof *items);
        if (!items)
            return false;
        *list = (nav_shortcuts){items, list->count, capacity};
    }
    list->items[list->count++] = arc;
    return true;
}

/* The list's count if it has no such arc. */
static uint32_t place_of(building *run, const nav_shortcuts *list, nav_node to)
{
    uint32_t place = 0;
    while (place < list->count && list->items[place].to != to)
        place++;
    run->graph.effort += place;
    return place;
}

static nav_status keep_going(building *run)
{
    if (run->graph.effort > run->network->effort)
        return NAV_TOO_LARGE;
    return nav_scratch_spend(run->build->scratch, 256);
}

static nav_status read_network(building *run)
{
    double least = INFINITY, sum = 0, foreseen = 0;
    for (nav_node node = 0; node < run->network->count; node++) {
        nav_arcs arcs;
        NAV_TRY(run->network->arcs(run->network->context, node, &arcs));
        for (const nav_arc *arc = arcs.items, *end = arc ? arc + arcs.count : NULL; arc != end; arc++) {
            if (run->graph.two_way && arc->to < node)
                continue;
            if (!append(&run->graph.lists[0][node], (nav_shortcut){arc->to, 0, arc->cost}) ||
                !append(&run->graph.lists[1][arc->to], (nav_shortcut){node, 0, arc->cost}))
                return NAV_NO_MEMORY;
            least = nav_min(least, arc->cost);
            sum += arc->cost;
        }
        run->graph.effort += 64 * (double)arcs.count;
        foreseen += pow(nav_min((double)arcs.count, CROWDED), 3) / NAV_SOURCES_AT_ONCE;
        NAV_TRY(foreseen > run->network->effort ? NAV_TOO_LARGE : keep_going(run));
    }
    run->hierarchy->may_circle = least <= 1000 * NAV_COST_NOISE * sum;
    return NAV_OK;
}

/* Low for a node that adds few arcs for those that it takes away, and keeps the hierarchy shallow. */
static nav_status weigh(building *run, nav_node node, double *weight)
{
    const nav_shortcuts *outs = &run->graph.lists[0][node], *ins = &run->graph.lists[1][node];
    if (outs->count + ins->count > 2 * CROWDED) {
        *weight = 1e6 + outs->count + ins->count;
        return NAV_OK;
    }
    NAV_TRY(nav_find_bypasses(&run->graph, node, 0));
    double removed = 1 + outs->count + (run->graph.two_way ? 0 : ins->count);
    *weight = (double)run->graph.bypasses.count / removed + WEIGHT_OF_LEVEL * run->levels[node];
    return keep_going(run);
}

/* An arc that is there already is dearer, or it would have been a witness. */
static bool put(building *run, nav_shortcuts *list, nav_shortcut arc)
{
    uint32_t place = place_of(run, list, arc.to);
    if (place == list->count)
        return append(list, arc);
    list->items[place] = arc;
    return true;
}

static nav_status bridge(building *run, nav_shortcut in, nav_node middle, nav_shortcut out)
{
    /* Over free arcs a shortcut may pass a node twice, and so could double in length with each level. */
    uint64_t count = 1ULL + run->detours.items[in.via / 2].count + run->detours.items[out.via / 2].count;
    if (count > 4ULL * run->network->count || run->detours.count == INT32_MAX)
        return NAV_TOO_LARGE;
    nav_via via = 2 * (nav_via)run->detours.count;
    bool added = NAV_PUSH(&run->detours, (nav_detour){in.via ^ 1, middle, out.via, (uint32_t)count}) &&
                 put(run, &run->graph.lists[0][in.to], (nav_shortcut){out.to, via, in.cost + out.cost}) &&
                 put(run, &run->graph.lists[1][out.to], (nav_shortcut){in.to, via + 1, in.cost + out.cost});
    return added ? NAV_OK : NAV_NO_MEMORY;
}

/* Its own lists stay as they are then, and become its rungs. */
static nav_status contract(building *run, nav_node node)
{
    nav_contraction *graph = &run->graph;
    double pairs = (double)graph->lists[0][node].count * graph->lists[1][node].count;
    if (pairs > 16.0 * CROWDED * CROWDED || graph->lists[0][node].count + graph->lists[1][node].count > UINT16_MAX)
        return NAV_TOO_LARGE;
    NAV_TRY(nav_find_bypasses(graph, node, 1));
    run->hierarchy->rank_of[node] = --run->unranked;
    run->hierarchy->node_at[run->unranked] = node;
    for (int side = 0; side < run->sides; side++) {
        for (uint32_t i = 0; i < graph->lists[side][node].count; i++) {
            nav_node other = graph->lists[side][node].items[i].to;
            nav_shortcuts *theirs = &graph->lists[!side][other];
            uint32_t place = place_of(run, theirs, node);
            theirs->items[place] = theirs->items[--theirs->count];
            if (run->levels[other] <= run->levels[node])
                run->levels[other] = run->levels[node] + 1;
        }
    }
    for (size_t i = 0; i < graph->bypasses.count; i++) {
        nav_bypass pair = graph->bypasses.items[i];
        NAV_TRY(bridge(run, graph->lists[1][node].items[pair.in], node, graph->lists[0][node].items[pair.out]));
    }
    return keep_going(run);
}

/* A weight goes out of date as the neighbours are taken, and is only brought up to date when its turn comes. */
static nav_status contract_all(building *run)
{
    uint32_t count = run->network->count;
    double weight;
    for (nav_node node = 0; node < count; node++) {
        NAV_TRY(weigh(run, node, &weight));
        if (!nav_heap_push(&run->queue, weight, node))
            return NAV_NO_MEMORY;
    }
    double effort_before = run->graph.effort;
    while (run->queue.count > 0) {
        nav_node node = nav_heap_pop(&run->queue).node;
        NAV_TRY(weigh(run, node, &weight));
        if (run->queue.count == 0 || weight <= run->queue.items->key + WEIGHT_TOLERATED)
            NAV_TRY(contract(run, node));
        else if (!nav_heap_push(&run->queue, weight, node))
            return NAV_NO_MEMORY;
        double share = 1 - (double)run->unranked / count;
        double to_come = LATER_NODES_TAKE * (run->graph.effort - effort_before) * (1 - share);
        if (share > 0.1 && share < 0.75 && run->graph.effort + to_come / share > run->network->effort)
            return NAV_TOO_LARGE;
        nav_build_report(run->build, 0.1 + 0.7 * share * share * share);
    }
    return NAV_OK;
}

static nav_status list_rungs(building *run, int side)
{
    const nav_hierarchy *hierarchy = run->hierarchy;
    nav_rungs *rungs = &run->hierarchy->rungs[side];
    size_t count = 0;
    for (nav_node node = 0; node < hierarchy->count; node++)
        count += run->graph.lists[side][node].count;
    if (count > UINT32_MAX)
        return NAV_TOO_LARGE;
    rungs->first = nav_alloc_zeroed((size_t)hierarchy->count + 1, sizeof *rungs->first);
    nav_shortcut *next = rungs->items = nav_alloc(count, sizeof *rungs->items);
    if (!rungs->first || !rungs->items)
        return NAV_NO_MEMORY;
    for (uint32_t rank = 0; rank < hierarchy->count; rank++) {
        nav_shortcuts list = run->graph.lists[side][hierarchy->node_at[rank]];
        for (const nav_shortcut *arc = list.items, *end = arc ? arc + list.count : NULL; arc != end; arc++)
            *next++ = (nav_shortcut){hierarchy->rank_of[arc->to], arc->via, arc->cost};
        rungs->first[rank + 1] = rungs->first[rank] + list.count;
    }
    return NAV_OK;
}

static nav_status hand_over(building *run)
{
    nav_hierarchy *hierarchy = run->hierarchy;
    for (int side = 0; side < run->sides; side++)
        NAV_TRY(list_rungs(run, side));
    hierarchy->detours = nav_resize(run->detours.items, run->detours.count, sizeof *hierarchy->detours);
    if (!hierarchy->detours)
        return NAV_NO_MEMORY;
    hierarchy->detour_count = (uint32_t)run->detours.count;
    run->detours.items = NULL;
    return NAV_OK;
}

static nav_status build_rungs(building *run)
{
    nav_hierarchy *hierarchy = run->hierarchy;
    nav_contraction *graph = &run->graph;
    uint32_t count = hierarchy->count;
    graph->lists[0] = nav_alloc_zeroed((size_t)run->sides * count, sizeof(nav_shortcuts));
    graph->place_of = nav_alloc_zeroed(count, sizeof *graph->place_of);
    hierarchy->rank_of = nav_alloc(count, sizeof *hierarchy->rank_of);
    hierarchy->node_at = nav_alloc(count, sizeof *hierarchy->node_at);
    run->levels = nav_alloc_zeroed(count, sizeof *run->levels);
    if (!graph->lists[0] || !graph->place_of || !hierarchy->rank_of || !hierarchy->node_at || !run->levels ||
        !NAV_PUSH(&run->detours, (nav_detour){0}))
        return NAV_NO_MEMORY;
    graph->lists[1] = graph->lists[0] + (graph->two_way ? 0 : count);
    NAV_TRY(read_network(run));
    NAV_TRY(contract_all(run));
    return hand_over(run);
}

nav_status nav_hierarchy_contract(nav_hierarchy *hierarchy, const nav_network *network, const nav_build *build)
{
    building run = {{network->two_way}, hierarchy, network, build, network->two_way ? 1 : 2, network->count};
    hierarchy->count = network->count;
    hierarchy->two_way = network->two_way;
    nav_status status = build_rungs(&run);
    for (size_t i = 0; run.graph.lists[0] && i < (size_t)run.sides * network->count; i++)
        nav_free(run.graph.lists[0][i].items);
    void *blocks[] = {run.graph.lists[0],   run.graph.nearby.items,   run.graph.place_of,
                      run.graph.room.items, run.graph.bypasses.items, run.levels,
                      run.queue.items,      run.detours.items};
    for (size_t i = 0; i < NAV_COUNT(blocks); i++)
        nav_free(blocks[i]);
    return status;
}
