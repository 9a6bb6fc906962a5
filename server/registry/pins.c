/* A reader's hold on one version of a map and on its tables. */
#include "server/clock.h"
#include "server/registry/internal.h"

nav_status nav_no_such_map(const char *name, nav_error *error)
{
    return NAV_FAIL(error, NAV_NOT_FOUND, "there is no map \"%s\"; GET /v1/maps lists them", name);
}

nav_status nav_no_such_table(const char *name, nav_error *error)
{
    return NAV_FAIL(error, NAV_NOT_FOUND, "the map has no table \"%s\"", name);
}

static bool could_serve(const nav_slot *slot, const nav_table_need *need)
{
    if (nav_slot_is_hidden(slot))
        return false;
    if (!need)
        return true;
    if (need->name)
        return strcmp(slot->name, need->name) == 0;
    nav_table_type type = slot->spec->type;
    return need->any ? type == need->type : type == NAV_FLOYD_WARSHALL_TABLE || type == NAV_INDEX_TABLE;
}

static nav_status pin_entry(const nav_entry *entry, const nav_table_need *need, nav_arena *arena, nav_pin *pin)
{
    size_t count = 0;
    for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling))
        count += could_serve(slot, need);
    pin->tables = nav_arena_alloc(arena, count, sizeof *pin->tables);
    if (!pin->tables)
        return NAV_NO_MEMORY;
    pin->map = nav_map_retain(entry->map);
    pin->version = entry->version;
    for (nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling)) {
        if (!could_serve(slot, need))
            continue;
        nav_refs_add(&slot->refs);
        const nav_table *table = slot->version ? nav_table_retain(slot->table) : NULL;
        pin->tables[pin->table_count++] = (nav_pinned_table){slot, slot->name, slot->spec->type, table, slot->version};
    }
    return NAV_OK;
}

nav_status nav_registry_pin(nav_registry *registry, const char *name, const nav_table_need *need, nav_arena *arena,
                            nav_pin *pin, nav_error *error)
{
    *pin = (nav_pin){0};
    double now = nav_now();
    uv_mutex_lock(&registry->lock);
    nav_entry *entry = nav_entry_find(registry, name);
    if (entry)
        entry->used_at = now;
    nav_status status = entry ? pin_entry(entry, need, arena, pin) : nav_no_such_map(name, error);
    uv_mutex_unlock(&registry->lock);
    return status;
}

void nav_pin_release(nav_pin *pin)
{
    for (size_t i = 0; i < pin->table_count; i++) {
        nav_table_release(pin->tables[i].table);
        nav_slot_release(pin->tables[i].slot);
    }
    nav_map_release(pin->map);
    *pin = (nav_pin){0};
}
