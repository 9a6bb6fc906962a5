/*
 * Most arcs of most dense graphs are dearer than some way round. Upper bounds on the distances, in 16 bits, prove that
 * quickly; the exact distances then settle over the few arcs that are left. A poor bound costs time, never exactness.
 */
#include "engine/tables/all_pairs/solving.h"

#include <stdlib.h>

/* Blocks take a step for each node, for each pair. These are the shares of that which the two stages may take. */
#define MOST_KEPT 0.5
#define MOST_LEFT 0.125
#define MOST_PULLED 0.5

enum { SAMPLES = 255 };

typedef struct {
    nav_solving *run;
    uint32_t count;
    size_t width;
    uint16_t *bounds; /* [from * width + to] */
    double per_cost;  /* units of a bound */
} thinning;

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double typical_cost(const nav_graph *graph)
{
    double costs[SAMPLES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, (nav_node)(i * graph->nodes.count / SAMPLES), false);
        if (arcs.count)
            costs[count++] = arcs.items[i * 2654435761U % arcs.count].cost;
    }
    qsort(costs, count, sizeof *costs, by_value);
    return costs[count / 2];
}

/* Rounded up. */
static uint16_t in_units(const thinning *thin, double cost)
{
    return (uint16_t)(int)nav_min(cost * thin->per_cost + 1, NAV_NO_BOUND);
}

static void enter_arcs(const thinning *thin, nav_node node, nav_arcs arcs)
{
    uint16_t *bounds = &thin->bounds[node * thin->width];
    for (size_t to = 0; to < thin->width; to++)
        bounds[to] = NAV_NO_BOUND;
    nav_arcs next = nav_graph_arcs_if_enabled(thin->run->graph, node + 1, false);
    for (size_t i = 0; i < arcs.count; i++) {
        if (i < next.count)
            __builtin_prefetch(&next.items[i]);
        if (nav_graph_arc_is_open(thin->run->graph, &arcs.items[i]))
            bounds[arcs.items[i].to] = in_units(thin, arcs.items[i].cost);
    }
}

/*
 * Copies the arcs that no bound beats, and tightens the node's bounds through those that lead to a node below
 * `through`. `kept` may overlap the arcs.
 */
static size_t keep_unbeaten(const thinning *thin, nav_node node, nav_arcs arcs, nav_node through, nav_arc *kept)
{
    uint16_t *bounds = &thin->bounds[node * thin->width];
    double per_cost = thin->per_cost;
    size_t count = 0;
    for (const nav_arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
        int bound = bounds[arc->to];
        if ((arc->cost * per_cost > bound + 1 && bound < NAV_NO_BOUND) || !nav_graph_arc_is_open(thin->run->graph, arc))
            continue;
        if (arc->to < through)
            thin->run->kernels->tighten(bounds, in_units(thin, arc->cost), &thin->bounds[arc->to * thin->width],
                                        thin->width);
        kept[count++] = *arc;
    }
    return count;
}

/* The first pass reads the graph, so only earlier nodes have bounds yet. The last makes no more of them. */
typedef enum { FIRST_PASS, SECOND_PASS, LAST_PASS } pass;

static nav_status thin_group(const thinning *thin, size_t group, pass stage)
{
    nav_exits *exits = &thin->run->exits[group], before = *exits;
    exits->arcs.count = 0;
    for (size_t i = 0; i < NAV_BLOCK; i++) {
        nav_node node = (nav_node)(group * NAV_BLOCK + i), through = stage == SECOND_PASS ? thin->count : 0;
        nav_arcs arcs = nav_exits_of(&before, i);
        if (stage == FIRST_PASS && node < thin->count) {
            arcs = nav_graph_arcs_if_enabled(thin->run->graph, node, false);
            through = node;
            enter_arcs(thin, node, arcs);
            if (!NAV_RESERVE(&exits->arcs, exits->arcs.count + arcs.count))
                return NAV_NO_MEMORY;
        }
        if (arcs.count)
            exits->arcs.count += keep_unbeaten(thin, node, arcs, through, exits->arcs.items + exits->arcs.count);
        nav_exits_end(exits, i);
    }
    return nav_deadline_check(&thin->run->build->scratch->deadline);
}

static nav_status run_passes(thinning *thin, bool *thinned)
{
    nav_solving *run = thin->run;
    double kept = 0;
    for (pass stage = FIRST_PASS; stage <= LAST_PASS; stage++) {
        kept = 0;
        for (size_t group = 0; group < run->side; group++) {
            NAV_TRY(thin_group(thin, group, stage));
            kept += (double)run->exits[group].arcs.count;
            if (kept > (MOST_KEPT * (double)group + 2) * NAV_BLOCK * thin->count)
                return NAV_OK;
        }
    }
    *thinned = kept <= MOST_LEFT * thin->count * thin->count;
    return NAV_OK;
}

static nav_status list_unbeaten_exits(nav_solving *run, bool *thinned)
{
    thinning thin = {run, run->graph->nodes.count, run->side * NAV_BLOCK};
    thin.per_cost = NAV_NO_BOUND / nav_max(4 * typical_cost(run->graph), 1e-30);
    void *allocation = nav_alloc(1, thin.count * thin.width * sizeof *thin.bounds + _Alignof(nav_block));
    if (!allocation)
        return NAV_NO_MEMORY;
    thin.bounds = nav_block_align(allocation);
    nav_status status = run_passes(&thin, thinned);
    nav_free(allocation);
    return status;
}

static nav_arcs arcs_to_changed(nav_arcs arcs, const uint32_t *changed_at, uint32_t since, nav_arc *room)
{
    size_t count = 0;
    for (size_t i = 0; i < arcs.count; i++) {
        room[count] = arcs.items[i];
        count += changed_at[arcs.items[i].to] >= since;
    }
    return (nav_arcs){room, count};
}

/* Bellman-Ford for all targets of the strip at once. Once few nodes change, only arcs to those are looked along. */
static bool settle(nav_solving *run, const void *plan, nav_strip strip, nav_node first_target, void *room)
{
    uint32_t count = run->graph->nodes.count, now = count, last_change = now, changes = count;
    uint32_t *changed_at = (uint32_t *)((nav_arc *)room + count);
    for (nav_node node = 0; node < count; node++)
        changed_at[node] = node - first_target < NAV_STRIP ? now : 0;
    for (size_t effort = 0; now - last_change < count;) {
        if ((double)effort > MOST_PULLED * count * count || !nav_solving_goes_on(run, NAV_OK))
            return false;
        bool few_change = changes < count - count / 4;
        changes = 0;
        for (nav_node node = 0; node < count && now - last_change < count; node++) {
            nav_arcs all = nav_exits_of(&run->exits[node / NAV_BLOCK], node % NAV_BLOCK);
            now++;
            nav_arcs arcs = few_change ? arcs_to_changed(all, changed_at, now - count, room) : all;
            if (arcs.count && run->kernels->pull(strip, node, arcs)) {
                changed_at[node] = last_change = now;
                changes++;
            }
            effort += arcs.count + all.count / 4 + 1;
        }
    }
    return true;
}

nav_status nav_solve_by_thinning(nav_solving *run, bool *solved)
{
    *solved = false;
    NAV_TRY(list_unbeaten_exits(run, solved));
    size_t room = run->graph->nodes.count * (sizeof(nav_arc) + sizeof(uint32_t));
    return *solved ? nav_solve_strips(run, settle, NULL, room, solved) : NAV_OK;
}
