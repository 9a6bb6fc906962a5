#include "server/registry/shared/readings.h"

#include "server/registry/internal.h"

static nav_replayed state_of(const nav_entry *entry)
{
    return (nav_replayed){nav_map_retain(entry->map), entry->inherited_debt, entry->debt};
}

/* That version, if it is loaded or is what a loaded clone came from. */
static nav_replayed find_loaded(nav_registry *registry, const nav_record *record, uint64_t incarnation)
{
    nav_replayed found = {0};
    uv_mutex_lock(&registry->lock);
    const nav_entry *entry = nav_entry_find(registry, record->map);
    if (entry && entry->version == record->version && entry->incarnation == incarnation)
        found = state_of(entry);
    for (size_t i = 0; !found.map && i < registry->entries.count; i++) {
        const nav_origin *origin = &registry->entries.items[i]->origin;
        if (origin->version == record->version && origin->incarnation == incarnation &&
            strcmp(origin->name, record->map) == 0) {
            found = origin->state;
            nav_map_retain(found.map);
        }
    }
    uv_mutex_unlock(&registry->lock);
    return found;
}

/* Replays a whole line, and notes what its last clone was made from. */
static nav_status replay_from_start(nav_registry *registry, nav_reading *reading, nav_scratch *scratch,
                                    nav_replayed *state, nav_error *error)
{
    const nav_stored *rows = reading->history.versions.items;
    size_t count = reading->history.versions.count, done = 0, last_clone = 0;
    for (size_t end = count; end > 0 && done == 0; end--) {
        bool is_origin = end < count && rows[end].record.type == NAV_CLONE_RECORD;
        last_clone = is_origin && last_clone == 0 ? end : last_clone;
        if (is_origin || end == count)
            *state = find_loaded(registry, &rows[end - 1].record, reading->history.head.incarnation);
        done = state->map ? end : 0;
    }
    if (last_clone > 0) {
        NAV_TRY(nav_replay_line(rows + done, last_clone - done, scratch, state, NULL, error));
        const nav_record *origin = &rows[last_clone - 1].record;
        nav_entry_set_origin(reading->entry, origin->map, origin->version, *state);
        done = last_clone;
    }
    return nav_replay_line(rows + done, count - done, scratch, state, NULL, error);
}

static bool follows_from(const nav_history *history, const char *name, const nav_head *known)
{
    if (history->head.incarnation != known->incarnation ||
        history->head.version != known->version + history->versions.count)
        return false;
    for (const nav_stored *row = history->versions.items; row < history->versions.items + history->versions.count;
         row++)
        if (row->record.type != NAV_EDITS_RECORD || strcmp(row->record.map, name) != 0)
            return false;
    return true;
}

/* `state` is the known version's, and becomes the newest's. */
static nav_status read_map(nav_writer_thread *writer, const char *name, nav_head known, nav_replayed *state,
                           nav_scratch *scratch, nav_reading *reading, nav_error *error)
{
    nav_history *history = &reading->history;
    NAV_TRY(nav_store_fetch(writer->store, name, &known, &reading->arena, history, error));
    reading->continues = state->map && follows_from(history, name, &known);
    /* A line through a clone of the known version is cut off there, and is read again whole. */
    if (!reading->continues && history->versions.count > 0 &&
        history->versions.items->record.type != NAV_SNAPSHOT_RECORD)
        NAV_TRY(nav_store_fetch(writer->store, name, &(nav_head){0}, &reading->arena, history, error));
    if (!history->head.live || history->head.revision == known.revision)
        return NAV_OK;
    reading->entry = nav_entry_create(name);
    reading->changed = nav_arena_alloc(&reading->arena, history->versions.count, sizeof *reading->changed);
    if (!reading->entry || !reading->changed)
        return NAV_NO_MEMORY;
    nav_entry_set_head(reading->entry, &history->head);
    if (reading->continues)
        return nav_replay_line(history->versions.items, history->versions.count, scratch, state, reading->changed,
                               error);
    nav_map_release(state->map);
    *state = (nav_replayed){0};
    NAV_TRY(replay_from_start(writer->registry, reading, scratch, state, error));
    if (state->map)
        return NAV_OK;
    return nav_blame_record(&(nav_record){.map = name, .version = history->head.version},
                            NAV_FAIL(error, NAV_MALFORMED, "it is missing"), error);
}

nav_status nav_reading_init(nav_reading *reading, nav_writer_thread *writer, const char *name, nav_scratch *scratch,
                            nav_error *error)
{
    nav_registry *registry = writer->registry;
    nav_head known = {0};
    nav_replayed state = {0};
    *reading = (nav_reading){0};
    uv_mutex_lock(&registry->lock);
    const nav_entry *loaded = nav_entry_find(registry, name);
    if (loaded) {
        known = nav_entry_head(loaded);
        state = state_of(loaded);
    }
    uv_mutex_unlock(&registry->lock);
    nav_status status = read_map(writer, name, known, &state, scratch, reading, error);
    if (reading->entry) {
        reading->entry->map = state.map;
        reading->entry->inherited_debt = state.inherited_debt;
        reading->entry->debt = state.debt;
    } else {
        nav_map_release(state.map);
    }
    return status;
}

nav_status nav_reading_add_table(nav_reading *reading, const nav_record *table, nav_error *error)
{
    nav_slot *slot;
    nav_status status = nav_slot_restore(table, &slot, error);
    if (status == NAV_OK)
        LIST_INSERT_HEAD(&reading->entry->slots, slot, sibling);
    return nav_blame_record(table, status, error);
}

void nav_reading_finish(nav_reading *reading)
{
    nav_entry_release(reading->entry);
    nav_arena_finish(&reading->arena);
}
