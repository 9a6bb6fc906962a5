/* What the files of the SQLite store share. */
#pragma once

#include "server/store/store.h"

#include <sqlite3.h>
#include <sys/queue.h>
#include <uv.h>

enum { NAV_MOST_STATEMENTS = 24 };

struct nav_store {
    sqlite3 *database;
    int lock_file; /* -1 for a store in memory */
    uv_mutex_t database_lock, queue_lock;
    STAILQ_HEAD(, nav_submission) queue;
    _Atomic uint64_t commits;
    struct {
        const char *sql;
        sqlite3_stmt *prepared;
    } statements[NAV_MOST_STATEMENTS];
};

/* The status and message for the database's last error. */
nav_status nav_store_failure(nav_store *store, nav_error *error);
/* Covers a row's key and body. Its links are checked against their indexes, by SQLite's integrity check. */
uint64_t nav_record_checksum(const nav_record *record);
