/* Brings the maps back from the store, before any other thread runs. Clones share their memory again. */
#include "server/registry/internal.h"

#include <stdlib.h>

/* A stored version, whose map is kept until its last child has been made. */
typedef struct {
    int64_t id;
    nav_replayed state;
    size_t children_left;
} ancestor;

typedef struct {
    nav_registry *registry;
    nav_scratch scratch;
    NAV_ARRAY(ancestor) versions; /* by id */
} restoring;

static int by_id(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static nav_status make_version(restoring *run, const nav_stored *row, ancestor *made, nav_error *error)
{
    nav_box changed;
    ancestor *parent = row->record.type == NAV_SNAPSHOT_RECORD
                           ? NULL
                           : bsearch(&row->parent_id, run->versions.items, run->versions.count, sizeof *parent, by_id);
    NAV_TRY(nav_replay(&row->record, parent ? &parent->state : &(nav_replayed){0}, &run->scratch, &made->state,
                       &changed, error));
    if (parent && --parent->children_left == 0) {
        nav_map_release(parent->state.map);
        parent->state.map = NULL;
    }
    return NAV_OK;
}

static nav_status restore_version(restoring *run, const nav_stored *row, nav_error *error)
{
    if (!NAV_PUSH(&run->versions, (ancestor){.id = row->id, .children_left = row->children}))
        return NAV_NO_MEMORY;
    ancestor *made = &run->versions.items[run->versions.count - 1];
    NAV_TRY(make_version(run, row, made, error));
    if (!row->is_current)
        return row->children ? NAV_OK : NAV_FAIL(error, NAV_MALFORMED, "it belongs to no map");
    nav_entry *entry;
    NAV_TRY(nav_entry_prepare(run->registry, row->record.map, &entry));
    entry->map = nav_map_retain(made->state.map);
    entry->version = row->record.version;
    entry->file_hash = row->record.detail;
    entry->inherited_debt = made->state.inherited_debt;
    entry->debt = made->state.debt;
    nav_entry_add(run->registry, entry);
    return NAV_OK;
}

static nav_status restore_record(restoring *run, const nav_stored *row, nav_error *error)
{
    const nav_record *record = &row->record;
    if (record->type <= NAV_EDITS_RECORD)
        return restore_version(run, row, error);
    nav_entry *entry = nav_entry_find(run->registry, record->map);
    if (!entry || !record->name || record->body.size == 0)
        return NAV_FAIL(error, NAV_MALFORMED, "a table or key belongs to no map");
    if (record->type == NAV_RECEIPT_RECORD)
        return nav_receipts_add(&entry->receipts, record);
    nav_slot *slot;
    NAV_TRY(nav_slot_restore(record, &slot, error));
    nav_entry_add_slot(run->registry, entry, slot);
    return NAV_OK;
}

static nav_status visit(void *context, const nav_stored *row, nav_error *error)
{
    nav_status status = restore_record(context, row, error);
    if (status == NAV_NO_MEMORY)
        return NAV_FAIL(error, status, "the stored maps need more memory than --max-memory allows");
    return nav_blame_record(&row->record, status, error);
}

nav_status nav_registry_restore(nav_registry *registry, nav_error *error)
{
    restoring run = {.registry = registry};
    nav_status status = nav_store_read(registry->store, visit, &run, error);
    for (size_t i = 0; i < run.versions.count; i++)
        nav_map_release(run.versions.items[i].state.map);
    nav_free(run.versions.items);
    nav_scratch_finish(&run.scratch);
    return status;
}
