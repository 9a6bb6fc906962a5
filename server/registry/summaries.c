/* What the registry says of itself: to clients, and to /metrics. */
#include "proto/formats/formats.h"
#include "server/clock.h"
#include "server/registry/internal.h"
#include "server/registry/writes/turns.h"

static bool is_behind(const nav_slot *slot)
{
    return slot->entry && slot->version < slot->entry->version;
}

static bool has_failed(const nav_slot *slot)
{
    return is_behind(slot) && !slot->busy && slot->failed_version == slot->entry->version;
}

static void write_table(const nav_slot *slot, nav_writer *out)
{
    bool building = is_behind(slot) || !slot->table;
    nav_write(out, "{\"name\":");
    nav_write_string(out, slot->name);
    nav_write_key(out, "type");
    nav_write_string(out, nav_table_type_names[slot->spec->type]);
    nav_write_key(out, "state");
    nav_write_string(out, has_failed(slot) ? "failed" : building ? "building" : "ready");
    nav_write_key(out, "progress");
    nav_write_number(out, !building ? 1 : slot->busy ? nav_min(slot->progress / 1000.0, 0.999) : 0);
    nav_write_key(out, "version");
    nav_write_count(out, slot->version);
    nav_write_key(out, "bytes");
    nav_write_count(out, slot->table ? slot->table->bytes : 0);
    nav_write_key(out, "build_ms");
    nav_write_number(out, round(slot->build_ms * 1000) / 1000);
    if (slot->table && slot->table->warning) {
        nav_write_key(out, "warning");
        nav_write_string(out, slot->table->warning);
    }
    if (has_failed(slot)) {
        nav_write_key(out, "error");
        nav_write_problem(out, slot->failure, &slot->error);
    }
    if (slot->rejected != NAV_OK) {
        nav_write_key(out, "rejected");
        nav_write_problem(out, slot->rejected, &slot->rejection);
    }
    nav_write(out, "}");
}

void nav_write_map_facts(const nav_map *map, nav_writer *out)
{
    nav_write_key(out, "kind");
    nav_write_string(out, map->kind->name);
    nav_write_key(out, "node_count");
    nav_write_count(out, map->node_count);
    nav_write_key(out, "bounds");
    nav_write_box(out, map->bounds, map->dimensions);
    nav_write_key(out, "bytes");
    nav_write_count(out, map->bytes);
    nav_write_kind_summary(out, map);
}

static void begin_summary(const char *name, uint64_t version, nav_writer *out)
{
    nav_write(out, "{\"name\":");
    nav_write_string(out, name);
    nav_write_key(out, "version");
    nav_write_count(out, version);
}

static void write_map(const nav_entry *entry, nav_writer *out)
{
    begin_summary(entry->name, entry->version, out);
    nav_write_map_facts(entry->map, out);
    nav_write(out, ",\"tables\":[");
    for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling)) {
        if (nav_slot_is_hidden(slot))
            continue;
        nav_write_separator(out);
        write_table(slot, out);
    }
    nav_write(out, "]}");
}

/* Nothing can be reclaimed for an allocation under the lock. */
static void make_room_for_summary(nav_writer *out)
{
    nav_writer_reserve(out, 64 << 10);
}

/* The lock is taken for one map at a time, so that a long list holds up no query. */
void nav_registry_write_maps(nav_registry *registry, nav_writer *out)
{
    char name[NAV_NAME_SIZE] = "";
    nav_write(out, "{\"maps\":[");
    for (bool found = true; found;) {
        make_room_for_summary(out);
        uv_mutex_lock(&registry->lock);
        const nav_entry *entry = nav_entry_after(registry, name);
        found = entry != NULL;
        if (found) {
            memcpy(name, entry->name, sizeof name);
            nav_write_separator(out);
            write_map(entry, out);
        }
        uv_mutex_unlock(&registry->lock);
    }
    nav_write(out, "]}");
}

typedef struct {
    nav_registry *registry;
    nav_writer *out;
    bool is_open; /* the last summary is the store's, and its list of tables has not been closed */
} listing;

static nav_status list_stored_table(listing *list, const nav_record *table, nav_error *error)
{
    nav_slot *slot;
    NAV_TRY(nav_blame_record(table, nav_slot_restore(table, &slot, error), error));
    if (!nav_slot_is_hidden(slot)) {
        nav_write_separator(list->out);
        write_table(slot, list->out);
    }
    nav_slot_release(slot);
    return NAV_OK;
}

static nav_status list_row(void *context, const nav_stored *row, nav_error *error)
{
    listing *list = context;
    nav_writer *out = list->out;
    if (row->record.type == NAV_TABLE_RECORD)
        return list->is_open ? list_stored_table(list, &row->record, error) : NAV_OK;
    nav_write(out, list->is_open ? "]}" : "");
    nav_write_separator(out);
    make_room_for_summary(out);
    uv_mutex_lock(&list->registry->lock);
    const nav_entry *entry = nav_entry_find(list->registry, row->record.map);
    list->is_open = !entry || entry->revision != (uint64_t)row->id;
    if (!list->is_open)
        write_map(entry, out);
    uv_mutex_unlock(&list->registry->lock);
    if (list->is_open) {
        begin_summary(row->record.map, row->record.version, out);
        nav_write(out, ",");
        nav_write_bytes(out, row->record.body.bytes, row->record.body.size);
        nav_write(out, ",\"tables\":[");
    }
    return NAV_OK;
}

nav_status nav_list_stored_maps(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    listing list = {writer->registry, &change->reply};
    nav_write(list.out, "{\"maps\":[");
    nav_status status = nav_store_list(writer->store, list_row, &list, &change->error);
    nav_write(list.out, list.is_open ? "]}]}" : "]}");
    return status == NAV_OK ? nav_writer_status(list.out) : nav_blame_store(status);
}

nav_status nav_registry_write_map(nav_registry *registry, const char *name, nav_writer *out, uint64_t *version,
                                  nav_error *error)
{
    uv_mutex_lock(&registry->lock);
    const nav_entry *entry = nav_entry_find(registry, name);
    if (entry) {
        write_map(entry, out);
        *version = entry->version;
    }
    uv_mutex_unlock(&registry->lock);
    return entry ? NAV_OK : nav_no_such_map(name, error);
}

void nav_registry_write_table(nav_registry *registry, nav_slot *slot, nav_writer *out)
{
    uv_mutex_lock(&registry->lock);
    write_table(slot, out);
    uv_mutex_unlock(&registry->lock);
}

static void measure_slot(const nav_slot *slot, double now, nav_registry_figures *figures)
{
    if (nav_slot_is_hidden(slot))
        return;
    figures->tables++;
    figures->table_bytes += slot->table ? slot->table->bytes : 0;
    figures->tables_failed += has_failed(slot);
    /* An index stays behind for as long as the edits go on, and holds up no query. */
    if (!is_behind(slot) || !slot->busy || slot->spec->type == NAV_INDEX_TABLE)
        return;
    figures->tables_behind++;
    figures->lag_seconds = nav_max(figures->lag_seconds, now - slot->behind_since);
    if (slot->version && slot->entry->version - slot->version > figures->lag_versions)
        figures->lag_versions = slot->entry->version - slot->version;
}

nav_registry_figures nav_registry_measure(nav_registry *registry)
{
    nav_registry_figures figures = {.commits = nav_store_commits(registry->store),
                                    .loads = registry->loads,
                                    .unloads = registry->unloads,
                                    .races_lost = registry->races_lost,
                                    .store_reachable = nav_store_is_reachable(registry->store)};
    double now = nav_now();
    uv_mutex_lock(&registry->lock);
    figures.maps = registry->entries.count;
    for (size_t i = 0; i < figures.maps; i++) {
        const nav_entry *entry = registry->entries.items[i];
        figures.map_bytes += entry->map->bytes;
        for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling))
            measure_slot(slot, now, &figures);
    }
    uv_mutex_unlock(&registry->lock);
    uv_mutex_lock(&registry->queue_lock);
    figures.writes_queued = registry->change_count;
    uv_mutex_unlock(&registry->queue_lock);
    return figures;
}
