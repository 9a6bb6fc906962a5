/* The Fast Marching table: its accuracy, and the paths that descend it. */
#include "engine/tables/field/lattice/lattice_field.h"
#include "tests/unit/random_maps.h"

START_TEST(open_ground_is_exact_near_the_goal_and_close_far_away)
{
    static const nav_point goals[] = {{150, 140}, {0, 0}, {100.5, 70.5}, {63.3, 200.9}};
    nav_point goal = goals[_i / 2];
    int order = 1 + _i % 2;
    nav_map *map = random_grid((grid_style){301, 283});
    nav_table_spec *spec = make_spec("{\"type\":\"fmm\",\"order\":%d,\"goals\":[[%g,%g]]}", order, goal.x, goal.y);
    nav_table *table = make_table(spec, map, NULL);
    for (int y = 0; y < 283; y++) {
        for (int x = 0; x < 301; x++) {
            double exact = hypot(x - goal.x, y - goal.y),
                   time = nav_lattice_field_time(nav_lattice_field_of(table), (nav_site){{x, y}});
            double share = exact <= 8 ? 1e-7 : order == 2 && exact >= 20 ? 0.0025 : 0.02;
            EXPECT(close_to(time, exact, share), "at %d, %d: %.9g for %.9g", x, y, time, exact);
        }
    }
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

static void expect_descent(const nav_lattice_field *field, nav_view *view, nav_spot start, bool reachable)
{
    nav_descent descent;
    EXPECT_OK(nav_lattice_field_descend(field, view, start, NAV_ANY_HEADING, &descent));
    nav_points path = descent.points;
    uint32_t goal = descent.goal;
    EXPECT((path.count > 0) == reachable, "from %g, %g", start.point.x, start.point.y);
    if (!reachable)
        return;
    EXPECT(goal < field->goals.count && nav_same_point(path.items[0], start.point), "from %g, %g", start.point.x,
           start.point.y);
    EXPECT(nav_distance(path.items[path.count - 1], field->goals.items[goal].points[0]) < 1e-9, "");
    for (size_t i = 1; i < path.count; i++)
        EXPECT(nav_view_line_cost(view, path.items[i - 1], path.items[i]) < INFINITY, "%g, %g to %g, %g",
               path.items[i - 1].x, path.items[i - 1].y, path.items[i].x, path.items[i].y);
}

START_TEST(every_descent_arrives_without_touching_a_wall)
{
    random_seed(_i);
    nav_map *map = random_grid((grid_style){75, 67, _i % 3 * 0.12 + 0.01, _i % COST_STYLES, _i / 8 % 2});
    const nav_grid *grid = nav_grid_of(map);
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    nav_node goals[2] = {random_node(&view), random_node(&view)};
    nav_point a = nav_map_position(map, goals[0]), b = nav_map_position(map, goals[1]);
    nav_table_spec *spec = make_spec("{\"type\":\"fmm\",\"order\":%d,\"goals\":[[%g,%g],[%g,%g]]}", 1 + _i / 4 % 2, a.x,
                                     a.y, b.x + 0.25, b.y - 0.375);
    nav_table *table = make_table(spec, map, NULL);
    double *to_a = slow_distances(&view, goals[0]), *to_b = slow_distances(&view, goals[1]);
    for (nav_node node = 0; node < map->node_limit; node++) {
        nav_cell cell = nav_grid_cell(grid, node);
        nav_scratch_reset(&scratch);
        EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
        if (!map->kind->is_walkable(&view, node))
            continue;
        nav_spot start = {node, {cell.x, cell.y, 0}};
        if (one_in(2))
            start.point = (nav_point){cell.x + random_between(-0.49, 0.49), cell.y + random_between(-0.49, 0.49), 0};
        expect_descent(nav_lattice_field_of(table), &view, start, to_a[node] < INFINITY || to_b[node] < INFINITY);
    }
    nav_free(to_a);
    nav_free(to_b);
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

START_TEST(a_march_towards_one_start_gives_it_the_time_of_the_whole_field)
{
    random_seed(_i);
    nav_map *map = random_grid((grid_style){270, 200, 0.2, _i % EXTREME_COSTS, true});
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    nav_point goal = nav_map_position(map, random_node(&view));
    nav_table_spec *spec = make_spec("{\"type\":\"fmm\",\"goals\":[[%g,%g]]}", goal.x, goal.y);
    nav_table *table = make_table(spec, map, NULL);
    for (int i = 0; i < 20; i++) {
        nav_node start = random_node(&view);
        nav_cell cell = nav_grid_cell(nav_grid_of(map), start);
        nav_lattice_field field;
        size_t accepted;
        EXPECT_OK(nav_lattice_field_init_towards(&field, &view, spec->goals, start, &accepted));
        ck_assert(nav_lattice_field_time(&field, (nav_site){{cell.x, cell.y}}) ==
                  nav_lattice_field_time(nav_lattice_field_of(table), (nav_site){{cell.x, cell.y}}));
        nav_lattice_field_finish(&field);
    }
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, open_ground_is_exact_near_the_goal_and_close_far_away, 0, 8);
    tcase_add_loop_test(tests, every_descent_arrives_without_touching_a_wall, 0, 16);
    tcase_add_loop_test(tests, a_march_towards_one_start_gives_it_the_time_of_the_whole_field, 0, 6);
}
