/* Fills in a fresh table, in whichever way suits the graph. */
#include "engine/tables/all_pairs/solving.h"

static nav_status fill_rows(nav_solving *run)
{
    uint32_t count = run->graph->nodes.count;
    NAV_TRY(nav_chunks_resize(&run->pairs->rows, count));
    for (nav_node target = 0; target < count; target++) {
        nav_pairs_row *row = nav_pairs_row_create(count);
        NAV_TRY(row ? nav_chunks_set(&run->pairs->rows, target, row) : NAV_NO_MEMORY);
    }
    bool solved;
    run->pairs->method = NAV_PAIRS_ELIMINATED;
    NAV_TRY(nav_solve_by_elimination(run, &solved));
    if (solved)
        return NAV_OK;
    run->pairs->method = NAV_PAIRS_THINNED;
    NAV_TRY(nav_solve_by_thinning(run, &solved));
    if (solved)
        return NAV_OK;
    run->pairs->method = NAV_PAIRS_IN_BLOCKS;
    return nav_solve_in_blocks(run);
}

nav_status nav_all_pairs_solve(nav_all_pairs *pairs, const nav_build *build)
{
    nav_solving run = {(const nav_graph *)pairs->table.map, pairs, build, nav_pairs_kernels_at(0)};
    size_t count = run.graph->nodes.count;
    run.side = (count + NAV_BLOCK - 1) / NAV_BLOCK;
    if (nav_memory_has_room(count * count * NAV_PAIR_BYTES))
        run.exits = nav_alloc_zeroed(run.side, sizeof *run.exits);
    if (!run.exits)
        return NAV_NO_MEMORY;
    nav_status status = fill_rows(&run);
    for (size_t group = 0; group < run.side; group++)
        nav_free(run.exits[group].arcs.items);
    nav_free(run.exits);
    NAV_TRY(status);
    return atomic_load(&run.hops_missing) ? nav_all_pairs_repair(pairs, run.graph, NULL, build) : NAV_OK;
}
