/* Numbers and strings in replies. */
#include "proto/writer.h"
#include "tests/unit/support.h"

#include <stdlib.h>

static nav_writer out;

/* Empties the writer. The text lasts as long as the scratch. */
static const char *written(void)
{
    ck_assert(!out.failed);
    const char *text = nav_arena_text(&scratch.arena, out.bytes, out.size);
    nav_free(out.bytes);
    out = (nav_writer){0};
    return text;
}

START_TEST(numbers_have_six_decimals_and_no_more_than_they_need)
{
    static const struct {
        double number;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "0"},
        {-4e-7, "0"},
        {-6e-7, "-0.000001"},
        {7, "7"},
        {-1200, "-1200"},
        {0.05, "0.05"},
        {M_SQRT2, "1.414214"},
        {9.9999996, "10"},
        {1000000000.000001, "1000000000.000001"},
        {999999999999999, "999999999999999"},
        {1e18, "1e+18"},
        {INFINITY, "null"},
        {NAN, "null"},
    };
    for (size_t i = 0; i < NAV_COUNT(cases); i++) {
        nav_write_number(&out, cases[i].number);
        const char *text = written();
        ck_assert_str_eq(text, cases[i].text);
    }
}

START_TEST(numbers_read_back_within_half_a_millionth_or_exactly)
{
    for (int i = 0; i < 5000; i++) {
        double number = pow(10, random_between(-9, 19)) * (i % 2 ? 1 : -1);
        nav_write_number(&out, number);
        EXPECT(fabs(strtod(written(), NULL) - number) <= 5.000001e-7 + fabs(number) * 0x1p-52, "%.17g", number);
        out.unrounded = true;
        nav_write_number(&out, number);
        EXPECT(strtod(written(), NULL) == number, "%.17g", number);
    }
}

START_TEST(strings_are_escaped)
{
    nav_write_string(&out, "a\"b\\c\n\x01\x7f é");
    nav_write_untrusted(&out, "é");
    nav_write_untrusted(&out, "a\xff\xc3");
    nav_write_string(&out, "");
    const char *text = written();
    ck_assert_str_eq(text, "\"a\\\"b\\\\c\\u000a\\u0001\\u007f é\"\"é\"\"a?\?\"\"\"");
}

START_TEST(members_and_items_get_their_commas)
{
    nav_write(&out, "{");
    nav_write_key(&out, "path");
    nav_write_points(&out, (nav_points){(nav_point[]){{1, 2, 3}, {4, 5.5, 6}}, 2}, 3);
    nav_write_key(&out, "changed");
    nav_write_box(&out, nav_box_empty(), 2);
    nav_write_key(&out, "version");
    nav_write_count(&out, UINT64_MAX);
    const char *text = written();
    ck_assert_str_eq(text, "{\"path\":[[1,2,3],[4,5.5,6]],\"changed\":null,\"version\":18446744073709551615");
}

START_TEST(a_failure_sticks)
{
    nav_memory_set_budget(5000);
    for (int i = 0; i < 2000; i++)
        nav_write_number(&out, 1234.5);
    size_t size = out.size;
    nav_memory_set_budget(SIZE_MAX / 2);
    nav_write(&out, "x");
    ck_assert(nav_writer_status(&out) == NAV_NO_MEMORY && out.size == size && size <= 5000);
    nav_free(out.bytes);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_have_six_decimals_and_no_more_than_they_need);
    tcase_add_test(tests, numbers_read_back_within_half_a_millionth_or_exactly);
    tcase_add_test(tests, strings_are_escaped);
    tcase_add_test(tests, members_and_items_get_their_commas);
    tcase_add_test(tests, a_failure_sticks);
}
