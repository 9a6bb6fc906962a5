/* Brings an entry up to what a shared store has, on the writer whose turn it is. */
#include "server/log.h"
#include "server/registry/internal.h"
#include "server/registry/shared/readings.h"
#include "server/registry/tables/upkeep.h"
#include "server/registry/writes/turns.h"

static bool is_defined_by(const nav_slot *slot, const nav_record *table)
{
    return strcmp(slot->name, table->name) == 0 && slot->upkeep == table->detail &&
           nav_slot_is_defined_by(slot, table->body);
}

/* A table is repaired only across edits: a snapshot may be of another map altogether. */
static bool is_kept(const nav_slot *slot, const nav_reading *reading)
{
    const nav_rows *tables = &reading->history.tables;
    for (size_t i = 0; reading->continues && i < tables->count; i++)
        if (is_defined_by(slot, &tables->items[i].record))
            return true;
    return false;
}

static nav_status add_new_tables(nav_reading *reading, const nav_entry *entry, nav_error *error)
{
    for (size_t i = 0; i < reading->history.tables.count; i++) {
        const nav_record *table = &reading->history.tables.items[i].record;
        const nav_slot *slot = reading->continues ? nav_slot_find(entry, table->name) : NULL;
        if (!slot || !is_defined_by(slot, table))
            NAV_TRY(nav_reading_add_table(reading, table, error));
    }
    return NAV_OK;
}

/* Leaves the old map and tables in the reading, to be released outside the lock. */
static void adopt(nav_registry *registry, nav_entry *entry, nav_reading *reading)
{
    nav_entry *next = reading->entry;
    const nav_map *old = entry->map;
    struct nav_slots dropped = {NULL};
    entry->map = next->map;
    next->map = old;
    entry->inherited_debt = next->inherited_debt;
    entry->debt = next->debt;
    for (size_t i = 0; reading->continues && i < reading->history.versions.count; i++)
        nav_entry_note_event(entry, entry->version + 1 + i, reading->changed[i]);
    nav_entry_set_head(entry, &reading->history.head);
    if (!reading->continues) {
        nav_entry_note_replacement(entry, old);
        nav_entry_swap_origins(entry, next);
    }
    for (nav_slot *slot = LIST_FIRST(&entry->slots), *after; slot; slot = after) {
        after = LIST_NEXT(slot, sibling);
        if (is_kept(slot, reading))
            nav_slot_schedule(registry, slot);
        else
            nav_entry_drop_slot(registry, slot, &dropped);
    }
    nav_entry_add_slots(registry, entry, &next->slots);
    for (nav_slot *slot; (slot = LIST_FIRST(&dropped));) {
        LIST_REMOVE(slot, sibling);
        LIST_INSERT_HEAD(&next->slots, slot, sibling);
    }
}

static void forget(nav_registry *registry, nav_entry **entry, nav_fate fate)
{
    if (!*entry)
        return;
    uv_mutex_lock(&registry->lock);
    nav_entry_end_and_unlock(registry, *entry, fate);
    nav_entry_release(*entry);
    *entry = NULL;
}

static nav_status publish(nav_registry *registry, nav_entry **entry, nav_reading *reading, nav_error *error)
{
    /* The database has gone back. Watchers and tables count on versions that rise, so the map starts anew. */
    if (*entry && !reading->continues && reading->history.head.version <= (*entry)->version)
        forget(registry, entry, NAV_UNLOADED);
    NAV_TRY(add_new_tables(reading, *entry, error));
    bool is_new = !*entry;
    if (is_new)
        NAV_TRY(nav_entry_prepare(registry, reading->entry->name, entry));
    uv_mutex_lock(&registry->lock);
    if (is_new) {
        nav_refs_add(&(*entry)->refs);
        nav_entry_add(registry, *entry);
    }
    adopt(registry, *entry, reading);
    uv_mutex_unlock(&registry->lock);
    registry->loads += is_new;
    return NAV_OK;
}

static nav_status read_and_publish(nav_writer_thread *writer, nav_entry **entry, nav_error *error)
{
    nav_registry *registry = writer->registry;
    nav_reading reading;
    nav_status status = nav_reading_init(&reading, writer, writer->map, &writer->scratch, error);
    writer->head = reading.history.head;
    if (status == NAV_OK && reading.entry) {
        status = publish(registry, entry, &reading, error);
    } else if (status == NAV_OK && !writer->head.live) {
        forget(registry, entry, NAV_DELETED);
    } else if (status == NAV_OK) {
        nav_note_head(writer);
    }
    nav_reading_finish(&reading);
    nav_scratch_reset(&writer->scratch);
    return status;
}

nav_status nav_catch_up(nav_writer_thread *writer, bool loads, nav_entry **entry, nav_error *error)
{
    nav_status status = *entry || loads ? read_and_publish(writer, entry, error) : NAV_OK;
    if (status == NAV_STORE_UNAVAILABLE || (status == NAV_OK && (*entry || loads)))
        return status;
    if (status != NAV_OK) { /* a map that cannot follow would be stale for ever */
        NAV_LOG("error", "map_not_loaded", {"map", writer->map}, {"detail", nav_status_detail(status, error)});
        forget(writer->registry, entry, NAV_UNLOADED);
        if (loads)
            return nav_blame_store(status);
        nav_error_clear(error);
    }
    nav_history history;
    status = nav_store_fetch(writer->store, writer->map, NULL, &writer->scratch.arena, &history, error);
    writer->head = history.head;
    return status;
}
