/* A four-way min-heap of nodes. A better key is pushed as a new entry; the caller skips the outdated one. */
#pragma once

#include "engine/base/memory.h"

#include <math.h>
#include <stdint.h>

typedef struct {
    double key;
    uint32_t node;
} nav_heap_entry;

typedef NAV_ARRAY(nav_heap_entry) nav_heap;

/* False when memory runs out. */
static inline bool nav_heap_push(nav_heap *heap, double key, uint32_t node)
{
    if (!NAV_RESERVE(heap, heap->count + 4)) /* room for the padding that pop writes */
        return false;
    nav_heap_entry *entries = heap->items;
    size_t at = heap->count++;
    while (at > 0 && key < entries[(at - 1) / 4].key) {
        entries[at] = entries[(at - 1) / 4];
        at = (at - 1) / 4;
    }
    entries[at] = (nav_heap_entry){key, node};
    return true;
}

static inline nav_heap_entry nav_heap_pop(nav_heap *heap)
{
    nav_heap_entry *entries = heap->items;
    size_t count = --heap->count, at = 0;
    nav_heap_entry top = entries[0], last = entries[count];
    /* With the last family padded, the least of four is found without a branch to mispredict. */
    entries[count].key = entries[count + 1].key = entries[count + 2].key = INFINITY;
    for (size_t first = 1; first < count; first = 4 * at + 1) {
        size_t left = first + (entries[first + 1].key < entries[first].key);
        size_t right = first + 2 + (entries[first + 3].key < entries[first + 2].key);
        size_t least = left + ((right - left) & -(size_t)(entries[right].key < entries[left].key));
        if (last.key <= entries[least].key)
            break;
        entries[at] = entries[least];
        at = least;
    }
    entries[at] = last;
    return top;
}
