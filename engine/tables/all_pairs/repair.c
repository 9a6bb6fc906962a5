/*
 * Repairs the table after arcs have changed, a row at a time (after Ramalingam and Reps): cut off the subtrees that
 * hung on an arc that got worse, then let Dijkstra's algorithm spread from their edges and from the arcs that got
 * better. A row that nothing touches stays shared with the old table.
 */
#include "engine/tables/all_pairs/internal.h"

enum { ROWS_PER_TASK = 128 };

typedef struct {
    const nav_all_pairs *pairs;
    const nav_graph *graph, *old_graph;
    const nav_arc_changes *changes;
    const nav_build *build;
    nav_pairs_row **repaired; /* by target; NULL where the old row stands */
    atomic_int status;
    atomic_uint rows_done;
} repairing;

typedef struct {
    const repairing *job;
    nav_node target;
    const nav_pairs_row *old; /* NULL for a new target */
    nav_pairs_row *row;       /* NULL until something changes */
    nav_scratch scratch;      /* its marks hold the old row's exact distances */
    nav_marks changed;        /* closed for the nodes whose distance is now the mark's */
} row_work;

static nav_status own_row(row_work *work)
{
    if (work->row)
        return NAV_OK;
    uint32_t count = work->job->graph->nodes.count, kept = 0;
    nav_pairs_row *row = work->row = nav_pairs_row_create(count);
    if (!row)
        return NAV_NO_MEMORY;
    if (work->old) {
        kept = work->old->count < count ? work->old->count : count;
        memcpy(row->distances, work->old->distances, kept * sizeof(float));
        memcpy(nav_pairs_hops(row), nav_pairs_hops(work->old), kept * sizeof(uint16_t));
    }
    for (nav_node node = kept; node < count; node++) {
        row->distances[node] = INFINITY;
        nav_pairs_hops(row)[node] = NAV_NO_HOP;
    }
    return NAV_OK;
}

static nav_status assign(row_work *work, nav_node node, double distance, uint16_t hop)
{
    NAV_TRY(own_row(work));
    nav_mark *mark = nav_marks_touch(&work->changed, node);
    if (!mark)
        return NAV_NO_MEMORY;
    mark->cost = distance;
    nav_mark_set_closed(mark, true);
    work->row->distances[node] = nav_pairs_encode(distance);
    nav_pairs_hops(work->row)[node] = hop;
    bool queued =
        distance < INFINITY ? nav_heap_push(&work->scratch.heap, distance, node) : NAV_PUSH(&work->scratch.stack, node);
    return queued ? NAV_OK : NAV_NO_MEMORY;
}

static const nav_pairs_row *current_row(const row_work *work)
{
    return work->row ? work->row : work->old;
}

static nav_status exact_distance(row_work *work, nav_node node, double *distance)
{
    *distance = current_row(work)->distances[node];
    if (*distance >= 0)
        return NAV_OK;
    const nav_mark *mark = nav_marks_touch(&work->changed, node);
    if (!mark)
        return NAV_NO_MEMORY;
    *distance = mark->cost;
    return nav_mark_closed(mark) ? NAV_OK
                                 : nav_pairs_distance(work->job->old_graph, work->old, node, &work->scratch, distance);
}

/* The rounded distances settle all but near ties. */
static inline bool plainly_less(double a, double b)
{
    return a * (1 + 0x1p-22) + 2 * FLT_MIN < b;
}

static inline double rough_distance(const row_work *work, nav_node node)
{
    return fabsf(current_row(work)->distances[node]);
}

static nav_status offer(row_work *work, nav_node node, double distance, nav_node hop)
{
    double held = rough_distance(work, node);
    if (!plainly_less(distance, held))
        NAV_TRY(exact_distance(work, node, &held));
    return nav_cheaper(distance, held) ? assign(work, node, distance, (uint16_t)hop) : NAV_OK;
}

static nav_status offer_arc(row_work *work, nav_node from, nav_node to, double cost)
{
    double onward = rough_distance(work, to);
    if (onward == INFINITY || plainly_less(rough_distance(work, from), cost + onward))
        return NAV_OK;
    if (plainly_less(cost + onward, rough_distance(work, from)))
        NAV_TRY(own_row(work)); /* copying first brings the row into the cache, for the walk along its hops */
    NAV_TRY(exact_distance(work, to, &onward));
    return offer(work, from, cost + onward, to);
}

static nav_status cut_roots(row_work *work)
{
    const repairing *job = work->job;
    for (size_t i = 0; job->changes && i < job->changes->count; i++) {
        const nav_arc_change *change = &job->changes->items[i];
        if (change->cost > change->old_cost && change->from < job->graph->nodes.count &&
            nav_pairs_hops(current_row(work))[change->from] == change->to)
            NAV_TRY(assign(work, change->from, INFINITY, NAV_NO_HOP));
    }
    for (nav_node node = 0; !job->changes && node < job->graph->nodes.count; node++)
        if (nav_pairs_hops(work->old)[node] == NAV_NO_HOP && work->old->distances[node] < INFINITY &&
            node != work->target)
            NAV_TRY(assign(work, node, INFINITY, NAV_NO_HOP));
    return NAV_OK;
}

/* A child whose arc is gone is not found here, but is a root itself. */
static nav_status cut_subtrees(row_work *work)
{
    const nav_nodes *cut = &work->scratch.stack;
    for (size_t next = 0; next < cut->count; next++) {
        nav_node node = cut->items[next];
        nav_arcs arcs = nav_graph_arcs(nav_graph_at(work->job->graph, node), true);
        for (size_t i = 0; i < arcs.count; i++)
            if (nav_pairs_hops(work->row)[arcs.items[i].to] == node)
                NAV_TRY(assign(work, arcs.items[i].to, INFINITY, NAV_NO_HOP));
    }
    return NAV_OK;
}

static nav_status seed(row_work *work)
{
    const repairing *job = work->job;
    const nav_nodes *cut = &work->scratch.stack;
    for (size_t next = 0; next < cut->count; next++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(job->graph, cut->items[next], false);
        for (size_t i = 0; i < arcs.count; i++)
            if (nav_graph_arc_is_open(job->graph, &arcs.items[i]))
                NAV_TRY(offer_arc(work, cut->items[next], arcs.items[i].to, arcs.items[i].cost));
    }
    for (size_t i = 0; job->changes && i < job->changes->count; i++) {
        const nav_arc_change *change = &job->changes->items[i];
        if (change->cost < change->old_cost)
            NAV_TRY(offer_arc(work, change->from, change->to, change->cost));
    }
    return NAV_OK;
}

static nav_status spread(row_work *work)
{
    const nav_graph *graph = work->job->graph;
    while (work->scratch.heap.count > 0) {
        nav_heap_entry top = nav_heap_pop(&work->scratch.heap);
        if (top.key > nav_marks_at(&work->changed, top.node)->cost)
            continue;
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, top.node, true);
        for (size_t i = 0; i < arcs.count; i++) {
            const nav_arc *arc = &arcs.items[i];
            if (!plainly_less(fabsf(work->row->distances[arc->to]), top.key + arc->cost) &&
                nav_graph_arc_is_open(graph, arc))
                NAV_TRY(offer(work, arc->to, top.key + arc->cost, top.node));
        }
    }
    return NAV_OK;
}

static nav_status repair_row(row_work *work)
{
    uint32_t count = work->job->graph->nodes.count, old_count = work->job->old_graph->nodes.count;
    work->scratch.stack.count = 0;
    NAV_TRY(nav_marks_reset(&work->scratch.marks, old_count));
    NAV_TRY(nav_marks_reset(&work->changed, count));
    if (count != old_count)
        NAV_TRY(own_row(work));
    if (!work->old)
        NAV_TRY(assign(work, work->target, 0, NAV_NO_HOP));
    NAV_TRY(cut_roots(work));
    NAV_TRY(cut_subtrees(work));
    NAV_TRY(seed(work));
    return spread(work);
}

static void repair_rows(void *argument, size_t task)
{
    repairing *job = argument;
    uint32_t count = job->graph->nodes.count;
    row_work work = {.job = job, .target = (nav_node)task * ROWS_PER_TASK};
    nav_status status = nav_deadline_check(&job->build->scratch->deadline);
    for (; status == NAV_OK && work.target < count && work.target < (task + 1) * ROWS_PER_TASK; work.target++) {
        work.old = work.target < job->pairs->rows.count ? nav_chunks_get(&job->pairs->rows, work.target) : NULL;
        work.row = NULL;
        status = repair_row(&work);
        job->repaired[work.target] = work.row;
    }
    if (status != NAV_OK)
        atomic_store(&job->status, status);
    if (job->changes)
        nav_build_report(job->build, (double)atomic_fetch_add(&job->rows_done, ROWS_PER_TASK) / count);
    nav_scratch_finish(&work.scratch);
    nav_marks_finish(&work.changed);
}

nav_status nav_all_pairs_repair(nav_all_pairs *pairs, const nav_graph *old_graph, const nav_arc_changes *changes,
                                const nav_build *build)
{
    repairing job = {.pairs = pairs, .old_graph = old_graph, .changes = changes, .build = build};
    job.graph = nav_graph_of(pairs->table.map);
    uint32_t count = job.graph->nodes.count;
    job.repaired = nav_alloc_zeroed(count, sizeof(nav_pairs_row *));
    if (!job.repaired)
        return NAV_NO_MEMORY;
    nav_parallel_for(build->threads, (count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, repair_rows, &job);
    nav_status status = (nav_status)atomic_load(&job.status);
    if (status == NAV_OK)
        status = nav_chunks_resize(&pairs->rows, count);
    for (nav_node target = 0; target < count; target++) {
        if (status == NAV_OK && job.repaired[target])
            status = nav_chunks_set(&pairs->rows, target, job.repaired[target]);
        else
            nav_chunk_release(job.repaired[target]);
    }
    nav_free(job.repaired);
    return status;
}
