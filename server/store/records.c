/* How each kind of record changes the rows of a store. */
#include "server/store/driver.h"

typedef struct {
    nav_store *store;
    nav_arguments arguments;
    nav_error *error;
} writing;

static nav_status run_sql(const writing *run, const char *sql, int64_t *result)
{
    return run->store->driver->run(run->store, sql, &run->arguments, result, run->error);
}

/*
 * Clones tie the versions of different maps together. So on a shared store, those who add a clone or remove versions
 * take turns until they commit. Edits need no turn: their parent is current, and nobody removes that.
 */
static nav_status lock_ancestry(const writing *run)
{
    return nav_store_is_shared(run->store) ? run_sql(run, "SELECT pg_advisory_xact_lock(1851881060, 0)", NULL) : NAV_OK;
}

#define IS_CURRENT "EXISTS (SELECT 1 FROM maps m WHERE m.name = v.map AND m.version = v.version AND m.live = 1)"

/* Drops a version and its ancestors, as far as no map and no clone needs them. */
static nav_status collect(writing *run, int64_t id)
{
    if (id == 0)
        return NAV_OK;
    NAV_TRY(lock_ancestry(run));
    run->arguments.id = id;
    return run_sql(run,
                   "WITH RECURSIVE unused (id, parent) AS (SELECT CAST(0 AS BIGINT), :id"
                   " UNION SELECT v.id, v.parent FROM unused u JOIN versions v ON v.id = u.parent"
                   " WHERE NOT EXISTS (SELECT 1 FROM versions c WHERE c.parent = v.id AND c.id != u.id)"
                   " AND NOT " IS_CURRENT ") DELETE FROM versions WHERE id IN (SELECT id FROM unused)",
                   NULL);
}

#define PARENT_ID "SELECT id FROM versions WHERE map = :parent_map AND version = :parent_version"

static nav_status add_version(writing *run)
{
    if (run->arguments.record->type == NAV_CLONE_RECORD) {
        int64_t parent;
        NAV_TRY(lock_ancestry(run));
        NAV_TRY(run_sql(run, PARENT_ID, &parent));
        if (parent == 0)
            return NAV_FAIL(run->error, NAV_NOT_FOUND, "the version that this one comes from is not in the store");
    }
    return run_sql(run,
                   "INSERT INTO versions (map, version, parent, kind, checksum, body) VALUES (:map, :version,"
                   " (" PARENT_ID " AND :kind != 0), :kind, :checksum, :body)",
                   NULL);
}

static nav_status replace_map(writing *run)
{
    int64_t old;
    NAV_TRY(run_sql(
        run, "SELECT id FROM maps m JOIN versions v ON map = name AND v.version = m.version WHERE name = :map", &old));
    if (run->arguments.record->type == NAV_DELETE_RECORD)
        NAV_TRY(run_sql(run, "DELETE FROM receipts WHERE map = :map", NULL));
    else
        NAV_TRY(add_version(run));
    NAV_TRY(run_sql(run,
                    "INSERT INTO maps (name, version, live, file_hash) VALUES (:map, :version, :live, :detail)"
                    " ON CONFLICT (name) DO UPDATE"
                    " SET version = excluded.version, live = excluded.live, file_hash = excluded.file_hash",
                    NULL));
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
    switch (run->arguments.record->type) {
    case NAV_EDITS_RECORD:
        NAV_TRY(add_version(run));
        return run_sql(run, "UPDATE maps SET version = :version WHERE name = :map", NULL);
    case NAV_COMPACT_RECORD:
        return compact(run);
    case NAV_TABLE_RECORD:
        return run_sql(run,
                       "INSERT INTO tables VALUES (:map, :name, :detail, :checksum, :body) ON CONFLICT (map, name)"
                       " DO UPDATE SET upkeep = excluded.upkeep, checksum = excluded.checksum,"
                       " definition = excluded.definition",
                       NULL);
    case NAV_DROP_TABLE_RECORD:
        return run_sql(run, "DELETE FROM tables WHERE map = :map AND name = :name", NULL);
    case NAV_RECEIPT_RECORD:
        NAV_TRY(run_sql(run, "DELETE FROM receipts WHERE map = :map AND version < :version - :kept_versions", NULL));
        return run_sql(run, "INSERT INTO receipts VALUES (:map, :version, :key, :detail, :checksum, :body)", NULL);
    default:
        return replace_map(run);
    }
}

nav_status nav_write_records(nav_store *store, const nav_record *records, size_t count, nav_error *error)
{
    for (size_t i = 0; i < count; i++)
        NAV_TRY(write_record(&(writing){store, {&records[i]}, error}));
    return NAV_OK;
}
