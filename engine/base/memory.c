#include "engine/base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

static atomic_size_t used;
static size_t budget = SIZE_MAX / 2;
static bool (*vetoes)(void);
static nav_reclaimer *reclaims;
static void *reclaimer_context;
static _Thread_local bool leaves_reserve;

static size_t ceiling(void)
{
    return leaves_reserve ? budget - budget / 8 : budget;
}

static bool reclaim(size_t bytes)
{
    return reclaims && bytes <= ceiling() && reclaims(reclaimer_context);
}

/* Counts before allocating, so that two threads cannot both take the last room. */
static bool claim(size_t bytes)
{
    if (bytes > budget || (vetoes && vetoes()))
        return false;
    do {
        if (atomic_fetch_add_explicit(&used, bytes, memory_order_relaxed) + bytes <= ceiling())
            return true;
        atomic_fetch_sub_explicit(&used, bytes, memory_order_relaxed);
    } while (reclaim(bytes));
    return false;
}

/* Replaces the claim with what the block really holds. */
static void *settle(void *block, size_t claimed)
{
    size_t held = malloc_usable_size(block);
    atomic_fetch_add_explicit(&used, held - claimed, memory_order_relaxed);
    if (held >= 2 * HUGE_PAGE) {
        /* Large blocks are work arrays, whose page faults would cost as much as the work. */
        size_t skipped = -(uintptr_t)block % HUGE_PAGE;
        madvise((char *)block + skipped, (held - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return block;
}

static size_t total(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return SIZE_MAX;
    return bytes ? bytes : 1;
}

void *nav_alloc(size_t count, size_t size)
{
    size_t bytes = total(count, size);
    return claim(bytes) ? settle(malloc(bytes), bytes) : NULL;
}

void *nav_alloc_zeroed(size_t count, size_t size)
{
    size_t bytes = total(count, size);
    return claim(bytes) ? settle(calloc(1, bytes), bytes) : NULL;
}

void *nav_resize(void *block, size_t count, size_t size)
{
    size_t bytes = total(count, size), held = malloc_usable_size(block);
    size_t more = bytes > held ? bytes - held : 0;
    if (!claim(more))
        return NULL;
    void *moved = realloc(block, bytes);
    return settle(moved, moved ? more + held : more);
}

void *nav_duplicate(const void *block, size_t size)
{
    void *copy = nav_alloc(1, size);
    return copy && size ? memcpy(copy, block, size) : copy;
}

void nav_free(void *block)
{
    if (!block)
        return;
    atomic_fetch_sub_explicit(&used, malloc_usable_size(block), memory_order_relaxed);
    free(block);
}

size_t nav_memory_used(void)
{
    return atomic_load_explicit(&used, memory_order_relaxed);
}

size_t nav_memory_budget(void)
{
    return budget;
}

void nav_memory_set_budget(size_t bytes)
{
    budget = bytes;
}

bool nav_memory_has_room(size_t bytes)
{
    while (bytes > budget || nav_memory_used() + bytes > ceiling())
        if (!reclaim(bytes))
            return false;
    return true;
}

void nav_memory_leave_reserve(void)
{
    leaves_reserve = true;
}

void nav_memory_set_reclaimer(nav_reclaimer *reclaimer, void *context)
{
    reclaims = reclaimer;
    reclaimer_context = context;
}

void nav_memory_set_veto(bool (*veto)(void))
{
    vetoes = veto;
}

bool nav_array_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t grown = *capacity + *capacity / 2 + 16;
    if (grown < needed)
        grown = needed;
    void *block;
    memcpy(&block, items, sizeof block);
    block = nav_resize(block, grown, size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
