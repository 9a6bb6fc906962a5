#include "engine/tables/all_pairs/internal.h"

nav_pairs_row *nav_pairs_row_create(uint32_t count)
{
    nav_pairs_row *row = nav_chunk_create(sizeof *row + (size_t)count * NAV_PAIR_BYTES);
    if (row)
        row->count = count;
    return row;
}

nav_status nav_pairs_distance(const nav_graph *graph, const nav_pairs_row *row, nav_node from, nav_scratch *scratch,
                              double *distance)
{
    const uint16_t *hops = nav_pairs_hops(row);
    nav_node node = from, behind = NAV_NO_NODE;
    for (; row->distances[node] < 0; behind = node, node = hops[node]) {
        nav_mark *mark = nav_marks_touch(&scratch->marks, node);
        if (!mark)
            return NAV_NO_MEMORY;
        if (mark->cost < INFINITY)
            break;
        mark->parent = behind;
        scratch->effort++;
    }
    *distance = row->distances[node] < 0 ? nav_marks_at(&scratch->marks, node)->cost : row->distances[node];
    for (; behind != NAV_NO_NODE; behind = nav_marks_at(&scratch->marks, behind)->parent) {
        *distance += nav_graph_arc(graph, behind, hops[behind])->cost;
        nav_marks_at(&scratch->marks, behind)->cost = *distance;
    }
    return NAV_OK;
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    if (!nav_graph_of(map))
        return NAV_FAIL_AT(error, "type", NAV_UNSUPPORTED, "a floyd_warshall table needs a graph, and this map is a %s",
                           map->kind->noun);
    return nav_limit_check(limits, NAV_LIMIT_TABLE_NODES, map->node_limit, error);
}

static void count_bytes(nav_all_pairs *pairs)
{
    pairs->table.bytes =
        pairs->rows.count * (sizeof(nav_pairs_row) + sizeof(void *) + (size_t)pairs->rows.count * NAV_PAIR_BYTES);
}

static nav_status build_table(nav_table *table, const nav_table *old, const nav_build *build)
{
    nav_all_pairs *pairs = (nav_all_pairs *)table;
    const nav_graph *graph = nav_graph_of(table->map);
    nav_arc_changes changes = {0};
    /* Past this many, looking at each change in each row costs more than the whole algorithm. */
    size_t most_changes = 64 + (size_t)graph->nodes.count * graph->nodes.count / 2048;
    nav_status status = old ? nav_graph_diff(nav_graph_of(old->map), graph, most_changes, &changes) : NAV_OK;
    if (status == NAV_OK && old && changes.count <= most_changes) {
        status = nav_chunks_copy(&pairs->rows, &((const nav_all_pairs *)old)->rows);
        if (status == NAV_OK)
            status = nav_all_pairs_repair(pairs, nav_graph_of(old->map), &changes, build);
    } else if (status == NAV_OK) {
        status = nav_all_pairs_solve(pairs, build);
    }
    nav_free(changes.items);
    count_bytes(pairs);
    return status;
}

static void finish(nav_table *table)
{
    nav_chunks_finish(&((nav_all_pairs *)table)->rows);
}

static void save(const nav_table *table, nav_sink *sink)
{
    for (nav_node target = 0; target < table->map->node_limit; target++)
        nav_sink_put(sink, nav_all_pairs_row(table, target)->distances,
                     (size_t)table->map->node_limit * NAV_PAIR_BYTES);
}

static nav_status load(nav_table *table, nav_source *source, const nav_build *build)
{
    nav_all_pairs *pairs = (nav_all_pairs *)table;
    uint32_t count = table->map->node_limit;
    NAV_TRY(nav_chunks_resize(&pairs->rows, count));
    for (nav_node target = 0; target < count && source->status == NAV_OK; target++) {
        nav_pairs_row *row = nav_pairs_row_create(count);
        if (!row)
            return NAV_NO_MEMORY;
        nav_source_get(source, row->distances, (size_t)count * NAV_PAIR_BYTES);
        NAV_TRY(nav_chunks_set(&pairs->rows, target, row));
        nav_build_report(build, (double)target / count);
    }
    count_bytes(pairs);
    return source->status;
}

const nav_table_class nav_all_pairs_class = {sizeof(nav_all_pairs), check, build_table, finish, save, load};
