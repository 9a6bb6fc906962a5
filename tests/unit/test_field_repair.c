/* A repaired Fast Marching table against a fresh one, bit for bit. */
#include "engine/tables/field/lattice/lattice_field.h"
#include "tests/unit/random_maps.h"

static nav_table_spec *random_spec(grid_style style, int order)
{
    static const char *const filters[] = {
        "",
        "",
        ",\"agent_radius\":0.9",
        ",\"area_costs\":{\"mud\":2.5}",
        ",\"area_costs\":{\"mud\":0.25}",
        ",\"forbid\":[\"mud\"]",
        ",\"avoid\":[{\"segment\":[[10,0],[30,25]]}]",
    };
    static const char *const shapes[] = {
        "",
        "",
        ",[3,3],[5.5,4],[1,8]",
        ",{\"box\":[[5.2,3],[14,9.7]]}",
        ",{\"circle\":{\"center\":[20,12],\"radius\":4}}",
        ",{\"segment\":[[0,20],[70,2]]}",
    };
    double x = random_between(0, style.width - 1), y = random_between(0, style.height - 1);
    const char *shape = shapes[random_below(NAV_COUNT(shapes))], *filter = filters[random_below(NAV_COUNT(filters))];
    return make_spec("{\"type\":\"fmm\",\"order\":%d,\"goals\":[[%g,%g]%s]%s}", order, x, y, shape, filter);
}

static void expect_same_times(const nav_table *table, const nav_table *expected, int round)
{
    const nav_lattice_field *a = nav_lattice_field_of(table), *b = nav_lattice_field_of(expected);
    for (int y = 0; y < a->lattice.size.y; y++)
        for (int x = 0; x < a->lattice.size.x; x++)
            EXPECT(nav_lattice_field_time(a, (nav_site){{x, y}}) == nav_lattice_field_time(b, (nav_site){{x, y}}),
                   "round %d at %d, %d: %.9g for %.9g", round, x, y, nav_lattice_field_time(a, (nav_site){{x, y}}),
                   nav_lattice_field_time(b, (nav_site){{x, y}}));
}

START_TEST(repairs_follow_any_edits)
{
    enum { ROUNDS = 40 };
    random_seed(_i);
    grid_style style = {.costs = _i % COST_STYLES, .walls = _i / 8 % 2, .blocked = one_in(2) ? 0.01 : 0.15};
    style.width = 20 + (int)random_below(130);
    style.height = 20 + (int)random_below(70);
    nav_map *map = random_grid(style);
    nav_table_spec *spec = random_spec(style, 1 + _i / 4 % 2);
    nav_table *table = make_table(spec, map, NULL);
    int repairs = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t edits = one_in(2) ? 1 : 1 + random_below(4); edits > 0; edits--)
            edit_grid_at_random(&map, style);
        nav_table *next = make_table(spec, map, table), *fresh = make_table(spec, map, NULL);
        repairs += ((nav_field_table *)next)->repaired;
        expect_same_times(next, fresh, round);
        nav_table_release(fresh);
        nav_table_release(table);
        table = next;
    }
    ck_assert_int_ge(repairs, ROUNDS / 4);
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

static void set_block(nav_map **map, nav_cell low, nav_cell high, nav_choice blocked)
{
    nav_edit edit = nav_edit_defaults(NAV_SET_CELLS);
    edit.rect = (nav_cells){(nav_cell[]){low, high}, 2};
    edit.blocked = blocked;
    ck_assert(try_edit(map, edit));
}

START_TEST(a_room_that_is_shut_loses_its_times_and_gets_them_back)
{
    nav_map *map = random_grid((grid_style){150, 140});
    set_block(&map, (nav_cell){130, 120}, (nav_cell){130, 139}, NAV_YES);
    nav_table_spec *spec = make_spec("{\"type\":\"fmm\",\"order\":%d,\"goals\":[[3,3]]}", _i);
    nav_table *open = make_table(spec, map, NULL);
    set_block(&map, (nav_cell){131, 120}, (nav_cell){149, 120}, NAV_YES);
    nav_table *shut = make_table(spec, map, open);
    set_block(&map, (nav_cell){131, 120}, (nav_cell){149, 120}, NAV_NO);
    nav_table *reopened = make_table(spec, map, shut);
    ck_assert(((nav_field_table *)shut)->repaired && ((nav_field_table *)reopened)->repaired);
    ck_assert(isinf(nav_lattice_field_time(nav_lattice_field_of(shut), (nav_site){{140, 130}})));
    ck_assert_ptr_eq(nav_chunks_get(&nav_lattice_field_of(shut)->tiles, 0),
                     nav_chunks_get(&nav_lattice_field_of(open)->tiles, 0));
    expect_same_times(reopened, open, 0);
    nav_table_release(open);
    nav_table_release(shut);
    nav_table_release(reopened);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, repairs_follow_any_edits, 0, 96);
    tcase_add_loop_test(tests, a_room_that_is_shut_loses_its_times_and_gets_them_back, 1, 3);
}
