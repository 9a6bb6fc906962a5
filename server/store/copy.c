/* Copies the rows of one store into another, as they are. */
#include "proto/writer.h"
#include "server/store/driver.h"
#include "server/store/shared.h"

#include <string.h>

typedef struct {
    nav_store *target;
    nav_arena arena;
    struct {
        const char **items;
        size_t count;
    } maps;
} copying;

static nav_status copy_row(void *context, const nav_stored *row, nav_error *error)
{
    nav_store *target = ((copying *)context)->target;
    nav_arguments arguments = {&row->record, row->id, row->parent_id};
    if (row->record.type == NAV_TABLE_RECORD || row->record.type == NAV_RECEIPT_RECORD)
        return nav_write_records(target, &row->record, 1, error);
    if (row->record.type > NAV_EDITS_RECORD)
        return NAV_FAIL(error, NAV_MALFORMED, "the store is damaged: a version has no known kind");
    return target->driver->run(
        target, "INSERT INTO versions VALUES (:id, :map, :version, nullif(:parent_id, 0), :kind, :checksum, :body)",
        &arguments, NULL, error);
}

static nav_status copy_name(void *context, const nav_stored *row, nav_error *error)
{
    copying *run = context;
    nav_record record = row->record;
    record.type = row->is_current ? NAV_NAME_RECORD : NAV_DELETE_RECORD;
    const char *name = nav_arena_text(&run->arena, record.map, strlen(record.map));
    if (!name || (row->is_current && !NAV_ARENA_PUSH(&run->arena, &run->maps, name)))
        return NAV_NO_MEMORY;
    return run->target->driver->run(
        run->target, "INSERT INTO maps (name, version, live, file_hash) VALUES (:map, :version, :live, :detail)",
        &(nav_arguments){&record}, NULL, error);
}

/* On PostgreSQL, the source is read as of one moment, and the target is closed to writers meanwhile. */
static nav_status begin(nav_store *store, bool is_source, nav_error *error)
{
    store->in_transaction = true;
    if (!nav_store_is_shared(store))
        return nav_store_run(store, "BEGIN", NULL, error);
    NAV_TRY(nav_store_run(store, is_source ? "BEGIN ISOLATION LEVEL REPEATABLE READ" : "BEGIN", NULL, error));
    NAV_TRY(nav_store_run(store, "SET LOCAL idle_in_transaction_session_timeout = 0", NULL, error));
    return is_source ? NAV_OK : nav_store_run(store, "LOCK TABLE maps IN EXCLUSIVE MODE", NULL, error);
}

static nav_status copy_rows(nav_store *source, copying *run, nav_error *error)
{
    int64_t found;
    NAV_TRY(begin(run->target, false, error));
    NAV_TRY(nav_store_run(run->target, "SELECT count(*) FROM maps", &found, error));
    if (found > 0)
        return NAV_FAIL(error, NAV_EXISTS, "the store to copy to has been used; give it a new file or database");
    NAV_TRY(begin(source, true, error));
    NAV_TRY(source->driver->scan(source, "SELECT 8, name, version, NULL, file_hash, 0, NULL, 0, 0, 0, live FROM maps",
                                 &(nav_arguments){&(nav_record){0}}, copy_name, run, error));
    NAV_TRY(nav_store_read(source, copy_row, run, error));
    if (!nav_store_is_shared(run->target))
        return NAV_OK;
    return nav_store_run(run->target, "SELECT setval(pg_get_serial_sequence('versions', 'id'), max(id)) FROM versions",
                         &found, error);
}

nav_status nav_store_copy(nav_store *source, nav_store *target,
                          nav_status (*check)(void *context, const char *map, nav_error *error), void *context,
                          nav_error *error)
{
    copying run = {target};
    int64_t unused;
    nav_status status = copy_rows(source, &run, error);
    nav_store_let_go(source);
    for (size_t i = 0; status == NAV_OK && i < run.maps.count; i++)
        status = check(context, run.maps.items[i], error);
    if (status == NAV_OK)
        status = nav_store_run(target, "SELECT 1", &unused, error); /* no COMMIT is sent after an unseen failure */
    if (status == NAV_OK && (status = nav_store_run(target, "COMMIT", &unused, error)) != NAV_OK)
        nav_error_describe(error, "the copy's commit was not confirmed, so it is there whole or not at all: %s",
                           nav_status_detail(status, error));
    nav_store_let_go(target);
    nav_arena_finish(&run.arena);
    return status;
}
