/* Floyd-Warshall in cache-sized blocks, for dense graphs. */
#include "engine/tables/all_pairs/solving.h"

typedef struct {
    nav_solving *run;
    nav_block *blocks; /* a column after another, so that each column is two strips */
    size_t round;
} matrix;

static nav_block *block_at(const matrix *all, size_t row, size_t column)
{
    return &all->blocks[column * all->run->side + row];
}

static double *distance_at(const matrix *all, nav_node from, nav_node to)
{
    return &block_at(all, from / NAV_BLOCK, to / NAV_BLOCK)->at[from % NAV_BLOCK][to % NAV_BLOCK];
}

static void enter_arcs(void *argument, size_t row)
{
    const matrix *all = argument;
    const nav_graph *graph = all->run->graph;
    for (size_t column = 0; column < all->run->side; column++)
        for (size_t i = 0; i < NAV_BLOCK; i++)
            for (size_t j = 0; j < NAV_BLOCK; j++)
                block_at(all, row, column)->at[i][j] = INFINITY;
    for (nav_node from = (nav_node)row * NAV_BLOCK; from < (row + 1) * NAV_BLOCK; from++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, from, false);
        for (size_t i = 0; i < arcs.count; i++)
            if (nav_graph_arc_is_open(graph, &arcs.items[i]))
                *distance_at(all, from, arcs.items[i].to) = arcs.items[i].cost;
        *distance_at(all, from, from) = 0;
    }
}

static void relax_pivot_column(void *argument, size_t row)
{
    const matrix *all = argument;
    if (row == all->round)
        return;
    nav_block *block = block_at(all, row, all->round), before = *block;
    all->run->kernels->relax(block, &before, block_at(all, all->round, all->round));
}

/* The pivot column already leads through the pivot block, so the rest can use the pivot row as it was. */
static void relax_other_column(void *argument, size_t column)
{
    const matrix *all = argument;
    if (column == all->round || !nav_solving_goes_on(all->run, NAV_OK))
        return;
    nav_block from_pivots = *block_at(all, all->round, column);
    for (size_t row = 0; row < all->run->side; row++)
        all->run->kernels->relax(block_at(all, row, column), block_at(all, row, all->round), &from_pivots);
}

static void list_exits(void *argument, size_t row)
{
    const matrix *all = argument;
    nav_solving_goes_on(all->run, nav_exits_list(all->run, row, all->blocks));
}

static void write_column(void *argument, size_t column)
{
    const matrix *all = argument;
    for (nav_node first = (nav_node)column * NAV_BLOCK; first < (column + 1) * NAV_BLOCK; first += NAV_STRIP)
        if (first < all->run->graph->nodes.count && nav_solving_goes_on(all->run, NAV_OK))
            nav_solving_write(all->run, all->run->exits, (nav_strip){distance_at(all, 0, first), NAV_BLOCK}, first);
}

nav_status nav_solve_in_blocks(nav_solving *run)
{
    void *allocation = nav_alloc(1, run->side * run->side * sizeof(nav_block) + _Alignof(nav_block));
    if (!allocation)
        return NAV_NO_MEMORY;
    matrix all = {run, nav_block_align(allocation), 0};
    nav_parallel_for(run->build->threads, run->side, enter_arcs, &all);
    for (; all.round < run->side && nav_solving_goes_on(run, NAV_OK); all.round++) {
        nav_solving_report(run, 0.95 * (double)all.round / (double)run->side);
        run->kernels->close(block_at(&all, all.round, all.round));
        nav_parallel_for(run->build->threads, run->side, relax_pivot_column, &all);
        nav_parallel_for(run->build->threads, run->side, relax_other_column, &all);
    }
    if (nav_solving_goes_on(run, NAV_OK))
        nav_parallel_for(run->build->threads, run->side, list_exits, &all);
    nav_parallel_for(run->build->threads, run->side, write_column, &all);
    nav_free(allocation);
    return (nav_status)atomic_load(&run->status);
}
