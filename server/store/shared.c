/* The statements by which servers share a store. They are PostgreSQL's own. */
#include "server/store/shared.h"

#include "server/clock.h"
#include "server/store/driver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEARTBEAT_SECONDS 1.0

/* The table's own number changes when it is restored from a dump. */
#define INCARNATION \
    "(CAST(extract(epoch FROM pg_postmaster_start_time()) * 1000000 AS BIGINT) + CAST(maps.tableoid AS BIGINT))"
#define HEAD_ROW "SELECT 8, name, version, NULL, file_hash, 0, NULL, revision, " INCARNATION ", 0, live FROM maps"

static nav_status draw(uint64_t *number, nav_error *error)
{
    if (uv_random(NULL, NULL, number, sizeof *number, 0, NULL) != 0)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the system gave no random number");
    *number |= 1;
    return NAV_OK;
}

nav_status nav_store_open_another(nav_store *store, nav_store **another)
{
    return store->driver->open_another(store, another);
}

bool nav_store_is_reachable(const nav_store *store)
{
    return !store->first->unreachable;
}

/* A transaction must not carry on in a new connection. */
static nav_status reach(nav_store *store, nav_error *error)
{
    bool anew;
    if (store->in_transaction)
        return NAV_OK;
    if (!nav_store_is_reachable(store))
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the database cannot be reached");
    return store->driver->reach(store, &anew, error);
}

typedef struct {
    nav_arena *arena;
    nav_history *history;
} gathering;

static nav_status keep_record(nav_arena *arena, nav_record *record)
{
    const char *name = record->name ? record->name : "";
    record->map = nav_arena_text(arena, record->map, strlen(record->map));
    record->name = nav_arena_text(arena, name, strlen(name));
    record->body.bytes = nav_arena_text(arena, record->body.size ? record->body.bytes : "", record->body.size);
    return record->map && record->name && record->body.bytes ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status gather(void *context, const nav_stored *row, nav_error *error)
{
    gathering *run = context;
    nav_stored kept = *row;
    if (row->record.type == NAV_NAME_RECORD) {
        run->history->head = (nav_head){row->record.version, row->record.detail, row->is_current, (uint64_t)row->id,
                                        (uint64_t)row->parent_id};
        return NAV_OK;
    }
    NAV_TRY(keep_record(run->arena, &kept.record));
    nav_rows *rows = row->record.type == NAV_TABLE_RECORD ? &run->history->tables : &run->history->versions;
    return NAV_ARENA_PUSH(run->arena, rows, kept) ? NAV_OK : NAV_NO_MEMORY;
}

static int by_id(const void *a, const void *b)
{
    const nav_stored *one = a, *other = b;
    return (one->id > other->id) - (one->id < other->id);
}

nav_status nav_store_fetch(nav_store *store, const char *map, const nav_head *known, nav_arena *arena,
                           nav_history *history, nav_error *error)
{
    /* One statement, so that it sees one moment. */
    static const char changes[] =
        "WITH RECURSIVE moved AS (SELECT name, version, CASE WHEN " INCARNATION " = :incarnation THEN :version ELSE 0"
        "  END AS since FROM maps WHERE name = :map AND live = 1 AND revision != :revision),"
        " line AS (SELECT v.*, name, since FROM moved m JOIN versions v ON map = name AND v.version = m.version"
        "  WHERE v.version != since"
        "  UNION ALL SELECT v.*, name, since FROM line l JOIN versions v ON v.id = l.parent"
        "  WHERE v.id < l.id AND NOT (v.map = name AND v.version = since))"
        " SELECT kind, map, version, NULL, 0, checksum, body, id, parent, 0, 0 FROM line"
        " UNION ALL SELECT 5, map, 0, t.name, upkeep, checksum, definition, 0, 0, 0, 0"
        "  FROM moved m JOIN tables t ON map = m.name"
        " UNION ALL " HEAD_ROW " WHERE name = :map";
    *history = (nav_history){0};
    NAV_TRY(reach(store, error));
    nav_head from = known ? *known : (nav_head){0};
    nav_arguments arguments = {&(nav_record){.map = map, .version = from.version}, .revision = from.revision,
                               .incarnation = from.incarnation};
    NAV_TRY(store->driver->scan(store, known ? changes : HEAD_ROW " WHERE name = :map", &arguments, gather,
                                &(gathering){arena, history}, error));
    if (history->versions.count > 1)
        qsort(history->versions.items, history->versions.count, sizeof(nav_stored), by_id);
    return NAV_OK;
}

nav_status nav_store_find_receipt(nav_store *store, const char *map, const char *key, nav_arena *arena,
                                  nav_record *receipt, nav_error *error)
{
    nav_history found = {0};
    NAV_TRY(reach(store, error));
    NAV_TRY(store->driver->scan(store,
                                "SELECT 7, map, version, key, request_hash, checksum, reply, 0, 0, 0, 0 FROM receipts"
                                " WHERE key = :key AND map = :map ORDER BY version + 0 DESC LIMIT 1",
                                &(nav_arguments){&(nav_record){.map = map, .name = key}}, gather,
                                &(gathering){arena, &found}, error));
    *receipt = found.versions.count ? found.versions.items->record : (nav_record){0};
    return NAV_OK;
}

nav_status nav_store_list(nav_store *store, nav_row_visitor *visit, void *context, nav_error *error)
{
    NAV_TRY(reach(store, error));
    return store->driver->scan(
        store,
        "SELECT 8, name, version, NULL, 0, 0, summary, revision, 0, 0, 0 FROM maps WHERE live = 1"
        " UNION ALL SELECT 5, map, 0, name, upkeep, checksum, definition, 0, 0, 0, 0 FROM tables"
        " ORDER BY 2, 4 NULLS FIRST",
        &(nav_arguments){&(nav_record){0}}, visit, context, error);
}

static nav_status begin(nav_store *store, const char *map, nav_error *error)
{
    if (store->in_transaction)
        return NAV_OK;
    NAV_TRY(reach(store, error));
    store->in_transaction = true;
    NAV_TRY(nav_store_run(store, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL, error));
    return store->driver->run(store, "SELECT pg_advisory_xact_lock(1851881061, hashtext(:map))",
                              &(nav_arguments){&(nav_record){.map = map}}, NULL, error);
}

nav_status nav_store_hold(nav_store *store, const char *map, double seconds, nav_error *error)
{
    nav_record patience = {.detail = (uint64_t)((store->options.timeout + seconds) * 1000)};
    NAV_TRY(begin(store, map, error));
    return store->driver->run(
        store, "SELECT set_config('idle_in_transaction_session_timeout', CAST(least(:detail, 2e9) AS TEXT), true)",
        &(nav_arguments){&patience}, NULL, error);
}

void nav_store_let_go(nav_store *store)
{
    if (!store->in_transaction) /* as always on SQLite, whose one handle all threads share */
        return;
    store->driver->roll_back(store);
    store->in_transaction = false;
}

static nav_status take_revision(nav_store *store, const char *map, nav_head *head, nav_bytes summary, nav_error *error)
{
    nav_arguments arguments = {&(nav_record){.map = map, .body = summary}, .revision = head->revision};
    int64_t incarnation;
    NAV_TRY(draw(&arguments.next_revision, error));
    NAV_TRY(store->driver->run(store,
                               "INSERT INTO maps VALUES (:map, 0, 0, 0, :next_revision, :body) ON CONFLICT (name)"
                               " DO UPDATE SET revision = excluded.revision,"
                               " summary = coalesce(nullif(excluded.summary, ''), maps.summary)"
                               " WHERE maps.revision = :revision RETURNING " INCARNATION,
                               &arguments, &incarnation, error));
    if (incarnation == 0)
        return NAV_FAIL(error, NAV_VERSION_MISMATCH, "another server wrote to the map first");
    head->revision = arguments.next_revision;
    head->incarnation = (uint64_t)incarnation;
    return NAV_OK;
}

/* Everything but the COMMIT, and all of it answered, so that a failure here is certain. */
static nav_status prepare_commit(nav_store *store, nav_head *head, nav_bytes summary, const nav_record *records,
                                 size_t count, nav_error *error)
{
    int64_t unused;
    NAV_TRY(begin(store, records->map, error));
    if (head)
        NAV_TRY(take_revision(store, records->map, head, summary, error));
    NAV_TRY(nav_write_records(store, records, count, error));
    nav_record news = {.map = records->map, .detail = store->first->sender};
    return store->driver->run(store, head ? "SELECT pg_notify('navd', concat(:detail, ' ', :map))" : "SELECT 1",
                              &(nav_arguments){&news}, &unused, error);
}

nav_status nav_store_commit_on(nav_store *store, nav_head *head, nav_bytes summary, const nav_record *records,
                               size_t count, nav_error *error)
{
    nav_head next = head ? *head : (nav_head){0};
    nav_status status = prepare_commit(store, head ? &next : NULL, summary, records, count, error);
    int64_t unused;
    if (status == NAV_STORE_UNAVAILABLE || status == NAV_STORE_FULL) {
        nav_error_describe(error, "this request changed nothing: %s", error->detail);
    } else if (status == NAV_OK && nav_store_run(store, "COMMIT", &unused, error) != NAV_OK) {
        /* If it was made, its notification must now pass for another server's. */
        store->first->sender++;
        status = NAV_FAIL(error, NAV_STORE_UNAVAILABLE,
                          "the write may or may not have been made; repeat it, a PATCH with the same Idempotency-Key."
                          " Its commit was not confirmed: %s",
                          error->detail);
    }
    nav_store_let_go(store);
    store->first->commits += status == NAV_OK;
    if (status == NAV_OK && head)
        *head = next;
    return status;
}

nav_status nav_store_set_summary(nav_store *store, const char *map, nav_bytes summary, nav_error *error)
{
    return store->driver->run(store, "UPDATE maps SET summary = :body WHERE name = :map",
                              &(nav_arguments){&(nav_record){.map = map, .body = summary}}, NULL, error);
}

typedef struct {
    nav_store *store;
    void (*heard)(void *context, const char *map);
    void *context;
} listening;

static void hear_payload(void *context, const char *payload)
{
    const listening *run = context;
    char *rest;
    uint64_t sender = (uint64_t)strtoll(payload, &rest, 10);
    if (*rest == ' ' && sender != run->store->sender)
        run->heard(run->context, rest + 1);
}

static nav_status listen_once(listening *run, double seconds, nav_error *error)
{
    nav_store *store = run->store;
    bool anew;
    int64_t unused;
    NAV_TRY(store->driver->reach(store, &anew, error));
    if (anew || !store->listening) {
        uint64_t sender;
        NAV_TRY(draw(&sender, error));
        NAV_TRY(nav_store_run(store, "LISTEN navd", &unused, error));
        store->sender = sender;
        store->listening = true;
        store->unreachable = false;
        run->heard(run->context, NULL);
    }
    /* A connection that has silently died looks just like one without news. */
    if (nav_now() > store->checked_at + HEARTBEAT_SECONDS) {
        NAV_TRY(nav_store_run(store, "SELECT 1", &unused, error));
        store->checked_at = nav_now();
    }
    return store->driver->hear(store, seconds, hear_payload, run, error);
}

nav_status nav_store_listen(nav_store *store, double seconds, void (*heard)(void *context, const char *map),
                            void *context, nav_error *error)
{
    nav_status status = listen_once(&(listening){store, heard, context}, seconds, error);
    store->listening = status == NAV_OK;
    store->unreachable = status != NAV_OK;
    return status;
}
