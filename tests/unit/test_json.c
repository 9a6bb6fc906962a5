/* Parsing JSON, and decoding it into queries. */
#include "proto/queries.h"
#include "tests/unit/support.h"

static json_t *value;

static nav_status parse(const char *text)
{
    nav_error_clear(&error);
    return nav_json_parse(&scratch.arena, (nav_bytes){text, strlen(text)}, &value, &error);
}

START_TEST(a_byte_order_mark_is_skipped_and_utf16_is_named)
{
    EXPECT_OK(parse("\xEF\xBB\xBF{\"a\":2}"));
    ck_assert_int_eq(json_integer_value(json_object_get(value, "a")), 2);
    ck_assert_int_eq(nav_json_parse(&scratch.arena, (nav_bytes){"\xFF\xFE{\0}\0", 6}, &value, &error), NAV_MALFORMED);
    ck_assert_ptr_nonnull(strstr(error.detail, "UTF-16"));
}

START_TEST(what_is_not_json_is_malformed)
{
    static const char *const texts[] = {"",        "{",     "{} {}",    "{\"a\":1,\"a\":2}",
                                        "[1e999]", "[NaN]", "\"\xff\"", "\"\\u0000\""};
    for (size_t i = 0; i < NAV_COUNT(texts); i++)
        EXPECT(parse(texts[i]) == NAV_MALFORMED && error.detail[0], "%s", texts[i]);
    ck_assert_int_eq(parse("{\n\"a\":1,\n}"), NAV_MALFORMED);
    ck_assert_uint_eq(error.line, 3);
}

START_TEST(deep_nesting_is_refused)
{
    static char text[100001];
    memset(text, '[', 50000);
    memset(text + 50000, ']', 50000);
    ck_assert_int_eq(parse(text), NAV_MALFORMED);
}

START_TEST(a_parse_survives_running_out_of_memory)
{
    nav_writer text = {0};
    for (int i = 0; i < 300; i++)
        nav_write_format(&text, "%c{\"name\":\"node %d\",\"pos\":[1.5,2]}", i ? ',' : '[', i);
    nav_write_bytes(&text, "]", 2);
    size_t budget = nav_memory_used();
    for (nav_status status = NAV_NO_MEMORY; status != NAV_OK; budget += 1000) {
        nav_arena_finish(&scratch.arena);
        nav_memory_set_budget(budget);
        status = parse(text.bytes);
        EXPECT(status == NAV_OK || status == NAV_NO_MEMORY, "%d", status);
    }
    ck_assert(json_array_size(value) == 300 && budget > 2 * text.capacity);
    nav_free(text.bytes);
}

START_TEST(only_finite_decimals_are_numbers)
{
    double number;
    ck_assert(nav_text_to_number((nav_bytes){"-1.5e2,", 6}, &number) && number == -150);
    static const char *const texts[] = {"", "1,2", "0x10", "inf", "nan", "1e999", "1 ", "-"};
    for (size_t i = 0; i < NAV_COUNT(texts); i++)
        EXPECT(!nav_text_to_number((nav_bytes){texts[i], strlen(texts[i])}, &number), "%s", texts[i]);
}

static nav_status decode_path(const char *text, nav_query *query)
{
    EXPECT_OK(parse(text));
    return nav_query_decode(&(nav_decoding){&scratch.arena, &limits, &error}, nav_query_type_named("path"), value,
                            false, query);
}

START_TEST(a_query_takes_shorthands_and_defaults)
{
    nav_query query;
    EXPECT_OK(decode_path("{\"from\":7.0,\"to\":[1,2.5],\"weight\":null,\"algorithm\":\"jps\"}", &query));
    ck_assert_str_eq(query.path.from.id, "7");
    ck_assert(query.path.to.dimensions == 2 && query.path.to.point.x == 1 && query.path.to.point.y == 2.5);
    ck_assert(query.path.weight == 1 && query.path.algorithm == NAV_JPS && query.timeout_ms == NAV_DEFAULT_TIMEOUT_MS);
}

START_TEST(a_bad_member_is_pointed_at)
{
    static const char *const cases[][2] = {
        {"{\"from\":1,\"to\":2,\"weight\":0.5}", "/weight"},
        {"{\"from\":1,\"to\":2,\"algorithm\":\"best\"}", "/algorithm"},
        {"{\"from\":1,\"to\":2,\"a/b~\":1}", "/a~1b~0"},
        {"{\"from\":1,\"to_any\":[2,true]}", "/to_any/1"},
    };
    nav_query query;
    ck_assert_int_eq(decode_path(cases[_i][0], &query), NAV_INVALID);
    ck_assert_str_eq(error.pointer, cases[_i][1]);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_byte_order_mark_is_skipped_and_utf16_is_named);
    tcase_add_test(tests, what_is_not_json_is_malformed);
    tcase_add_test(tests, deep_nesting_is_refused);
    tcase_add_test(tests, a_parse_survives_running_out_of_memory);
    tcase_add_test(tests, only_finite_decimals_are_numbers);
    tcase_add_test(tests, a_query_takes_shorthands_and_defaults);
    tcase_add_loop_test(tests, a_bad_member_is_pointed_at, 0, 4);
}
