/* What the ways of filling in a fresh table share. Each finds the distances, and rows.c reads the hops off them. */
#pragma once

#include "engine/tables/all_pairs/internal.h"
#include "engine/tables/all_pairs/kernels.h"

/* For a group of NAV_BLOCK nodes: the arcs that may begin a cheapest way. */
typedef struct {
    NAV_ARRAY(nav_arc) arcs;
    uint32_t first[NAV_BLOCK + 1];
    double least_costs[NAV_BLOCK];
    bool direct[NAV_BLOCK]; /* the node's cheapest way to every other is one arc, so none is listed */
} nav_exits;

static inline nav_arcs nav_exits_of(const nav_exits *exits, size_t member)
{
    size_t count = exits->first[member + 1] - exits->first[member];
    return (nav_arcs){count ? exits->arcs.items + exits->first[member] : NULL, count};
}

/* Once a member's arcs have been added to the list. */
static inline void nav_exits_end(nav_exits *exits, size_t member)
{
    exits->first[member + 1] = (uint32_t)exits->arcs.count;
    nav_arcs arcs = nav_exits_of(exits, member);
    double least = INFINITY;
    for (size_t i = 0; i < arcs.count; i++)
        least = nav_min(least, arcs.items[i].cost);
    exits->least_costs[member] = least;
}

typedef struct {
    const nav_graph *graph;
    nav_all_pairs *pairs;
    const nav_build *build;
    const nav_pairs_kernels *kernels;
    size_t side;      /* how many groups the nodes make */
    nav_exits *exits; /* by group */
    double progress;  /* that earlier stages have reported */
    atomic_int status;
    atomic_bool hops_missing;
} nav_solving;

/* For a task on any thread: keeps the first failure, and says whether to go on. */
static inline bool nav_solving_goes_on(nav_solving *run, nav_status status)
{
    int none = NAV_OK;
    if (status == NAV_OK)
        status = nav_deadline_check(&run->build->scratch->deadline);
    if (status != NAV_OK)
        atomic_compare_exchange_strong(&run->status, &none, status);
    return atomic_load(&run->status) == NAV_OK;
}

/* Reports how much of the present stage is done. Each stage takes its share of what the earlier ones left. */
static inline void nav_solving_report(const nav_solving *run, double share)
{
    nav_build_report(run->build, run->progress + (1 - run->progress) * share);
}

/* `distances` is the finished matrix, a column of blocks after another; or NULL, to list all open arcs. */
nav_status nav_exits_list(nav_solving *run, size_t group, const nav_block *distances);
/* Fills in the rows of a strip's targets, from the exits of all groups. */
void nav_solving_write(nav_solving *run, const nav_exits *exits, nav_strip strip, nav_node first_target);

/*
 * Finishes a strip that comes with 0 at its targets and infinity elsewhere. Returns the exits, by group, among which
 * its hops are to be found; or NULL, to give up.
 */
typedef const nav_exits *nav_strip_solver(nav_solving *run, void *plan, nav_strip strip, nav_node first_target,
                                          void *room);
/* Solves and writes every strip, on all threads. The solver gets `room` bytes of its own. */
nav_status nav_solve_strips(nav_solving *run, nav_strip_solver *solve, void *plan, size_t room, bool *solved);

/* The first two leave `solved` false on a graph that does not suit them. */
nav_status nav_solve_by_elimination(nav_solving *run, bool *solved);
nav_status nav_solve_by_thinning(nav_solving *run, bool *solved);
nav_status nav_solve_in_blocks(nav_solving *run);
