/* The Floyd-Warshall table, fresh and repaired, against a plain Dijkstra. */
#include "engine/tables/all_pairs/all_pairs.h"
#include "tests/unit/random_maps.h"

static nav_pairs_method method_of(const nav_table *table)
{
    return ((const nav_all_pairs *)table)->method;
}

static double walk_hops(const nav_graph *graph, const uint16_t *hops, nav_node from, nav_node target)
{
    double cost = 0;
    for (uint32_t steps = 0; from != target; from = hops[from], steps++) {
        EXPECT(steps < graph->nodes.count && hops[from] != NAV_NO_HOP, "from %u to %u", from, target);
        const nav_arc *arc = nav_graph_arc(graph, from, hops[from]);
        EXPECT(arc && nav_graph_at(graph, from)->enabled && nav_graph_arc_is_open(graph, arc), "");
        cost += arc->cost;
    }
    return cost;
}

static void expect_right(const nav_table *table)
{
    const nav_graph *graph = nav_graph_of(table->map);
    nav_view view;
    EXPECT_OK(nav_view_open(&view, table->map, NULL, &scratch, &error));
    view.backward = true;
    for (nav_node target = 0; target < graph->nodes.count; target++) {
        const nav_pairs_row *row = nav_all_pairs_row(table, target);
        double *expected = slow_distances(&view, target), distance;
        EXPECT_OK(nav_marks_reset(&scratch.marks, graph->nodes.count));
        for (nav_node from = 0; from < graph->nodes.count; from++) {
            EXPECT_OK(nav_pairs_distance(graph, row, from, &scratch, &distance));
            EXPECT(close_to(distance, expected[from], 1e-12), "%u to %u: %.17g for %.17g", from, target, distance,
                   expected[from]);
            EXPECT(close_to(fabsf(row->distances[from]), expected[from], 1e-7), "%u to %u", from, target);
            if (from == target || expected[from] == INFINITY)
                EXPECT(nav_pairs_hops(row)[from] == NAV_NO_HOP, "%u to %u", from, target);
            else
                EXPECT(close_to(walk_hops(graph, nav_pairs_hops(row), from, target), expected[from], 1e-12), "");
        }
        nav_free(expected);
    }
}

/* Releases the map. */
static nav_pairs_method check_fresh_table(nav_map *map)
{
    nav_table_spec *spec = nav_table_spec_create(NAV_FLOYD_WARSHALL_TABLE);
    nav_table *table = make_table(spec, map, NULL);
    nav_pairs_method method = method_of(table);
    expect_right(table);
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
    return method;
}

START_TEST(small_graphs_of_any_size_and_density)
{
    random_seed(_i);
    for (uint32_t count = 0; count <= 70; count++)
        check_fresh_table(random_graph(count, random_below(count * (one_in(2) ? 3 : count)), _i));
}

START_TEST(sparse_graphs_are_eliminated)
{
    random_seed(_i);
    ck_assert_int_eq(check_fresh_table(random_graph(290 + _i, 400, _i % COST_STYLES)), NAV_PAIRS_ELIMINATED);
}

static double real_cost(uint32_t from, uint32_t to)
{
    return random_between(1, 100);
}

static double cost_from_zero(uint32_t from, uint32_t to)
{
    return one_in(400) ? 0 : random_between(0, 1);
}

static double whole_cost(uint32_t from, uint32_t to)
{
    return 1 + random_below(100);
}

/* Ways into the last nodes cost more than the bounds can hold. */
static double cost_with_outliers(uint32_t from, uint32_t to)
{
    return random_between(1, 100) * (to >= 195 ? 1e7 : 1);
}

/* Many ways differ by less than the bounds can tell. */
static double nearly_whole_cost(uint32_t from, uint32_t to)
{
    return 1 + random_below(30) + random_between(0, 1e-4);
}

/* Runs of tiny arcs, each rounded up to a unit, make the bounds so loose that they point the wrong way. */
static double runs_of_tiny_costs(uint32_t from, uint32_t to)
{
    return to + 1 == from && from % 50 ? 1e-6 : one_in(100) ? random_between(0.05, 0.2) : random_between(1, 100);
}

START_TEST(dense_graphs_are_thinned)
{
    double (*const costs[])(uint32_t, uint32_t) = {real_cost,          cost_from_zero,    whole_cost,
                                                   cost_with_outliers, nearly_whole_cost, runs_of_tiny_costs};
    ck_assert_int_eq(check_fresh_table(make_graph(197, costs[_i])), NAV_PAIRS_THINNED);
}

START_TEST(dense_graphs_with_closed_parts)
{
    check_fresh_table(random_graph(200, 15000, _i));
}

static double on_a_spiral(uint32_t from, uint32_t to)
{
    return hypot(from * cos(from) - to * cos(to), from * sin(from) - to * sin(to));
}

static double narrow_cost(uint32_t from, uint32_t to)
{
    return one_in(2000) ? 0 : one_in(4) ? INFINITY : random_between(10, 22);
}

/* It thins to one long chain, which settles too slowly. */
static double cheap_chain(uint32_t from, uint32_t to)
{
    return from + 1 == to || to + 1 == from ? 0.1 : random_between(30, 3000);
}

START_TEST(other_graphs_go_in_blocks)
{
    double (*const costs[])(uint32_t, uint32_t) = {on_a_spiral, narrow_cost, cheap_chain};
    ck_assert_int_eq(check_fresh_table(make_graph(197, costs[_i])), NAV_PAIRS_IN_BLOCKS);
}

START_TEST(repairs_follow_any_edits)
{
    random_seed(_i);
    cost_style style = _i % COST_STYLES;
    uint32_t count = _i < 4 ? 130 : 2 + random_below(40);
    nav_map *map = random_graph(count, count * (1 + random_below(3)), style);
    nav_table_spec *spec = nav_table_spec_create(NAV_FLOYD_WARSHALL_TABLE);
    nav_table *table = make_table(spec, map, NULL);
    int repairs = 0;
    for (int round = 0; round < 60; round++) {
        for (uint32_t edits = one_in(2) ? 1 : 1 + random_below(6); edits > 0; edits--)
            edit_graph_at_random(&map, style);
        nav_table *next = make_table(spec, map, table);
        repairs += method_of(next) == NAV_PAIRS_INHERITED;
        expect_right(next);
        if (round % 10 == 0)
            expect_right(table); /* it shares rows with the new one */
        nav_table_release(table);
        table = next;
    }
    ck_assert_int_ge(repairs, 50);
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_graphs_of_any_size_and_density, 0, COST_STYLES);
    tcase_add_loop_test(tests, sparse_graphs_are_eliminated, 0, 2 * COST_STYLES);
    tcase_add_loop_test(tests, dense_graphs_are_thinned, 0, 6);
    tcase_add_loop_test(tests, dense_graphs_with_closed_parts, 0, COST_STYLES);
    tcase_add_loop_test(tests, other_graphs_go_in_blocks, 0, 3);
    tcase_add_loop_test(tests, repairs_follow_any_edits, 0, 60);
}
