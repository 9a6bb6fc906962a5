/*
 * What survives a restart. Each version of a map is a snapshot, or edits on an earlier version, or a clone of one;
 * docs/storage.md has the schema. Any thread may call, and commits that arrive together share one transaction.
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

/* `location` is a file's path or "memory". A store that is refused is left untouched. */
nav_status nav_store_open(const char *location, nav_store **store, nav_error *error);
void nav_store_close(nav_store *store);
/* If not, it keeps nothing but the last versions of deleted maps, and a record needs no body. */
bool nav_store_is_durable(const nav_store *store);

/* Shows every version, then every table, then every receipt. Until this has succeeded, nothing is written. */
nav_status nav_store_read(nav_store *store, nav_status (*visit)(void *context, const nav_stored *row, nav_error *error),
                          void *context, nav_error *error);
/* The last version that a name has had, or 0. */
nav_status nav_store_last_version(nav_store *store, const char *map, uint64_t *version, nav_error *error);
/* Transactions committed since it was opened. */
uint64_t nav_store_commits(const nav_store *store);
/* All or none, and durable on return. NAV_NOT_FOUND means that a clone's parent is no longer stored. */
nav_status nav_store_commit(nav_store *store, const nav_record *records, size_t count, nav_error *error);
