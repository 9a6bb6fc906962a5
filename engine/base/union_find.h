/* Disjoint sets over an array that the caller owns. A set is named by its lowest member. */
#pragma once

#include <stdint.h>

static inline void nav_sets_init(uint32_t *sets, uint32_t count)
{
    for (uint32_t member = 0; member < count; member++)
        sets[member] = member;
}

static inline uint32_t nav_set_of(uint32_t *sets, uint32_t member)
{
    while (sets[member] != member) {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    return member;
}

static inline void nav_sets_join(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = nav_set_of(sets, a);
    b = nav_set_of(sets, b);
    sets[a < b ? b : a] = a < b ? a : b;
}
