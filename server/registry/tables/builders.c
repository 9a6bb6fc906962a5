/*
 * Which tables are built when. A build aims at the newest version, skipping those between, and is finished even
 * if the map moves on, so that a steady stream of edits cannot starve it. For indexes, see indexers.c.
 */
#include "server/clock.h"
#include "server/process.h"
#include "server/registry/internal.h"
#include "server/registry/tables/upkeep.h"

enum {
    LARGEST_GRAPH_KEPT_UP = 4096,
    MISSES_WORTH_A_REPAIR = 32,
    MISSES_WORTH_AN_INDEX = 1000,
    LARGEST_SMALL_BUILD = 1 << 18, /* entries of a table */
};

#define SECONDS_BEFORE_RETRY 1.0

static bool is_kept_up(const nav_slot *slot)
{
    return slot->upkeep == NAV_ALWAYS ||
           (slot->upkeep == NAV_WHILE_SMALL && slot->entry->map->node_limit <= LARGEST_GRAPH_KEPT_UP);
}

void nav_slot_begin_wait(nav_slot *slot)
{
    slot->busy = true;
    slot->progress = 0;
    slot->behind_since = nav_now();
    nav_refs_add(&slot->refs);
}

void nav_slot_schedule(nav_registry *registry, nav_slot *slot)
{
    if (slot->entry && slot->spec->type == NAV_INDEX_TABLE) {
        nav_index_schedule(registry, slot);
        return;
    }
    if (!slot->entry || slot->busy || slot->version == slot->entry->version ||
        slot->failed_version == slot->entry->version || !(slot->wanted || is_kept_up(slot)))
        return;
    nav_slot_begin_wait(slot);
    TAILQ_INSERT_TAIL(&registry->builds, slot, queue);
    uv_cond_signal(&registry->builds_waiting);
}

nav_status nav_registry_await(nav_registry *registry, nav_slot *slot, uint64_t version, bool *ready, nav_error *error)
{
    nav_status status = NAV_OK;
    uv_mutex_lock(&registry->lock);
    *ready = slot->version >= version;
    /* Memory may have been freed since. */
    if (!*ready && slot->entry && slot->failure == NAV_NO_MEMORY &&
        nav_now() > slot->finished_at + SECONDS_BEFORE_RETRY)
        slot->failed_version = 0;
    bool never_built = slot->version == 0 && slot->failed_version > 0; /* and perhaps dropped for that */
    if (!*ready && !slot->entry && !never_built) {
        status = NAV_FAIL(error, NAV_NOT_FOUND, "the table \"%s\" was deleted before it was ready", slot->name);
    } else if (!*ready && (slot->failed_version >= version || !slot->entry)) {
        status = slot->failure;
        *error = slot->error;
    } else if (!*ready) {
        slot->wanted = true;
        nav_slot_schedule(registry, slot);
    }
    uv_mutex_unlock(&registry->lock);
    return status;
}

/* An instance that is asked a few times is cheaper to search than to give a table of its own. */
void nav_registry_miss(nav_registry *registry, nav_slot *slot)
{
    if (!nav_slot_is_lazy(slot))
        return;
    bool is_index = slot->spec->type == NAV_INDEX_TABLE;
    uv_mutex_lock(&registry->lock);
    if (++slot->misses >= (is_index ? MISSES_WORTH_AN_INDEX : MISSES_WORTH_A_REPAIR) && slot->entry &&
        (is_index || slot->entry->map->node_limit <= LARGEST_GRAPH_KEPT_UP)) {
        slot->wanted = true;
        nav_slot_schedule(registry, slot);
    }
    uv_mutex_unlock(&registry->lock);
}

static nav_build_size size_of_build(const nav_slot *slot)
{
    double nodes = slot->entry ? slot->entry->map->node_limit : 0;
    if ((slot->spec->type == NAV_FLOYD_WARSHALL_TABLE ? nodes * nodes : nodes) <= LARGEST_SMALL_BUILD)
        return NAV_SMALL_BUILD;
    return slot->table ? NAV_LARGE_REPAIR : NAV_LARGE_BUILD;
}

/* Each size leaves a builder to the size below, so that long builds cannot hold up those who wait for short ones. */
static bool has_builder_for(const nav_registry *registry, nav_build_size size)
{
    for (size_t each = 0; each <= size; each++)
        if (registry->builds_running[each] >= NAV_BUILDERS - each)
            return false;
    return true;
}

void nav_builder_main(void *context)
{
    nav_registry *registry = context;
    nav_become_background_thread("navd-builder");
    uv_mutex_lock(&registry->lock);
    while (!registry->stopping) {
        nav_slot *slot = TAILQ_FIRST(&registry->builds);
        while (slot && !has_builder_for(registry, size_of_build(slot)))
            slot = TAILQ_NEXT(slot, queue);
        if (!slot) {
            uv_cond_wait(&registry->builds_waiting, &registry->lock);
            continue;
        }
        TAILQ_REMOVE(&registry->builds, slot, queue);
        nav_build_size size = size_of_build(slot);
        for (size_t each = 0; each <= size; each++)
            registry->builds_running[each]++;
        nav_slot_build(registry, slot);
        for (size_t each = 0; each <= size; each++)
            registry->builds_running[each]--;
    }
    uv_mutex_unlock(&registry->lock);
}
