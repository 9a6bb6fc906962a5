/* What the files of the SQLite driver share. */
#pragma once

#include "server/store/driver.h"

#include <sqlite3.h>
#include <sys/queue.h>
#include <uv.h>

typedef struct {
    nav_store base;
    sqlite3 *database;
    int lock_file; /* -1 for a store in memory */
    uv_mutex_t database_lock, queue_lock;
    STAILQ_HEAD(, nav_submission) queue;
    struct {
        const char *sql;
        sqlite3_stmt *prepared;
    } statements[NAV_MOST_STATEMENTS];
} nav_sqlite;

extern const nav_store_driver nav_sqlite_driver;

/* The status and message for the database's last error. */
nav_status nav_sqlite_failure(nav_sqlite *store, nav_error *error);
nav_status nav_sqlite_execute(nav_sqlite *store, const char *sql, nav_error *error);
nav_status nav_sqlite_accept(nav_store *store, nav_error *error);
void nav_sqlite_close(nav_store *store);
