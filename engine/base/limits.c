#include "engine/base/limits.h"

#include <inttypes.h>

#define RULE(name, flag, preset, greatest, counts) {flag, preset, greatest, counts},
const nav_limit_rule nav_limit_rules[NAV_LIMIT_COUNT] = {NAV_LIMITS(RULE)};

nav_limits nav_limits_defaults(void)
{
    nav_limits limits;
    for (size_t i = 0; i < NAV_LIMIT_COUNT; i++)
        limits.most[i] = nav_limit_rules[i].preset;
    return limits;
}

nav_limits nav_limits_widest(void)
{
    nav_limits limits;
    for (size_t i = 0; i < NAV_LIMIT_COUNT; i++)
        limits.most[i] = nav_limit_rules[i].greatest;
    return limits;
}

void nav_limit_describe(const nav_limits *limits, nav_limit limit, double amount, nav_error *error)
{
    nav_error_describe(error, "%.15g is past the limit of %" PRIu64 " %s (--%s)", amount, limits->most[limit],
                       nav_limit_rules[limit].counts, nav_limit_rules[limit].flag);
}
