/* Defining and deleting tables. The builders do the rest. */
#include "server/registry/internal.h"
#include "server/registry/writes/turns.h"

#include <stdio.h>

static nav_slot *current_slot(nav_registry *registry, const nav_entry *entry, const char *name)
{
    uv_mutex_lock(&registry->lock);
    nav_slot *slot = nav_slot_find(entry, name);
    uv_mutex_unlock(&registry->lock);
    return slot;
}

static bool is_shown(nav_registry *registry, const nav_slot *slot)
{
    uv_mutex_lock(&registry->lock);
    bool shown = slot && !nav_slot_is_hidden(slot);
    uv_mutex_unlock(&registry->lock);
    return shown;
}

/* Either slot may be NULL. */
static nav_status swap_slots(nav_writer_thread *writer, nav_entry *entry, nav_slot *old, nav_slot *slot,
                             nav_change *change)
{
    nav_registry *registry = writer->registry;
    nav_record record = slot ? nav_slot_record(entry->name, slot)
                             : (nav_record){NAV_DROP_TABLE_RECORD, entry->name, .name = change->table};
    NAV_TRY(nav_commit(writer, NULL, &record, 1, &change->error));
    struct nav_slots dropped = {NULL};
    uv_mutex_lock(&registry->lock);
    if (old)
        nav_entry_drop_slot(registry, old, &dropped);
    if (slot) {
        nav_refs_add(&slot->refs);
        nav_entry_add_slot(registry, entry, slot);
    }
    uv_mutex_unlock(&registry->lock);
    nav_slots_release(&dropped);
    change->version = entry->version;
    return NAV_OK;
}

static void on_undone(nav_change *change)
{
    nav_undo_destroy((nav_undo *)change);
}

void nav_undo_submit(nav_registry *registry, nav_undo *undo, nav_slot *failed)
{
    nav_refs_add(&failed->refs);
    undo->change.slot = failed;
    undo->change.table = failed->name;
    uv_mutex_lock(&registry->queue_lock);
    nav_queue_change(registry, &undo->change);
    uv_mutex_unlock(&registry->queue_lock);
}

/* If the table that is being replaced is itself still on trial, the one to come back to is the one before it. */
static nav_status prepare_undo(nav_registry *registry, nav_slot *old, nav_change *change)
{
    nav_undo *undo = change->slot->undo = nav_alloc_zeroed(1, sizeof *undo);
    if (!undo)
        return NAV_NO_MEMORY;
    uv_mutex_lock(&registry->lock);
    change->replaced = old->undo ? old->undo->change.replaced : old;
    nav_refs_add(&change->replaced->refs);
    uv_mutex_unlock(&registry->lock);
    nav_refs_add(&change->replaced->refs);
    snprintf(undo->map, sizeof undo->map, "%s", change->map);
    undo->change = (nav_change){NAV_UNDO_PUT_TABLE, undo->map, .done = on_undone, .replaced = change->replaced};
    return NAV_OK;
}

nav_status nav_put_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    enum { SUMMARY_BYTES = 4096 };
    nav_registry *registry = writer->registry;
    const nav_limits *limits = &registry->options->limits;
    nav_slot *old = current_slot(registry, entry, change->table);
    bool existed = is_shown(registry, old);
    /* If-None-Match asks about the table. */
    nav_change guards = {.if_match = change->if_match, .if_none_match = existed ? change->if_none_match : NULL};
    NAV_TRY(nav_check_preconditions(&guards, entry->version, &change->error));
    nav_slot_release(change->slot); /* of an attempt that lost to another server */
    nav_slot_release(change->replaced);
    change->slot = change->replaced = NULL;
    NAV_TRY(nav_slot_create(change->table, change->body, NAV_ALWAYS, limits, &change->slot, &change->error));
    NAV_TRY(nav_table_check(change->slot->spec, entry->map, limits, &change->error));
    if (!nav_writer_reserve(&change->reply, SUMMARY_BYTES))
        return NAV_NO_MEMORY;
    if (existed) {
        NAV_TRY(prepare_undo(registry, old, change));
    } else if (old) {
        nav_refs_add(&old->refs);
        change->replaced = old;
    }
    change->created = !existed;
    return swap_slots(writer, entry, old, change->slot, change);
}

nav_status nav_delete_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    nav_slot *old = current_slot(writer->registry, entry, change->table);
    if (!is_shown(writer->registry, old))
        return nav_no_such_table(change->table, &change->error);
    NAV_TRY(nav_check_preconditions(change, entry->version, &change->error));
    return swap_slots(writer, entry, old, NULL, change);
}

nav_status nav_undo_put_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    nav_registry *registry = writer->registry;
    if (current_slot(registry, entry, change->table) != change->slot)
        return NAV_OK;
    uv_mutex_lock(&registry->lock);
    nav_slot *restored = change->replaced ? nav_slot_copy(change->replaced, change->replaced->version) : NULL;
    if (restored) {
        restored->rejected = change->slot->failure;
        restored->rejection = change->slot->error;
        restored->saved = false; /* its file may have been cleared away meanwhile */
    }
    uv_mutex_unlock(&registry->lock);
    if (change->replaced && !restored)
        return NAV_NO_MEMORY;
    nav_status status = swap_slots(writer, entry, change->slot, restored, change);
    nav_slot_release(restored);
    return status;
}
