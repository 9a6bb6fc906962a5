/* Making, cloning, replacing and deleting maps. All that can fail is done before the commit. */
#include "engine/maps/graph/graph.h"
#include "server/log.h"
#include "server/registry/internal.h"
#include "server/store/snapshot.h"

enum { LARGEST_GRAPH_WITH_TABLE = 2048, SUMMARY_BYTES = 1024 };

/* A new map on its way in. */
typedef struct {
    nav_registry *registry;
    nav_change *change;
    const nav_map *map;
    struct nav_slots slots;
    size_t slot_count, debt;
    nav_record record;
    nav_entry *fresh; /* if the name is new */
} arrival;

static nav_status take_slot(arrival *next, nav_slot *slot)
{
    if (!slot)
        return NAV_NO_MEMORY;
    LIST_INSERT_HEAD(&next->slots, slot, sibling);
    next->slot_count++;
    return NAV_OK;
}

static nav_status share_entry(arrival *next, const nav_entry *source)
{
    next->map = nav_map_retain(source->map);
    next->debt = source->inherited_debt + source->debt + nav_edit_debt(0, 0);
    next->record.type = NAV_CLONE_RECORD;
    next->record.parent_version = source->version;
    for (const nav_slot *slot = LIST_FIRST(&source->slots); slot; slot = LIST_NEXT(slot, sibling)) {
        NAV_TRY(take_slot(next, nav_slot_copy(slot, slot->version == source->version ? next->record.version : 0)));
        LIST_FIRST(&next->slots)->upkeep = NAV_WHEN_WANTED;
    }
    return NAV_OK;
}

static nav_status read_map(arrival *next, nav_scratch *scratch)
{
    static const char all_pairs[] = "{\"type\":\"floyd_warshall\"}";
    nav_registry *registry = next->registry;
    nav_change *change = next->change;
    const nav_limits *limits = &registry->options->limits;
    nav_upload upload = {change->body, limits, scratch, &change->error, .options = change->format_options};
    nav_status status = change->format->read(&upload);
    next->map = upload.map;
    NAV_TRY(status);
    if (upload.clone) {
        next->record.parent_map = upload.clone;
        uv_mutex_lock(&registry->lock);
        const nav_entry *source = nav_entry_find(registry, upload.clone);
        status = source ? share_entry(next, source)
                        : nav_in_member(&change->error, "clone", nav_no_such_map(upload.clone, &change->error));
        uv_mutex_unlock(&registry->lock);
        return status;
    }
    nav_scratch_reset(scratch); /* the document's tree is many times the size of the map */
    uint32_t nodes = next->map->node_limit;
    if (!nav_graph_of(next->map) || nodes > LARGEST_GRAPH_WITH_TABLE || nodes > limits->most[NAV_LIMIT_TABLE_NODES])
        return NAV_OK;
    nav_slot *slot;
    NAV_TRY(nav_slot_create("all-pairs", (nav_bytes){all_pairs, strlen(all_pairs)}, NAV_WHILE_SMALL, limits, &slot,
                            &change->error));
    return take_slot(next, slot);
}

static nav_status store_map(arrival *next, nav_scratch *scratch)
{
    nav_store *store = next->registry->store;
    nav_record *records = nav_arena_alloc(&scratch->arena, next->slot_count + 1, sizeof *records);
    if (!records)
        return NAV_NO_MEMORY;
    size_t count = 0;
    records[count++] = next->record;
    for (const nav_slot *slot = LIST_FIRST(&next->slots); slot; slot = LIST_NEXT(slot, sibling))
        records[count++] = nav_slot_record(next->record.map, slot);
    /* A clone is copied after all if its source has just left the store, or its line of ancestors has grown long. */
    nav_error *error = &next->change->error;
    if (records->type == NAV_CLONE_RECORD && next->debt <= 2 * nav_debt_allowed(next->map)) {
        nav_status status = nav_store_commit(store, records, count, error);
        if (status != NAV_NOT_FOUND)
            return status;
        nav_error_clear(error);
    }
    nav_writer snapshot = {0};
    nav_status status = nav_store_is_durable(store) ? nav_snapshot_pack(next->map, &snapshot) : NAV_OK;
    next->debt = 0;
    records->type = NAV_SNAPSHOT_RECORD;
    records->body = (nav_bytes){snapshot.bytes, snapshot.size};
    if (status == NAV_OK)
        status = nav_store_commit(store, records, count, error);
    nav_free(snapshot.bytes);
    return status;
}

/* Leaves the old map and tables in `next`, to be released outside the lock. */
static void publish(arrival *next, nav_entry *entry)
{
    nav_registry *registry = next->registry;
    struct nav_slots dropped = {NULL};
    const nav_map *old = entry->map;
    uv_mutex_lock(&registry->lock);
    if (next->fresh)
        nav_entry_add(registry, entry);
    next->fresh = NULL;
    entry->map = next->map;
    entry->version = next->record.version;
    entry->file_hash = next->record.detail;
    entry->inherited_debt = next->debt;
    entry->debt = 0;
    nav_box changed = entry->map->bounds;
    if (old && !nav_box_is_empty(old->bounds) && !nav_box_is_empty(changed)) {
        nav_box_include(&changed, old->bounds.low);
        nav_box_include(&changed, old->bounds.high);
    }
    nav_entry_note_event(entry, entry->version, changed);
    while (!LIST_EMPTY(&entry->slots))
        nav_entry_drop_slot(registry, LIST_FIRST(&entry->slots), &dropped);
    for (nav_slot *slot; (slot = LIST_FIRST(&next->slots));) {
        LIST_REMOVE(slot, sibling);
        nav_entry_add_slot(registry, entry, slot);
    }
    uv_mutex_unlock(&registry->lock);
    next->map = old;
    nav_slots_release(&dropped);
}

static nav_status make_room(arrival *next, const nav_entry *entry)
{
    nav_registry *registry = next->registry;
    if (!nav_writer_reserve(&next->change->reply, SUMMARY_BYTES * (next->slot_count + 1)))
        return NAV_NO_MEMORY;
    if (entry)
        return NAV_OK;
    nav_entry *fresh = nav_entry_create(next->change->map);
    uv_mutex_lock(&registry->lock);
    nav_status status = fresh ? nav_entry_promise(registry) : NAV_NO_MEMORY;
    uv_mutex_unlock(&registry->lock);
    if (status == NAV_OK)
        next->fresh = fresh;
    else
        nav_entry_release(fresh);
    return status;
}

static nav_status put_map(arrival *next, nav_entry *entry, nav_scratch *scratch)
{
    nav_change *change = next->change;
    uint64_t last = entry ? entry->version : 0;
    NAV_TRY(nav_check_preconditions(change, last, &change->error));
    if (!entry)
        NAV_TRY(nav_store_last_version(next->registry->store, change->map, &last, &change->error));
    next->record = (nav_record){NAV_SNAPSHOT_RECORD, change->map, .version = last + 1};
    next->record.detail = change->file_hash || !entry ? change->file_hash : entry->file_hash;
    NAV_TRY(read_map(next, scratch));
    NAV_TRY(make_room(next, entry));
    NAV_TRY(store_map(next, scratch));
    change->created = !entry;
    publish(next, entry ? entry : next->fresh);
    return nav_registry_write_map(next->registry, change->map, &change->reply, &change->version, &change->error);
}

nav_status nav_put_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    nav_registry *registry = writer->registry;
    if (entry && change->file_hash && (entry->file_hash == change->file_hash || entry->file_hash == 0)) {
        const char *reason =
            entry->file_hash ? "its file has not changed" : "it came from a PUT; DELETE it to have the file loaded";
        NAV_LOG(entry->file_hash ? "info" : "warn", "stored_map_kept", {"map", change->map}, {"detail", reason});
        return NAV_OK;
    }
    arrival next = {.registry = registry, .change = change};
    nav_status status = put_map(&next, entry, &writer->scratch);
    if (next.fresh) {
        uv_mutex_lock(&registry->lock);
        registry->entries_promised--;
        uv_mutex_unlock(&registry->lock);
        nav_entry_release(next.fresh);
    }
    nav_slots_release(&next.slots);
    nav_map_release(next.map);
    return status;
}

nav_status nav_delete_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    nav_registry *registry = writer->registry;
    NAV_TRY(nav_check_preconditions(change, entry->version, &change->error));
    NAV_TRY(nav_store_commit(registry->store, &(nav_record){NAV_DELETE_RECORD, entry->name, .version = entry->version},
                             1, &change->error));
    struct nav_slots dropped = {NULL};
    const nav_map *map = entry->map;
    uv_mutex_lock(&registry->lock);
    nav_entry_remove(registry, entry, &dropped);
    entry->map = NULL;
    uv_mutex_unlock(&registry->lock);
    nav_slots_release(&dropped);
    nav_map_release(map);
    nav_entry_release(entry);
    return NAV_OK;
}
