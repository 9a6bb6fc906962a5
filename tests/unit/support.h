/* What the unit tests share. Each test starts with a fresh scratch and its own seed, and must free all it allocates. */
#pragma once

#include "engine/queries/query.h"

#include <check.h>

/* Check's own assertions write to a pipe even when they pass, which is too slow for millions of them. */
#define EXPECT(condition, ...)                             \
    do {                                                   \
        if (!(condition))                                  \
            ck_abort_msg("not as expected: " __VA_ARGS__); \
    } while (0)

#define EXPECT_OK(call)                                      \
    do {                                                     \
        nav_status outcome = (call);                         \
        EXPECT(outcome == NAV_OK, "%s: %d", #call, outcome); \
    } while (0)

/* Each test file defines this. */
void add_tests(TCase *tests);

extern nav_scratch scratch;
extern nav_limits limits;
extern nav_error error;

void random_seed(uint64_t seed);
uint32_t random_below(uint32_t limit);
double random_between(double low, double high);

static inline bool one_in(uint32_t count)
{
    return random_below(count) == 0;
}

/* Equal, or apart by at most this share of the expected value. */
static inline bool close_to(double value, double expected, double share)
{
    return value == expected || (isfinite(expected) && fabs(value - expected) <= share * fabs(expected));
}

/* From a JSON definition. */
nav_table_spec *make_spec(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* `old` may be NULL. Tasks run in a random order, as threads might take them. */
nav_table *make_table(const nav_table_spec *spec, const nav_map *map, const nav_table *old);
/* Replaces *map with its next version. False, with the map as it was, if the edit is refused. */
bool try_edit(nav_map **map, nav_edit edit);
