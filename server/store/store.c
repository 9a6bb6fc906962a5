/* What is the same for every store: choosing its driver, arguments, checksums and reading all of it. */
#include "server/store/driver.h"

#include <string.h>
#include <xxhash.h>

static bool is_postgres(const char *location)
{
    return strstr(location, "postgresql://") == location || strstr(location, "postgres://") == location;
}

nav_status nav_store_open(nav_store_options options, nav_store **store, nav_error *error)
{
    if (!strstr(options.location, "://"))
        return nav_sqlite_open(options, store, error);
    if (!is_postgres(options.location))
        return NAV_FAIL(error, NAV_UNSUPPORTED, "a store is a SQLite file, \"memory\", or a postgresql:// URL");
#ifdef NAVD_POSTGRES
    return nav_postgres_open(options, store, error);
#else
    return NAV_FAIL(error, NAV_UNSUPPORTED, "this navd was built without libpq; build it with -Dpostgres=enabled");
#endif
}

nav_status nav_store_too_new(int64_t format, nav_error *error)
{
    return NAV_FAIL(error, NAV_STORE_UNAVAILABLE,
                    "the store has format %lld, which is newer than this navd's %d; use a newer navd",
                    (long long)format, NAV_STORE_FORMAT);
}

void nav_store_close(nav_store *store)
{
    if (store)
        store->driver->close(store);
}

const char *nav_store_label(const char *location)
{
    return is_postgres(location) ? "PostgreSQL" : strstr(location, "://") ? "store" : location;
}

bool nav_store_is_durable(const nav_store *store)
{
    return strcmp(store->options.location, "memory") != 0;
}

bool nav_store_is_shared(const nav_store *store)
{
    return store->driver->reach != NULL;
}

uint64_t nav_store_commits(const nav_store *store)
{
    return store->first->commits;
}

/* Covers a row's key and body. Its links are checked when the versions are put together. */
static uint64_t checksum(const nav_record *record)
{
    const char *name = record->name ? record->name : "";
    uint64_t sum = XXH3_64bits_withSeed(record->map, strlen(record->map), record->version);
    sum = XXH3_64bits_withSeed(name, strlen(name), sum);
    return XXH3_64bits_withSeed(record->body.bytes, record->body.size, sum);
}

static bool is_named(const char *given, const char *name)
{
    size_t length = strspn(given, "abcdefghijklmnopqrstuvwxyz_");
    return strncmp(given, name, length) == 0 && name[length] == '\0';
}

nav_argument nav_argument_named(const nav_arguments *arguments, const char *name)
{
    const nav_record *record = arguments->record;
    const struct {
        const char *name, *text;
    } texts[] = {{"map", record->map},
                 {"parent_map", record->parent_map},
                 {"name", record->name},
                 {"key", record->name},
                 {"file", arguments->file}};
    const struct {
        const char *name;
        uint64_t number;
    } numbers[] = {
        {"version", record->version},
        {"parent_version", record->parent_version},
        {"detail", record->detail},
        {"kind", record->type},
        {"live", record->type != NAV_DELETE_RECORD},
        {"id", (uint64_t)arguments->id},
        {"parent_id", (uint64_t)arguments->parent_id},
        {"revision", arguments->revision},
        {"next_revision", arguments->next_revision},
        {"incarnation", arguments->incarnation},
        {"kept_versions", NAV_RECEIPT_VERSIONS},
    };
    for (size_t i = 0; i < NAV_COUNT(texts); i++) {
        const char *text = texts[i].text ? texts[i].text : "";
        if (is_named(name, texts[i].name))
            return (nav_argument){
                is_named(name, "key") ? NAV_KEY_ARGUMENT : NAV_TEXT_ARGUMENT, 0, {text, strlen(text)}};
    }
    for (size_t i = 0; i < NAV_COUNT(numbers); i++)
        if (is_named(name, numbers[i].name))
            return (nav_argument){NAV_NUMBER_ARGUMENT, numbers[i].number};
    if (is_named(name, "checksum"))
        return (nav_argument){NAV_NUMBER_ARGUMENT, checksum(record)};
    return (nav_argument){NAV_BYTES_ARGUMENT, 0, record->body.size ? record->body : (nav_bytes){"", 0}};
}

nav_status nav_row_visit(nav_row row, nav_row_visitor *visit, void *context, nav_error *error)
{
    nav_stored stored = {
        .record.type = (nav_record_type)row.number(row.handle, NAV_TYPE_COLUMN),
        .record.map = row.bytes(row.handle, NAV_MAP_COLUMN).bytes,
        .record.version = (uint64_t)row.number(row.handle, NAV_VERSION_COLUMN),
        .record.name = row.bytes(row.handle, NAV_NAME_COLUMN).bytes,
        .record.detail = (uint64_t)row.number(row.handle, NAV_DETAIL_COLUMN),
        .record.body = row.bytes(row.handle, NAV_BODY_COLUMN),
        .id = row.number(row.handle, NAV_ID_COLUMN),
        .parent_id = row.number(row.handle, NAV_PARENT_COLUMN),
        .children = (size_t)row.number(row.handle, NAV_CHILDREN_COLUMN),
        .is_current = row.number(row.handle, NAV_CURRENT_COLUMN) != 0,
    };
    const nav_record *record = &stored.record;
    if (!record->map ||
        (record->type != NAV_NAME_RECORD && checksum(record) != (uint64_t)row.number(row.handle, NAV_CHECKSUM_COLUMN)))
        return NAV_FAIL(error, NAV_MALFORMED, "the store is damaged: a record of the map \"%s\" fails its checksum",
                        record->map ? record->map : "");
    return visit(context, &stored, error);
}

_Static_assert(NAV_TABLE_RECORD == 5 && NAV_RECEIPT_RECORD == 7 && NAV_NAME_RECORD == 8,
               "statements give these types by number");

nav_status nav_store_read(nav_store *store, nav_row_visitor *visit, void *context, nav_error *error)
{
    static const char *const listings[] = {
        "SELECT kind, map, v.version, NULL, file_hash, checksum, body, id, parent,"
        " (SELECT count(*) FROM versions WHERE parent = v.id), live"
        " FROM versions v LEFT JOIN maps m ON name = map AND m.version = v.version ORDER BY id",
        "SELECT 5, map, 0, name, upkeep, checksum, definition, 0, 0, 0, 0 FROM tables",
        "SELECT 7, map, version, key, request_hash, checksum, reply, 0, 0, 0, 0 FROM receipts ORDER BY map, version",
    };
    for (size_t i = 0; i < NAV_COUNT(listings); i++)
        NAV_TRY(store->driver->scan(store, listings[i], &(nav_arguments){&(nav_record){0}}, visit, context, error));
    return store->driver->accept && !store->options.must_exist ? store->driver->accept(store, error) : NAV_OK;
}

nav_status nav_store_last_version(nav_store *store, const char *map, uint64_t *version, nav_error *error)
{
    int64_t found = 0;
    nav_status status = store->driver->run(store, "SELECT version FROM maps WHERE name = :map",
                                           &(nav_arguments){&(nav_record){.map = map}}, &found, error);
    *version = (uint64_t)found;
    return status;
}

nav_status nav_store_commit(nav_store *store, const nav_record *records, size_t count, nav_error *error)
{
    if (count == 0 || (!nav_store_is_durable(store) && records->type != NAV_DELETE_RECORD))
        return NAV_OK;
    return store->driver->commit(store, records, count, error);
}
