/* Opens and reads the SQLite store. */
#include "engine/base/memory.h"
#include "server/store/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

enum { APPLICATION_ID = 1851881060 }; /* "navd" */

_Static_assert(NAV_STORE_FORMAT == 1 && APPLICATION_ID == 1851881060, "the schema sets both");

static const char schema[] =
    "PRAGMA auto_vacuum = FULL;"
    "BEGIN;"
    "CREATE TABLE maps (name TEXT PRIMARY KEY, version INTEGER NOT NULL, live INTEGER NOT NULL,"
    " file_hash INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE versions (id INTEGER PRIMARY KEY, map TEXT NOT NULL, version INTEGER NOT NULL, parent INTEGER,"
    " kind INTEGER NOT NULL, checksum INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE (map, version));"
    "CREATE INDEX versions_by_parent ON versions (parent);"
    "CREATE TABLE tables (map TEXT NOT NULL, name TEXT NOT NULL, upkeep INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    " definition BLOB NOT NULL, PRIMARY KEY (map, name));"
    "CREATE TABLE receipts (map TEXT NOT NULL, version INTEGER NOT NULL, key TEXT NOT NULL,"
    " request_hash INTEGER NOT NULL, checksum INTEGER NOT NULL, reply BLOB NOT NULL, PRIMARY KEY (map, version))"
    " WITHOUT ROWID;"
    "PRAGMA application_id = 1851881060;"
    "PRAGMA user_version = 1;"
    "COMMIT;";

static bool means_no_room(int cause)
{
    return cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
}

/* sqlite3_system_errno is not set by a commit that fails, but the log's file remembers. */
static bool lacked_room(sqlite3 *database)
{
    sqlite3_file *log = NULL;
    int cause = 0;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    if (log && log->pMethods)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return means_no_room(cause) || means_no_room(sqlite3_system_errno(database));
}

nav_status nav_store_failure(nav_store *store, nav_error *error)
{
    int code = sqlite3_errcode(store->database) & 0xFF;
    const char *message = sqlite3_errmsg(store->database);
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && lacked_room(store->database)))
        return NAV_FAIL(error, NAV_STORE_FULL,
                        "the store's disk is full; nothing was changed, and writes resume when there is room");
    if (code == SQLITE_TOOBIG)
        return NAV_FAIL(error, NAV_TOO_LARGE, "a map can take at most 1 GB in the store, compressed");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the store is damaged, or not a navd store: %s", message);
    return code == SQLITE_NOMEM ? NAV_NO_MEMORY
                                : NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the store failed: %s", message);
}

uint64_t nav_record_checksum(const nav_record *record)
{
    const char *name = record->name ? record->name : "";
    uint64_t sum = XXH3_64bits_withSeed(record->map, strlen(record->map), record->version);
    sum = XXH3_64bits_withSeed(name, strlen(name), sum);
    return XXH3_64bits_withSeed(record->body.bytes, record->body.size, sum);
}

static nav_status execute(nav_store *store, const char *sql, nav_error *error)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK ? NAV_OK : nav_store_failure(store, error);
}

static nav_status ask_number(nav_store *store, const char *sql, int64_t *number, nav_error *error)
{
    sqlite3_stmt *statement = NULL;
    bool answered = sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) == SQLITE_OK &&
                    sqlite3_step(statement) == SQLITE_ROW;
    nav_status status = answered ? NAV_OK : nav_store_failure(store, error);
    *number = answered ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return status;
}

static nav_status check_format(nav_store *store, nav_error *error)
{
    int64_t application, format, objects, faults;
    NAV_TRY(ask_number(store, "PRAGMA application_id", &application, error));
    NAV_TRY(ask_number(store, "PRAGMA user_version", &format, error));
    NAV_TRY(ask_number(store, "SELECT count(*) FROM sqlite_schema", &objects, error));
    if (application == 0 && format == 0 && objects == 0)
        return execute(store, schema, error);
    if (application != APPLICATION_ID || format < 1)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "this SQLite file is not a navd store");
    if (format > NAV_STORE_FORMAT)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE,
                        "the store has format %lld, which is newer than this navd's %d; use a newer navd",
                        (long long)format, NAV_STORE_FORMAT);
    NAV_TRY(ask_number(store,
                       "SELECT (SELECT count(*) FROM pragma_integrity_check(1) WHERE integrity_check != 'ok') +"
                       " (SELECT count(*) FROM maps WHERE live AND NOT EXISTS"
                       "  (SELECT 1 FROM versions WHERE map = maps.name AND version = maps.version))",
                       &faults, error));
    return faults ? NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the store is damaged: it fails its integrity check")
                  : NAV_OK;
}

/* flock leaves SQLite's own locks alone, so a backup can read the store while navd has it. */
static nav_status lock_file(nav_store *store, const char *path, nav_error *error)
{
    if (strstr(path, "://"))
        return NAV_FAIL(error, NAV_UNSUPPORTED, "--store takes the path of a SQLite file, or \"memory\"");
    store->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (store->lock_file < 0)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "cannot open the store: %s", strerror(errno));
    if (flock(store->lock_file, LOCK_EX | LOCK_NB) != 0)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the store is in use by another navd");
    return NAV_OK;
}

static nav_status open_database(nav_store *store, const char *location, nav_error *error)
{
    char path[PATH_MAX] = ":memory:", log[PATH_MAX + 4] = "";
    if (strcmp(location, "memory") != 0) {
        NAV_TRY(lock_file(store, location, error));
        /* SQLite gives names such as ":memory:" and "file:x" meanings of their own. */
        snprintf(path, sizeof path, "%s%s", location[0] == '/' ? "" : "./", location);
        snprintf(log, sizeof log, "%s-wal", path);
    }
    bool has_log = access(log, F_OK) == 0;
    if (sqlite3_open_v2(path, &store->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return nav_store_failure(store, error);
    /* Closing would fold a crash's log into the file, which must not happen to a store that is refused. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL);
    sqlite3_busy_timeout(store->database, 2000);
    return check_format(store, error);
}

nav_status nav_store_open(const char *location, nav_store **opened, nav_error *error)
{
    nav_store *store = nav_alloc_zeroed(1, sizeof *store);
    if (!store)
        return NAV_NO_MEMORY;
    store->lock_file = -1;
    uv_mutex_init(&store->database_lock);
    uv_mutex_init(&store->queue_lock);
    STAILQ_INIT(&store->queue);
    nav_status status = open_database(store, location, error);
    if (status == NAV_OK)
        *opened = store;
    else
        nav_store_close(store);
    return status;
}

void nav_store_close(nav_store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < NAV_MOST_STATEMENTS; i++)
        sqlite3_finalize(store->statements[i].prepared);
    sqlite3_close(store->database);
    if (store->lock_file >= 0)
        close(store->lock_file); /* last, since closing any descriptor of a file drops SQLite's locks on it */
    uv_mutex_destroy(&store->database_lock);
    uv_mutex_destroy(&store->queue_lock);
    nav_free(store);
}

bool nav_store_is_durable(const nav_store *store)
{
    return store->lock_file >= 0;
}

enum { TYPE, MAP, VERSION, NAME, DETAIL, CHECKSUM, BODY, ID, PARENT, CHILDREN, CURRENT };

_Static_assert(NAV_TABLE_RECORD == 5 && NAV_RECEIPT_RECORD == 7, "the queries give these types by number");

static const char *const listings[] = {
    "SELECT kind, map, v.version, NULL, file_hash, checksum, body, id, parent,"
    " (SELECT count(*) FROM versions WHERE parent = v.id), live"
    " FROM versions v LEFT JOIN maps m ON name = map AND m.version = v.version ORDER BY id",
    "SELECT 5, map, 0, name, upkeep, checksum, definition, 0, 0, 0, 0 FROM tables",
    "SELECT 7, map, version, key, request_hash, checksum, reply, 0, 0, 0, 0 FROM receipts ORDER BY map, version",
};

static nav_status read_row(sqlite3_stmt *statement, nav_stored *row, nav_error *error)
{
    *row = (nav_stored){
        .record.type = (nav_record_type)sqlite3_column_int(statement, TYPE),
        .record.map = (const char *)sqlite3_column_text(statement, MAP),
        .record.version = (uint64_t)sqlite3_column_int64(statement, VERSION),
        .record.name = (const char *)sqlite3_column_text(statement, NAME),
        .record.detail = (uint64_t)sqlite3_column_int64(statement, DETAIL),
        .record.body.bytes = sqlite3_column_blob(statement, BODY),
        .id = sqlite3_column_int64(statement, ID),
        .parent_id = sqlite3_column_int64(statement, PARENT),
        .children = (size_t)sqlite3_column_int64(statement, CHILDREN),
        .is_current = sqlite3_column_int(statement, CURRENT) != 0,
    };
    row->record.body.size = (size_t)sqlite3_column_bytes(statement, BODY);
    if (!row->record.map || nav_record_checksum(&row->record) != (uint64_t)sqlite3_column_int64(statement, CHECKSUM))
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE,
                        "the store is damaged: a record of the map \"%s\" fails its checksum",
                        row->record.map ? row->record.map : "");
    return NAV_OK;
}

nav_status nav_store_read(nav_store *store, nav_status (*visit)(void *context, const nav_stored *row, nav_error *error),
                          void *context, nav_error *error)
{
    for (size_t i = 0; i < NAV_COUNT(listings); i++) {
        sqlite3_stmt *statement = NULL;
        nav_status status = NAV_OK;
        int step = sqlite3_prepare_v2(store->database, listings[i], -1, &statement, NULL);
        while (statement && status == NAV_OK && (step = sqlite3_step(statement)) == SQLITE_ROW) {
            nav_stored row;
            status = read_row(statement, &row, error);
            status = status == NAV_OK ? visit(context, &row, error) : status;
        }
        status = status == NAV_OK && step != SQLITE_DONE ? nav_store_failure(store, error) : status;
        sqlite3_finalize(statement);
        NAV_TRY(status);
    }
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return execute(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608",
                   error);
}
