/* The registry's own objects: entries, slots and receipts. */
#include "proto/tables.h"
#include "server/clock.h"
#include "server/registry/internal.h"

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
    nav_receipts_release(&entry->receipts, UINT64_MAX);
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

void nav_entry_swap_origins(nav_entry *one, nav_entry *other)
{
    nav_origin origin = one->origin;
    one->origin = other->origin;
    other->origin = origin;
}

nav_status nav_no_such_map(const char *name, nav_error *error)
{
    return NAV_FAIL(error, NAV_NOT_FOUND, "there is no map \"%s\"; GET /v1/maps lists them", name);
}

nav_status nav_entry_promise(nav_registry *registry)
{
    if (!NAV_RESERVE(&registry->entries, registry->entries.count + registry->entries_promised + 1))
        return NAV_NO_MEMORY;
    registry->entries_promised++;
    return NAV_OK;
}

nav_status nav_entry_prepare(nav_registry *registry, const char *name, nav_entry **entry)
{
    nav_entry *fresh = nav_entry_create(name);
    nav_make_room_for_lock();
    uv_mutex_lock(&registry->lock);
    nav_status status = fresh ? nav_entry_promise(registry) : NAV_NO_MEMORY;
    uv_mutex_unlock(&registry->lock);
    if (status == NAV_OK)
        *entry = fresh;
    else
        nav_entry_release(fresh);
    return status;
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

void nav_entry_note_event(nav_entry *entry, uint64_t version, nav_box changed)
{
    if (entry->recent)
        entry->recent[version % NAV_RECENT_EVENTS] = (nav_event){version, changed, entry->map->dimensions};
}

void nav_entry_note_replacement(nav_entry *entry, const nav_map *old)
{
    nav_box changed = entry->map->bounds;
    if (old && !nav_box_is_empty(old->bounds) && !nav_box_is_empty(changed)) {
        nav_box_include(&changed, old->bounds.low);
        nav_box_include(&changed, old->bounds.high);
    }
    nav_entry_note_event(entry, entry->version, changed);
}

static nav_slot *create_slot(const char *name, nav_upkeep upkeep)
{
    nav_slot *slot = nav_alloc_zeroed(1, sizeof *slot);
    if (slot) {
        atomic_init(&slot->refs, 1);
        snprintf(slot->name, sizeof slot->name, "%s", name);
        slot->upkeep = upkeep;
    }
    return slot;
}

nav_status nav_slot_create(const char *name, nav_bytes definition, nav_upkeep upkeep, const nav_limits *limits,
                           nav_slot **slot, nav_error *error)
{
    nav_table_spec *spec;
    NAV_TRY(nav_table_spec_decode(definition, limits, &spec, error));
    const char *text = nav_arena_text(&spec->arena, definition.bytes, definition.size);
    *slot = text ? create_slot(name, upkeep) : NULL;
    if (!*slot) {
        nav_table_spec_release(spec);
        return NAV_NO_MEMORY;
    }
    (*slot)->spec = spec;
    (*slot)->definition = (nav_bytes){text, definition.size};
    return NAV_OK;
}

nav_slot *nav_slot_copy(const nav_slot *source, uint64_t version)
{
    nav_slot *slot = create_slot(source->name, source->upkeep);
    if (!slot)
        return NULL;
    slot->spec = nav_table_spec_retain(source->spec);
    slot->definition = source->definition;
    slot->table = nav_table_retain(source->table);
    slot->version = version;
    slot->build_ms = source->build_ms;
    slot->file = source->file;
    slot->saved = source->saved;
    slot->fetched = source->fetched;
    slot->worth_sharing = source->worth_sharing;
    slot->failure = nav_slot_is_hidden(source) ? source->failure : NAV_OK;
    return slot;
}

void nav_slot_release(nav_slot *slot)
{
    if (!slot || !nav_refs_drop(&slot->refs))
        return;
    nav_undo_destroy(slot->undo);
    nav_table_release(slot->table);
    nav_table_spec_release(slot->spec);
    nav_free(slot);
}

void nav_slots_release(struct nav_slots *slots)
{
    for (nav_slot *slot = LIST_FIRST(slots), *next; slot; slot = next) {
        next = LIST_NEXT(slot, sibling);
        nav_slot_release(slot);
    }
    LIST_INIT(slots);
}

nav_slot *nav_slot_find(const nav_entry *entry, const char *name)
{
    nav_slot *slot = LIST_FIRST(&entry->slots);
    while (slot && strcmp(slot->name, name) != 0)
        slot = LIST_NEXT(slot, sibling);
    return slot;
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

nav_receipt *nav_receipt_create(const nav_record *record)
{
    size_t key_size = strlen(record->name) + 1;
    nav_receipt *receipt = nav_alloc(1, sizeof *receipt + key_size + record->body.size);
    if (!receipt)
        return NULL;
    receipt->version = record->version;
    receipt->request_hash = record->detail;
    memcpy(receipt->key, record->name, key_size);
    receipt->reply =
        (nav_bytes){memcpy(receipt->key + key_size, record->body.bytes, record->body.size), record->body.size};
    return receipt;
}

void nav_receipts_release(struct nav_receipts *receipts, uint64_t older_than)
{
    for (nav_receipt *oldest; (oldest = STAILQ_FIRST(receipts)) && oldest->version < older_than;) {
        STAILQ_REMOVE_HEAD(receipts, link);
        nav_free(oldest);
    }
}
