/* Floyd-Warshall in cache-sized blocks. It carries distances alone, and the hops are read off them afterwards. */
#include "engine/tables/all_pairs/internal.h"
#include "engine/tables/all_pairs/kernels.h"

typedef struct {
    const nav_graph *graph;
    nav_all_pairs *pairs;
    const nav_build *build;
    const nav_pairs_kernels *kernels;
    nav_block *blocks;
    size_t side, round; /* in blocks */
    atomic_int status;
    atomic_bool hops_missing;
} solving;

static nav_block *block_at(const solving *run, size_t row, size_t column)
{
    return &run->blocks[row * run->side + column];
}

static double *distance_at(const solving *run, nav_node from, nav_node to)
{
    return &block_at(run, from / NAV_BLOCK, to / NAV_BLOCK)->at[from % NAV_BLOCK][to % NAV_BLOCK];
}

static void enter_arcs(void *argument, size_t block_row)
{
    const solving *run = argument;
    for (size_t column = 0; column < run->side; column++)
        for (size_t i = 0; i < NAV_BLOCK; i++)
            for (size_t j = 0; j < NAV_BLOCK; j++)
                block_at(run, block_row, column)->at[i][j] = INFINITY;
    for (nav_node from = (nav_node)block_row * NAV_BLOCK; from < (block_row + 1) * NAV_BLOCK; from++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(run->graph, from, false);
        for (size_t i = 0; i < arcs.count; i++)
            if (nav_graph_arc_is_open(run->graph, &arcs.items[i]))
                *distance_at(run, from, arcs.items[i].to) = arcs.items[i].cost;
        *distance_at(run, from, from) = 0;
    }
}

static void relax_pivot_row(void *argument, size_t column)
{
    const solving *run = argument;
    if (column == run->round)
        return;
    nav_block *block = block_at(run, run->round, column), before = *block;
    run->kernels->relax(block, block_at(run, run->round, run->round), &before);
}

/* The pivot row already leads through the pivot block, so the rest can use the pivot column as it was. */
static void relax_other_row(void *argument, size_t row)
{
    const solving *run = argument;
    if (row == run->round)
        return;
    nav_block to_pivots = *block_at(run, row, run->round);
    for (size_t column = 0; column < run->side; column++)
        run->kernels->relax(block_at(run, row, column), &to_pivots, block_at(run, run->round, column));
}

/* An arc that is dearer than some other way between its ends begins no cheapest way, which rules out most. */
static void find_hops(const solving *run, nav_node from, int64_t *hops, const nav_arc **useful)
{
    nav_arcs arcs = nav_graph_arcs_if_enabled(run->graph, from, false);
    size_t count = 0;
    for (size_t i = 0; i < arcs.count; i++)
        if (!nav_cheaper(*distance_at(run, from, arcs.items[i].to), arcs.items[i].cost) &&
            nav_graph_arc_is_open(run->graph, &arcs.items[i]))
            useful[count++] = &arcs.items[i];
    for (size_t to = 0; to < run->side * NAV_BLOCK; to++)
        hops[to] = NAV_NO_HOP;
    for (size_t i = 0; i < count && count + 1 < run->graph->nodes.count; i++)
        for (nav_node first = 0; first < run->side * NAV_BLOCK; first += NAV_BLOCK)
            run->kernels->claim(hops + first, useful[i]->to, useful[i]->cost, distance_at(run, from, first),
                                distance_at(run, useful[i]->to, first));
    for (size_t i = 0; i < count; i++)
        hops[useful[i]->to] = useful[i]->to;
}

static void *aligned(void *block)
{
    return (char *)block + -(uintptr_t)block % _Alignof(nav_block);
}

/* Writes one band of sources into every target's row. */
static void write_rows(void *argument, size_t block_row)
{
    solving *run = argument;
    uint32_t count = run->graph->nodes.count, first = (uint32_t)block_row * NAV_BLOCK;
    uint32_t sources = count - first < NAV_BLOCK ? count - first : NAV_BLOCK;
    int64_t *hops = nav_alloc((run->side + 1) * NAV_BLOCK, sizeof *hops);
    const nav_arc **useful = nav_alloc(count, sizeof(nav_arc *));
    uint16_t(*band)[NAV_BLOCK] = nav_alloc(count, sizeof *band);
    nav_status status = hops && useful && band ? nav_deadline_check(&run->build->scratch->deadline) : NAV_NO_MEMORY;
    for (uint32_t i = 0; status == NAV_OK && i < sources; i++) {
        const int64_t *found = aligned(hops);
        find_hops(run, first + i, aligned(hops), useful);
        for (nav_node to = 0; to < count; to++)
            band[to][i] = (uint16_t)found[to];
    }
    bool missing = false;
    for (nav_node to = 0; status == NAV_OK && to < count; to++) {
        nav_pairs_row *row = (nav_pairs_row *)nav_chunks_get(&run->pairs->rows, to);
        const nav_block *block = block_at(run, block_row, to / NAV_BLOCK);
        memcpy(nav_pairs_hops(row) + first, band[to], sources * sizeof(uint16_t));
        for (uint32_t i = 0; i < sources; i++) {
            double distance = block->at[i][to % NAV_BLOCK];
            row->distances[first + i] = nav_pairs_encode(distance);
            missing |= band[to][i] == NAV_NO_HOP && distance < INFINITY && first + i != to;
        }
    }
    if (missing)
        atomic_store(&run->hops_missing, true);
    if (status != NAV_OK)
        atomic_store(&run->status, status);
    nav_free(hops);
    nav_free(useful);
    nav_free(band);
}

static nav_status run_rounds(solving *run)
{
    const nav_build *build = run->build;
    uint32_t count = run->graph->nodes.count;
    NAV_TRY(nav_chunks_resize(&run->pairs->rows, count));
    for (nav_node target = 0; target < count; target++) {
        nav_pairs_row *row = nav_pairs_row_create(count);
        NAV_TRY(row ? nav_chunks_set(&run->pairs->rows, target, row) : NAV_NO_MEMORY);
    }
    nav_build_for(build, run->side, enter_arcs, run);
    for (run->round = 0; run->round < run->side; run->round++) {
        NAV_TRY(nav_deadline_check(&build->scratch->deadline));
        nav_build_report(build, 0.95 * (double)run->round / (double)run->side);
        run->kernels->close(block_at(run, run->round, run->round));
        nav_build_for(build, run->side, relax_pivot_row, run);
        nav_build_for(build, run->side, relax_other_row, run);
    }
    nav_build_for(build, run->side, write_rows, run);
    return (nav_status)atomic_load(&run->status);
}

nav_status nav_all_pairs_solve(nav_all_pairs *pairs, const nav_build *build)
{
    solving run = {.graph = nav_graph_of(pairs->table.map), .pairs = pairs, .build = build};
    size_t count = run.graph->nodes.count;
    run.kernels = nav_pairs_kernels_at(0);
    run.side = (count + NAV_BLOCK - 1) / NAV_BLOCK;
    size_t matrix_bytes = run.side * run.side * sizeof(nav_block) + _Alignof(nav_block);
    void *matrix = nav_memory_has_room(matrix_bytes + count * count * 6) ? nav_alloc(1, matrix_bytes) : NULL;
    if (!matrix)
        return NAV_NO_MEMORY;
    run.blocks = aligned(matrix);
    nav_status status = run_rounds(&run);
    nav_free(matrix);
    NAV_TRY(status);
    return atomic_load(&run.hops_missing) ? nav_all_pairs_repair(pairs, run.graph, NULL, build) : NAV_OK;
}
