/*
 * Saves built tables: a new one at once, a repaired one when its map has gone quiet, and all at shutdown. A shared
 * store gets only those that are worth fetching, always after a quiet, and seldom.
 */
#include "server/clock.h"
#include "server/log.h"
#include "server/process.h"
#include "server/registry/internal.h"
#include "server/registry/tables/upkeep.h"

#define QUIET_SECONDS 2.0
#define ROUND_NANOSECONDS 1000000000
#define SECONDS_BETWEEN_SHARED_SAVES 60.0
#define REST_AFTER_SWEEP 20 /* times as long as it took */

typedef NAV_ARRAY(nav_slot *) slot_list;

/* A restored table that is not loaded yet may have a file, which must be known before any file counts as unused. */
static bool lacks_name(const nav_registry *registry, const nav_slot *slot)
{
    return !registry->table_cache && slot->entry && slot->restored && !slot->table && !slot->file.name[0] &&
           !nav_slot_is_hidden(slot);
}

static bool is_due(const nav_registry *registry, const nav_slot *slot, bool last_round)
{
    if (lacks_name(registry, slot))
        return !registry->stopping;
    if (slot->saved || !slot->entry || slot->version != slot->entry->version)
        return false;
    bool quiet = nav_now() > slot->finished_at + QUIET_SECONDS;
    if (registry->table_cache)
        return slot->worth_sharing && (last_round || (quiet && nav_now() > slot->next_save));
    return last_round || quiet || !slot->file.name[0];
}

/* Naming a file reads the whole map, so it is done once for all of its unedited clones. */
static void tell_twins(const nav_registry *registry, const nav_slot *slot, const nav_table_file *file,
                       const nav_table *saved)
{
    for (size_t i = 0; i < registry->entries.count; i++) {
        nav_slot *twin = nav_slot_twin(slot, registry->entries.items[i]);
        bool is_saved = twin && saved && twin->table == saved;
        if (is_saved || (twin && lacks_name(registry, twin))) {
            twin->file = *file;
            twin->saved = is_saved;
        }
    }
}

/* Names its file, and writes it if there is a table. Called, and returns, with the lock held; as are the next three. */
static void save(nav_registry *registry, nav_slot *slot)
{
    const nav_map *map = nav_map_retain(slot->entry->map);
    const nav_table *table = nav_table_retain(slot->table);
    char map_name[NAV_NAME_SIZE];
    memcpy(map_name, slot->entry->name, sizeof map_name);
    nav_record owner = nav_slot_record(map_name, slot);
    owner.version = slot->entry->version;
    slot->saved = table != NULL; /* a file that fails is not tried again until its table changes */
    uv_mutex_unlock(&registry->lock);
    nav_table_file file = {""};
    nav_error error = {0};
    nav_status status = nav_table_file_name(map, slot->definition, &file);
    if (status == NAV_OK && table)
        status = registry->table_cache ? nav_table_cache_save(registry->table_cache, &owner, &file, table, &error)
                                       : nav_table_file_save(registry->table_folder, &file, table, &error);
    if (status != NAV_OK && table)
        NAV_LOG("warn", "table_not_saved", {"map", map_name}, {"table", slot->name},
                {"detail", nav_status_detail(status, &error)});
    bool had_table = table != NULL;
    nav_table_release(table);
    nav_map_release(map);
    uv_mutex_lock(&registry->lock);
    if (had_table || lacks_name(registry, slot))
        slot->file = file;
    slot->next_save = nav_now() + SECONDS_BETWEEN_SHARED_SAVES;
    if (registry->table_cache && status != NAV_OK)
        slot->saved = false;
    if (status == NAV_OK && slot->entry && slot->entry->version == owner.version)
        tell_twins(registry, slot, &file, had_table ? slot->table : NULL);
    registry->files_changed = true;
}

static void save_due_tables(nav_registry *registry, bool last_round)
{
    slot_list due = {0};
    for (size_t i = 0; i < registry->entries.count; i++)
        for (nav_slot *slot = LIST_FIRST(&registry->entries.items[i]->slots); slot; slot = LIST_NEXT(slot, sibling))
            if (is_due(registry, slot, last_round) && NAV_PUSH(&due, slot))
                nav_refs_add(&slot->refs);
    for (size_t i = 0; i < due.count; i++)
        if (is_due(registry, due.items[i], last_round))
            save(registry, due.items[i]);
    uv_mutex_unlock(&registry->lock);
    for (size_t i = 0; i < due.count; i++)
        nav_slot_release(due.items[i]);
    nav_free(due.items);
    uv_mutex_lock(&registry->lock);
}

static void remove_unused_files(nav_registry *registry)
{
    NAV_ARRAY(nav_table_file) used = {0};
    bool complete = true;
    for (size_t i = 0; i < registry->entries.count; i++)
        for (const nav_slot *slot = LIST_FIRST(&registry->entries.items[i]->slots); slot;
             slot = LIST_NEXT(slot, sibling))
            complete = complete && !lacks_name(registry, slot) && NAV_PUSH(&used, slot->file);
    registry->files_changed = !complete;
    uv_mutex_unlock(&registry->lock);
    if (complete)
        nav_table_files_keep(registry->table_folder, used.items, used.count);
    nav_free(used.items);
    uv_mutex_lock(&registry->lock);
}

typedef struct {
    uint64_t commits;
    double due;
} last_sweep;

/* Whoever wrote or saved clears up afterwards, so that no write waits for that, or fails with it. */
static void sweep_cache(nav_registry *registry, last_sweep *last, bool last_round)
{
    uint64_t commits = nav_store_commits(registry->store);
    double started = nav_now();
    if ((!registry->files_changed && commits == last->commits) || (started < last->due && !last_round))
        return;
    uv_mutex_unlock(&registry->lock);
    nav_error unused;
    nav_status status = nav_table_cache_sweep(registry->table_cache, &unused);
    *last = (last_sweep){commits, nav_now() + nav_max(QUIET_SECONDS, REST_AFTER_SWEEP * (nav_now() - started))};
    uv_mutex_lock(&registry->lock);
    registry->files_changed = status != NAV_OK;
}

void nav_saver_main(void *context)
{
    nav_registry *registry = context;
    nav_become_background_thread("navd-saver");
    uv_mutex_lock(&registry->lock);
    registry->files_changed = true;
    last_sweep swept = {0};
    for (bool last_round = false; !last_round;) {
        last_round = registry->stopping;
        save_due_tables(registry, last_round);
        if (registry->table_cache)
            sweep_cache(registry, &swept, last_round);
        else if (registry->files_changed)
            remove_unused_files(registry);
        if (!registry->stopping)
            uv_cond_timedwait(&registry->saver_woken, &registry->lock, ROUND_NANOSECONDS);
    }
    uv_mutex_unlock(&registry->lock);
}
