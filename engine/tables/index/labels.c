/*
 * Hub labels for the top of a hierarchy (Abraham, Delling, Goldberg and Werneck). A node's label is made of those of
 * the nodes that its arcs lead up to, less the hubs that are as cheap to reach by way of a higher one.
 */
#include "engine/tables/index/hierarchy.h"

/* Room for this many a node is taken at once: growing three arrays in turn would leave holes as large as they are. */
enum { USUAL_ENTRIES = 64 };

typedef struct {
    nav_hierarchy *hierarchy;
    const nav_build *build;
    /* By hub, for the label in hand. */
    double *costs;
    uint16_t *rungs;
    uint32_t *candidates;
    size_t capacities[2];
} labelling;

static bool make_room(nav_labels *labels, size_t capacity)
{
    uint32_t *hubs = nav_resize(labels->hubs, capacity, sizeof *hubs);
    labels->hubs = hubs ? hubs : labels->hubs;
    double *costs = nav_resize(labels->costs, capacity, sizeof *costs);
    labels->costs = costs ? costs : labels->costs;
    uint16_t *rungs = nav_resize(labels->rungs, capacity, sizeof *rungs);
    labels->rungs = rungs ? rungs : labels->rungs;
    return hubs && costs && rungs;
}

static size_t gather_candidates(labelling *run, int side, uint32_t rank)
{
    const nav_rungs *rungs = &run->hierarchy->rungs[side];
    const nav_labels *labels = &run->hierarchy->labels[side];
    size_t count = 0;
    for (uint32_t rung = 0; rung < rungs->first[rank + 1] - rungs->first[rank]; rung++) {
        nav_shortcut arc = rungs->items[rungs->first[rank] + rung];
        for (uint32_t i = labels->first[arc.to], end = labels->first[arc.to + 1]; i < end; i++) {
            uint32_t hub = labels->hubs[i];
            double cost = arc.cost + labels->costs[i], known = run->costs[hub];
            run->candidates[count] = hub;
            count += known == INFINITY;
            run->rungs[hub] ^= (uint16_t)((run->rungs[hub] ^ rung) & -(uint32_t)(cost < known));
            run->costs[hub] = nav_min(cost, known);
        }
    }
    return count;
}

/* A hub's own entry is the last of its label, and the nearest hubs, which are the likeliest, come just before it. */
static bool has_higher_way(const labelling *run, const nav_labels *other_way, uint32_t hub)
{
    double allowed = run->costs[hub] * (1 + NAV_COST_NOISE);
    uint32_t first = other_way->first[hub], end = other_way->first[hub + 1] - 1, i = end;
    while (i > first && run->costs[other_way->hubs[i - 1]] + other_way->costs[i - 1] > allowed)
        i--;
    return i > first;
}

static nav_status add_label(labelling *run, int side, uint32_t rank)
{
    nav_labels *labels = &run->hierarchy->labels[side];
    size_t count = gather_candidates(run, side, rank);
    uint32_t next = labels->first[rank];
    if (next + count + 1 > run->capacities[side]) {
        run->capacities[side] = next + next / 8 + count + 1024;
        if (!make_room(labels, run->capacities[side]))
            return NAV_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t hub = run->candidates[i];
        labels->hubs[next] = hub;
        labels->costs[next] = run->costs[hub];
        labels->rungs[next] = run->rungs[hub];
        next += !has_higher_way(run, nav_hierarchy_labels(run->hierarchy, !side), hub);
    }
    labels->hubs[next] = rank;
    labels->costs[next] = labels->rungs[next] = 0;
    labels->first[rank + 1] = next + 1;
    for (size_t i = 0; i < count; i++)
        run->costs[run->candidates[i]] = INFINITY;
    return nav_scratch_spend(run->build->scratch, 16 * count);
}

static nav_status label_from_top(labelling *run, size_t most_entries)
{
    nav_hierarchy *hierarchy = run->hierarchy;
    int sides = hierarchy->two_way ? 1 : 2;
    for (uint32_t hub = 0; hub < hierarchy->count; hub++)
        run->costs[hub] = INFINITY;
    for (int side = 0; side < sides; side++) {
        run->capacities[side] = (size_t)nav_min((double)most_entries / sides, (double)USUAL_ENTRIES * hierarchy->count);
        hierarchy->labels[side].first = nav_alloc_zeroed((size_t)hierarchy->count + 1, sizeof(uint32_t));
        if (!hierarchy->labels[side].first || !make_room(&hierarchy->labels[side], run->capacities[side]))
            return NAV_NO_MEMORY;
    }
    for (size_t entries = 0; hierarchy->labelled < hierarchy->count && entries < most_entries; hierarchy->labelled++) {
        entries = 0;
        for (int side = 0; side < sides; side++) {
            NAV_TRY(add_label(run, side, hierarchy->labelled));
            entries += hierarchy->labels[side].first[hierarchy->labelled + 1];
        }
        nav_build_report(run->build, 0.8 + 0.2 * nav_max((double)entries / (double)most_entries,
                                                         (double)hierarchy->labelled / hierarchy->count));
    }
    for (int side = 0; side < sides; side++)
        if (!make_room(&hierarchy->labels[side], hierarchy->labels[side].first[hierarchy->labelled]))
            return NAV_NO_MEMORY;
    return NAV_OK;
}

nav_status nav_hierarchy_label(nav_hierarchy *hierarchy, size_t most_entries, const nav_build *build)
{
    labelling run = {hierarchy, build, nav_alloc(hierarchy->count, sizeof *run.costs),
                     nav_alloc_zeroed(hierarchy->count, sizeof *run.rungs),
                     nav_alloc((size_t)hierarchy->count + 1, sizeof *run.candidates)};
    nav_status status = run.costs && run.rungs && run.candidates ? label_from_top(&run, most_entries) : NAV_NO_MEMORY;
    nav_free(run.costs);
    nav_free(run.rungs);
    nav_free(run.candidates);
    return status;
}
