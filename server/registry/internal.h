/*
 * The registry as its own files see it. "The lock" is always `lock`; nobody holds it and `queue_lock` together. An
 * allocation under the lock can reclaim nothing, and maps and tables are released outside it.
 */
#pragma once

#include "server/registry/entries.h"
#include "server/registry/tables/crew.h"
#include "server/registry/writes/writers.h"
#include "server/store/table_cache.h"

#include <limits.h>
#include <uv.h>

enum { NAV_CHANNELS = 1024, NAV_WRITERS = 4, NAV_BUILDERS = 5, NAV_INDEXERS = 3 };

typedef enum { NAV_SMALL_BUILD, NAV_LARGE_REPAIR, NAV_LARGE_BUILD, NAV_BUILD_SIZES } nav_build_size;

struct nav_registry {
    const nav_options *options;
    nav_store *store;
    char table_folder[PATH_MAX];  /* empty if tables are not saved in files */
    nav_table_cache *table_cache; /* of a shared store */
    void (*on_change)(void *context);
    void *context;
    atomic_uint channels[NAV_CHANNELS + 1];
    atomic_bool stopping, missed_news;
    _Atomic uint64_t loads, unloads, races_lost;

    uv_mutex_t lock;
    NAV_ARRAY(nav_entry *) entries; /* sorted by name */
    size_t entries_promised;        /* room that writers have reserved */
    TAILQ_HEAD(, nav_slot) builds, index_builds;
    atomic_uint unasked_builds, memory_wanted;
    size_t builds_running[NAV_BUILD_SIZES]; /* of this size or a larger one */
    uv_cond_t builds_waiting, indexes_waiting, saver_woken;
    bool files_changed;

    uv_mutex_t queue_lock;
    uv_cond_t changes_waiting;
    TAILQ_HEAD(, nav_change) changes;
    size_t change_count;
    LIST_HEAD(, nav_fetch) fetches[NAV_CHANNELS]; /* that have not begun, by their names' channels */
    atomic_size_t fetches_under_way;

    nav_crew *crew;
    nav_writer_thread writers[NAV_WRITERS];
    uv_thread_t threads[NAV_WRITERS + NAV_BUILDERS + NAV_INDEXERS + 2]; /* with the saver and the follower */
    size_t thread_count;
};

size_t nav_channel_of(const char *name);
/* Outside the lock: moves the map's channel, and so wakes those who wait for it. */
void nav_registry_announce(nav_registry *registry, const char *name);
/* Brings the maps back from a store that is not shared, before the threads start. */
nav_status nav_registry_restore(nav_registry *registry, nav_error *error);
