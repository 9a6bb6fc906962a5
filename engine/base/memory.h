/* The one allocator. It counts what is in use and refuses what would pass the budget. Any thread may call it. */
#pragma once

#include "engine/base/status.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Each returns NULL on overflow, past the budget, or when the system has no more. */
void *nav_alloc(size_t count, size_t size);
void *nav_alloc_zeroed(size_t count, size_t size);
void *nav_resize(void *block, size_t count, size_t size);
void *nav_duplicate(const void *block, size_t size);
void nav_free(void *block);

size_t nav_memory_used(void);
size_t nav_memory_budget(void);
void nav_memory_set_budget(size_t bytes);

/* Whether the calling thread could allocate this much now: lets a large job refuse before it starts. */
bool nav_memory_has_room(size_t bytes);

/* Keeps the calling thread out of the budget's last eighth, so that maps and tables cannot starve queries. */
void nav_memory_leave_reserve(void);

/*
 * Called, on any thread, when something does not fit the budget. It frees some memory, or returns false. Set it, or
 * NULL, while no other thread allocates.
 */
typedef bool nav_reclaimer(void *context);
void nav_memory_set_reclaimer(nav_reclaimer *reclaimer, void *context);

/* `veto` is asked before each allocation, and fails it by returning true. NULL removes it. */
void nav_memory_set_veto(bool (*veto)(void));

/* A growing array. All zeros is an empty one; nav_free(array.items) ends it. */
#define NAV_ARRAY(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* `items` is the address of the array's pointer. */
bool nav_array_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* Each is false when memory runs out, and leaves the array as it was. */
#define NAV_RESERVE(array, needed)    \
    ((needed) <= (array)->capacity || \
     nav_array_grow(&(array)->items, &(array)->capacity, needed, sizeof(__typeof__(*(array)->items))))
#define NAV_PUSH(array, ...) \
    (NAV_RESERVE(array, (array)->count + 1) && ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* A count of owners, which starts at 1. */
typedef atomic_uint nav_refs;

static inline void nav_refs_add(nav_refs *refs)
{
    atomic_fetch_add_explicit(refs, 1, memory_order_relaxed);
}

/* True for the last owner, who frees the object. */
static inline bool nav_refs_drop(nav_refs *refs)
{
    return atomic_fetch_sub_explicit(refs, 1, memory_order_acq_rel) == 1;
}

static inline bool nav_refs_sole(nav_refs *refs)
{
    return atomic_load_explicit(refs, memory_order_acquire) == 1;
}
