#include "tests/unit/support.h"

#include "proto/tables.h"

#include <stdarg.h>
#include <stdio.h>

nav_scratch scratch;
nav_limits limits;
nav_error error;

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = (seed + 1) * 0x9E3779B97F4A7C15;
}

static uint32_t random_bits(void)
{
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(random_state >> 32);
}

uint32_t random_below(uint32_t limit)
{
    return (uint32_t)((uint64_t)random_bits() * limit >> 32);
}

double random_between(double low, double high)
{
    return low + (high - low) * random_bits() * 0x1p-32;
}

nav_table_spec *make_spec(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    nav_table_spec *spec = NULL;
    EXPECT(size < sizeof text && !nav_table_spec_decode((nav_bytes){text, size}, &limits, &spec, &error), "%s: %s",
           text, error.detail);
    return spec;
}

static void run_shuffled(void *context, size_t count, nav_task *task, void *argument)
{
    size_t first = random_below((uint32_t)count);
    for (size_t i = count; i-- > 0;)
        task(argument, (first + i) % count);
}

nav_table *make_table(const nav_table_spec *spec, const nav_map *map, const nav_table *old)
{
    nav_table *table = NULL;
    nav_scratch own = {0};
    EXPECT_OK(nav_table_build(spec, map, old, &(nav_build){&own, &limits, {run_shuffled}}, &table, &error));
    nav_scratch_finish(&own);
    return table;
}

bool try_edit(nav_map **map, nav_edit edit)
{
    nav_map *edited;
    nav_box changed;
    nav_scratch own = {0};
    nav_status status = nav_map_edit(*map, (nav_edits){&edit, 1}, &limits, &own, &edited, &changed, &error);
    nav_scratch_finish(&own);
    if (status != NAV_OK)
        return false;
    nav_map_release(*map);
    *map = edited;
    return true;
}

static void set_up(void)
{
    limits = nav_limits_defaults();
    random_seed(0);
}

static void tear_down(void)
{
    nav_scratch_finish(&scratch);
    ck_assert_uint_eq(nav_memory_used(), 0);
}

int main(int count, char **arguments)
{
    nav_json_setup();
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 0);
    add_tests(tests);
    Suite *suite = suite_create(arguments[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0;
}
