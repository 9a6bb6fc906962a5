/*
 * The open list of a best-first search. Nodes that tie with the one in hand go first, from a stack. Those a little
 * later wait unsorted in a ring of buckets, and enter the heap only when their bucket is due, if they are still open.
 * So the heap stays small, and the order is exact whatever the buckets' width.
 */
#pragma once

#include "engine/search/search.h"

enum { NAV_BUCKETS = 1024 };

typedef struct {
    nav_scratch *scratch;
    double key;
    bool keys_never_fall;
    double per_key;        /* buckets in a unit of key; 0 sends everything to the heap */
    int64_t current, next; /* the buckets of the key in hand, and of the earliest that waits */
    size_t waiting;
    uint32_t unused; /* a list of the scratch's waiters, which are counted from 1 */
    uint64_t filled[NAV_BUCKETS / 64];
    uint32_t heads[NAV_BUCKETS]; /* of those that are filled */
} nav_frontier;

/* Opens the search's starts. */
nav_status nav_frontier_init(nav_frontier *frontier, nav_search *search);
/* Before the first pop: says how far most keys will lie past the one in hand, which puts the buckets to use. */
void nav_frontier_expect(nav_frontier *frontier, double span);
/* Moves the earliest bucket's open nodes to the heap. */
void nav_frontier_spill(nav_frontier *frontier);

static inline int64_t nav_frontier_bucket(const nav_frontier *frontier, double key)
{
    return (int64_t)nav_min(key * frontier->per_key, 0x1p62);
}

static inline bool nav_frontier_wait(nav_frontier *frontier, int64_t bucket, double key, nav_node node)
{
    nav_scratch *scratch = frontier->scratch;
    uint32_t place = frontier->unused;
    if (place)
        frontier->unused = scratch->waiters.items[place - 1].next;
    else if (NAV_RESERVE(&scratch->waiters, scratch->waiters.count + 1))
        place = (uint32_t)++scratch->waiters.count;
    else
        return false;
    size_t slot = (size_t)bucket % NAV_BUCKETS;
    uint32_t is_filled = frontier->filled[slot / 64] >> slot % 64 & 1;
    scratch->waiters.items[place - 1] = (nav_waiter){key, node, frontier->heads[slot] & -is_filled};
    frontier->heads[slot] = place;
    frontier->filled[slot / 64] |= 1ULL << slot % 64;
    frontier->next = bucket < frontier->next ? bucket : frontier->next;
    frontier->waiting++;
    return true;
}

/* False when memory runs out. */
static inline bool nav_frontier_push(nav_frontier *frontier, double key, nav_node node)
{
    nav_scratch *scratch = frontier->scratch;
    if (frontier->keys_never_fall && !nav_cheaper(frontier->key, key))
        return NAV_PUSH(&scratch->stack, node);
    if (!NAV_RESERVE(&scratch->heap, scratch->heap.count + frontier->waiting + 5)) /* so that no spill can fail */
        return false;
    int64_t bucket = nav_frontier_bucket(frontier, key);
    if (bucket > frontier->current && bucket - frontier->current < NAV_BUCKETS)
        return nav_frontier_wait(frontier, bucket, key, node);
    return nav_heap_push(&scratch->heap, key, node);
}

/* Closes the best open node and gives its mark; NULL if there is none. */
static inline nav_mark *nav_frontier_pop(nav_frontier *frontier, nav_node *node)
{
    nav_scratch *scratch = frontier->scratch;
    for (;;) {
        if (scratch->stack.count) {
            *node = scratch->stack.items[--scratch->stack.count];
        } else if (scratch->heap.count && nav_frontier_bucket(frontier, scratch->heap.items->key) < frontier->next) {
            nav_heap_entry top = nav_heap_pop(&scratch->heap);
            int64_t bucket = nav_frontier_bucket(frontier, top.key);
            frontier->current = bucket > frontier->current ? bucket : frontier->current;
            frontier->key = top.key;
            *node = top.node;
        } else if (frontier->waiting) {
            nav_frontier_spill(frontier);
            continue;
        } else {
            return NULL;
        }
        nav_mark *mark = nav_marks_at(&scratch->marks, *node);
        if (!nav_mark_closed(mark)) {
            nav_mark_set_closed(mark, true);
            return mark;
        }
    }
}
