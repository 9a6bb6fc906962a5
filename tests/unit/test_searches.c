/* The searches and their open list, against a plain Dijkstra. */
#include "engine/search/steps.h"
#include "tests/unit/random_maps.h"

typedef struct {
    nav_status (*run)(nav_search *search);
    double weight;
    double most_excess; /* as a factor on the cheapest cost */
} contender;

static void check_trips(const nav_map *map, const nav_filter *filter, contender with, int trips)
{
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, filter, &scratch, &error));
    nav_node start = random_node(&view);
    double *distances = slow_distances(&view, start);
    for (int trip = 0; trip < trips; trip++) {
        nav_spot spots[12];
        size_t count = one_in(2) ? 1 : 1 + random_below(NAV_COUNT(spots));
        double cheapest = INFINITY;
        for (size_t i = 0; i < count; i++) {
            nav_node node = random_node(&view);
            spots[i] = (nav_spot){node, nav_map_position(map, node)};
            cheapest = fmin(cheapest, distances[node]);
        }
        nav_goals goals;
        EXPECT_OK(nav_goals_init(&goals, &view, start, spots, count, 0));
        nav_search search = nav_search_defaults(&view, &start);
        search.goals = &goals;
        nav_estimate_init(&search.estimate, &view, &goals, map->metric, view.min_cost * with.weight, false);
        EXPECT_OK(with.run(&search));
        const nav_route *route = &search.route;
        EXPECT((route->count > 0) == (cheapest < INFINITY), "trip %d", trip);
        if (route->count == 0)
            continue;
        EXPECT(route->nodes[route->count - 1] == spots[route->goal].node, "");
        EXPECT(close_to(walk_route(&view, start, route), route->cost, 1e-12), "");
        EXPECT(isinf(with.most_excess) || route->cost <= cheapest * with.most_excess * (1 + 1e-11), "%.17g for %.17g",
               route->cost, cheapest);
    }
    nav_free(distances);
}

START_TEST(jump_points_find_the_cheapest_way_across_tiles)
{
    static const int sizes[][2] = {{64, 64}, {65, 129}, {200, 130}, {128, 192}, {400, 9}, {1, 300}};
    static const double clutter[] = {0, 1e-9, 0.002, 0.05, 0.3};
    random_seed(_i);
    nav_map *map = random_grid((grid_style){sizes[_i % 6][0], sizes[_i % 6][1], clutter[_i % 5]});
    nav_filter no_mud = {.forbid = {(const char *const[]){"mud"}, 1}};
    for (int i = 0; i < 4; i++)
        check_trips(map, i % 2 ? &no_mud : NULL, (contender){nav_search_jump_points, 1, 1}, 12);
    nav_map_release(map);
}

static const contender general[] = {
    {nav_search_best_first, 0, 1},          {nav_search_best_first, 1, 1},
    {nav_search_best_first, 1.5, 1.5},      {nav_search_best_first_within_depth, 1, 1},
    {nav_search_iterative_deepening, 1, 1}, {nav_search_breadth_first, 0, INFINITY},
    {nav_search_depth_first, 0, INFINITY},
};

START_TEST(general_searches_on_grids)
{
    random_seed(_i);
    nav_map *large = random_grid((grid_style){140, 90, 0.1, _i % COST_STYLES, _i % 3 == 0});
    nav_map *small = random_grid((grid_style){24, 20, 0.2, _i % COST_STYLES, _i % 3 == 0});
    for (size_t i = 0; i < NAV_COUNT(general); i++)
        check_trips(general[i].run == nav_search_best_first ? large : small, NULL, general[i], 12);
    nav_map_release(large);
    nav_map_release(small);
}

START_TEST(general_searches_on_graphs)
{
    random_seed(_i);
    nav_map *map = random_graph(150, _i < COST_STYLES ? 12000 : 250, _i % COST_STYLES);
    for (size_t i = 0; i < NAV_COUNT(general); i++)
        check_trips(map, NULL, general[i], 12);
    nav_map_release(map);
}

/* Inside a tile the steps come by a shortcut. */
START_TEST(steps_out_of_a_cell_follow_the_rules_everywhere)
{
    nav_map *map = random_grid((grid_style){131, 70, 0.2, _i / 2, _i % 2});
    const nav_grid *grid = nav_grid_of(map);
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    nav_tile_view *cells = nav_tile_view_of(&view);
    for (nav_node node = 0; (node = map->kind->next_node(&view, node)) != NAV_NO_NODE; node++) {
        nav_cell at = nav_grid_cell(grid, node);
        size_t count = 0;
        for (int i = 0; i < 9; i++) {
            int dx = i % 3 - 1, dy = i / 3 - 1;
            if (i == 4 || !(dx && dy ? nav_grid_can_cut : nav_grid_can_step)(cells, at.x, at.y, dx, dy))
                continue;
            double mean = (nav_grid_cost(cells, at.x, at.y) + nav_grid_cost(cells, at.x + dx, at.y + dy)) / 2;
            EXPECT(
                close_to(arc_cost(&view, node, nav_grid_node(grid, at.x + dx, at.y + dy)), hypot(dx, dy) * mean, 1e-15),
                "");
            count++;
        }
        EXPECT(nav_view_arcs(&view, node).count == count, "at %d, %d", at.x, at.y);
    }
    nav_map_release(map);
}

START_TEST(the_frontier_keeps_order_whatever_span_it_expects)
{
    enum { NODES = 4096 };
    static const double spans[] = {0, 1e-30, 0.01, 1, 30, 1e9};
    static double keys[NODES];
    nav_map *map = random_grid((grid_style){64, 64});
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    nav_node node = 0, pushed = 1, popped = 0;
    nav_search search = nav_search_defaults(&view, &node);
    nav_frontier frontier;
    EXPECT_OK(nav_frontier_init(&frontier, &search));
    nav_frontier_expect(&frontier, spans[_i]);
    for (double last = 0; nav_frontier_pop(&frontier, &node); popped++) {
        EXPECT(keys[node] >= last, "");
        last = keys[node];
        for (uint32_t more = 1 + random_below(2); more > 0 && pushed < NODES; more--, pushed++) {
            keys[pushed] = last + (one_in(4) ? 0 : random_between(0, one_in(10) ? 50 : 1));
            ck_assert(nav_marks_touch(&scratch.marks, pushed) &&
                      nav_frontier_push(&frontier, keys[pushed] + 1, pushed) &&
                      nav_frontier_push(&frontier, keys[pushed], pushed));
        }
    }
    ck_assert_uint_eq(popped, NODES);
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, jump_points_find_the_cheapest_way_across_tiles, 0, 30);
    tcase_add_loop_test(tests, general_searches_on_grids, 0, 12);
    tcase_add_loop_test(tests, general_searches_on_graphs, 0, 12);
    tcase_add_loop_test(tests, steps_out_of_a_cell_follow_the_rules_everywhere, 0, 4);
    tcase_add_loop_test(tests, the_frontier_keeps_order_whatever_span_it_expects, 0, 6);
}
