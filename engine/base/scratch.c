#include "engine/base/scratch.h"

#define MOST_KEPT ((size_t)32 << 20)

double *nav_scratch_infinities(nav_scratch *scratch, size_t count)
{
    if (!NAV_RESERVE(&scratch->infinities, count + 1))
        return NULL;
    while (scratch->infinities.count < count)
        scratch->infinities.items[scratch->infinities.count++] = INFINITY;
    return scratch->infinities.items;
}

void nav_scratch_reset(nav_scratch *scratch)
{
    size_t held = scratch->marks.pages.count * NAV_MARKS_PER_PAGE * sizeof(nav_mark) +
                  scratch->heap.capacity * sizeof(nav_heap_entry) + scratch->stack.capacity * sizeof(nav_node) +
                  scratch->waiters.capacity * sizeof(nav_waiter) + scratch->infinities.capacity * sizeof(double);
    if (held > MOST_KEPT || held > nav_memory_budget() / 64)
        nav_scratch_finish(scratch);
    else
        nav_arena_reset(&scratch->arena);
    scratch->effort = 0;
}

void nav_scratch_finish(nav_scratch *scratch)
{
    nav_arena_finish(&scratch->arena);
    nav_marks_finish(&scratch->marks);
    nav_free(scratch->heap.items);
    nav_free(scratch->stack.items);
    nav_free(scratch->waiters.items);
    nav_free(scratch->infinities.items);
    *scratch = (nav_scratch){.deadline = scratch->deadline};
}
