/* The writers' threads. Each takes one map's turn at a time, so a long PUT holds up no other map. */
#include "server/clock.h"
#include "server/registry/internal.h"

#include <inttypes.h>
#include <stdio.h>

nav_status nav_registry_submit(nav_registry *registry, nav_change *change, nav_error *error)
{
    uv_mutex_lock(&registry->queue_lock);
    bool full = registry->change_count >= registry->options->max_queue && change->type != NAV_UNDO_PUT_TABLE;
    if (!full) {
        TAILQ_INSERT_TAIL(&registry->changes, change, link);
        registry->change_count++;
        uv_cond_signal(&registry->changes_waiting);
    }
    uv_mutex_unlock(&registry->queue_lock);
    return full ? NAV_FAIL(error, NAV_OVERLOADED, "too many writes are waiting (--max-queue); try again shortly")
                : NAV_OK;
}

void nav_change_finish(nav_change *change)
{
    nav_free(change->reply.bytes);
    nav_slot_release(change->slot);
    nav_slot_release(change->replaced);
}

static bool etags_match(const char *header, uint64_t version)
{
    char tag[24];
    size_t length = (size_t)snprintf(tag, sizeof tag, "%" PRIu64, version);
    /* Without its quotes, which a shell so easily eats, or weakened by a proxy, a tag means the same. */
    while (version && *(header += strspn(header, " \t,\"W/"))) {
        size_t given = strcspn(header, " \t,\"");
        if ((given == 1 && *header == '*') || (given == length && memcmp(header, tag, length) == 0))
            return true;
        header += given;
    }
    return false;
}

nav_status nav_check_preconditions(const nav_change *change, uint64_t version, nav_error *error)
{
    if (change->if_match && version == 0)
        return NAV_FAIL(error, NAV_VERSION_MISMATCH, "If-Match was given, but there is no such map");
    if (change->if_match && !etags_match(change->if_match, version))
        return NAV_FAIL(error, NAV_VERSION_MISMATCH, "the map is at version %" PRIu64 ", which If-Match does not name",
                        version);
    if (change->if_none_match && etags_match(change->if_none_match, version))
        return NAV_FAIL(error, NAV_VERSION_MISMATCH,
                        "If-None-Match was given, but it is there already, at version %" PRIu64, version);
    return NAV_OK;
}

static bool is_taken(const nav_registry *registry, const char *map)
{
    for (size_t i = 0; i < NAV_WRITERS; i++)
        if (registry->writers[i].map && strcmp(registry->writers[i].map, map) == 0)
            return true;
    return false;
}

static bool is_first_of_its_map(const nav_registry *registry, const nav_change *change)
{
    const nav_change *first = TAILQ_FIRST(&registry->changes);
    while (strcmp(first->map, change->map) != 0)
        first = TAILQ_NEXT(first, link);
    return first == change;
}

/* Whole maps can take minutes to make, so they leave one writer to the edits. */
static bool can_begin(const nav_registry *registry, const nav_change *change)
{
    size_t putting = 0;
    for (size_t i = 0; i < NAV_WRITERS; i++)
        putting += registry->writers[i].map && registry->writers[i].putting;
    return (change->type != NAV_PUT_MAP || putting < NAV_WRITERS - 1) && !is_taken(registry, change->map) &&
           is_first_of_its_map(registry, change);
}

/* The first change that can begin and, if it is a PATCH, that map's PATCHes that follow it. */
static size_t take_turn(nav_writer_thread *writer, nav_change **taken)
{
    nav_registry *registry = writer->registry;
    nav_change *change = TAILQ_FIRST(&registry->changes);
    while (change && !can_begin(registry, change))
        change = TAILQ_NEXT(change, link);
    if (!change)
        return 0;
    snprintf(writer->name, sizeof writer->name, "%s", change->map);
    writer->map = writer->name;
    writer->putting = change->type == NAV_PUT_MAP;
    size_t count = 0;
    for (nav_change *next; change && count < NAV_MOST_PATCHES_AT_ONCE; change = next) {
        next = TAILQ_NEXT(change, link);
        if (strcmp(change->map, writer->map) != 0)
            continue;
        if (count > 0 && (change->type != NAV_PATCH_MAP || taken[0]->type != NAV_PATCH_MAP))
            break;
        TAILQ_REMOVE(&registry->changes, change, link);
        taken[count++] = change;
    }
    registry->change_count -= count;
    return count;
}

static nav_status (*const operations[])(nav_writer_thread *writer, nav_entry *entry, nav_change *change) = {
    [NAV_PUT_MAP] = nav_put_map,           [NAV_DELETE_MAP] = nav_delete_map,         [NAV_PUT_TABLE] = nav_put_table,
    [NAV_DELETE_TABLE] = nav_delete_table, [NAV_UNDO_PUT_TABLE] = nav_undo_put_table,
};

static void make_changes(nav_writer_thread *writer, nav_change **changes, size_t count)
{
    nav_registry *registry = writer->registry;
    nav_change *first = changes[0];
    uv_mutex_lock(&registry->lock);
    nav_entry *entry = nav_entry_find(registry, writer->map);
    uv_mutex_unlock(&registry->lock);
    bool patching = entry && first->type == NAV_PATCH_MAP;
    writer->deadline = nav_now() + (double)registry->options->write_timeout;
    if (patching) {
        nav_patch_map(writer, entry, changes, count);
    } else if (entry || first->type == NAV_PUT_MAP) {
        first->status = operations[first->type](writer, entry, first);
    } else {
        for (size_t i = 0; i < count; i++)
            changes[i]->status = nav_no_such_map(writer->map, &changes[i]->error);
    }
    nav_registry_announce(registry, writer->map);
    for (size_t i = 0; i < count; i++) {
        if (changes[i]->status == NAV_TIMEOUT)
            nav_error_describe(&changes[i]->error, "the write took longer than --write-timeout, and was not made");
        changes[i]->done(changes[i]);
    }
    nav_scratch_reset(&writer->scratch);
    if (patching)
        nav_compact_if_due(registry, entry);
    else
        nav_memory_trim();
}

static bool write_expired(void *context)
{
    return nav_now() > ((const nav_writer_thread *)context)->deadline;
}

void nav_writer_main(void *context)
{
    nav_writer_thread *writer = context;
    nav_registry *registry = writer->registry;
    nav_change *changes[NAV_MOST_PATCHES_AT_ONCE];
    nav_name_thread("navd-writer");
    nav_memory_leave_reserve();
    writer->scratch.deadline = (nav_deadline){write_expired, writer};
    uv_mutex_lock(&registry->queue_lock);
    while (!registry->stopping) {
        size_t count = take_turn(writer, changes);
        if (count == 0) {
            uv_cond_wait(&registry->changes_waiting, &registry->queue_lock);
            continue;
        }
        if (!TAILQ_EMPTY(&registry->changes)) /* what was waiting for the last turn to end may be another's to take */
            uv_cond_signal(&registry->changes_waiting);
        uv_mutex_unlock(&registry->queue_lock);
        make_changes(writer, changes, count);
        uv_mutex_lock(&registry->queue_lock);
        writer->map = NULL;
    }
    uv_mutex_unlock(&registry->queue_lock);
    nav_scratch_finish(&writer->scratch);
}
