#include "engine/search/steps.h"

nav_status nav_frontier_init(nav_frontier *frontier, nav_search *search)
{
    nav_scratch *scratch = search->view->scratch;
    NAV_TRY(nav_search_begin(search));
    *frontier = (nav_frontier){scratch, -1, search->estimate.consistent && !search->greedy, .next = INT64_MAX};
    scratch->waiters.count = 0;
    for (size_t i = 0; i < search->start_count; i++) {
        nav_mark *mark = nav_marks_touch(&scratch->marks, search->starts[i]);
        if (!mark ||
            !nav_frontier_push(frontier, nav_estimate_of(&search->estimate, search->starts[i]), search->starts[i]))
            return NAV_NO_MEMORY;
        mark->cost = 0;
    }
    return NAV_OK;
}

void nav_frontier_expect(nav_frontier *frontier, double span)
{
    frontier->per_key = frontier->keys_never_fall && span > 1e-100 ? (NAV_BUCKETS - 2) / span : 0;
}

static int64_t next_filled(const nav_frontier *frontier)
{
    for (int64_t bucket = frontier->current;; bucket = (bucket | 63) + 1) {
        uint64_t ahead = frontier->filled[(size_t)bucket % NAV_BUCKETS / 64] >> (size_t)bucket % 64;
        if (ahead)
            return bucket + __builtin_ctzll(ahead);
    }
}

void nav_frontier_spill(nav_frontier *frontier)
{
    nav_scratch *scratch = frontier->scratch;
    size_t slot = (size_t)frontier->next % NAV_BUCKETS;
    for (uint32_t place = frontier->heads[slot]; place;) {
        nav_waiter *waiter = &scratch->waiters.items[place - 1];
        if (!nav_mark_closed(nav_marks_at(&scratch->marks, waiter->node)))
            nav_heap_push(&scratch->heap, waiter->key, waiter->node);
        uint32_t next = waiter->next;
        waiter->next = frontier->unused;
        frontier->unused = place;
        frontier->waiting--;
        place = next;
    }
    frontier->filled[slot / 64] &= ~(1ULL << slot % 64);
    frontier->current = frontier->next;
    frontier->next = frontier->waiting ? next_filled(frontier) : INT64_MAX;
}
