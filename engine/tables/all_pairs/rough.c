#include "engine/tables/all_pairs/rough.h"

#include <stdlib.h>

/* The bounds reach to this many times the median cost of an arc. */
enum { RANGE = 8, SAMPLES = 255 };

/* Of the whole build. */
#define USUAL_SHARE 0.6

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

static void enter_arcs(void *argument, size_t group)
{
    const nav_rough_table *rough = argument;
    const nav_graph *graph = rough->run->graph;
    nav_node first = (nav_node)group * NAV_BLOCK;
    for (size_t column = 0; column < rough->run->side; column++) {
        nav_bound_row none;
        for (nav_node i = 0, to = (nav_node)column * NAV_BLOCK; i < NAV_BLOCK; i++, to++)
            none.to[i] = to < graph->nodes.count && nav_graph_at(graph, to)->enabled ? NAV_NO_BOUND : 0;
        for (nav_node node = first; node < first + NAV_BLOCK; node++)
            nav_rough_column(rough, column)[node] = none;
    }
    for (nav_node node = first; node < first + NAV_BLOCK; node++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, node, false);
        nav_arcs next = nav_graph_arcs_if_enabled(graph, node + 1, false);
        for (size_t i = 0; i < arcs.count; i++) {
            if (i < next.count)
                __builtin_prefetch(&next.items[i]);
            if (nav_graph_arc_is_open(graph, &arcs.items[i]))
                *nav_rough_at(rough, node, arcs.items[i].to) = nav_rough_units(rough, arcs.items[i].cost);
        }
        *nav_rough_at(rough, node, node) = 0;
    }
    for (size_t column = 0; column < rough->run->side; column++) {
        const nav_bound_row *rows = nav_rough_column(rough, column) + first;
        memcpy(rough->arcs + (rows - rough->rows), rows, NAV_BLOCK * sizeof *rows);
    }
}

typedef struct {
    const nav_rough_table *rough;
    size_t group;
    nav_bound_steps *to_pivots; /* by node */
} pivots;

static void double_up(nav_bound_steps *restrict steps, const nav_bound_row *restrict rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < NAV_BLOCK; k++)
            steps[i].to[k] = (uint32_t)rows[i].to[k] << 16 | rows[i].to[k];
}

static void relax_rows(const pivots *round, size_t column, size_t first, size_t count)
{
    nav_bound_row *rows = nav_rough_column(round->rough, column), from_pivots[NAV_BLOCK];
    memcpy(from_pivots, rows + round->group * NAV_BLOCK, sizeof from_pivots);
    round->rough->run->kernels->tighten(rows + first, round->to_pivots + first, from_pivots, count);
}

static void relax_other_column(void *argument, size_t column)
{
    const pivots *round = argument;
    if (column != round->group && nav_solving_goes_on(round->rough->run, NAV_OK))
        relax_rows(round, column, 0, round->rough->run->side * NAV_BLOCK);
}

static void run_round(pivots *round)
{
    const nav_solving *run = round->rough->run;
    const nav_bound_row *column = nav_rough_column(round->rough, round->group);
    size_t first = round->group * NAV_BLOCK, count = run->side * NAV_BLOCK;
    for (size_t hops = 1; hops < NAV_BLOCK; hops *= 2) { /* among the pivots themselves, by squaring */
        double_up(round->to_pivots + first, column + first, NAV_BLOCK);
        relax_rows(round, round->group, first, NAV_BLOCK);
    }
    double_up(round->to_pivots, column, count);
    relax_rows(round, round->group, 0, count);
    double_up(round->to_pivots, column, count);
    nav_parallel_for(run->build->threads, run->side, relax_other_column, round);
}

nav_status nav_rough_table_init(nav_rough_table *rough, nav_solving *run)
{
    size_t count = run->side * NAV_BLOCK;
    *rough = (nav_rough_table){run, NAV_NO_BOUND / nav_max(RANGE * typical_cost(run->graph), 1e-30)};
    rough->allocation =
        nav_alloc(1, count * (2 * run->side * sizeof(nav_bound_row) + sizeof(nav_bound_steps)) + _Alignof(nav_block));
    if (!rough->allocation)
        return NAV_NO_MEMORY;
    rough->rows = nav_block_align(rough->allocation);
    rough->arcs = rough->rows + run->side * count;
    nav_parallel_for(run->build->threads, run->side, enter_arcs, rough);
    pivots round = {rough, 0, (nav_bound_steps *)(rough->arcs + run->side * count)};
    for (; round.group < run->side && nav_solving_goes_on(run, NAV_OK); round.group++) {
        nav_solving_report(run, USUAL_SHARE * (double)round.group / (double)run->side);
        run_round(&round);
    }
    run->progress = USUAL_SHARE;
    return (nav_status)atomic_load(&run->status);
}
