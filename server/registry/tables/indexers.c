/*
 * Builds indexes, on threads of their own so that no other table waits for one. An index cannot be repaired, and is of
 * no use once it is behind. So it is built only after its map has been quiet for a while, given up at the next edit,
 * and followed by a rest. One that nobody asked for also gives way to anything else that needs its memory.
 */
#include "engine/tables/index/index.h"
#include "server/clock.h"
#include "server/process.h"
#include "server/registry/internal.h"
#include "server/registry/tables/upkeep.h"

#include <malloc.h>

/* The quiet that a build waits for is as long as the last one took, within these. */
#define SHORTEST_QUIET_SECONDS 0.5
#define LONGEST_QUIET_SECONDS 2.0

/* Rests, as multiples of the time that a build took. Builds that come to nothing get a tenth of a core at most. */
#define REST_AFTER_SUCCESS 4
#define REST_AFTER_WASTE 9
#define LONGEST_REST_AFTER_SUCCESS_SECONDS 10.0

/* After one that nobody asked for has been done without. It doubles each time. */
#define FIRST_LONG_REST_SECONDS 5.0
#define LONGEST_REST_SECONDS 3600.0

#define LONGEST_WAIT_FOR_MEMORY_SECONDS 2.0

enum { SHARE_OF_BUDGET_LEFT = 4, FEWEST_NODES_WORTH_A_TRIM = 1 << 14 };

static _Thread_local bool builds_unasked;

bool nav_thread_builds_unasked_index(void)
{
    return builds_unasked;
}

static void note_version(nav_registry *registry, nav_slot *slot)
{
    nav_index_upkeep *index = &slot->index;
    if (index->version == slot->entry->version)
        return;
    /* Whoever PUT it is waiting for its first build. */
    bool awaited = slot->upkeep == NAV_ALWAYS && slot->finished_at == 0;
    if (index->version && !awaited) {
        double quiet = nav_clamp(slot->build_ms / 1000, SHORTEST_QUIET_SECONDS, LONGEST_QUIET_SECONDS);
        index->due = nav_max(index->due, nav_now() + quiet);
        index->outdated = true;
    }
    index->version = slot->entry->version;
    slot->misses = 0;
    if (!slot->busy)
        index->unjudged = true;
}

static void judge(const nav_registry *registry, nav_slot *slot)
{
    slot->index.unjudged = false;
    slot->index.pays =
        !nav_slot_is_unasked_index(slot) || (!registry->options->no_index && nav_index_pays(slot->entry->map));
}

static bool needs_build(const nav_slot *slot)
{
    return slot->version != slot->entry->version && slot->failed_version != slot->entry->version && slot->index.pays &&
           (slot->wanted || !nav_slot_is_lazy(slot));
}

/* A table that is behind is queued too, to be freed where no edit waits for that. */
void nav_index_schedule(nav_registry *registry, nav_slot *slot)
{
    note_version(registry, slot);
    if (slot->busy)
        return;
    if (slot->index.unjudged)
        judge(registry, slot);
    if (!needs_build(slot) && (!slot->table || slot->version == slot->entry->version))
        return;
    nav_slot_begin_wait(slot);
    TAILQ_INSERT_TAIL(&registry->index_builds, slot, queue);
    uv_cond_signal(&registry->indexes_waiting);
}

static bool leaves_too_little(const nav_slot *slot)
{
    size_t budget = nav_memory_budget();
    return nav_slot_is_unasked_index(slot) && nav_memory_used() > budget - budget / SHARE_OF_BUDGET_LEFT;
}

nav_status nav_index_hindrance(const nav_registry *registry, const nav_slot *slot)
{
    if (slot->index.outdated)
        return NAV_VERSION_MISMATCH;
    return leaves_too_little(slot) || (nav_slot_is_unasked_index(slot) && registry->memory_wanted) ? NAV_NO_MEMORY
                                                                                                   : NAV_OK;
}

static void rest_long(nav_index_upkeep *index)
{
    index->long_rest = nav_clamp(2 * index->long_rest, FIRST_LONG_REST_SECONDS, LONGEST_REST_SECONDS);
    index->due = nav_max(index->due, nav_now() + index->long_rest);
}

static void wait_for_memory(nav_slot *slot)
{
    rest_long(&slot->index);
    slot->failure = NAV_NO_MEMORY;
    slot->failed_version = 0;
}

/* Clones that were made before it was ready, and have not been edited, would otherwise each try for themselves. */
static void share(nav_registry *registry, const nav_slot *source)
{
    for (size_t i = 0; i < registry->entries.count; i++) {
        const nav_entry *entry = registry->entries.items[i];
        nav_slot *twin = nav_slot_twin(source, entry);
        if (!twin || twin->table || twin->busy || !nav_slot_is_lazy(twin))
            continue;
        twin->table = nav_table_retain(source->table);
        twin->version = source->table ? entry->version : 0;
        twin->build_ms = source->build_ms;
        twin->failure = source->failure;
    }
}

void nav_index_note_build(nav_registry *registry, nav_slot *slot, nav_status status, double seconds)
{
    double rest = status == NAV_OK ? nav_min(REST_AFTER_SUCCESS * seconds, LONGEST_REST_AFTER_SUCCESS_SECONDS)
                                   : REST_AFTER_WASTE * seconds;
    slot->index.due = nav_max(slot->index.due, nav_now() + rest);
    slot->index.unjudged = slot->index.outdated;
    if (status == NAV_NO_MEMORY && nav_slot_is_unasked_index(slot))
        wait_for_memory(slot);
    if (status == NAV_UNSUPPORTED && nav_slot_is_unasked_index(slot))
        rest_long(&slot->index);
    if (status == NAV_OK ? slot->version == slot->entry->version : !slot->index.outdated && nav_slot_is_hidden(slot))
        share(registry, slot);
}

/* Gives up the lock meanwhile. */
static void pass_over(nav_registry *registry, nav_slot *slot)
{
    const nav_table *stale = slot->entry && slot->version == slot->entry->version ? NULL : slot->table;
    if (stale)
        slot->table = NULL;
    slot->busy = false;
    slot->index.unjudged = true;
    nav_slot_schedule(registry, slot);
    uv_mutex_unlock(&registry->lock);
    nav_table_release(stale);
    nav_slot_release(slot);
    uv_mutex_lock(&registry->lock);
}

static void take_turn(nav_registry *registry, nav_slot *slot)
{
    TAILQ_REMOVE(&registry->index_builds, slot, queue);
    if (slot->entry)
        judge(registry, slot);
    if (!slot->entry || slot->table || !needs_build(slot)) {
        pass_over(registry, slot);
        return;
    }
    slot->index.outdated = false;
    builds_unasked = nav_slot_is_unasked_index(slot);
    registry->unasked_builds += builds_unasked;
    bool is_large = slot->entry->map->node_count >= FEWEST_NODES_WORTH_A_TRIM;
    nav_slot_build(registry, slot);
    registry->unasked_builds -= builds_unasked;
    builds_unasked = false;
    if (is_large) { /* a build leaves many small holes in this thread's heap, which nothing else would fill */
        uv_mutex_unlock(&registry->lock);
        malloc_trim(0);
        uv_mutex_lock(&registry->lock);
    }
}

/* Those that nobody asked for leave a thread to the others. */
static double due_time(const nav_registry *registry, const nav_slot *slot)
{
    if (!slot->entry || slot->table)
        return 0;
    bool has_room = registry->unasked_builds < NAV_INDEXERS - 1 && !registry->memory_wanted;
    return has_room || !nav_slot_is_unasked_index(slot) ? slot->index.due : INFINITY;
}

void nav_indexer_main(void *context)
{
    nav_registry *registry = context;
    nav_become_background_thread("navd-indexer");
    uv_mutex_lock(&registry->lock);
    while (!registry->stopping) {
        nav_slot *first = TAILQ_FIRST(&registry->index_builds);
        for (nav_slot *slot = first; slot; slot = TAILQ_NEXT(slot, queue))
            first = due_time(registry, slot) < due_time(registry, first) ? slot : first;
        double wait = first ? due_time(registry, first) - nav_now() : INFINITY;
        if (wait <= 0)
            take_turn(registry, first);
        else /* a slot that is dropped meanwhile wakes nobody */
            uv_cond_timedwait(&registry->indexes_waiting, &registry->lock, (uint64_t)(1e9 * nav_min(wait, 1)));
    }
    uv_mutex_unlock(&registry->lock);
}

const nav_table *nav_index_take_largest_unasked(nav_registry *registry)
{
    nav_slot *largest = NULL;
    for (size_t i = 0; i < registry->entries.count; i++)
        for (nav_slot *slot = LIST_FIRST(&registry->entries.items[i]->slots); slot; slot = LIST_NEXT(slot, sibling))
            if (nav_slot_is_unasked_index(slot) && slot->table &&
                (!largest || slot->table->bytes > largest->table->bytes))
                largest = slot;
    if (!largest)
        return NULL;
    const nav_table *table = nav_table_retain(largest->table);
    for (size_t i = 0; i < registry->entries.count; i++) { /* it is freed only when no clone has it either */
        nav_slot *slot = nav_slot_find(registry->entries.items[i], largest->name);
        if (!slot || slot->table != table || !nav_slot_is_unasked_index(slot))
            continue;
        nav_table_release(table);
        slot->table = NULL;
        slot->version = 0;
        wait_for_memory(slot);
        nav_slot_schedule(registry, slot);
    }
    return table;
}

bool nav_index_stop_unasked_builds(nav_registry *registry)
{
    if (registry->unasked_builds == 0)
        return false;
    registry->memory_wanted++;
    for (double end = nav_now() + LONGEST_WAIT_FOR_MEMORY_SECONDS; registry->unasked_builds && nav_now() < end;)
        uv_sleep(1);
    registry->memory_wanted--;
    return registry->unasked_builds == 0;
}
