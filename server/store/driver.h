/* What the store's files share. Their SQL is written once, and a driver runs it on SQLite or on PostgreSQL. */
#pragma once

#include "server/store/store.h"

#include <stdatomic.h>

enum { NAV_MOST_STATEMENTS = 32 };

/* A statement names these, or the record's members, as in ":map". So no text of a client's is ever part of one. */
typedef struct {
    const nav_record *record;
    int64_t id, parent_id;
    uint64_t revision, next_revision, incarnation;
    const char *file;
} nav_arguments;

typedef struct {
    enum { NAV_NUMBER_ARGUMENT, NAV_TEXT_ARGUMENT, NAV_KEY_ARGUMENT, NAV_BYTES_ARGUMENT } type;
    uint64_t number;
    nav_bytes bytes;
} nav_argument;

/* `name` follows the colon, and ends where its letters do. */
nav_argument nav_argument_named(const nav_arguments *arguments, const char *name);

/* The columns of a statement that lists rows. */
typedef enum {
    NAV_TYPE_COLUMN,
    NAV_MAP_COLUMN,
    NAV_VERSION_COLUMN,
    NAV_NAME_COLUMN,
    NAV_DETAIL_COLUMN,
    NAV_CHECKSUM_COLUMN,
    NAV_BODY_COLUMN,
    NAV_ID_COLUMN,
    NAV_PARENT_COLUMN,
    NAV_CHILDREN_COLUMN,
    NAV_CURRENT_COLUMN,
} nav_column;

/* A row as a driver holds it. Text ends in a NUL, and a null is 0 or NULL. */
typedef struct {
    void *handle;
    int64_t (*number)(void *handle, int column);
    nav_bytes (*bytes)(void *handle, int column);
} nav_row;

/* Verifies the row's checksum, and visits it. */
nav_status nav_row_visit(nav_row row, nav_row_visitor *visit, void *context, nav_error *error);

typedef struct {
    /*
     * `sql` is a constant. `result` gets the first value returned, or 0. If it is NULL, the statement may still be on
     * its way, and its failure is then that of the next one that has a result.
     */
    nav_status (*run)(nav_store *store, const char *sql, const nav_arguments *arguments, int64_t *result,
                      nav_error *error);
    nav_status (*scan)(nav_store *store, const char *sql, const nav_arguments *arguments, nav_row_visitor *visit,
                       void *context, nav_error *error);
    /* Ends the transaction, if there is one, without a commit. */
    void (*roll_back)(nav_store *store);
    void (*close)(nav_store *store);

    /* A store of one server has these. `accept` follows the reading of all of it. */
    nav_status (*accept)(nav_store *store, nav_error *error);
    nav_status (*commit)(nav_store *store, const nav_record *records, size_t count, nav_error *error);

    /* A shared one has these. `reach` connects if need be, and says whether it did; nothing else does. */
    nav_status (*open_another)(nav_store *store, nav_store **another);
    nav_status (*reach)(nav_store *store, bool *anew, nav_error *error);
    nav_status (*hear)(nav_store *store, double seconds, void (*heard)(void *context, const char *payload),
                       void *context, nav_error *error);
} nav_store_driver;

struct nav_store {
    const nav_store_driver *driver;
    nav_store_options options;
    nav_store *first; /* the handle that was opened first, which has the members below for all */
    _Atomic uint64_t commits;

    /* Of a shared store. */
    atomic_bool unreachable;
    _Atomic uint64_t sender; /* marks this server's notifications */
    bool in_transaction, listening;
    bool fails_alone; /* the loss of its connection says nothing of the other handles' */
    double checked_at;
};

nav_status nav_sqlite_open(nav_store_options options, nav_store **store, nav_error *error);
nav_status nav_postgres_open(nav_store_options options, nav_store **store, nav_error *error);
nav_status nav_store_too_new(int64_t format, nav_error *error);

/* Inside a transaction. */
nav_status nav_write_records(nav_store *store, const nav_record *records, size_t count, nav_error *error);

/* A statement that takes no arguments. */
static inline nav_status nav_store_run(nav_store *store, const char *sql, int64_t *result, nav_error *error)
{
    return store->driver->run(store, sql, &(nav_arguments){&(nav_record){0}}, result, error);
}
