/* Writes to the SQLite store. */
#include "server/store/sqlite.h"

#include <string.h>

typedef struct nav_submission {
    const nav_record *records;
    size_t count;
    nav_error *error;
    nav_status status;
    bool done; /* under the database's lock */
    STAILQ_ENTRY(nav_submission) link;
} submission;

typedef struct {
    nav_store *store;
    const nav_record *record;
    int64_t id; /* a version's row, for the statements that name :id */
    nav_error *error;
} writing;

static sqlite3_stmt *prepared(nav_store *store, const char *sql)
{
    size_t slot = 0;
    while (slot + 1 < NAV_MOST_STATEMENTS && store->statements[slot].sql && store->statements[slot].sql != sql)
        slot++;
    if (store->statements[slot].sql != sql) {
        sqlite3_finalize(store->statements[slot].prepared);
        bool compiled =
            sqlite3_prepare_v2(store->database, sql, -1, &store->statements[slot].prepared, NULL) == SQLITE_OK;
        store->statements[slot].sql = compiled ? sql : NULL;
    }
    return store->statements[slot].prepared;
}

/* Statements name the record's members as parameters, so no text of a client's is ever part of one. */
static int bind_member(const writing *run, sqlite3_stmt *statement, int index)
{
    const nav_record *record = run->record;
    const char *name = sqlite3_bind_parameter_name(statement, index) + 1;
    const struct {
        const char *name, *text;
        uint64_t number;
    } values[] = {
        {"map", record->map},
        {"parent_map", record->parent_map},
        {"name", record->name},
        {"version", .number = record->version},
        {"parent_version", .number = record->parent_version},
        {"detail", .number = record->detail},
        {"kind", .number = record->type},
        {"id", .number = (uint64_t)run->id},
        {"kept_versions", .number = NAV_RECEIPT_VERSIONS},
    };
    for (size_t i = 0; i < NAV_COUNT(values); i++)
        if (strcmp(values[i].name, name) == 0)
            return values[i].text ? sqlite3_bind_text(statement, index, values[i].text, -1, SQLITE_STATIC)
                                  : sqlite3_bind_int64(statement, index, (int64_t)values[i].number);
    if (strcmp(name, "checksum") == 0)
        return sqlite3_bind_int64(statement, index, (int64_t)nav_record_checksum(record));
    return sqlite3_bind_blob64(statement, index, record->body.size ? record->body.bytes : "", record->body.size,
                               SQLITE_STATIC);
}

/* `result` may be NULL. It is the first value returned, or 0. */
static nav_status run_sql(const writing *run, const char *sql, int64_t *result)
{
    sqlite3_stmt *statement = prepared(run->store, sql);
    int code = statement ? SQLITE_OK : SQLITE_ERROR;
    for (int index = 1; code == SQLITE_OK && index <= sqlite3_bind_parameter_count(statement); index++)
        code = bind_member(run, statement, index);
    code = code == SQLITE_OK ? sqlite3_step(statement) : code;
    if (result)
        *result = code == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    code = code == SQLITE_ROW ? sqlite3_step(statement) : code;
    nav_status status = code == SQLITE_DONE ? NAV_OK : nav_store_failure(run->store, run->error);
    sqlite3_reset(statement);
    return status;
}

/* Drops a version and its ancestors, as far as no map and no clone needs them. */
static nav_status collect(writing *run, int64_t id)
{
    for (run->id = id; run->id != 0;)
        NAV_TRY(run_sql(
            run,
            "DELETE FROM versions AS v WHERE id = :id AND NOT EXISTS (SELECT 1 FROM versions WHERE parent = :id)"
            " AND NOT EXISTS (SELECT 1 FROM maps m WHERE name = v.map AND m.version = v.version AND live)"
            " RETURNING parent",
            &run->id));
    return NAV_OK;
}

static nav_status add_version(writing *run)
{
    if (run->record->type != NAV_SNAPSHOT_RECORD) {
        NAV_TRY(
            run_sql(run, "SELECT id FROM versions WHERE map = :parent_map AND version = :parent_version", &run->id));
        if (run->id == 0)
            return NAV_FAIL(run->error, NAV_NOT_FOUND, "the version that this one comes from is not in the store");
    }
    return run_sql(run,
                   "INSERT INTO versions (map, version, parent, kind, checksum, body)"
                   " VALUES (:map, :version, nullif(:id, 0), :kind, :checksum, :body)",
                   NULL);
}

static nav_status replace_map(writing *run)
{
    int64_t old;
    NAV_TRY(run_sql(
        run, "SELECT id FROM maps m JOIN versions v ON map = name AND v.version = m.version WHERE name = :map", &old));
    if (run->record->type == NAV_DELETE_RECORD) {
        NAV_TRY(run_sql(run, "REPLACE INTO maps VALUES (:map, :version, 0, 0)", NULL));
        NAV_TRY(run_sql(run, "DELETE FROM receipts WHERE map = :map", NULL));
    } else {
        NAV_TRY(add_version(run));
        NAV_TRY(run_sql(run, "REPLACE INTO maps VALUES (:map, :version, 1, :detail)", NULL));
    }
    NAV_TRY(run_sql(run, "DELETE FROM tables WHERE map = :map", NULL));
    return collect(run, old);
}

static nav_status compact(writing *run)
{
    int64_t parent;
    NAV_TRY(run_sql(run, "SELECT parent FROM versions WHERE map = :map AND version = :version", &parent));
    NAV_TRY(run_sql(run,
                    "UPDATE versions SET parent = NULL, kind = 0, checksum = :checksum, body = :body"
                    " WHERE map = :map AND version = :version",
                    NULL));
    return collect(run, parent);
}

static nav_status write_record(writing *run)
{
    switch (run->record->type) {
    case NAV_EDITS_RECORD:
        NAV_TRY(add_version(run));
        return run_sql(run, "UPDATE maps SET version = :version WHERE name = :map", NULL);
    case NAV_COMPACT_RECORD:
        return compact(run);
    case NAV_TABLE_RECORD:
        return run_sql(run, "REPLACE INTO tables VALUES (:map, :name, :detail, :checksum, :body)", NULL);
    case NAV_DROP_TABLE_RECORD:
        return run_sql(run, "DELETE FROM tables WHERE map = :map AND name = :name", NULL);
    case NAV_RECEIPT_RECORD:
        NAV_TRY(run_sql(run, "DELETE FROM receipts WHERE map = :map AND version < :version - :kept_versions", NULL));
        return run_sql(run, "INSERT INTO receipts VALUES (:map, :version, :name, :detail, :checksum, :body)", NULL);
    default:
        return replace_map(run);
    }
}

/* One transaction, for the submissions from `first` up to but not including `end`. */
static nav_status transact(nav_store *store, submission *first, const submission *end, nav_error *error)
{
    const writing control = {store, &(nav_record){0}, 0, error};
    nav_status status = run_sql(&control, "BEGIN IMMEDIATE", NULL);
    for (const submission *each = first; each != end; each = STAILQ_NEXT(each, link))
        for (size_t i = 0; status == NAV_OK && i < each->count; i++)
            status = write_record(&(writing){store, &each->records[i], 0, error});
    if (status == NAV_OK)
        status = run_sql(&control, "COMMIT", NULL);
    store->commits += status == NAV_OK;
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    if (status == NAV_STORE_FULL) /* what the failed write left in the log is room that smaller ones can use */
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return status;
}

/* If the shared transaction fails, each is tried alone, so that one cannot spoil the others. */
static void commit_all_waiting(nav_store *store)
{
    uv_mutex_lock(&store->queue_lock);
    submission *first = STAILQ_FIRST(&store->queue);
    STAILQ_INIT(&store->queue);
    uv_mutex_unlock(&store->queue_lock);
    nav_error unused;
    bool shared = STAILQ_NEXT(first, link) && transact(store, first, NULL, &unused) == NAV_OK;
    for (submission *each = first; each; each = STAILQ_NEXT(each, link)) {
        each->status = shared ? NAV_OK : transact(store, each, STAILQ_NEXT(each, link), each->error);
        each->done = true;
    }
}

/* Whoever gets the database next commits for all who came while it was busy. */
nav_status nav_store_commit(nav_store *store, const nav_record *records, size_t count, nav_error *error)
{
    if (count == 0 || (!nav_store_is_durable(store) && records->type != NAV_DELETE_RECORD))
        return NAV_OK;
    submission mine = {.records = records, .count = count, .error = error};
    uv_mutex_lock(&store->queue_lock);
    STAILQ_INSERT_TAIL(&store->queue, &mine, link);
    uv_mutex_unlock(&store->queue_lock);
    uv_mutex_lock(&store->database_lock);
    if (!mine.done)
        commit_all_waiting(store);
    uv_mutex_unlock(&store->database_lock);
    return mine.status;
}

uint64_t nav_store_commits(const nav_store *store)
{
    return store->commits;
}

nav_status nav_store_last_version(nav_store *store, const char *map, uint64_t *version, nav_error *error)
{
    int64_t found = 0;
    uv_mutex_lock(&store->database_lock);
    nav_status status = run_sql(&(writing){store, &(nav_record){.map = map}, 0, error},
                                "SELECT version FROM maps WHERE name = :map", &found);
    uv_mutex_unlock(&store->database_lock);
    *version = (uint64_t)found;
    return status;
}
