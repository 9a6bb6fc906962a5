/*
 * A store that several servers share. Each thread has a handle of its own, which is one connection. A call fails with
 * NAV_STORE_UNAVAILABLE while the database cannot be reached, and with NAV_MALFORMED on a damaged row.
 */
#pragma once

#include "server/store/store.h"

/* Where a name stands. All zeros if it has never been used. */
typedef struct {
    uint64_t version, file_hash;
    bool live;
    /* Drawn at random by each write to the map or its tables, so it is new even if the database goes back. */
    uint64_t revision;
    /* Of the database: it changes with each restart, failover or restore, across which versions may have been lost. */
    uint64_t incarnation;
} nav_head;

typedef struct {
    nav_stored *items;
    size_t count;
} nav_rows;

typedef struct {
    nav_head head;
    nav_rows versions; /* that lead to the head, oldest first: from a snapshot, or from just after the known version */
    nav_rows tables;
} nav_history;

/* It connects when it is first used. Close it before the store. */
nav_status nav_store_open_another(nav_store *store, nav_store **another);

/*
 * One moment of a map, in the arena. Only the head is filled in if its revision is that of `known`, or if `known` is
 * NULL. A `known` of all zeros gets everything.
 */
nav_status nav_store_fetch(nav_store *store, const char *map, const nav_head *known, nav_arena *arena,
                           nav_history *history, nav_error *error);
/* The newest receipt with this key, in the arena. Its version is 0 if there is none. */
nav_status nav_store_find_receipt(nav_store *store, const char *map, const char *key, nav_arena *arena,
                                  nav_record *receipt, nav_error *error);
/*
 * Shows each map, in the order of their names: a NAV_NAME_RECORD whose body is its summary and whose id is its
 * revision, then its tables.
 */
nav_status nav_store_list(nav_store *store, nav_row_visitor *visit, void *context, nav_error *error);

/*
 * Commits records of one map if its revision is still that of `head`, and then brings `head` up to date. Otherwise it
 * fails with NAV_VERSION_MISMATCH. With a NULL head, for a compaction, nothing is compared and nobody is told.
 * `summary` is what nav_store_list will show; an empty one keeps the last. A failure's message says whether the commit
 * is in doubt.
 */
nav_status nav_store_commit_on(nav_store *store, nav_head *head, nav_bytes summary, const nav_record *records,
                               size_t count, nav_error *error);
/*
 * Keeps other servers from writing to the map until this handle's next commit or nav_store_let_go, so that a loser
 * need not lose again. The database ends the hold if the handle is silent for `seconds` more than the timeout.
 */
nav_status nav_store_hold(nav_store *store, const char *map, double seconds, nav_error *error);
void nav_store_let_go(nav_store *store);
/* Inside nav_store_copy's check. */
nav_status nav_store_set_summary(nav_store *store, const char *map, nav_bytes summary, nav_error *error);

/*
 * Waits up to `seconds` for news of other servers' writes, on the first handle. `heard` gets the map's name, or NULL
 * when news may have been missed. From a failure until the next success, all other calls fail at once.
 */
nav_status nav_store_listen(nav_store *store, double seconds, void (*heard)(void *context, const char *map),
                            void *context, nav_error *error);
bool nav_store_is_reachable(const nav_store *store);
