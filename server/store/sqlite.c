/* Runs statements on SQLite, and gathers the commits that arrive together. */
#include "server/store/sqlite.h"

typedef struct nav_submission {
    const nav_record *records;
    size_t count;
    nav_error *error;
    nav_status status;
    bool done; /* under the database's lock */
    STAILQ_ENTRY(nav_submission) link;
} submission;

static sqlite3_stmt *prepared(nav_sqlite *store, const char *sql)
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

static int bind_argument(sqlite3_stmt *statement, int index, const nav_arguments *arguments)
{
    nav_argument value = nav_argument_named(arguments, sqlite3_bind_parameter_name(statement, index) + 1);
    if (value.type == NAV_NUMBER_ARGUMENT)
        return sqlite3_bind_int64(statement, index, (int64_t)value.number);
    if (value.type == NAV_BYTES_ARGUMENT)
        return sqlite3_bind_blob64(statement, index, value.bytes.bytes, value.bytes.size, SQLITE_STATIC);
    return sqlite3_bind_text(statement, index, value.bytes.bytes, (int)value.bytes.size, SQLITE_STATIC);
}

static int first_step(sqlite3_stmt *statement, const nav_arguments *arguments)
{
    int code = statement ? SQLITE_OK : SQLITE_ERROR;
    for (int index = 1; code == SQLITE_OK && index <= sqlite3_bind_parameter_count(statement); index++)
        code = bind_argument(statement, index, arguments);
    return code == SQLITE_OK ? sqlite3_step(statement) : code;
}

static nav_status run(nav_store *base, const char *sql, const nav_arguments *arguments, int64_t *result,
                      nav_error *error)
{
    nav_sqlite *store = (nav_sqlite *)base;
    uv_mutex_lock(&store->database_lock);
    sqlite3_stmt *statement = prepared(store, sql);
    int code = first_step(statement, arguments);
    if (result)
        *result = code == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    code = code == SQLITE_ROW ? sqlite3_step(statement) : code;
    nav_status status = code == SQLITE_DONE ? NAV_OK : nav_sqlite_failure(store, error);
    sqlite3_reset(statement);
    uv_mutex_unlock(&store->database_lock);
    return status;
}

static int64_t column_number(void *statement, int column)
{
    return sqlite3_column_int64(statement, column);
}

static nav_bytes column_bytes(void *statement, int column)
{
    const void *bytes =
        column == NAV_BODY_COLUMN ? sqlite3_column_blob(statement, column) : sqlite3_column_text(statement, column);
    return (nav_bytes){bytes, (size_t)sqlite3_column_bytes(statement, column)};
}

/* Only before other threads use the store, so it takes no lock. */
static nav_status scan(nav_store *base, const char *sql, const nav_arguments *arguments, nav_row_visitor *visit,
                       void *context, nav_error *error)
{
    nav_sqlite *store = (nav_sqlite *)base;
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL);
    nav_status status = NAV_OK;
    int code = first_step(statement, arguments);
    for (; status == NAV_OK && code == SQLITE_ROW; code = sqlite3_step(statement))
        status = nav_row_visit((nav_row){statement, column_number, column_bytes}, visit, context, error);
    status = status == NAV_OK && code != SQLITE_DONE ? nav_sqlite_failure(store, error) : status;
    sqlite3_finalize(statement);
    return status;
}

static void roll_back(nav_store *base)
{
    sqlite3 *database = ((nav_sqlite *)base)->database;
    if (!sqlite3_get_autocommit(database))
        sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
}

/* One transaction, for the submissions from `first` up to but not including `end`. */
static nav_status transact(nav_sqlite *store, submission *first, const submission *end, nav_error *error)
{
    nav_status status = nav_store_run(&store->base, "BEGIN IMMEDIATE", NULL, error);
    for (const submission *each = first; status == NAV_OK && each != end; each = STAILQ_NEXT(each, link))
        status = nav_write_records(&store->base, each->records, each->count, error);
    if (status == NAV_OK)
        status = nav_store_run(&store->base, "COMMIT", NULL, error);
    store->base.commits += status == NAV_OK;
    roll_back(&store->base);
    if (status == NAV_STORE_FULL) /* what the failed write left in the log is room that smaller ones can use */
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return status;
}

/* If the shared transaction fails, each is tried alone, so that one cannot spoil the others. */
static void commit_all_waiting(nav_sqlite *store)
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
static nav_status commit(nav_store *base, const nav_record *records, size_t count, nav_error *error)
{
    nav_sqlite *store = (nav_sqlite *)base;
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

const nav_store_driver nav_sqlite_driver = {run, scan, roll_back, nav_sqlite_close, nav_sqlite_accept, commit};
