/*
 * Floyd-Warshall for sparse graphs. It takes the pivots in minimum-degree order, and each updates only the pairs of its
 * later neighbours. Then some cheapest way between any two nodes first rises in
 * that order and then falls, so a sweep up and a sweep down give the distances to a strip of targets, with no matrix.
 */
#include "engine/tables/all_pairs/solving.h"

#include <stdlib.h>

/* In updates of one entry of a block: a pair of a pivot's neighbours, and one arc for one target in the sweeps. */
enum { PAIR_WORK = 24, SWEEP_WORK = 5 };
enum { WORD = 64 };

#define ELIMINATED UINT16_MAX

typedef struct {
    nav_solving *run;
    uint32_t count;
    nav_node *order;
    uint32_t *rank;       /* by node: its place in the order */
    size_t *first;        /* by rank: where its later neighbours begin in the three lists below */
    nav_nodes neighbours; /* sorted by rank */
    nav_arc *outward, *inward;
} elimination;

/* Who is next to whom, either way, among the nodes that are left. A node's own bit is set. */
typedef struct {
    uint64_t *bits;
    size_t words; /* a node */
    uint16_t *degrees;
} adjacency;

static void join(adjacency *near, nav_node node, nav_node other)
{
    uint64_t *word = &near->bits[node * near->words + other / WORD], bit = 1ULL << other % WORD;
    if (!(*word & bit) && other != node)
        near->degrees[node]++;
    *word |= bit;
}

static nav_node least_connected(const adjacency *near, uint32_t count)
{
    uint32_t least = UINT32_MAX; /* the degree above the node, which lets the loop be vectorised */
    for (nav_node node = 0; node < count; node++) {
        uint32_t both = (uint32_t)near->degrees[node] << 16 | node;
        least = both < least ? both : least;
    }
    return least & UINT16_MAX;
}

/* Takes a node out, lists its neighbours, and joins them to one another. */
static nav_status eliminate(adjacency *near, nav_node pivot, nav_nodes *neighbours)
{
    uint64_t *own = &near->bits[pivot * near->words], pivot_bit = 1ULL << pivot % WORD;
    size_t first = neighbours->count;
    own[pivot / WORD] &= ~pivot_bit;
    near->degrees[pivot] = ELIMINATED;
    for (size_t word = 0; word < near->words; word++)
        for (uint64_t left = own[word]; left; left &= left - 1)
            if (!NAV_PUSH(neighbours, (nav_node)(word * WORD + __builtin_ctzll(left))))
                return NAV_NO_MEMORY;
    for (size_t i = first; i < neighbours->count; i++) {
        nav_node node = neighbours->items[i];
        uint64_t *theirs = &near->bits[node * near->words];
        theirs[pivot / WORD] &= ~pivot_bit;
        int degree = near->degrees[node] - 1;
        for (size_t word = 0; word < near->words; word++) {
            for (uint64_t added = own[word] & ~theirs[word]; added; added &= added - 1)
                degree++;
            theirs[word] |= own[word];
        }
        near->degrees[node] = (uint16_t)degree;
    }
    return NAV_OK;
}

static nav_status order_pivots(elimination *plan, adjacency *near, bool *pays)
{
    const nav_graph *graph = plan->run->graph;
    for (nav_node node = 0; node < plan->count; node++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, node, false);
        join(near, node, node);
        for (size_t i = 0; i < arcs.count; i++) {
            if (nav_graph_arc_is_open(graph, &arcs.items[i])) {
                join(near, node, arcs.items[i].to);
                join(near, arcs.items[i].to, node);
            }
        }
    }
    double count = plan->count, work = 0;
    for (uint32_t rank = 0; rank < plan->count; rank++) {
        nav_node pivot = least_connected(near, plan->count);
        double degree = near->degrees[pivot];
        /* The pivot's neighbours become a clique, so at least that much is still to come. */
        if (work + degree * degree * (PAIR_WORK * degree / 3 + SWEEP_WORK * count / 2) > count * count * count)
            return NAV_OK;
        work += degree * (PAIR_WORK * degree + SWEEP_WORK * count);
        NAV_TRY(nav_scratch_spend(plan->run->build->scratch, plan->count / 8 + near->degrees[pivot] * near->words));
        NAV_TRY(eliminate(near, pivot, &plan->neighbours));
        plan->order[rank] = pivot;
        plan->rank[pivot] = rank;
        plan->first[rank + 1] = plan->neighbours.count;
    }
    *pays = true;
    return NAV_OK;
}

static nav_status make_plan(elimination *plan, bool *pays)
{
    adjacency near = {.words = (plan->count + WORD - 1) / WORD};
    near.bits = nav_alloc_zeroed(plan->count * near.words, sizeof *near.bits);
    near.degrees = nav_alloc_zeroed(plan->count, sizeof *near.degrees);
    plan->order = nav_alloc(plan->count, sizeof *plan->order);
    plan->rank = nav_alloc(plan->count, sizeof *plan->rank);
    plan->first = nav_alloc_zeroed(plan->count + 1, sizeof *plan->first);
    bool allocated = near.bits && near.degrees && plan->order && plan->rank && plan->first;
    nav_status status = allocated ? order_pivots(plan, &near, pays) : NAV_NO_MEMORY;
    nav_free(near.bits);
    nav_free(near.degrees);
    return status;
}

static double open_cost(const nav_graph *graph, nav_node from, nav_node to)
{
    const nav_arc *arc = nav_graph_arc(graph, from, to);
    return arc && nav_graph_arc_is_open(graph, arc) ? arc->cost : INFINITY;
}

static nav_status enter_arcs(elimination *plan)
{
    const nav_graph *graph = plan->run->graph;
    nav_node *neighbours = plan->neighbours.items;
    plan->outward = nav_alloc(plan->neighbours.count, sizeof(nav_arc));
    plan->inward = nav_alloc(plan->neighbours.count, sizeof(nav_arc));
    if (!plan->outward || !plan->inward)
        return NAV_NO_MEMORY;
    for (uint32_t rank = 0; rank < plan->count; rank++) {
        size_t first = plan->first[rank], end = plan->first[rank + 1];
        for (size_t i = first; i < end; i++)
            neighbours[i] = plan->rank[neighbours[i]];
        if (end > first)
            qsort(neighbours + first, end - first, sizeof *neighbours, nav_compare_nodes);
        for (size_t i = first; i < end; i++) {
            nav_node node = plan->order[rank], other = plan->order[neighbours[i]];
            plan->outward[i] = (nav_arc){open_cost(graph, node, other), other};
            plan->inward[i] = (nav_arc){open_cost(graph, other, node), other};
        }
        NAV_TRY(nav_scratch_spend(plan->run->build->scratch, 8 * (end - first)));
    }
    return NAV_OK;
}

/* Of two neighbours of a pivot, the later is in the list of the earlier. */
static nav_status relax_through_pivots(elimination *plan)
{
    const nav_node *neighbours = plan->neighbours.items;
    nav_arc *outward = plan->outward, *inward = plan->inward;
    for (uint32_t rank = 0; rank < plan->count; rank++) {
        size_t end = plan->first[rank + 1];
        for (size_t earlier = plan->first[rank]; earlier < end; earlier++) {
            size_t pair = plan->first[neighbours[earlier]];
            for (size_t later = earlier + 1; later < end; later++, pair++) {
                while (neighbours[pair] != neighbours[later])
                    pair++;
                outward[pair].cost = nav_min(outward[pair].cost, inward[earlier].cost + outward[later].cost);
                inward[pair].cost = nav_min(inward[pair].cost, inward[later].cost + outward[earlier].cost);
            }
            NAV_TRY(nav_scratch_spend(plan->run->build->scratch, end - earlier));
        }
    }
    return NAV_OK;
}

static nav_arcs arcs_of(const elimination *plan, const nav_arc *list, uint32_t rank)
{
    return (nav_arcs){list + plan->first[rank], plan->first[rank + 1] - plan->first[rank]};
}

static const nav_exits *sweep(nav_solving *run, void *context, nav_strip strip, nav_node first_target, void *room)
{
    const elimination *plan = context;
    const nav_pairs_kernels *kernels = run->kernels;
    bool *above = memset(room, 0, plan->count); /* by rank: whether a way can fall from there to one of the targets */
    for (nav_node target = first_target; target < first_target + NAV_STRIP && target < plan->count; target++)
        above[plan->rank[target]] = true;
    for (uint32_t rank = 0; rank < plan->count; rank++) {
        if (above[rank] && plan->first[rank] < plan->first[rank + 1]) {
            kernels->push(strip, plan->order[rank], arcs_of(plan, plan->inward, rank));
            above[plan->neighbours.items[plan->first[rank]]] = true; /* which has all the others as neighbours */
        }
    }
    for (uint32_t rank = plan->count; rank-- > 0;)
        kernels->pull(strip, plan->order[rank], arcs_of(plan, plan->outward, rank));
    return run->exits;
}

static nav_status carry_out(elimination *plan, bool *solved)
{
    NAV_TRY(enter_arcs(plan));
    NAV_TRY(relax_through_pivots(plan));
    for (size_t group = 0; group < plan->run->side; group++)
        NAV_TRY(nav_exits_list(plan->run, group, NULL));
    return nav_solve_strips(plan->run, sweep, plan, plan->count * sizeof(bool), solved);
}

nav_status nav_solve_by_elimination(nav_solving *run, bool *solved)
{
    elimination plan = {.run = run, .count = run->graph->nodes.count};
    size_t arc_count = 0;
    for (nav_node node = 0; node < plan.count; node++)
        arc_count += nav_graph_at(run->graph, node)->out_count;
    *solved = false;
    if (arc_count * SWEEP_WORK >= (size_t)plan.count * plan.count)
        return NAV_OK;
    nav_status status = make_plan(&plan, solved);
    if (status == NAV_OK && *solved)
        status = carry_out(&plan, solved);
    nav_free(plan.order);
    nav_free(plan.rank);
    nav_free(plan.first);
    nav_free(plan.neighbours.items);
    nav_free(plan.outward);
    nav_free(plan.inward);
    return status;
}
