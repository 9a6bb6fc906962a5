#include "server/store/table_cache.h"

#include "server/clock.h"
#include "server/store/driver.h"
#include "server/store/shared.h"

#include <uv.h>

enum { LARGEST_ENTRY = 64 << 20, LARGEST_BUFFER_KEPT = 4 << 20, FETCHED_BYTES_A_SECOND = 100 << 20 };

#define SHORTEST_FETCH_SECONDS 0.002
#define LONGEST_SILENCE_SECONDS 1.0 /* of a load, which a query may be waiting for */
#define REST_AFTER_FAILURE_SECONDS 30.0

/* Of the entry `b`. */
#define IS_CURRENT                                                                                                \
    "EXISTS (SELECT 1 FROM maps m JOIN tables t ON t.map = m.name WHERE m.name = b.map AND m.version = b.version" \
    " AND t.name = b.name AND t.checksum = b.definition_checksum)"

/* Being unlogged, it adds nothing to the log that commits wait for. Servers may come to make it together. */
static const char *const schema[] = {
    "SELECT pg_advisory_xact_lock(1851881060, 2)",
    "CREATE UNLOGGED TABLE IF NOT EXISTS built_tables (map TEXT COLLATE \"C\" NOT NULL,"
    " name TEXT COLLATE \"C\" NOT NULL, version BIGINT NOT NULL, definition_checksum BIGINT NOT NULL,"
    " file TEXT COLLATE \"C\" NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (map, name))",
    "ALTER TABLE built_tables ALTER body SET STORAGE EXTERNAL",
    "CREATE INDEX IF NOT EXISTS built_tables_by_file ON built_tables (file)",
};

typedef struct {
    nav_store *store; /* NULL until it is needed */
    double timeout, rests_until;
} line;

struct nav_table_cache {
    nav_store *first;
    line saving, loading;
    uv_mutex_t loading_lock;
};

nav_status nav_table_cache_open(nav_store *store, nav_table_cache **opened)
{
    nav_table_cache *cache = *opened = nav_alloc_zeroed(1, sizeof *cache);
    if (!cache)
        return NAV_NO_MEMORY;
    cache->first = store;
    cache->saving.timeout = store->options.timeout;
    cache->loading.timeout = LONGEST_SILENCE_SECONDS;
    uv_mutex_init(&cache->loading_lock);
    return NAV_OK;
}

void nav_table_cache_close(nav_table_cache *cache)
{
    if (!cache)
        return;
    nav_store_close(cache->saving.store);
    nav_store_close(cache->loading.store);
    uv_mutex_destroy(&cache->loading_lock);
    nav_free(cache);
}

bool nav_table_cache_pays(const nav_table *table, double build_seconds)
{
    return build_seconds > SHORTEST_FETCH_SECONDS + (double)table->bytes / FETCHED_BYTES_A_SECOND;
}

/* An entry on its way must not push a map or an index out of memory, and libpq has up to two copies of its own. */
static size_t largest_entry_now(void)
{
    size_t roomy = nav_memory_budget() / 4 * 3, used = nav_memory_used();
    size_t share = used < roomy ? (roomy - used) / 3 : 0;
    return share < LARGEST_ENTRY ? share : LARGEST_ENTRY;
}

static nav_status connect_line(nav_table_cache *cache, line *to, nav_error *error)
{
    bool anew;
    int64_t exists = 1;
    if (!to->store)
        NAV_TRY(nav_store_open_another(cache->first, &to->store));
    to->store->options.timeout = to->timeout;
    to->store->fails_alone = true;
    NAV_TRY(to->store->driver->reach(to->store, &anew, error));
    if (anew)
        NAV_TRY(nav_store_run(to->store, "SELECT count(to_regclass('built_tables')) FROM format", &exists, error));
    for (size_t i = 0; !exists && i < NAV_COUNT(schema); i++) /* sent together, they are one transaction */
        NAV_TRY(nav_store_run(to->store, schema[i], i + 1 == NAV_COUNT(schema) ? &(int64_t){0} : NULL, error));
    return NAV_OK;
}

/* Gives the statement's rows to `visit` if there is one, and else its first value to `context`, an int64_t. */
static nav_status ask(nav_table_cache *cache, line *on, const char *sql, const nav_arguments *arguments,
                      nav_row_visitor *visit, void *context, nav_error *error)
{
    if (!nav_store_is_reachable(cache->first) || nav_now() < on->rests_until)
        return NAV_FAIL(error, NAV_STORE_UNAVAILABLE, "the database or its cache of tables has failed of late");
    nav_status status = connect_line(cache, on, error);
    if (status == NAV_OK)
        status = visit ? on->store->driver->scan(on->store, sql, arguments, visit, context, error)
                       : on->store->driver->run(on->store, sql, arguments, context, error);
    if (status != NAV_OK && status != NAV_NO_MEMORY)
        on->rests_until = nav_now() + REST_AFTER_FAILURE_SECONDS;
    return status;
}

/* A connection's buffers never shrink. */
static void hang_up_if_swollen(line *on, size_t bytes_carried)
{
    if (bytes_carried <= LARGEST_BUFFER_KEPT)
        return;
    nav_store_close(on->store);
    on->store = NULL;
}

nav_status nav_table_cache_save(nav_table_cache *cache, const nav_record *owner, const nav_table_file *file,
                                const nav_table *table, nav_error *error)
{
    int64_t definition_checksum, unused;
    NAV_TRY(ask(cache, &cache->saving,
                "SELECT checksum FROM maps JOIN tables ON map = maps.name WHERE map = :map AND version = :version"
                " AND tables.name = :name AND definition = :body"
                " AND NOT EXISTS (SELECT 1 FROM built_tables b WHERE file = :file AND " IS_CURRENT ")",
                &(nav_arguments){owner, .file = file->name}, NULL, &definition_checksum, error));
    size_t size = definition_checksum ? nav_table_file_size(table) : 0;
    if (size == 0 || size > largest_entry_now())
        return NAV_OK;
    char *bytes = nav_alloc(size + 1, 1); /* fmemopen adds a NUL */
    nav_record entry = *owner;
    entry.body = (nav_bytes){bytes, size};
    entry.detail = (uint64_t)definition_checksum;
    nav_status status = NAV_NO_MEMORY;
    if (bytes && nav_table_file_write(fmemopen(bytes, size + 1, "w"), file, table))
        status = ask(cache, &cache->saving,
                     "INSERT INTO built_tables VALUES (:map, :name, :version, :detail, :file, :body)"
                     " ON CONFLICT (map, name) DO UPDATE SET version = excluded.version,"
                     " definition_checksum = excluded.definition_checksum, file = excluded.file, body = excluded.body"
                     " WHERE built_tables.version <= excluded.version",
                     &(nav_arguments){&entry, .file = file->name}, NULL, &unused, error);
    nav_free(bytes);
    hang_up_if_swollen(&cache->saving, size);
    return status;
}

typedef struct {
    void *bytes;
    size_t size;
} fetched;

static nav_status keep_body(void *context, const nav_stored *row, nav_error *error)
{
    fetched *entry = context;
    entry->size = row->record.body.size;
    entry->bytes = nav_duplicate(row->record.body.bytes, entry->size);
    return entry->bytes ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_table_cache_load(nav_table_cache *cache, const nav_table_file *file, const nav_table_spec *spec,
                                const nav_map *map, const nav_build *build, nav_table **table)
{
    fetched entry = {0};
    nav_error unused;
    uv_mutex_lock(&cache->loading_lock);
    nav_arguments arguments = {&(nav_record){.detail = largest_entry_now()}, .file = file->name};
    /* A row of this type has no checksum beside its body. */
    nav_status status = ask(cache, &cache->loading,
                            "SELECT 8, map, 0, NULL, 0, 0, body, 0, 0, 0, 0 FROM built_tables b"
                            " WHERE file = :file AND octet_length(body) <= :detail AND " IS_CURRENT " LIMIT 1",
                            &arguments, keep_body, &entry, &unused);
    hang_up_if_swollen(&cache->loading, entry.size);
    uv_mutex_unlock(&cache->loading_lock);
    FILE *stream = status == NAV_OK && entry.bytes ? fmemopen(entry.bytes, entry.size, "r") : NULL;
    status = stream ? nav_table_file_read(stream, file, spec, map, build, table) : NAV_NOT_FOUND;
    nav_free(entry.bytes);
    if (status == NAV_MALFORMED) {
        uv_mutex_lock(&cache->loading_lock);
        ask(cache, &cache->loading, "DELETE FROM built_tables WHERE file = :file", &arguments, NULL, &(int64_t){0},
            &unused);
        uv_mutex_unlock(&cache->loading_lock);
    }
    return status;
}

nav_status nav_table_cache_sweep(nav_table_cache *cache, nav_error *error)
{
    return ask(cache, &cache->saving, "DELETE FROM built_tables b WHERE NOT " IS_CURRENT,
               &(nav_arguments){&(nav_record){0}}, NULL, &(int64_t){0}, error);
}
