/*
 * Keeps tables up with their maps. A build aims at the newest version, skipping those between, and is finished even
 * if the map moves on, so that a steady stream of edits cannot starve it. For indexes, see indexers.c.
 */
#include "server/clock.h"
#include "server/log.h"
#include "server/registry/internal.h"

#include <time.h>

enum {
    LARGEST_GRAPH_KEPT_UP = 4096,
    MISSES_WORTH_A_REPAIR = 32,
    MISSES_WORTH_AN_INDEX = 1000,
    LARGEST_SMALL_BUILD = 1 << 18, /* entries of a table */
};

#define SECONDS_BEFORE_RETRY 1.0

static bool is_kept_up(const nav_slot *slot)
{
    return slot->upkeep == NAV_ALWAYS ||
           (slot->upkeep == NAV_WHILE_SMALL && slot->entry->map->node_limit <= LARGEST_GRAPH_KEPT_UP);
}

void nav_slot_begin_wait(nav_slot *slot)
{
    slot->busy = true;
    slot->progress = 0;
    slot->behind_since = nav_now();
    nav_refs_add(&slot->refs);
}

void nav_slot_schedule(nav_registry *registry, nav_slot *slot)
{
    if (slot->entry && slot->spec->type == NAV_INDEX_TABLE) {
        nav_index_schedule(registry, slot);
        return;
    }
    if (!slot->entry || slot->busy || slot->version == slot->entry->version ||
        slot->failed_version == slot->entry->version || !(slot->wanted || is_kept_up(slot)))
        return;
    nav_slot_begin_wait(slot);
    TAILQ_INSERT_TAIL(&registry->builds, slot, queue);
    uv_cond_signal(&registry->builds_waiting);
}

nav_status nav_registry_await(nav_registry *registry, nav_slot *slot, uint64_t version, bool *ready, nav_error *error)
{
    nav_status status = NAV_OK;
    uv_mutex_lock(&registry->lock);
    *ready = slot->version >= version;
    /* Memory may have been freed since. */
    if (!*ready && slot->entry && slot->failure == NAV_NO_MEMORY &&
        nav_now() > slot->finished_at + SECONDS_BEFORE_RETRY)
        slot->failed_version = 0;
    bool never_built = slot->version == 0 && slot->failed_version > 0; /* and perhaps dropped for that */
    if (!*ready && !slot->entry && !never_built) {
        status = NAV_FAIL(error, NAV_NOT_FOUND, "the table \"%s\" was deleted before it was ready", slot->name);
    } else if (!*ready && (slot->failed_version >= version || !slot->entry)) {
        status = slot->failure;
        *error = slot->error;
    } else if (!*ready) {
        slot->wanted = true;
        nav_slot_schedule(registry, slot);
    }
    uv_mutex_unlock(&registry->lock);
    return status;
}

/* An instance that is asked a few times is cheaper to search than to give a table of its own. */
void nav_registry_miss(nav_registry *registry, nav_slot *slot)
{
    if (!nav_slot_is_lazy(slot))
        return;
    bool is_index = slot->spec->type == NAV_INDEX_TABLE;
    uv_mutex_lock(&registry->lock);
    if (++slot->misses >= (is_index ? MISSES_WORTH_AN_INDEX : MISSES_WORTH_A_REPAIR) && slot->entry &&
        (is_index || slot->entry->map->node_limit <= LARGEST_GRAPH_KEPT_UP)) {
        slot->wanted = true;
        nav_slot_schedule(registry, slot);
    }
    uv_mutex_unlock(&registry->lock);
}

typedef struct {
    nav_registry *registry;
    nav_slot *slot;
    char map_name[NAV_NAME_SIZE];
    const nav_map *map;
    uint64_t version;
    const nav_table *old;
    nav_table *table;
    nav_table_file file;
    bool may_be_saved, loaded, worth_sharing;
    double deadline;
    _Atomic nav_status hindrance; /* that stopped an index */
    nav_error error;
} building;

static bool build_expired(void *context)
{
    building *job = context;
    if (job->slot->spec->type == NAV_INDEX_TABLE && job->hindrance == NAV_OK)
        job->hindrance = nav_index_hindrance(job->registry, job->slot);
    return job->hindrance != NAV_OK || job->slot->dropped || job->registry->stopping || nav_now() > job->deadline;
}

/* A clone that has not been edited can use what was built for its source, or for another clone. */
static nav_table *find_shared(const nav_registry *registry, const nav_slot *slot)
{
    for (size_t i = 0; nav_slot_is_lazy(slot) && i < registry->entries.count; i++) {
        const nav_entry *entry = registry->entries.items[i];
        const nav_slot *twin = entry->map == slot->entry->map ? nav_slot_find(entry, slot->name) : NULL;
        if (twin && twin->version == entry->version && twin->definition.size == slot->definition.size &&
            memcmp(twin->definition.bytes, slot->definition.bytes, slot->definition.size) == 0)
            return nav_table_retain(twin->table);
    }
    return NULL;
}

static void begin(building *job)
{
    nav_slot *slot = job->slot;
    memcpy(job->map_name, slot->entry->name, sizeof job->map_name);
    job->map = nav_map_retain(slot->entry->map);
    job->version = slot->entry->version;
    job->old = nav_table_retain(slot->table);
    job->table = find_shared(job->registry, slot);
    job->may_be_saved = !slot->table && (slot->file.name[0] || slot->fetched);
    slot->wanted = false;
    slot->misses = 0;
}

/* Unlike the clock, it does not make a build look dear because the machine is busy. */
static double thread_seconds(void)
{
    struct timespec spent = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

static nav_status make_table(building *job, nav_scratch *scratch)
{
    nav_registry *registry = job->registry;
    nav_slot *slot = job->slot;
    scratch->deadline = (nav_deadline){build_expired, job};
    nav_build build = {scratch, &registry->options->limits, {nav_crew_run, registry->crew}, &slot->progress};
    if (job->may_be_saved) {
        /* By the map as it is now, which may have been edited since it was read from the store. */
        NAV_TRY(nav_table_file_name(job->map, slot->definition, &job->file));
        nav_status status =
            registry->table_cache
                ? nav_table_cache_load(registry->table_cache, &job->file, slot->spec, job->map, &build, &job->table)
                : nav_table_file_load(registry->table_folder, &job->file, slot->spec, job->map, &build, &job->table);
        job->loaded = status == NAV_OK;
        if (status == NAV_OK || status == NAV_MALFORMED)
            NAV_LOG(job->loaded ? "info" : "warn", job->loaded ? "table_loaded" : "table_damaged",
                    {"map", job->map_name}, {"table", slot->name});
        if (job->loaded)
            return NAV_OK;
    }
    double started = thread_seconds();
    NAV_TRY(nav_table_build(slot->spec, job->map, job->old, &build, &job->table, &job->error));
    job->worth_sharing = nav_table_cache_pays(job->table, thread_seconds() - started);
    return NAV_OK;
}

/* Leaves the table that it replaces in the job, to be released outside the lock. */
static void publish(building *job, nav_status status, double started)
{
    nav_slot *slot = job->slot;
    slot->finished_at = nav_now();
    slot->failure = status;
    slot->failed_version = status == NAV_OK ? 0 : job->version;
    slot->error = job->error;
    if (status != NAV_OK)
        return;
    const nav_table *replaced = slot->table;
    slot->table = job->table;
    job->table = (nav_table *)replaced;
    slot->version = job->version;
    slot->build_ms = (slot->finished_at - started) * 1000;
    slot->saved = job->loaded;
    slot->worth_sharing |= job->loaded || job->worth_sharing; /* a quick repair says nothing of a whole build */
    if (!replaced) {
        slot->file = job->loaded ? job->file : (nav_table_file){""};
        uv_cond_signal(&job->registry->saver_woken);
    }
}

static void explain_failure(building *job, nav_status status)
{
    const nav_slot *slot = job->slot;
    if (status == NAV_TIMEOUT)
        nav_error_describe(&job->error, "building the table took longer than --build-timeout");
    if (status == NAV_UNSUPPORTED && slot->spec->type == NAV_INDEX_TABLE && !job->error.detail[0])
        nav_error_describe(&job->error, "so many of the map's corners see each other that an index would not pay");
    bool unasked = nav_slot_is_unasked_index(slot);
    if (status != NAV_VERSION_MISMATCH && !slot->dropped && !job->registry->stopping)
        NAV_LOG(unasked ? "info" : "error", unasked ? "index_skipped" : "table_failed", {"map", job->map_name},
                {"table", slot->name}, {"detail", nav_status_detail(status, &job->error)});
}

void nav_slot_build(nav_registry *registry, nav_slot *slot)
{
    double started = nav_now();
    building job = {.registry = registry, .slot = slot, .deadline = started + (double)registry->options->build_timeout};
    if (slot->entry)
        begin(&job);
    uv_mutex_unlock(&registry->lock);
    nav_scratch scratch = {0};
    nav_status status = job.map && !job.table ? make_table(&job, &scratch) : NAV_OK;
    status = status == NAV_TIMEOUT && job.hindrance != NAV_OK ? job.hindrance : status;
    if (status != NAV_OK)
        explain_failure(&job, status);

    uv_mutex_lock(&registry->lock);
    if (slot->entry && status != NAV_VERSION_MISMATCH)
        publish(&job, status, started);
    if (slot->entry && slot->spec->type == NAV_INDEX_TABLE)
        nav_index_note_build(registry, slot, status, nav_now() - started);
    nav_undo *undo = status == NAV_VERSION_MISMATCH ? NULL : slot->undo; /* an index that an edit has only put off */
    slot->undo = undo ? NULL : slot->undo;
    slot->busy = false;
    nav_slot_schedule(registry, slot);
    uv_mutex_unlock(&registry->lock);
    if (undo && status != NAV_OK && !slot->dropped && !registry->stopping)
        nav_undo_submit(registry, undo, slot);
    else
        nav_undo_destroy(undo);
    nav_registry_announce(registry, job.map_name);
    nav_scratch_finish(&scratch);
    nav_table_release(job.table);
    nav_table_release(job.old);
    nav_map_release(job.map);
    nav_slot_release(slot);
    uv_mutex_lock(&registry->lock);
}

static nav_build_size size_of_build(const nav_slot *slot)
{
    double nodes = slot->entry ? slot->entry->map->node_limit : 0;
    if ((slot->spec->type == NAV_FLOYD_WARSHALL_TABLE ? nodes * nodes : nodes) <= LARGEST_SMALL_BUILD)
        return NAV_SMALL_BUILD;
    return slot->table ? NAV_LARGE_REPAIR : NAV_LARGE_BUILD;
}

/* Each size leaves a builder to the size below, so that long builds cannot hold up those who wait for short ones. */
static bool has_builder_for(const nav_registry *registry, nav_build_size size)
{
    for (size_t each = 0; each <= size; each++)
        if (registry->builds_running[each] >= NAV_BUILDERS - each)
            return false;
    return true;
}

void nav_builder_main(void *context)
{
    nav_registry *registry = context;
    nav_become_background_thread("navd-builder");
    uv_mutex_lock(&registry->lock);
    while (!registry->stopping) {
        nav_slot *slot = TAILQ_FIRST(&registry->builds);
        while (slot && !has_builder_for(registry, size_of_build(slot)))
            slot = TAILQ_NEXT(slot, queue);
        if (!slot) {
            uv_cond_wait(&registry->builds_waiting, &registry->lock);
            continue;
        }
        TAILQ_REMOVE(&registry->builds, slot, queue);
        nav_build_size size = size_of_build(slot);
        for (size_t each = 0; each <= size; each++)
            registry->builds_running[each]++;
        nav_slot_build(registry, slot);
        for (size_t each = 0; each <= size; each++)
            registry->builds_running[each]--;
    }
    uv_mutex_unlock(&registry->lock);
}
