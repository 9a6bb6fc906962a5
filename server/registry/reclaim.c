#include "server/registry/reclaim.h"

#include "server/clock.h"
#include "server/registry/internal.h"
#include "server/registry/tables/upkeep.h"

/* A repair protects its map only while somebody may be waiting for it: edits alone could keep it going for ever. */
#define RECENT_SECONDS 10.0

static bool is_idle(nav_entry *entry, double now)
{
    for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling))
        if (slot->busy && !nav_slot_is_unasked_index(slot) &&
            (slot->version == 0 || now < entry->used_at + RECENT_SECONDS))
            return false;
    return nav_refs_sole(&entry->refs); /* no writer, watcher or fetch has it */
}

static bool unload_idlest(nav_registry *registry, double least_seconds)
{
    if (!nav_registry_is_shared(registry) || !nav_store_is_reachable(registry->store)) /* it could not be had back */
        return false;
    uv_mutex_lock(&registry->lock);
    nav_entry *idlest = NULL;
    double now = nav_now();
    for (size_t i = 0; i < registry->entries.count; i++) {
        nav_entry *entry = registry->entries.items[i];
        if (entry->used_at <= (idlest ? idlest->used_at : now - least_seconds) && is_idle(entry, now))
            idlest = entry;
    }
    if (!idlest) {
        uv_mutex_unlock(&registry->lock);
        return false;
    }
    registry->unloads++;
    nav_entry_end_and_unlock(registry, idlest, NAV_UNLOADED);
    return true;
}

bool nav_reclaim_memory(void *context)
{
    nav_registry *registry = context;
    /* The lock is refused to an allocation that is made under it. */
    if (nav_thread_builds_unasked_index() || pthread_mutex_lock(&registry->lock) != 0)
        return false;
    const nav_table *index = nav_index_take_largest_unasked(registry);
    uv_mutex_unlock(&registry->lock);
    nav_table_release(index);
    return index || nav_index_stop_unasked_builds(registry) || unload_idlest(registry, 0);
}

/* Left to fill the budget, idle maps would keep the busy ones from ever getting an index. */
void nav_unload_forgotten(nav_registry *registry)
{
    bool any = true;
    while (any && nav_memory_used() > nav_memory_budget() / 2)
        any = unload_idlest(registry, (double)registry->options->unload_after);
}

void nav_make_room_for_lock(void)
{
    nav_memory_has_room(nav_memory_budget() / 64);
}
