/*
 * Runs statements on PostgreSQL. They are sent in a pipeline, so only those whose result is wanted cost a round trip,
 * and no wait is longer than the store's timeout.
 */
#include "server/store/postgres.h"

#include "engine/base/memory.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_ARGUMENTS = 12,
    LONGEST_STATEMENT = 2048,
    LARGEST_ARGUMENT = 1000 * 1000 * 1000,
    LARGE_ARGUMENT = 1 << 20,
    SLOWEST_BYTES_A_SECOND = 10 << 20, /* at which the database may take a large argument in */
    MOST_UNANSWERED = 512,
    MOST_UNANSWERED_BYTES = 16 << 20,
};

/* Fixed numbers of PostgreSQL's catalogue. */
enum { BYTEA_TYPE = 17, BIGINT_TYPE = 20, TEXT_TYPE = 25 };

typedef struct {
    char text[LONGEST_STATEMENT]; /* with $1, $2... for the names */
    int count;
    Oid types[MOST_ARGUMENTS];
    const char *values[MOST_ARGUMENTS];
    int sizes[MOST_ARGUMENTS], formats[MOST_ARGUMENTS];
    uint64_t numbers[MOST_ARGUMENTS];
} statement;

static nav_status bind_arguments(statement *out, const char *sql, const nav_arguments *arguments, nav_error *error)
{
    char *end = out->text;
    out->count = 0;
    for (const char *colon; (colon = strchr(sql, ':')); sql = colon + strspn(colon, ":abcdefghijklmnopqrstuvwxyz_")) {
        nav_argument value = nav_argument_named(arguments, colon + 1);
        int index = out->count++;
        end += sprintf(end, "%.*s$%d", (int)(colon - sql), sql, out->count);
        if (value.bytes.size > LARGEST_ARGUMENT)
            return NAV_FAIL(error, NAV_TOO_LARGE, "a map can take at most 1 GB in the store, compressed");
        out->numbers[index] = htobe64(value.number);
        bool is_number = value.type == NAV_NUMBER_ARGUMENT;
        out->types[index] = is_number ? BIGINT_TYPE : value.type == NAV_TEXT_ARGUMENT ? TEXT_TYPE : BYTEA_TYPE;
        out->values[index] = is_number ? (const char *)&out->numbers[index] : value.bytes.bytes;
        out->sizes[index] = is_number ? (int)sizeof(uint64_t) : (int)value.bytes.size;
        out->formats[index] = 1;
    }
    memcpy(end, sql, strlen(sql) + 1);
    return NAV_OK;
}

static nav_status lose(nav_postgres *store, nav_error *error)
{
    return nav_postgres_lose(store, PQerrorMessage(store->connection), error);
}

static nav_status send_statement(nav_postgres *store, const char *sql, const nav_arguments *arguments, nav_error *error)
{
    statement bound;
    if (!store->connection)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the connection to the database was lost");
    NAV_TRY(bind_arguments(&bound, sql, arguments, error));
    size_t slot = 0;
    while (slot < store->prepared_count && store->prepared[slot] != sql)
        slot++;
    char name[24] = ""; /* past the last slot, the statement without a name is prepared each time */
    if (slot < NAV_MOST_STATEMENTS)
        snprintf(name, sizeof name, "%zu", slot);
    if (slot == store->prepared_count) {
        if (!PQsendPrepare(store->connection, name, bound.text, bound.count, bound.types))
            return lose(store, error);
        if (slot < NAV_MOST_STATEMENTS)
            store->prepared[store->prepared_count++] = sql;
        store->unanswered++;
    }
    store->unanswered++;
    store->unanswered_bytes += arguments->record->body.size;
    /*
     * Unless it may block, libpq moves all that is unsent after each part that it sends, which takes quadratic time.
     * While it blocks, tcp_user_timeout stands in for our own.
     */
    if (arguments->record->body.size > LARGE_ARGUMENT)
        PQsetnonblocking(store->connection, 0);
    bool sent = PQsendQueryPrepared(store->connection, name, bound.count, bound.values, bound.sizes, bound.formats, 1);
    return sent && PQsetnonblocking(store->connection, 1) == 0 ? NAV_OK : lose(store, error);
}

/* Moves bytes both ways, once. *silent is set if there were none to move for that long. */
static nav_status exchange(nav_postgres *store, double seconds, bool *silent, nav_error *error)
{
    int unsent = PQflush(store->connection);
    if (unsent < 0)
        return lose(store, error);
    struct pollfd socket = {PQsocket(store->connection), (short)(POLLIN | (unsent ? POLLOUT : 0)), 0};
    *silent = poll(&socket, 1, (int)(seconds * 1000)) == 0;
    return PQconsumeInput(store->connection) ? NAV_OK : lose(store, error);
}

static nav_status next_result(nav_postgres *store, PGresult **result, nav_error *error)
{
    double patience = store->base.options.timeout + (double)store->unanswered_bytes / SLOWEST_BYTES_A_SECOND;
    /* Sending may also receive, so it goes first: there might be nothing left to wait for. */
    for (bool silent = false; PQflush(store->connection) < 0 || PQisBusy(store->connection);) {
        if (silent)
            return nav_postgres_lose(store, "it was silent for longer than --store-timeout", error);
        NAV_TRY(exchange(store, patience, &silent, error));
    }
    if (PQstatus(store->connection) != CONNECTION_OK)
        return lose(store, error);
    *result = PQgetResult(store->connection);
    return NAV_OK;
}

static nav_status refusal(const PGresult *result, nav_error *error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (state && strcmp(state, "53100") == 0)
        return NAV_FAIL(error, NAV_STORE_FULL, "the database's disk is full; writes resume when there is room");
    if (state && strcmp(state, "40P01") == 0)
        return NAV_FAIL(error, NAV_VERSION_MISMATCH, "the write was in a deadlock with another");
    return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the database failed: %s",
                    message ? message : "the connection broke");
}

static int64_t column_number(void *result, int column)
{
    const unsigned char *bytes = (const unsigned char *)PQgetvalue(result, 0, column);
    uint64_t number = 0;
    for (int i = 0; i < PQgetlength(result, 0, column); i++)
        number = number << 8 | bytes[i];
    return (int64_t)number;
}

static nav_bytes column_bytes(void *result, int column)
{
    return (nav_bytes){PQgetisnull(result, 0, column) ? NULL : PQgetvalue(result, 0, column),
                       (size_t)PQgetlength(result, 0, column)};
}

/* What to do with the rows of the last statement sent. */
typedef struct {
    int64_t *number;
    nav_row_visitor *visit;
    void *context;
} wanted;

static nav_status take_result(PGresult *result, wanted want, nav_error *error)
{
    if (PQntuples(result) == 0)
        return NAV_OK;
    if (want.number)
        *want.number = column_number(result, 0);
    return want.visit ? nav_row_visit((nav_row){result, column_number, column_bytes}, want.visit, want.context, error)
                      : NAV_OK;
}

/* Each statement's results end in a NULL, and the pipeline in a result of its own. */
static nav_status await_answers(nav_postgres *store, wanted want, nav_error *error)
{
    if (!PQpipelineSync(store->connection))
        return lose(store, error);
    nav_status visited = NAV_OK;
    for (;;) {
        PGresult *result = NULL;
        if (want.visit && store->unanswered == 1) /* it has no effect once the rows have begun */
            PQsetSingleRowMode(store->connection);
        NAV_TRY(next_result(store, &result, error));
        if (!result && store->unanswered-- == 0)
            return lose(store, error);
        if (!result)
            continue;
        bool ended = PQresultStatus(result) == PGRES_PIPELINE_SYNC;
        bool refused = PQresultStatus(result) == PGRES_FATAL_ERROR;
        nav_status status =
            refused ? refusal(result, error) : take_result(result, store->unanswered == 1 ? want : (wanted){0}, error);
        PQclear(result);
        /* A transaction outlives a visitor's failure, so the rest of the rows are read and dropped. */
        if (status != NAV_OK && !refused && store->base.in_transaction) {
            visited = status;
            status = NAV_OK;
            want = (wanted){0};
        }
        /* Failures are rare, and a new connection leaves no doubt about what is prepared or still to be read. */
        if (status != NAV_OK)
            nav_postgres_disconnect(store);
        store->unanswered_bytes = ended ? 0 : store->unanswered_bytes;
        if (status != NAV_OK || ended)
            return status != NAV_OK ? status : visited;
    }
}

static nav_status run(nav_store *base, const char *sql, const nav_arguments *arguments, int64_t *result,
                      nav_error *error)
{
    nav_postgres *store = (nav_postgres *)base;
    if (result)
        *result = 0;
    NAV_TRY(send_statement(store, sql, arguments, error));
    bool can_wait = !result && store->unanswered < MOST_UNANSWERED && store->unanswered_bytes < MOST_UNANSWERED_BYTES;
    return can_wait ? NAV_OK : await_answers(store, (wanted){result}, error);
}

static nav_status scan(nav_store *base, const char *sql, const nav_arguments *arguments, nav_row_visitor *visit,
                       void *context, nav_error *error)
{
    nav_postgres *store = (nav_postgres *)base;
    NAV_TRY(send_statement(store, sql, arguments, error));
    return await_answers(store, (wanted){NULL, visit, context}, error);
}

static void roll_back(nav_store *base)
{
    nav_postgres *store = (nav_postgres *)base;
    nav_error unused;
    int64_t nothing;
    if (store->connection && (store->unanswered > 0 || PQtransactionStatus(store->connection) != PQTRANS_IDLE))
        nav_store_run(base, "ROLLBACK", &nothing, &unused); /* if it fails, the connection ends, which does as well */
}

static bool pass_on_news(nav_postgres *store, void (*heard)(void *context, const char *payload), void *context)
{
    bool any = false;
    for (PGnotify *news; (news = PQnotifies(store->connection)); any = true) {
        heard(context, news->extra);
        PQfreemem(news);
    }
    return any;
}

static nav_status hear(nav_store *base, double seconds, void (*heard)(void *context, const char *payload),
                       void *context, nav_error *error)
{
    nav_postgres *store = (nav_postgres *)base;
    bool silent;
    if (pass_on_news(store, heard, context))
        return NAV_OK;
    NAV_TRY(exchange(store, seconds, &silent, error));
    pass_on_news(store, heard, context);
    return NAV_OK;
}

static nav_status open_another(nav_store *first, nav_store **another)
{
    nav_postgres *store = nav_alloc_zeroed(1, sizeof *store);
    if (!store)
        return NAV_NO_MEMORY;
    store->base = (nav_store){first->driver, first->options, first};
    *another = &store->base;
    return NAV_OK;
}

static void close_store(nav_store *base)
{
    nav_postgres_disconnect((nav_postgres *)base);
    nav_free(base);
}

const nav_store_driver nav_postgres_driver = {
    run, scan, roll_back, close_store, .open_another = open_another, .reach = nav_postgres_reach, .hear = hear,
};
