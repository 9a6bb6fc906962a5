/*
 * What survives a restart. Each version of a map is a snapshot, or edits on an earlier version, or a clone of one;
 * docs/storage.md has the schema. Any thread may call a SQLite store, and commits that arrive together share one
 * transaction. A store that several servers share has more to it: see shared.h.
 */
#pragma once

#include "proto/json.h"

#include <stdint.h>

/* Raise it only with a migration from the one before, and a new fixture beside the old ones. */
enum { NAV_STORE_FORMAT = 1 };

/* How many versions an Idempotency-Key is remembered for. */
enum { NAV_RECEIPT_VERSIONS = 1000 };

typedef struct nav_store nav_store;

/* The first three are stored by number. */
typedef enum {
    NAV_SNAPSHOT_RECORD, /* a new map, in place of any old one and its tables */
    NAV_CLONE_RECORD,    /* the same, from `parent_map` at `parent_version` */
    NAV_EDITS_RECORD,    /* the body of a PATCH on the version before */
    NAV_COMPACT_RECORD,  /* a snapshot in place of all that led to this version */
    NAV_DELETE_RECORD,
    NAV_TABLE_RECORD, /* the definition of the table `name` */
    NAV_DROP_TABLE_RECORD,
    NAV_RECEIPT_RECORD, /* the reply to the PATCH with the key `name` */
    NAV_NAME_RECORD,    /* only read: a name's last version */
} nav_record_type;

typedef struct {
    nav_record_type type;
    const char *map, *parent_map, *name;
    uint64_t version, parent_version;
    nav_bytes body;
    /* Of a new map, its file's hash or 0; of a table, its nav_upkeep; of a receipt, its request's hash. */
    uint64_t detail;
} nav_record;

typedef struct {
    nav_record record;
    int64_t id, parent_id; /* of a version; ids rise, and a parent comes before its children */
    size_t children;
    bool is_current;
} nav_stored;

typedef nav_status nav_row_visitor(void *context, const nav_stored *row, nav_error *error);

typedef struct {
    const char *location; /* a file's path, "memory", or the URL of a PostgreSQL database */
    double timeout;       /* seconds for which a database may be silent */
    bool must_exist;
} nav_store_options;

/* A store that is refused is left untouched. The location must outlive the store. */
nav_status nav_store_open(nav_store_options options, nav_store **store, nav_error *error);
void nav_store_close(nav_store *store);
/* What to call a location in a message: the address of a database may hold a password. */
const char *nav_store_label(const char *location);
/* If not, it keeps nothing but the last versions of deleted maps, and a record needs no body. */
bool nav_store_is_durable(const nav_store *store);
bool nav_store_is_shared(const nav_store *store);

/* Shows every version, then every table, then every receipt. Until this has succeeded, nothing is written. */
nav_status nav_store_read(nav_store *store, nav_row_visitor *visit, void *context, nav_error *error);
/* The last version that a name has had, or 0. */
nav_status nav_store_last_version(nav_store *store, const char *map, uint64_t *version, nav_error *error);
/* Transactions committed since it was opened. */
uint64_t nav_store_commits(const nav_store *store);
/* All or none, and durable on return. NAV_NOT_FOUND means that a clone's parent is no longer stored. */
nav_status nav_store_commit(nav_store *store, const nav_record *records, size_t count, nav_error *error);

/*
 * Copies every row into an empty store, in one transaction. `check` is called for each map of the copy before the
 * commit, and may use the target.
 */
nav_status nav_store_copy(nav_store *source, nav_store *target,
                          nav_status (*check)(void *context, const char *map, nav_error *error), void *context,
                          nav_error *error);
