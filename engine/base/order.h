/* Sorted lists. The comparisons are for qsort and bsearch, over such values or structs that begin with one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline int nav_compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static inline int nav_compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* In sorted keys: the place of the first that is not below this one. */
static inline size_t nav_first_key_from(const uint64_t *keys, size_t count, uint64_t sought)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        low = keys[middle] < sought ? middle + 1 : low;
        high = keys[middle] < sought ? high : middle;
    }
    return low;
}
