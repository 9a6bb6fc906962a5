/* Drops the maps of a shared store that have gone longest unasked, when an allocation would not fit otherwise. */
#include "server/clock.h"
#include "server/registry/internal.h"

/* A repair protects its map only while somebody may be waiting for it: edits alone could keep it going for ever. */
#define RECENT_SECONDS 10.0

static bool is_idle(nav_entry *entry, double now)
{
    for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling))
        if (slot->busy && !nav_slot_is_unasked_index(slot) && (!slot->table || now < entry->used_at + RECENT_SECONDS))
            return false;
    return nav_refs_sole(&entry->refs); /* no writer, watcher or fetch has it */
}

bool nav_unload_idlest(void *context)
{
    nav_registry *registry = context;
    /* In an outage, a map could not be had back. The lock is refused to an allocation that is made under it. */
    if (!nav_store_is_reachable(registry->store) || pthread_mutex_lock(&registry->lock) != 0)
        return false;
    nav_entry *idlest = NULL;
    double now = nav_now();
    for (size_t i = 0; i < registry->entries.count; i++) {
        nav_entry *entry = registry->entries.items[i];
        if ((!idlest || entry->used_at < idlest->used_at) && is_idle(entry, now))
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

void nav_make_room_for_lock(void)
{
    nav_memory_has_room(nav_memory_budget() / 64);
}
