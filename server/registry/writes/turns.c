/*
 * One turn of a writer: a change, or several PATCHes of one map. On a shared store it first catches up. If another
 * server still commits first, it holds the map against the others, catches up again, and does its work anew.
 */
#include "server/registry/writes/turns.h"

#include "server/clock.h"
#include "server/process.h"
#include "server/registry/internal.h"
#include "server/registry/shared/readings.h"

/* The second is made under a hold, so only a deadlock or a clone's vanished source calls for more. */
enum { MOST_ATTEMPTS = 5 };

nav_status nav_commit(nav_writer_thread *writer, const nav_map *map, const nav_record *records, size_t count,
                      nav_error *error)
{
    if (count == 0 || !nav_store_is_shared(writer->store))
        return nav_store_commit(writer->store, records, count, error);
    nav_writer summary = {0};
    if (map)
        nav_write_map_facts(map, &summary);
    nav_status status = nav_writer_status(&summary);
    if (status == NAV_OK)
        status = nav_store_commit_on(writer->store, records->type == NAV_COMPACT_RECORD ? NULL : &writer->head,
                                     (nav_bytes){summary.bytes, summary.size}, records, count, error);
    nav_free(summary.bytes);
    writer->lost = status == NAV_VERSION_MISMATCH;
    return status;
}

void nav_note_head(nav_writer_thread *writer)
{
    uv_mutex_lock(&writer->registry->lock);
    nav_entry *entry = nav_entry_find(writer->registry, writer->map);
    if (entry) {
        entry->revision = writer->head.revision;
        entry->incarnation = writer->head.incarnation;
    }
    uv_mutex_unlock(&writer->registry->lock);
}

static nav_entry *retain_entry(nav_writer_thread *writer, bool is_use)
{
    uv_mutex_lock(&writer->registry->lock);
    nav_entry *entry = nav_entry_find(writer->registry, writer->map);
    if (entry)
        nav_refs_add(&entry->refs);
    if (entry && is_use)
        entry->used_at = nav_now();
    uv_mutex_unlock(&writer->registry->lock);
    return entry;
}

/* Sets the writer's head. To replace or delete a map, there is no need to load it. */
static nav_status look_up(nav_writer_thread *writer, nav_change_type type, nav_entry **entry, nav_error *error)
{
    writer->head = *entry ? nav_entry_head(*entry) : (nav_head){0};
    if (nav_store_is_shared(writer->store))
        NAV_TRY(nav_catch_up(writer, type != NAV_PUT_MAP && type != NAV_DELETE_MAP, entry, error));
    else if (!*entry && type == NAV_PUT_MAP)
        NAV_TRY(nav_store_last_version(writer->store, writer->map, &writer->head.version, error));
    return writer->head.live || type == NAV_PUT_MAP ? NAV_OK : nav_no_such_map(writer->map, error);
}

static nav_operation *const operations[] = {
    [NAV_PUT_MAP] = nav_put_map,
    [NAV_DELETE_MAP] = nav_delete_map,
    [NAV_PUT_TABLE] = nav_put_table,
    [NAV_DELETE_TABLE] = nav_delete_table,
    [NAV_UNDO_PUT_TABLE] = nav_undo_put_table,
    [NAV_FETCH_MAP] = nav_fetch_map,
    [NAV_LIST_MAPS] = nav_list_stored_maps,
};

static void fail_all(nav_change **changes, size_t count, nav_status status, const nav_error *error)
{
    for (size_t i = 0; i < count; i++) {
        changes[i]->status = status;
        changes[i]->error = *error;
    }
}

/* `hold_seconds` is 0 for the first attempt. */
static void attempt(nav_writer_thread *writer, nav_entry **entry, nav_change **changes, size_t count,
                    double hold_seconds)
{
    nav_change *first = changes[0];
    nav_error error = {0};
    writer->lost = false;
    fail_all(changes, count, NAV_OK, &error);
    for (size_t i = 0; hold_seconds > 0 && i < count; i++)
        changes[i]->reply.size = 0;
    nav_status status = hold_seconds > 0 ? nav_store_hold(writer->store, writer->map, hold_seconds, &error) : NAV_OK;
    if (status == NAV_OK)
        status = look_up(writer, first->type, entry, &error);
    if (status != NAV_OK)
        fail_all(changes, count, status, &error);
    else if (first->type == NAV_PATCH_MAP)
        nav_patch_map(writer, *entry, changes, count);
    else
        first->status = operations[first->type](writer, *entry, first);
    if (status == NAV_OK)
        nav_note_head(writer);
    nav_store_let_go(writer->store);
}

static void write_changes(nav_writer_thread *writer, nav_entry **entry, nav_change **changes, size_t count)
{
    double started = nav_now();
    attempt(writer, entry, changes, count, 0);
    for (int attempts = 1; writer->lost && attempts < MOST_ATTEMPTS; attempts++) {
        writer->registry->races_lost++;
        attempt(writer, entry, changes, count, 4 * (nav_now() - started));
    }
    nav_error error;
    if (writer->lost)
        fail_all(changes, count, NAV_FAIL(&error, NAV_OVERLOADED, "other servers kept writing first; try again"),
                 &error);
    nav_map_release(writer->uploaded);
    writer->uploaded = NULL;
}

void nav_make_changes(nav_writer_thread *writer, nav_change **changes, size_t count)
{
    nav_registry *registry = writer->registry;
    nav_change_type type = changes[0]->type;
    bool reads = type == NAV_FETCH_MAP || type == NAV_LIST_MAPS;
    nav_entry *entry = retain_entry(writer, !reads);
    writer->deadline = nav_now() + (double)registry->options->write_timeout;
    if (reads)
        changes[0]->status = operations[type](writer, entry, changes[0]);
    else
        write_changes(writer, &entry, changes, count);
    nav_registry_announce(registry, writer->map);
    for (size_t i = 0; i < count; i++) {
        if (changes[i]->status == NAV_TIMEOUT)
            nav_error_describe(&changes[i]->error,
                               reads ? "loading the map took longer than --write-timeout"
                                     : "the write took longer than --write-timeout, and was not made");
        /* The news that it was to follow, or its own commit in doubt, may have left a loaded map behind. */
        if (changes[i]->status == NAV_STORE_UNAVAILABLE && entry)
            registry->missed_news = true;
        changes[i]->done(changes[i]);
    }
    nav_scratch_reset(&writer->scratch);
    if (type == NAV_PATCH_MAP && entry)
        nav_compact_if_due(writer, entry);
    else if (!reads)
        nav_memory_trim();
    nav_entry_release(entry);
}
