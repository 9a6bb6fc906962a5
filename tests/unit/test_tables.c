/* What every type of table must do: be saved and loaded, and fail cleanly for lack of memory or time. */
#include "proto/formats/formats.h"
#include "tests/unit/random_maps.h"

#include <stdio.h>

enum { SAMPLES = 11 };

static const grid_style terrain = {90, 70, 0.1, REAL_COSTS, true};
static const grid_style patches = {30, 20, 0.02, TIED_COSTS};
static const nav_map *subject;

static double any_cost(uint32_t from, uint32_t to)
{
    return random_between(1, 100);
}

static double even_cost(uint32_t from, uint32_t to)
{
    return random_between(10, 21);
}

/* The first three take the three ways to a Floyd-Warshall table, and the last four the forms of an index. */
static nav_table_spec *make_sample(int sample, nav_map **map)
{
    if (sample == 0 || sample == 3 || sample == 7)
        *map = random_graph(70, 100, TIED_COSTS);
    else if (sample == 8 || sample == 10)
        *map = random_grid(patches);
    else
        *map = sample < 3 ? make_graph(130, sample == 1 ? any_cost : even_cost) : random_grid(terrain);
    subject = *map;
    if (sample < 3)
        return make_spec("{\"type\":\"floyd_warshall\"}");
    if (sample >= 7) {
        nav_table_spec *spec = make_spec("{\"type\":\"index\"}");
        spec->without_hierarchy = sample == 10;
        return spec;
    }
    if (sample < 5)
        return make_spec("{\"type\":\"clusters\"}");
    return make_spec("{\"type\":\"fmm\",\"goals\":[[9,9],{\"box\":[[60,60],[70,66]]}],\"agent_radius\":%g}",
                     sample == 5 ? 0 : 0.6);
}

static nav_status append(void *context, const void *bytes, size_t size)
{
    nav_write_bytes(context, bytes, size);
    return nav_writer_status(context);
}

static nav_writer saved(const nav_table *table)
{
    nav_writer out = {0};
    EXPECT_OK(nav_table_save(table, &(nav_sink){append, &out}));
    return out;
}

static nav_status take(void *context, void *bytes, size_t size)
{
    nav_writer *left = context;
    if (size > left->size)
        return NAV_MALFORMED;
    memcpy(bytes, left->bytes, size);
    left->bytes += size;
    left->size -= size;
    return NAV_OK;
}

static nav_status load(const nav_table_spec *spec, nav_writer bytes, nav_table **table)
{
    return nav_table_load(spec, subject, &(nav_source){take, &bytes}, &(nav_build){&scratch, &limits}, table);
}

static void expect_same_bytes(const nav_table *table, const nav_table *expected)
{
    nav_writer a = saved(table), b = saved(expected);
    ck_assert(a.size == b.size && a.size > 0 && memcmp(a.bytes, b.bytes, a.size) == 0);
    nav_free(a.bytes);
    nav_free(b.bytes);
}

static nav_path path_by(const nav_table *table, nav_node from, nav_node to)
{
    const nav_map *map = table->map;
    nav_context context = {.map = map, .limits = &limits, .scratch = &scratch};
    bool is_index = table->spec->type == NAV_INDEX_TABLE;
    context.index = is_index ? table : NULL;
    context.field = context.all_pairs = context.clusters = is_index ? NULL : table;
    nav_path_query query = nav_path_query_defaults();
    query.descends = table->spec->type == NAV_FMM_TABLE;
    for (int end = 0; end < 2 - query.descends; end++) {
        nav_node node = end ? to : from;
        *(end ? &query.to : &query.from) = map->dimensions ? (nav_place){NULL, nav_map_position(map, node), 2}
                                                           : (nav_place){map->kind->node_id(map, node)};
    }
    if (!query.descends && !is_index)
        query.algorithm = table->spec->type == NAV_CLUSTERS_TABLE ? NAV_ASTAR : NAV_FLOYD_WARSHALL;
    if (table->spec->type == NAV_CLUSTERS_TABLE)
        query.heuristic = NAV_HEURISTIC_CLUSTER;
    nav_path path;
    EXPECT_OK(nav_find_path(&context, &query, &path, &error));
    return path;
}

START_TEST(a_loaded_table_answers_as_the_saved_one)
{
    nav_map *map;
    nav_table_spec *spec = make_sample(_i, &map);
    nav_table *table = make_table(spec, map, NULL), *loaded;
    nav_writer bytes = saved(table);
    EXPECT_OK(load(spec, bytes, &loaded));
    expect_same_bytes(loaded, table);
    ck_assert_uint_eq(loaded->bytes, table->bytes);
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    int found = 0;
    for (int i = 0; i < 50; i++) {
        nav_node from = random_node(&view), to = random_node(&view);
        nav_path a = path_by(table, from, to), b = path_by(loaded, from, to);
        ck_assert(a.found == b.found && a.cost == b.cost && a.expanded == b.expanded);
        found += a.found;
    }
    ck_assert_int_ge(found, 10);
    nav_table_release(loaded);
    for (size_t size = 0; size < bytes.size; size += bytes.size / 7) {
        ck_assert_int_eq(load(spec, (nav_writer){bytes.bytes, size}, &loaded), NAV_MALFORMED);
        ck_assert_ptr_null(loaded);
    }
    nav_free(bytes.bytes);
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

/* The ground round a rectangle. */
static nav_map *ring_of(const char *polygons)
{
    char text[256];
    int size = snprintf(text, sizeof text,
                        "{\"kind\":\"mesh\",\"vertices\":[[0,0],[9,0],[9,9],[0,9],[1,2],[7,2],[7,4],[1,4]],"
                        "\"polygons\":[%s]}",
                        polygons);
    nav_upload upload = {{text, (size_t)size}, &limits, &scratch, &error};
    EXPECT_OK(nav_formats->read(&upload));
    return upload.map;
}

START_TEST(a_saved_table_is_refused_once_its_mesh_is_cut_differently)
{
    nav_map *before = ring_of("[0,1,5,4],[1,2,6,5],[2,3,7,6],[3,0,4,7]");
    nav_map *after = ring_of("[0,1,4],[1,5,4],[1,2,5],[2,6,5],[2,3,6],[3,7,6],[3,0,7],[0,4,7]");
    nav_table_spec *spec = make_spec(_i ? "{\"type\":\"index\"}" : "{\"type\":\"fmm\",\"goals\":[[8,8]]}");
    nav_table *table = make_table(spec, before, NULL), *loaded;
    nav_writer bytes = saved(table);
    subject = before;
    EXPECT_OK(load(spec, bytes, &loaded));
    nav_table_release(loaded);
    subject = after;
    ck_assert_int_eq(load(spec, bytes, &loaded), NAV_MALFORMED);
    nav_free(bytes.bytes);
    nav_table_release(table);
    nav_table_spec_release(spec);
    nav_map_release(before);
    nav_map_release(after);
}

static long countdown;

static bool fail_once(void)
{
    return countdown-- == 0;
}

static bool expire_from_then_on(void *context)
{
    return countdown-- <= 0;
}

/* Fails each allocation, or each look at the clock, in turn. Returns how many builds failed. */
static long fail_in_turn(const nav_table_spec *spec, const nav_table *old, nav_status failure)
{
    nav_table *expected = make_table(spec, subject, old), *table = NULL;
    long turn = 0;
    for (;; turn += 1 + turn / 100) {
        size_t used = nav_memory_used();
        nav_scratch own = {.deadline = {failure == NAV_TIMEOUT ? expire_from_then_on : NULL}};
        countdown = turn;
        nav_memory_set_veto(failure == NAV_NO_MEMORY ? fail_once : NULL);
        nav_status status = nav_table_build(spec, subject, old, &(nav_build){&own, &limits}, &table, &error);
        nav_memory_set_veto(NULL);
        nav_scratch_finish(&own);
        if (status == NAV_OK)
            break;
        EXPECT(status == failure && !table && nav_memory_used() == used, "turn %ld: %d", turn, status);
    }
    ck_assert_int_ge(countdown, 0);
    expect_same_bytes(table, expected);
    nav_table_release(table);
    nav_table_release(expected);
    return turn;
}

START_TEST(a_build_or_repair_that_fails_leaves_nothing_behind)
{
    nav_map *map;
    nav_table_spec *spec = make_sample(_i / 2, &map);
    nav_status failure = _i % 2 ? NAV_TIMEOUT : NAV_NO_MEMORY;
    ck_assert_int_gt(fail_in_turn(spec, NULL, failure), 0);
    nav_table *old = make_table(spec, map, NULL);
    for (int i = 0; i < 4; i++) {
        if (nav_grid_of(map))
            edit_grid_at_random(&map, _i / 2 == 8 || _i / 2 == 10 ? patches : terrain);
        else
            edit_graph_at_random(&map, REAL_COSTS);
    }
    subject = map;
    ck_assert_int_gt(fail_in_turn(spec, old, failure), 0);
    nav_table_release(old);
    nav_table_spec_release(spec);
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_loaded_table_answers_as_the_saved_one, 0, SAMPLES);
    tcase_add_loop_test(tests, a_saved_table_is_refused_once_its_mesh_is_cut_differently, 0, 2);
    tcase_add_loop_test(tests, a_build_or_repair_that_fails_leaves_nothing_behind, 0, 2 * SAMPLES);
}
