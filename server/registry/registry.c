/* The registry's life, and its channels. */
#include "server/registry/internal.h"
#include "server/registry/reclaim.h"
#include "server/registry/shared/follower.h"
#include "server/registry/tables/upkeep.h"

#include <stdio.h>
#include <xxhash.h>

static bool start(nav_registry *registry, size_t count, uv_thread_cb run, void *context)
{
    for (size_t i = 0; i < count; i++, registry->thread_count++)
        if (uv_thread_create(&registry->threads[registry->thread_count], run, context) != 0)
            return false;
    return true;
}

static bool start_threads(nav_registry *registry)
{
    for (size_t i = 0; i < NAV_WRITERS; i++)
        if (!start(registry, 1, nav_writer_main, &registry->writers[i]))
            return false;
    return start(registry, NAV_BUILDERS, nav_builder_main, registry) &&
           start(registry, NAV_INDEXERS, nav_indexer_main, registry) &&
           start(registry, nav_registry_is_shared(registry), nav_follower_main, registry) &&
           start(registry, nav_store_is_durable(registry->store), nav_saver_main, registry);
}

static void stop_threads(nav_registry *registry)
{
    uv_mutex_lock(&registry->queue_lock);
    registry->stopping = true;
    uv_cond_broadcast(&registry->changes_waiting);
    uv_mutex_unlock(&registry->queue_lock);
    uv_mutex_lock(&registry->lock);
    uv_cond_broadcast(&registry->builds_waiting);
    uv_cond_broadcast(&registry->indexes_waiting);
    uv_cond_broadcast(&registry->saver_woken);
    uv_mutex_unlock(&registry->lock);
    for (size_t i = 0; i < registry->thread_count; i++)
        uv_thread_join(&registry->threads[i]);
    nav_crew_destroy(registry->crew);
}

/* A shared store's maps are loaded when they are asked for. Tables are saved in it: a server need have no disk. */
static nav_status share_store(nav_registry *registry)
{
    for (size_t i = 0; i < NAV_WRITERS; i++)
        NAV_TRY(nav_store_open_another(registry->store, &registry->writers[i].store));
    return nav_table_cache_open(registry->store, &registry->table_cache);
}

static nav_status open_store(nav_registry *registry, nav_error *error)
{
    const nav_options *options = registry->options;
    NAV_TRY(
        nav_store_open((nav_store_options){options->store, (double)options->store_timeout}, &registry->store, error));
    for (size_t i = 0; i < NAV_WRITERS; i++)
        registry->writers[i] = (nav_writer_thread){.registry = registry, .store = registry->store};
    bool shared = nav_registry_is_shared(registry);
    if (!shared && nav_store_is_durable(registry->store))
        snprintf(registry->table_folder, sizeof registry->table_folder, "%s-tables", options->store);
    NAV_TRY(shared ? share_store(registry) : nav_registry_restore(registry, error));
    nav_memory_set_reclaimer(nav_reclaim_memory, registry);
    registry->crew = nav_crew_create(registry->options->threads - 1);
    if (!registry->crew || !start_threads(registry))
        return NAV_FAIL(error, NAV_NO_MEMORY, "the system would not start enough threads");
    return NAV_OK;
}

/* One that tells a thread which has it already, instead of hanging: see reclaim.c. */
static void init_checked_lock(uv_mutex_t *lock)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

nav_status nav_registry_create(const nav_options *options, void (*on_change)(void *context), void *context,
                               nav_registry **created, nav_error *error)
{
    nav_registry *registry = nav_alloc_zeroed(1, sizeof *registry);
    if (!registry)
        return NAV_NO_MEMORY;
    registry->options = options;
    registry->on_change = on_change;
    registry->context = context;
    init_checked_lock(&registry->lock);
    uv_mutex_init(&registry->queue_lock);
    uv_cond_init(&registry->builds_waiting);
    uv_cond_init(&registry->indexes_waiting);
    uv_cond_init(&registry->saver_woken);
    uv_cond_init(&registry->changes_waiting);
    TAILQ_INIT(&registry->builds);
    TAILQ_INIT(&registry->index_builds);
    TAILQ_INIT(&registry->changes);
    nav_status status = open_store(registry, error);
    if (status == NAV_OK)
        *created = registry;
    else
        nav_registry_destroy(registry);
    return status;
}

void nav_registry_destroy(nav_registry *registry)
{
    if (!registry)
        return;
    stop_threads(registry);
    nav_memory_set_reclaimer(NULL, NULL);
    for (nav_change *change; (change = TAILQ_FIRST(&registry->changes));) { /* the registry's own */
        TAILQ_REMOVE(&registry->changes, change, link);
        change->done(change);
    }
    TAILQ_CONCAT(&registry->builds, &registry->index_builds, queue);
    for (nav_slot *slot = TAILQ_FIRST(&registry->builds), *next; slot; slot = next) {
        next = TAILQ_NEXT(slot, queue);
        nav_slot_release(slot);
    }
    for (size_t i = 0; i < registry->entries.count; i++)
        nav_entry_release(registry->entries.items[i]);
    nav_free(registry->entries.items);
    for (size_t i = 0; i < NAV_WRITERS; i++)
        if (registry->writers[i].store != registry->store)
            nav_store_close(registry->writers[i].store);
    nav_table_cache_close(registry->table_cache);
    nav_store_close(registry->store);
    uv_cond_destroy(&registry->builds_waiting);
    uv_cond_destroy(&registry->indexes_waiting);
    uv_cond_destroy(&registry->saver_woken);
    uv_cond_destroy(&registry->changes_waiting);
    uv_mutex_destroy(&registry->lock);
    uv_mutex_destroy(&registry->queue_lock);
    nav_free(registry);
}

bool nav_registry_is_shared(const nav_registry *registry)
{
    return nav_store_is_shared(registry->store);
}

size_t nav_channel_of(const char *name)
{
    return name ? XXH3_64bits(name, strlen(name)) % NAV_CHANNELS : NAV_CHANNELS;
}

const atomic_uint *nav_registry_channel(nav_registry *registry, const char *name)
{
    return &registry->channels[nav_channel_of(name)];
}

void nav_registry_announce(nav_registry *registry, const char *name)
{
    registry->channels[nav_channel_of(name)]++;
    registry->channels[nav_channel_of(NULL)]++;
    registry->on_change(registry->context);
}
