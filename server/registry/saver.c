/* Saves built tables: a new one at once, a repaired one when its map has gone quiet, and all at shutdown. */
#include "server/clock.h"
#include "server/log.h"
#include "server/registry/internal.h"

#define QUIET_SECONDS 2.0
#define ROUND_NANOSECONDS 1000000000

typedef NAV_ARRAY(nav_slot *) slot_list;

static bool is_due(const nav_slot *slot, bool last_round)
{
    return !slot->saved && slot->entry && slot->version == slot->entry->version &&
           (last_round || !slot->file.name[0] || nav_now() > slot->finished_at + QUIET_SECONDS);
}

/* Called, and returns, with the lock held; as are the next two. */
static void save(nav_registry *registry, nav_slot *slot)
{
    const nav_table *table = nav_table_retain(slot->table);
    slot->saved = true; /* one that fails is not tried again until it changes */
    uv_mutex_unlock(&registry->lock);
    nav_table_file file = {""};
    nav_error error = {0};
    nav_status status = nav_table_file_name(table->map, slot->definition, &file);
    if (status == NAV_OK)
        status = nav_table_file_save(registry->table_folder, &file, table, &error);
    if (status != NAV_OK)
        NAV_LOG("warn", "table_not_saved", {"table", slot->name}, {"detail", nav_status_detail(status, &error)});
    nav_table_release(table);
    uv_mutex_lock(&registry->lock);
    slot->file = file;
    registry->files_changed = true;
}

static void save_due_tables(nav_registry *registry, bool last_round)
{
    slot_list due = {0};
    for (size_t i = 0; i < registry->entries.count; i++)
        for (nav_slot *slot = LIST_FIRST(&registry->entries.items[i]->slots); slot; slot = LIST_NEXT(slot, sibling))
            if (is_due(slot, last_round) && NAV_PUSH(&due, slot))
                nav_refs_add(&slot->refs);
    for (size_t i = 0; i < due.count; i++)
        if (is_due(due.items[i], last_round))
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
            complete = complete && NAV_PUSH(&used, slot->file);
    registry->files_changed = !complete;
    uv_mutex_unlock(&registry->lock);
    if (complete)
        nav_table_files_keep(registry->table_folder, used.items, used.count);
    nav_free(used.items);
    uv_mutex_lock(&registry->lock);
}

void nav_saver_main(void *context)
{
    nav_registry *registry = context;
    nav_become_background_thread("navd-saver");
    uv_mutex_lock(&registry->lock);
    registry->files_changed = true;
    for (bool last_round = false; !last_round;) {
        last_round = registry->stopping;
        save_due_tables(registry, last_round);
        if (registry->files_changed)
            remove_unused_files(registry);
        if (!registry->stopping)
            uv_cond_timedwait(&registry->saver_woken, &registry->lock, ROUND_NANOSECONDS);
    }
    uv_mutex_unlock(&registry->lock);
}
