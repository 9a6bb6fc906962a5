/* One build or repair of a slot's table: from a twin, from a saved copy, or by the engine. */
#include "server/clock.h"
#include "server/log.h"
#include "server/registry/internal.h"
#include "server/registry/tables/upkeep.h"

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
        const nav_slot *twin = nav_slot_twin(slot, entry);
        if (twin && twin->version == entry->version)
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
    job->may_be_saved = !slot->table && (slot->file.name[0] || slot->restored);
    slot->wanted = false;
    slot->misses = 0;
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
    double started = nav_thread_time(); /* unlike the clock, it does not make a build look dear on a busy machine */
    NAV_TRY(nav_table_build(slot->spec, job->map, job->old, &build, &job->table, &job->error));
    job->worth_sharing = nav_table_cache_pays(job->table, nav_thread_time() - started);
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
    slot->wanted &= slot->version != slot->entry->version; /* by those who asked during the build */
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
