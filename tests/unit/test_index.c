/* The index and its parts, against a plain Dijkstra. */
#include "engine/tables/index/beacons.h"
#include "engine/tables/index/climb.h"
#include "engine/tables/index/internal.h"
#include "tests/unit/random_maps.h"

static nav_place place_of(const nav_map *map, nav_node node)
{
    return map->dimensions ? (nav_place){NULL, nav_map_position(map, node), 2}
                           : (nav_place){map->kind->node_id(map, node)};
}

static void expect_no_circle(const nav_route *route)
{
    for (size_t i = 0; i < route->count; i++)
        for (size_t j = 0; j < i; j++)
            EXPECT(route->nodes[i] != route->nodes[j], "node %u comes twice", route->nodes[i]);
}

static void expect_cheapest(nav_view *view, nav_node start, const nav_route *route, nav_node goal, double cheapest)
{
    EXPECT(close_to(route->cost, cheapest, 1e-11), "%.17g for %.17g", route->cost, cheapest);
    EXPECT(route->nodes[route->count - 1] == goal, "it ends elsewhere");
    EXPECT(close_to(walk_route(view, start, route), cheapest, 1e-11), "the route costs something else");
    expect_no_circle(route);
}

static void check_paths(const nav_context *context, nav_view *view, nav_node start, const double *distances)
{
    for (int trip = 0; trip < 40; trip++) {
        nav_node goals[5];
        nav_place places[NAV_COUNT(goals)];
        size_t count = one_in(4) ? NAV_COUNT(goals) : 1;
        double cheapest = INFINITY;
        for (size_t i = 0; i < count; i++) {
            goals[i] = trip ? random_node(view) : start;
            places[i] = place_of(view->map, goals[i]);
            cheapest = fmin(cheapest, distances[goals[i]]);
        }
        nav_path_query query = nav_path_query_defaults();
        query.from = place_of(view->map, start);
        query.to_any = (nav_places){places, count};
        nav_path path;
        EXPECT_OK(nav_find_path(context, &query, &path, &error));
        EXPECT(path.algorithm == NAV_INDEX && path.found == (cheapest < INFINITY), "trip %d", trip);
        size_t length = path.node_count;
        while (path.found && path.node_count == 0 && path.nodes[length++] != goals[path.goal])
            ; /* a grid's answer does not say how many nodes its route has */
        if (path.found)
            expect_cheapest(view, start, &(nav_route){(nav_node *)path.nodes, length, path.cost}, goals[path.goal],
                            cheapest);
    }
}

/* One row or column, so that either side is the shorter. */
static void check_matrix(const nav_context *context, nav_view *view, nav_node start, const double *distances)
{
    nav_node nodes[20];
    nav_place one = place_of(view->map, start), others[NAV_COUNT(nodes)];
    for (size_t i = 0; i < NAV_COUNT(nodes); i++)
        others[i] = place_of(view->map, nodes[i] = i ? random_node(view) : start);
    nav_places ends[2] = {{&one, 1}, {others, NAV_COUNT(others)}};
    nav_matrix matrix;
    EXPECT_OK(nav_find_matrix(context, &(nav_matrix_query){.from = ends[view->backward], .to = ends[!view->backward]},
                              &matrix, &error));
    for (size_t i = 0; i < NAV_COUNT(nodes); i++)
        EXPECT(close_to(matrix.costs[i], distances[nodes[i]], 1e-11), "%g for %g", matrix.costs[i],
               distances[nodes[i]]);
}

/* Releases the map. */
static void check_index(nav_map *map, nav_index_form form)
{
    nav_table_spec *spec = make_spec("{\"type\":\"index\"}");
    spec->without_hierarchy = form != NAV_HIERARCHY;
    nav_table *index = make_table(spec, map, NULL);
    nav_context context = {.map = map, .index = index, .limits = &limits, .scratch = &scratch};
    ck_assert_int_eq(((nav_index *)index)->form, form);
    for (int round = 0; round < 4; round++) {
        nav_view view;
        nav_scratch_reset(&scratch);
        EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
        view.backward = round == 0;
        nav_node start = random_node(&view);
        double *distances = slow_distances(&view, start);
        check_matrix(&context, &view, start, distances);
        if (!view.backward)
            check_paths(&context, &view, start, distances);
        nav_free(distances);
    }
    nav_table_release(index);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

/* A lattice of 15 by 15 with a few free edges, in which nearly every way ties with another. */
static double lattice_cost(uint32_t from, uint32_t to)
{
    uint32_t low = from < to ? from : to, apart = from + to - 2 * low;
    return apart == 15 || (apart == 1 && low % 15 != 14) ? (low * 7 + apart) % 5 != 0 : INFINITY;
}

static nav_map *some_graph(int round)
{
    return round % 5 == 4 ? make_graph(225, lattice_cost)
                          : random_graph(200, 250 + 20 * round, (cost_style)(round % 5));
}

START_TEST(graphs_get_their_cheapest_paths)
{
    check_index(some_graph(_i), NAV_HIERARCHY);
}

START_TEST(grids_get_their_cheapest_paths)
{
    static const double blocked[] = {0.002, 0.02, 0.1, 0.3};
    grid_style style = {30 + (int)random_below(50), 30 + (int)random_below(40), blocked[_i / COST_STYLES % 4],
                        (cost_style)(_i % COST_STYLES)};
    check_index(random_grid(style), NAV_HIERARCHY);
}

START_TEST(grids_too_tangled_to_contract_get_theirs_over_the_junctions)
{
    int clutter = _i / COST_STYLES;
    grid_style style = {60 + (int)random_below(50), 70, 0.002 + clutter * 0.04, (cost_style)(_i % COST_STYLES)};
    check_index(random_grid(style), NAV_BEACONS_ON_JUNCTIONS);
}

START_TEST(grids_with_walls_or_four_moves_get_theirs_by_beacons)
{
    grid_style style = {70, 50, _i % 3 * 0.19 + 0.01, (cost_style)(_i % COST_STYLES), .walls = _i / COST_STYLES % 2};
    style.moves = style.walls ? 8 : 4;
    check_index(random_grid(style), NAV_BEACONS_ON_MAP);
}

static nav_status arcs_of_view(void *view, nav_node node, nav_arcs *arcs)
{
    *arcs = ((nav_view *)view)->map->kind->is_walkable(view, node) ? nav_view_arcs(view, node) : (nav_arcs){NULL, 0};
    return NAV_OK;
}

static void climb_from(nav_climb *climb, nav_node node)
{
    EXPECT_OK(nav_climb_begin(climb));
    EXPECT_OK(nav_climb_enter(climb, (nav_arcs){&(nav_arc){0, node}, 1}, 0));
    EXPECT_OK(nav_climb_run(climb));
}

/* Only a very large map runs out of room for labels by itself. */
START_TEST(a_hierarchy_is_exact_however_few_nodes_have_labels)
{
    nav_map *map = some_graph(_i);
    nav_view view;
    nav_hierarchy hierarchy = {0};
    nav_build build = {&scratch, &limits};
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    EXPECT_OK(nav_hierarchy_contract(&hierarchy, &(nav_network){map->node_limit, _i % 5 == 4, 1e9, arcs_of_view, &view},
                                     &build));
    EXPECT_OK(nav_hierarchy_label(&hierarchy, (size_t)_i / 5 * 100, &build));
    ck_assert_uint_lt(hierarchy.labelled, hierarchy.count / 2);
    nav_climb up = {&hierarchy, &scratch, false}, down = {&hierarchy, &scratch, true};
    for (int round = 0; round < 5; round++) {
        nav_node start = random_node(&view);
        double *distances = slow_distances(&view, start);
        climb_from(&up, start);
        for (nav_node goal = 0; goal < map->node_limit; goal++) {
            nav_meeting meeting;
            nav_route route;
            climb_from(&down, goal);
            EXPECT_OK(nav_climbs_meet(&up, &down, &meeting));
            EXPECT((meeting.cost < INFINITY) == (distances[goal] < INFINITY), "from %u to %u", start, goal);
            if (meeting.cost == INFINITY)
                continue;
            EXPECT_OK(nav_climbs_trace(&up, &down, meeting, &route));
            expect_cheapest(&view, start, &route, goal, distances[goal]);
        }
        nav_free(distances);
    }
    nav_hierarchy_finish(&hierarchy);
    nav_map_release(map);
}

START_TEST(a_hierarchy_that_would_take_too_long_is_given_up)
{
    nav_map *map = random_graph(400, 4000, REAL_COSTS);
    nav_view view;
    nav_hierarchy hierarchy = {0};
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    nav_network network = {map->node_limit, false, 2e6, arcs_of_view, &view};
    ck_assert_int_eq(nav_hierarchy_contract(&hierarchy, &network, &(nav_build){&scratch, &limits}), NAV_TOO_LARGE);
    nav_hierarchy_finish(&hierarchy);
    nav_map_release(map);
}

/* They stand in for a hierarchy that was given up. */
START_TEST(beacons_on_one_way_arcs_never_overestimate)
{
    nav_map *map = some_graph(_i);
    nav_view view;
    nav_beacons beacons = {0};
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    EXPECT_OK(nav_beacons_build(&beacons, &view, false, &(nav_build){&scratch, &limits}));
    double guessed = 0;
    view.backward = true;
    for (int round = 0; round < 10; round++) {
        nav_goal_node goal = {random_node(&view)};
        nav_estimate estimate = {0};
        double *distances = slow_distances(&view, goal.node);
        EXPECT_OK(nav_beacons_guide(&beacons, &view, (nav_goal_nodes){&goal, 1}, &estimate));
        for (nav_node node = 0; (node = map->kind->next_node(&view, node)) != NAV_NO_NODE; node++) {
            EXPECT(nav_estimate_of(&estimate, node) <= distances[node] * (1 + 1e-14), "from %u to %u", node, goal.node);
            guessed += distances[node] < INFINITY ? nav_estimate_of(&estimate, node) : 0;
        }
        nav_free(distances);
    }
    ck_assert(guessed > 0);
    nav_beacons_finish(&beacons);
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, graphs_get_their_cheapest_paths, 0, 20);
    tcase_add_loop_test(tests, grids_get_their_cheapest_paths, 0, 32);
    tcase_add_loop_test(tests, grids_too_tangled_to_contract_get_theirs_over_the_junctions, 0, 12);
    tcase_add_loop_test(tests, grids_with_walls_or_four_moves_get_theirs_by_beacons, 0, 8);
    tcase_add_loop_test(tests, a_hierarchy_is_exact_however_few_nodes_have_labels, 0, 15);
    tcase_add_test(tests, a_hierarchy_that_would_take_too_long_is_given_up);
    tcase_add_loop_test(tests, beacons_on_one_way_arcs_never_overestimate, 0, 5);
}
