#include "server/registry/writes/writers.h"

#include "server/clock.h"
#include "server/process.h"
#include "server/registry/internal.h"
#include "server/registry/writes/turns.h"

#include <stdio.h>

/* Fetches have a limit of their own. */
static bool is_counted(const nav_change *change)
{
    return change->type != NAV_FETCH_MAP;
}

void nav_queue_change(nav_registry *registry, nav_change *change)
{
    TAILQ_INSERT_TAIL(&registry->changes, change, link);
    registry->change_count += is_counted(change);
    uv_cond_signal(&registry->changes_waiting);
}

nav_status nav_registry_submit(nav_registry *registry, nav_change *change, nav_error *error)
{
    uv_mutex_lock(&registry->queue_lock);
    bool full = registry->change_count >= registry->options->max_queue && change->type != NAV_UNDO_PUT_TABLE;
    if (!full)
        nav_queue_change(registry, change);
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

bool nav_is_taken(const nav_registry *registry, const char *map)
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
    return (change->type != NAV_PUT_MAP || putting < NAV_WRITERS - 1) && !nav_is_taken(registry, change->map) &&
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
    size_t most = change->type == NAV_PATCH_MAP ? NAV_MOST_PATCHES_AT_ONCE : 1;
    for (nav_change *next; change && count < most; change = next) {
        next = TAILQ_NEXT(change, link);
        if (strcmp(change->map, writer->map) != 0 || (count > 0 && change->type == NAV_FETCH_MAP))
            continue;
        if (count > 0 && change->type != NAV_PATCH_MAP)
            break;
        TAILQ_REMOVE(&registry->changes, change, link);
        registry->change_count -= is_counted(change);
        taken[count++] = change;
    }
    return count;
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
        nav_make_changes(writer, changes, count);
        uv_mutex_lock(&registry->queue_lock);
        writer->map = NULL;
    }
    uv_mutex_unlock(&registry->queue_lock);
    nav_scratch_finish(&writer->scratch);
}
