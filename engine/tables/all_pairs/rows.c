/* Reads the hops off finished distances, and writes both into the table's rows. */
#include "engine/tables/all_pairs/solving.h"

enum { STRIPS_PER_TASK = 4 };

/* An arc that is dearer than some other way between its ends begins no cheapest way, which rules out most. */
nav_status nav_exits_list(nav_solving *run, size_t group, const nav_block *distances)
{
    nav_exits *exits = &run->exits[group];
    exits->arcs.count = 0;
    for (size_t i = 0; i < NAV_BLOCK; i++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(run->graph, (nav_node)(group * NAV_BLOCK + i), false);
        size_t first = exits->arcs.count, count = first;
        if (!NAV_RESERVE(&exits->arcs, first + arcs.count))
            return NAV_NO_MEMORY;
        for (size_t j = 0; j < arcs.count; j++) {
            const nav_arc *arc = &arcs.items[j];
            const nav_block *block = distances ? &distances[arc->to / NAV_BLOCK * run->side + group] : NULL;
            if (!(block && nav_cheaper(block->at[i][arc->to % NAV_BLOCK], arc->cost)) &&
                nav_graph_arc_is_open(run->graph, arc))
                exits->arcs.items[count++] = *arc;
        }
        exits->direct[i] = distances && count - first + 1 == run->graph->nodes.count;
        exits->arcs.count = exits->direct[i] ? first : count;
        nav_exits_end(exits, i);
    }
    return NAV_OK;
}

/* Returns whether a hop is missing. */
static bool find_entries(const nav_solving *run, const nav_exits *groups, nav_strip strip, nav_node first_target,
                         nav_node node, nav_strip_entries *entries)
{
    const nav_exits *exits = &groups[node / NAV_BLOCK];
    size_t member = node % NAV_BLOCK;
    int hopless = run->kernels->choose(strip, node, nav_exits_of(exits, member), exits->least_costs[member], entries);
    if (!exits->direct[member])
        return hopless > (node - first_target < NAV_STRIP); /* a target needs no hop to itself */
    for (nav_node lane = 0; lane < NAV_STRIP; lane++)
        entries->hops[lane] = first_target + lane == node ? NAV_NO_HOP : (uint16_t)(first_target + lane);
    return false;
}

void nav_solving_write(nav_solving *run, const nav_exits *exits, nav_strip strip, nav_node first_target)
{
    uint32_t count = run->graph->nodes.count;
    bool missing = false;
    /* A block of nodes at a time, so that each row gets whole cache lines. */
    for (nav_node first = 0; first < count; first += NAV_BLOCK) {
        nav_strip_entries entries[NAV_BLOCK];
        uint32_t nodes = count - first < NAV_BLOCK ? count - first : NAV_BLOCK;
        for (uint32_t i = 0; i < nodes; i++)
            missing |= find_entries(run, exits, strip, first_target, first + i, &entries[i]);
        for (uint32_t lane = 0; lane < NAV_STRIP && first_target + lane < count; lane++) {
            nav_pairs_row *row = (nav_pairs_row *)nav_chunks_get(&run->pairs->rows, first_target + lane);
            float *distances = row->distances + first;
            uint16_t *hops = nav_pairs_hops(row) + first;
#pragma GCC unroll 4
            for (uint32_t i = 0; i < nodes; i++) {
                distances[i] = entries[i].distances[lane];
                hops[i] = entries[i].hops[lane];
            }
        }
    }
    if (missing)
        atomic_store(&run->hops_missing, true);
}

typedef struct {
    nav_solving *run;
    nav_strip_solver *solve;
    void *plan;
    size_t room;
    atomic_uint strips_done;
    atomic_bool given_up;
} strip_work;

static void solve_strips(void *argument, size_t task)
{
    strip_work *work = argument;
    uint32_t count = work->run->graph->nodes.count;
    size_t entries = (size_t)count * NAV_STRIP;
    void *allocation = nav_alloc(1, _Alignof(nav_block) + entries * sizeof(double) + work->room);
    if (!allocation) {
        nav_solving_goes_on(work->run, NAV_NO_MEMORY);
        return;
    }
    nav_strip strip = {nav_block_align(allocation), NAV_STRIP};
    for (size_t index = task * STRIPS_PER_TASK; index < (task + 1) * STRIPS_PER_TASK; index++) {
        nav_node first = (nav_node)index * NAV_STRIP;
        if (first >= count || atomic_load(&work->given_up) || !nav_solving_goes_on(work->run, NAV_OK))
            break;
        for (size_t i = 0; i < entries; i++)
            strip.distances[i] = INFINITY;
        for (size_t lane = 0; lane < NAV_STRIP && first + lane < count; lane++)
            strip.distances[(first + lane) * NAV_STRIP + lane] = 0;
        const nav_exits *exits = work->solve(work->run, work->plan, strip, first, strip.distances + entries);
        if (exits)
            nav_solving_write(work->run, exits, strip, first);
        else
            atomic_store(&work->given_up, true);
        nav_solving_report(work->run, (double)atomic_fetch_add(&work->strips_done, 1) * NAV_STRIP / count);
    }
    nav_free(allocation);
}

nav_status nav_solve_strips(nav_solving *run, nav_strip_solver *solve, void *plan, size_t room, bool *solved)
{
    strip_work work = {run, solve, plan, room};
    size_t targets_per_task = (size_t)STRIPS_PER_TASK * NAV_STRIP;
    nav_parallel_for(run->build->threads, (run->graph->nodes.count + targets_per_task - 1) / targets_per_task,
                     solve_strips, &work);
    run->progress += (1 - run->progress) * atomic_load(&work.strips_done) / (double)(2 * run->side + 1);
    *solved = !atomic_load(&work.given_up);
    return (nav_status)atomic_load(&run->status);
}
