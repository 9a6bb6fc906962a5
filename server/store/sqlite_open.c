/* Opens the SQLite store. */
#include "engine/base/memory.h"
#include "server/store/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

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

nav_status nav_sqlite_failure(nav_sqlite *store, nav_error *error)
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

nav_status nav_sqlite_execute(nav_sqlite *store, const char *sql, nav_error *error)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK ? NAV_OK
                                                                             : nav_sqlite_failure(store, error);
}

static nav_status ask_number(nav_sqlite *store, const char *sql, int64_t *number, nav_error *error)
{
    sqlite3_stmt *statement = NULL;
    bool answered = sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) == SQLITE_OK &&
                    sqlite3_step(statement) == SQLITE_ROW;
    nav_status status = answered ? NAV_OK : nav_sqlite_failure(store, error);
    *number = answered ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return status;
}

static nav_status check_format(nav_sqlite *store, nav_error *error)
{
    int64_t application, format, objects, faults;
    NAV_TRY(ask_number(store, "PRAGMA application_id", &application, error));
    NAV_TRY(ask_number(store, "PRAGMA user_version", &format, error));
    NAV_TRY(ask_number(store, "SELECT count(*) FROM sqlite_schema", &objects, error));
    if (application == 0 && format == 0 && objects == 0 && !store->base.options.must_exist)
        return nav_sqlite_execute(store, schema, error);
    if (application != APPLICATION_ID || format < 1)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "this SQLite file is not a navd store");
    if (format > NAV_STORE_FORMAT)
        return nav_store_too_new(format, error);
    NAV_TRY(ask_number(store,
                       "SELECT (SELECT count(*) FROM pragma_integrity_check(1) WHERE integrity_check != 'ok') +"
                       " (SELECT count(*) FROM maps WHERE live AND NOT EXISTS"
                       "  (SELECT 1 FROM versions WHERE map = maps.name AND version = maps.version))",
                       &faults, error));
    return faults ? NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the store is damaged: it fails its integrity check")
                  : NAV_OK;
}

/* flock leaves SQLite's own locks alone, so a backup can read the store while navd has it. */
static nav_status lock_file(nav_sqlite *store, const char *path, nav_error *error)
{
    store->lock_file = open(path, O_RDWR | O_CLOEXEC | (store->base.options.must_exist ? 0 : O_CREAT), 0644);
    if (store->lock_file < 0)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "cannot open the store: %s", strerror(errno));
    if (flock(store->lock_file, LOCK_EX | LOCK_NB) != 0)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the store is in use by another navd");
    return NAV_OK;
}

static nav_status open_database(nav_sqlite *store, const char *location, nav_error *error)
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
        return nav_sqlite_failure(store, error);
    /* Closing would fold a crash's log into the file, which must not happen to a store that is refused. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL);
    sqlite3_busy_timeout(store->database, 2000);
    return check_format(store, error);
}

nav_status nav_sqlite_open(nav_store_options options, nav_store **opened, nav_error *error)
{
    nav_sqlite *store = nav_alloc_zeroed(1, sizeof *store);
    if (!store)
        return NAV_NO_MEMORY;
    store->base = (nav_store){&nav_sqlite_driver, options, &store->base};
    store->lock_file = -1;
    uv_mutex_init_recursive(&store->database_lock);
    uv_mutex_init(&store->queue_lock);
    STAILQ_INIT(&store->queue);
    nav_status status = open_database(store, options.location, error);
    if (status == NAV_OK)
        *opened = &store->base;
    else
        nav_sqlite_close(&store->base);
    return status;
}

nav_status nav_sqlite_accept(nav_store *base, nav_error *error)
{
    nav_sqlite *store = (nav_sqlite *)base;
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return nav_sqlite_execute(
        store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608", error);
}

void nav_sqlite_close(nav_store *base)
{
    nav_sqlite *store = (nav_sqlite *)base;
    for (size_t i = 0; i < NAV_MOST_STATEMENTS; i++)
        sqlite3_finalize(store->statements[i].prepared);
    sqlite3_close(store->database);
    if (store->lock_file >= 0)
        close(store->lock_file); /* last, since closing any descriptor of a file drops SQLite's locks on it */
    uv_mutex_destroy(&store->database_lock);
    uv_mutex_destroy(&store->queue_lock);
    nav_free(store);
}
