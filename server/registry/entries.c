#include "server/registry/entries.h"

#include "server/clock.h"
#include "server/registry/internal.h"
#include "server/registry/reclaim.h"
#include "server/registry/tables/upkeep.h"

#include <stdio.h>

nav_entry *nav_entry_create(const char *name)
{
    nav_entry *entry = nav_alloc_zeroed(1, sizeof *entry);
    if (!entry)
        return NULL;
    atomic_init(&entry->refs, 1);
    snprintf(entry->name, sizeof entry->name, "%s", name);
    LIST_INIT(&entry->slots);
    STAILQ_INIT(&entry->receipts);
    return entry;
}

void nav_entry_release(nav_entry *entry)
{
    if (!entry || !nav_refs_drop(&entry->refs))
        return;
    nav_slots_release(&entry->slots);
    nav_receipts_finish(&entry->receipts);
    nav_map_release(entry->map);
    nav_map_release(entry->origin.state.map);
    nav_free(entry->recent);
    nav_free(entry);
}

/* Where the name is, or would go. */
static size_t place_of(const nav_registry *registry, const char *name)
{
    size_t low = 0;
    for (size_t high = registry->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(registry->entries.items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

nav_entry *nav_entry_find(const nav_registry *registry, const char *name)
{
    size_t place = place_of(registry, name);
    bool found = place < registry->entries.count && strcmp(registry->entries.items[place]->name, name) == 0;
    return found ? registry->entries.items[place] : NULL;
}

nav_entry *nav_entry_after(const nav_registry *registry, const char *name)
{
    size_t place = place_of(registry, name) + (nav_entry_find(registry, name) != NULL);
    return place < registry->entries.count ? registry->entries.items[place] : NULL;
}

nav_head nav_entry_head(const nav_entry *entry)
{
    return (nav_head){entry->version, entry->file_hash, true, entry->revision, entry->incarnation};
}

void nav_entry_set_head(nav_entry *entry, const nav_head *head)
{
    entry->version = head->version;
    entry->file_hash = head->file_hash;
    entry->revision = head->revision;
    entry->incarnation = head->incarnation;
}

void nav_entry_set_origin(nav_entry *entry, const char *name, uint64_t version, nav_replayed state)
{
    nav_map_release(entry->origin.state.map);
    entry->origin = (nav_origin){.version = version, .incarnation = entry->incarnation, .state = state};
    snprintf(entry->origin.name, sizeof entry->origin.name, "%s", name);
    nav_map_retain(state.map);
}

void nav_entry_swap_origins(nav_entry *one, nav_entry *other)
{
    nav_origin origin = one->origin;
    one->origin = other->origin;
    other->origin = origin;
}

nav_status nav_entry_prepare(nav_registry *registry, const char *name, nav_entry **entry)
{
    nav_entry *fresh = nav_entry_create(name);
    nav_make_room_for_lock();
    uv_mutex_lock(&registry->lock);
    bool has_room = fresh && NAV_RESERVE(&registry->entries, registry->entries.count + registry->entries_promised + 1);
    registry->entries_promised += has_room;
    uv_mutex_unlock(&registry->lock);
    if (!has_room) {
        nav_entry_release(fresh);
        return NAV_NO_MEMORY;
    }
    *entry = fresh;
    return NAV_OK;
}

void nav_entry_abandon(nav_registry *registry, nav_entry *entry)
{
    if (!entry)
        return;
    uv_mutex_lock(&registry->lock);
    registry->entries_promised--;
    uv_mutex_unlock(&registry->lock);
    nav_entry_release(entry);
}

void nav_entry_add(nav_registry *registry, nav_entry *entry)
{
    size_t place = place_of(registry, entry->name);
    nav_entry **entries = registry->entries.items;
    memmove(entries + place + 1, entries + place, (registry->entries.count++ - place) * sizeof(nav_entry *));
    entries[place] = entry;
    entry->used_at = nav_now();
    registry->entries_promised--;
}

void nav_entry_end_and_unlock(nav_registry *registry, nav_entry *entry, nav_fate fate)
{
    struct nav_slots dropped = {NULL};
    const nav_map *map = entry->map;
    size_t place = place_of(registry, entry->name);
    nav_entry **entries = registry->entries.items;
    memmove(entries + place, entries + place + 1, (--registry->entries.count - place) * sizeof(nav_entry *));
    while (!LIST_EMPTY(&entry->slots))
        nav_entry_drop_slot(registry, LIST_FIRST(&entry->slots), &dropped);
    entry->map = NULL;
    entry->fate = fate;
    uv_mutex_unlock(&registry->lock);
    nav_slots_release(&dropped);
    nav_map_release(map);
    nav_entry_release(entry);
}

nav_slot *nav_slot_find(const nav_entry *entry, const char *name)
{
    nav_slot *slot = LIST_FIRST(&entry->slots);
    while (slot && strcmp(slot->name, name) != 0)
        slot = LIST_NEXT(slot, sibling);
    return slot;
}

nav_slot *nav_slot_twin(const nav_slot *slot, const nav_entry *other)
{
    nav_slot *twin = other != slot->entry && other->map == slot->entry->map ? nav_slot_find(other, slot->name) : NULL;
    return twin && nav_slot_is_defined_by(twin, slot->definition) ? twin : NULL;
}

void nav_entry_add_slot(nav_registry *registry, nav_entry *entry, nav_slot *slot)
{
    nav_slot *before = NULL;
    for (nav_slot *other = LIST_FIRST(&entry->slots); other && strcmp(other->name, slot->name) < 0;
         other = LIST_NEXT(other, sibling))
        before = other;
    if (before)
        LIST_INSERT_AFTER(before, slot, sibling);
    else
        LIST_INSERT_HEAD(&entry->slots, slot, sibling);
    slot->entry = entry;
    nav_slot_schedule(registry, slot);
}

void nav_entry_add_slots(nav_registry *registry, nav_entry *entry, struct nav_slots *slots)
{
    for (nav_slot *slot; (slot = LIST_FIRST(slots));) {
        LIST_REMOVE(slot, sibling);
        nav_entry_add_slot(registry, entry, slot);
    }
}

void nav_entry_drop_slot(nav_registry *registry, nav_slot *slot, struct nav_slots *dropped)
{
    LIST_REMOVE(slot, sibling);
    LIST_INSERT_HEAD(dropped, slot, sibling);
    slot->entry = NULL;
    slot->dropped = true;
    registry->files_changed |= slot->file.name[0] != '\0';
}
