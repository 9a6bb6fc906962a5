/* What the registry says of itself: to clients, and to /metrics. */
#include "server/clock.h"
#include "server/registry/internal.h"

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
    nav_write(out, "{\"name\":");
    nav_write_string(out, slot->name);
    nav_write_key(out, "type");
    nav_write_string(out, nav_table_type_names[slot->spec->type]);
    nav_write_key(out, "state");
    nav_write_string(out, has_failed(slot) ? "failed" : is_behind(slot) ? "building" : "ready");
    nav_write_key(out, "progress");
    nav_write_number(out, is_behind(slot) ? nav_min(slot->progress / 1000.0, 0.999) : 1);
    nav_write_key(out, "version");
    nav_write_count(out, slot->version);
    nav_write_key(out, "bytes");
    nav_write_count(out, slot->table ? slot->table->bytes : 0);
    nav_write_key(out, "build_ms");
    nav_write_number(out, round(slot->build_ms * 1000) / 1000);
    if (has_failed(slot)) {
        nav_write_key(out, "error");
        nav_write_problem(out, slot->failure, &slot->error);
    }
    nav_write(out, "}");
}

static void write_map(const nav_entry *entry, nav_writer *out)
{
    const nav_map *map = entry->map;
    nav_write(out, "{\"name\":");
    nav_write_string(out, entry->name);
    nav_write_key(out, "kind");
    nav_write_string(out, map->kind->name);
    nav_write_key(out, "version");
    nav_write_count(out, entry->version);
    nav_write_key(out, "node_count");
    nav_write_count(out, map->node_count);
    nav_write_key(out, "bounds");
    nav_write_box(out, map->bounds, map->dimensions);
    nav_write_key(out, "bytes");
    nav_write_count(out, map->bytes);
    nav_write(out, ",\"tables\":[");
    for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling)) {
        nav_write_separator(out);
        write_table(slot, out);
    }
    nav_write(out, "]}");
}

void nav_registry_write_maps(nav_registry *registry, nav_writer *out)
{
    nav_write(out, "{\"maps\":[");
    uv_mutex_lock(&registry->lock);
    for (size_t i = 0; i < registry->entries.count; i++) {
        nav_write_separator(out);
        write_map(registry->entries.items[i], out);
    }
    uv_mutex_unlock(&registry->lock);
    nav_write(out, "]}");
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
    figures->tables++;
    figures->table_bytes += slot->table ? slot->table->bytes : 0;
    figures->tables_failed += has_failed(slot);
    if (!is_behind(slot) || !slot->busy)
        return;
    figures->tables_behind++;
    figures->lag_seconds = nav_max(figures->lag_seconds, now - slot->behind_since);
    if (slot->version && slot->entry->version - slot->version > figures->lag_versions)
        figures->lag_versions = slot->entry->version - slot->version;
}

nav_registry_figures nav_registry_measure(nav_registry *registry)
{
    nav_registry_figures figures = {.commits = nav_store_commits(registry->store)};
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
