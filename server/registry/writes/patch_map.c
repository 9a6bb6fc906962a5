/* PATCHes, and the compaction of their stored history. */
#include "proto/patch.h"
#include "server/clock.h"
#include "server/log.h"
#include "server/registry/internal.h"
#include "server/registry/tables/upkeep.h"
#include "server/registry/writes/turns.h"
#include "server/store/snapshot.h"

#include <xxhash.h>

/* The versions that one turn has made and not yet stored. */
typedef struct {
    nav_writer_thread *writer;
    nav_entry *entry;
    const nav_map *map;
    uint64_t version;
    nav_box changed[NAV_MOST_PATCHES_AT_ONCE];
    nav_record records[2 * NAV_MOST_PATCHES_AT_ONCE + 1];
    bool needs_snapshot;
    size_t record_count, debt;
    struct nav_receipts receipts;
} pending;

/* Leaves the record's version 0 if the key is new. */
static nav_status find_receipt(const pending *turn, nav_change *change, nav_record *found)
{
    nav_writer_thread *writer = turn->writer;
    const nav_record *receipt = nav_receipts_find(&turn->entry->receipts, change->key, turn->version);
    receipt = receipt ? receipt : nav_receipts_find(&turn->receipts, change->key, turn->version);
    if (receipt)
        *found = *receipt;
    if (receipt || !nav_store_is_shared(writer->store))
        return NAV_OK;
    nav_status status =
        nav_store_find_receipt(writer->store, writer->map, change->key, &writer->scratch.arena, found, &change->error);
    NAV_TRY(nav_blame_store(status));
    found->version = nav_receipt_has_lapsed(found, turn->version) ? 0 : found->version;
    /* This server is about to acknowledge a version that it has not seen, so it catches up first. */
    writer->lost |= found->version > turn->entry->version;
    return NAV_OK;
}

static nav_status repeat_answer(nav_change *change, const nav_record *receipt)
{
    if (receipt->detail != XXH3_64bits(change->body.bytes, change->body.size))
        return NAV_FAIL(&change->error, NAV_KEY_REUSED, "this Idempotency-Key was used for a PATCH with another body");
    change->version = receipt->version;
    nav_write_bytes(&change->reply, receipt->body.bytes, receipt->body.size);
    return NAV_OK;
}

static void write_reply(nav_change *change, nav_box changed, int dimensions, const nav_patch *patch)
{
    nav_write(&change->reply, "{\"version\":");
    nav_write_count(&change->reply, change->version);
    nav_write_key(&change->reply, "changed");
    nav_write_box(&change->reply, changed, dimensions);
    nav_patch_write_added_nodes(patch, &change->reply);
    nav_write(&change->reply, patch->dry_run ? ",\"dry_run\":true}" : "}");
}

static nav_status add_records(pending *turn, const nav_change *change)
{
    const char *name = turn->entry->name;
    nav_record *records = &turn->records[turn->record_count];
    records[0] = (nav_record){NAV_EDITS_RECORD, name, name, NULL, change->version, turn->version, change->body, 0};
    if (change->key) {
        records[1] = (nav_record){NAV_RECEIPT_RECORD,
                                  name,
                                  .name = change->key,
                                  .version = change->version,
                                  .body = {change->reply.bytes, change->reply.size},
                                  .detail = XXH3_64bits(change->body.bytes, change->body.size)};
        NAV_TRY(nav_receipts_add(&turn->receipts, &records[1]));
    }
    turn->record_count += change->key ? 2 : 1;
    return NAV_OK;
}

static nav_status apply(pending *turn, nav_change *change)
{
    nav_record receipt = {0};
    if (change->key)
        NAV_TRY(find_receipt(turn, change, &receipt));
    if (receipt.version)
        return repeat_answer(change, &receipt);
    NAV_TRY(nav_check_preconditions(change, turn->version, &change->error));

    nav_writer_thread *writer = turn->writer;
    const nav_options *options = writer->registry->options;
    double started = nav_now();
    writer->deadline = started + (double)options->write_timeout;
    nav_scratch_reset(&writer->scratch);
    nav_patch patch;
    nav_map *edited;
    nav_box changed;
    NAV_TRY(nav_patch_decode(&(nav_decoding){&writer->scratch.arena, &options->limits, &change->error}, change->body,
                             &patch));
    NAV_TRY(nav_patch_apply(&patch, turn->map, &options->limits, &writer->scratch, &edited, &changed, &change->error));
    change->version = turn->version + !patch.dry_run;
    write_reply(change, changed, edited->dimensions, &patch);
    nav_status status = nav_writer_reserve(&change->reply, 1) ? NAV_OK : NAV_NO_MEMORY;
    if (status == NAV_OK && !patch.dry_run)
        status = add_records(turn, change);
    if (status != NAV_OK || patch.dry_run) {
        nav_map_release(edited);
        return status;
    }
    nav_map_release(turn->map);
    turn->map = edited;
    turn->needs_snapshot |= !nav_patch_can_be_replayed(&patch, edited);
    turn->changed[turn->version++ - turn->entry->version] = changed;
    turn->debt += nav_edit_debt(change->body.size, nav_now() - started);
    return NAV_OK;
}

static nav_status commit_with_snapshot(nav_writer_thread *writer, const nav_map *map, uint64_t version,
                                       nav_record *records, size_t count, nav_error *error)
{
    nav_writer snapshot = {0};
    nav_status status = nav_snapshot_pack(map, &snapshot);
    records[count] =
        (nav_record){NAV_COMPACT_RECORD, writer->map, .version = version, .body = {snapshot.bytes, snapshot.size}};
    if (status == NAV_OK)
        status = nav_commit(writer, map, records, count + 1, error);
    nav_free(snapshot.bytes);
    return status;
}

static nav_status commit(pending *turn, nav_error *error)
{
    if (turn->needs_snapshot && nav_store_is_durable(turn->writer->store))
        return commit_with_snapshot(turn->writer, turn->map, turn->version, turn->records, turn->record_count, error);
    return nav_commit(turn->writer, turn->map, turn->records, turn->record_count, error);
}

/* Leaves the old version in `turn`, to be released outside the lock. */
static void publish(pending *turn)
{
    nav_registry *registry = turn->writer->registry;
    nav_entry *entry = turn->entry;
    const nav_map *old = entry->map;
    uv_mutex_lock(&registry->lock);
    entry->map = turn->map;
    entry->debt = turn->needs_snapshot ? 0 : entry->debt + turn->debt;
    entry->inherited_debt = turn->needs_snapshot ? 0 : entry->inherited_debt;
    for (const nav_box *changed = turn->changed; entry->version < turn->version; changed++)
        nav_entry_note_event(entry, ++entry->version, *changed);
    for (nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling))
        nav_slot_schedule(registry, slot);
    uv_mutex_unlock(&registry->lock);
    turn->map = old;
    if (!nav_store_is_shared(registry->store))
        nav_receipts_take(&entry->receipts, &turn->receipts, entry->version);
}

void nav_patch_map(nav_writer_thread *writer, nav_entry *entry, nav_change **changes, size_t count)
{
    pending turn = {.writer = writer, .entry = entry, .map = nav_map_retain(entry->map), .version = entry->version};
    STAILQ_INIT(&turn.receipts);
    size_t settled = 0; /* the first so many have answers that rest on nothing unstored */
    for (size_t i = 0; i < count; i++) {
        changes[i]->status = apply(&turn, changes[i]);
        settled += turn.record_count == 0;
    }
    nav_error error = {0};
    nav_status status = writer->lost ? NAV_VERSION_MISMATCH : commit(&turn, &error);
    if (status == NAV_OK && turn.record_count > 0)
        publish(&turn);
    for (size_t i = settled; status != NAV_OK && i < count; i++) {
        changes[i]->status = status;
        changes[i]->error = error;
    }
    nav_receipts_finish(&turn.receipts);
    nav_map_release(turn.map);
}

void nav_compact_if_due(nav_writer_thread *writer, nav_entry *entry)
{
    nav_registry *registry = writer->registry;
    if (!nav_store_is_durable(registry->store) || entry->debt <= nav_debt_allowed(entry->map))
        return;
    nav_error error = {0};
    nav_record record;
    nav_status status = commit_with_snapshot(writer, entry->map, entry->version, &record, 0, &error);
    if (status != NAV_OK)
        NAV_LOG("warn", "compaction_failed", {"map", entry->name}, {"detail", nav_status_detail(status, &error)});
    uv_mutex_lock(&registry->lock);
    entry->inherited_debt = status == NAV_OK ? 0 : entry->inherited_debt + entry->debt; /* it is tried again later */
    entry->debt = 0;
    uv_mutex_unlock(&registry->lock);
}
