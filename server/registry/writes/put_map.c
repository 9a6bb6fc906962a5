/* Making, cloning, replacing and deleting maps. All that can fail is done before the commit. */
#include "engine/maps/graph/graph.h"
#include "engine/tables/index/index.h"
#include "server/log.h"
#include "server/registry/internal.h"
#include "server/registry/writes/turns.h"
#include "server/store/snapshot.h"

enum { LARGEST_GRAPH_WITH_TABLE = 2048, SUMMARY_BYTES = 1024 };

/* A new map on its way in. */
typedef struct {
    nav_writer_thread *writer;
    nav_registry *registry;
    nav_change *change;
    const nav_map *map;
    struct nav_slots slots;
    size_t slot_count, debt;
    nav_record record;
    nav_entry *source; /* of a clone: a copy */
    nav_entry *fresh;  /* if the name is not loaded */
} arrival;

static nav_status take_slot(arrival *next, nav_slot *slot)
{
    if (!slot)
        return NAV_NO_MEMORY;
    LIST_INSERT_HEAD(&next->slots, slot, sibling);
    next->slot_count++;
    return NAV_OK;
}

static nav_status clone_map(arrival *next, const char *name)
{
    nav_error *error = &next->change->error;
    nav_status status = nav_copy_source(next->writer, name, &next->source, error);
    NAV_TRY(status == NAV_NOT_FOUND ? nav_in_member(error, "clone", status) : status);
    nav_entry *source = next->source;
    next->map = nav_map_retain(source->map);
    next->debt = source->inherited_debt + source->debt + nav_edit_debt(0, 0);
    next->record.type = NAV_CLONE_RECORD;
    next->record.parent_map = source->name;
    next->record.parent_version = source->version;
    for (nav_slot *slot; (slot = LIST_FIRST(&source->slots));) {
        LIST_REMOVE(slot, sibling);
        slot->version = slot->version == source->version ? next->record.version : 0;
        slot->upkeep = nav_slot_is_unasked_index(slot) ? NAV_WHERE_IT_PAYS_WHEN_WANTED : NAV_WHEN_WANTED;
        NAV_TRY(take_slot(next, slot));
    }
    if (nav_store_is_shared(next->writer->store))
        nav_entry_set_origin(source, source->name, source->version,
                             (nav_replayed){source->map, source->inherited_debt, source->debt});
    return NAV_OK;
}

static nav_status find_map(void *writer, const char *name, const nav_map **map, nav_error *error)
{
    nav_entry *source;
    nav_status status = nav_copy_source(writer, name, &source, error);
    *map = status == NAV_OK ? nav_map_retain(source->map) : NULL;
    nav_entry_release(source);
    return status;
}

static nav_status add_unasked(arrival *next, const char *name, const char *definition, nav_upkeep upkeep)
{
    nav_slot *slot;
    NAV_TRY(nav_slot_create(name, (nav_bytes){definition, strlen(definition)}, upkeep, &next->registry->options->limits,
                            &slot, &next->change->error));
    return take_slot(next, slot);
}

static nav_status read_map(arrival *next, nav_scratch *scratch)
{
    nav_writer_thread *writer = next->writer;
    nav_change *change = next->change;
    const nav_limits *limits = &next->registry->options->limits;
    nav_upload upload = {change->body,
                         limits,
                         scratch,
                         &change->error,
                         .options = change->format_options,
                         .threads = {nav_crew_run, next->registry->crew},
                         .find_map = find_map,
                         .context = writer};
    nav_status status = writer->uploaded ? NAV_OK : change->format->read(&upload);
    writer->uploaded = writer->uploaded ? writer->uploaded : upload.map;
    NAV_TRY(status);
    if (upload.clone)
        return clone_map(next, upload.clone);
    next->map = nav_map_retain(writer->uploaded);
    nav_scratch_reset(scratch); /* the document's tree is many times the size of the map */
    if (nav_index_could_come_to_pay(next->map))
        NAV_TRY(add_unasked(next, "index", "{\"type\":\"index\"}", NAV_WHERE_IT_PAYS));
    uint32_t nodes = next->map->node_limit;
    if (!nav_graph_of(next->map) || nodes > LARGEST_GRAPH_WITH_TABLE || nodes > limits->most[NAV_LIMIT_TABLE_NODES])
        return NAV_OK;
    return add_unasked(next, "all-pairs", "{\"type\":\"floyd_warshall\"}", NAV_WHILE_SMALL);
}

static nav_status store_map(arrival *next, nav_scratch *scratch)
{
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
        nav_status status = nav_commit(next->writer, next->map, records, count, error);
        if (status != NAV_NOT_FOUND)
            return status;
        nav_error_clear(error);
    }
    nav_writer snapshot = {0};
    nav_status status = nav_store_is_durable(next->writer->store) ? nav_snapshot_pack(next->map, &snapshot) : NAV_OK;
    next->debt = 0;
    records->type = NAV_SNAPSHOT_RECORD;
    records->body = (nav_bytes){snapshot.bytes, snapshot.size};
    if (status == NAV_OK)
        status = nav_commit(next->writer, next->map, records, count, error);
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
    const nav_map *old_origin = entry->origin.state.map;
    entry->origin = (nav_origin){0};
    if (next->source)
        nav_entry_swap_origins(entry, next->source);
    nav_entry_note_replacement(entry, old);
    while (!LIST_EMPTY(&entry->slots))
        nav_entry_drop_slot(registry, LIST_FIRST(&entry->slots), &dropped);
    nav_entry_add_slots(registry, entry, &next->slots);
    uv_mutex_unlock(&registry->lock);
    next->map = old;
    nav_map_release(old_origin);
    nav_slots_release(&dropped);
}

static nav_status put_map(arrival *next, nav_entry *entry, nav_scratch *scratch)
{
    nav_change *change = next->change;
    nav_head last = next->writer->head;
    NAV_TRY(nav_check_preconditions(change, last.live ? last.version : 0, &change->error));
    next->record = (nav_record){NAV_SNAPSHOT_RECORD, change->map, .version = last.version + 1};
    next->record.detail = change->file_hash ? change->file_hash : last.file_hash;
    NAV_TRY(read_map(next, scratch));
    if (!nav_writer_reserve(&change->reply, SUMMARY_BYTES * (next->slot_count + 1)))
        return NAV_NO_MEMORY;
    if (!entry)
        NAV_TRY(nav_entry_prepare(next->registry, change->map, &next->fresh));
    NAV_TRY(store_map(next, scratch));
    change->created = !last.live;
    entry = entry ? entry : next->fresh;
    nav_refs_add(&entry->refs); /* or it could be unloaded before its summary is written */
    publish(next, entry);
    nav_status status =
        nav_registry_write_map(next->registry, change->map, &change->reply, &change->version, &change->error);
    nav_entry_release(entry);
    return status;
}

nav_status nav_put_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    nav_registry *registry = writer->registry;
    uint64_t stored_hash = writer->head.file_hash;
    if (writer->head.live && change->file_hash && (stored_hash == change->file_hash || stored_hash == 0)) {
        const char *reason =
            stored_hash ? "its file has not changed" : "it came from a PUT; DELETE it to have the file loaded";
        NAV_LOG(stored_hash ? "info" : "warn", "stored_map_kept", {"map", change->map}, {"detail", reason});
        return NAV_OK;
    }
    arrival next = {.writer = writer, .registry = registry, .change = change};
    nav_status status = put_map(&next, entry, &writer->scratch);
    nav_entry_abandon(registry, next.fresh);
    nav_entry_release(next.source);
    nav_slots_release(&next.slots);
    nav_map_release(next.map);
    return status;
}

nav_status nav_delete_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    uint64_t version = writer->head.version;
    NAV_TRY(nav_check_preconditions(change, version, &change->error));
    NAV_TRY(
        nav_commit(writer, NULL, &(nav_record){NAV_DELETE_RECORD, writer->map, .version = version}, 1, &change->error));
    if (entry) {
        uv_mutex_lock(&writer->registry->lock);
        nav_entry_end_and_unlock(writer->registry, entry, NAV_DELETED);
    }
    return NAV_OK;
}
