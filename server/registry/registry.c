/* The registry's life, and what readers do with it. */
#include "server/clock.h"
#include "server/registry/internal.h"

#include <stdio.h>
#include <xxhash.h>

static bool start_threads(nav_registry *registry)
{
    for (; registry->writer_count < NAV_WRITERS; registry->writer_count++) {
        nav_writer_thread *writer = &registry->writers[registry->writer_count];
        if (uv_thread_create(&writer->thread, nav_writer_main, writer) != 0)
            return false;
    }
    for (; registry->builder_count < NAV_BUILDERS; registry->builder_count++)
        if (uv_thread_create(&registry->builders[registry->builder_count], nav_builder_main, registry) != 0)
            return false;
    for (; registry->indexer_count < NAV_INDEXERS; registry->indexer_count++)
        if (uv_thread_create(&registry->indexers[registry->indexer_count], nav_indexer_main, registry) != 0)
            return false;
    if (nav_registry_is_shared(registry)) {
        registry->follower_count = uv_thread_create(&registry->follower, nav_follower_main, registry) == 0;
        if (!registry->follower_count)
            return false;
    }
    if (!nav_store_is_durable(registry->store))
        return true;
    registry->saver_count = uv_thread_create(&registry->saver, nav_saver_main, registry) == 0;
    return registry->saver_count;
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

/* One that tells a thread which has it already, instead of hanging: see nav_unload_idlest. */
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

static void stop_threads(nav_registry *registry)
{
    uv_mutex_lock(&registry->queue_lock);
    registry->stopping = true;
    uv_cond_broadcast(&registry->changes_waiting);
    uv_mutex_unlock(&registry->queue_lock);
    for (size_t i = 0; i < registry->writer_count; i++)
        uv_thread_join(&registry->writers[i].thread);
    uv_mutex_lock(&registry->lock);
    uv_cond_broadcast(&registry->builds_waiting);
    uv_cond_broadcast(&registry->indexes_waiting);
    uv_cond_broadcast(&registry->saver_woken);
    uv_mutex_unlock(&registry->lock);
    for (size_t i = 0; i < registry->builder_count; i++)
        uv_thread_join(&registry->builders[i]);
    for (size_t i = 0; i < registry->indexer_count; i++)
        uv_thread_join(&registry->indexers[i]);
    if (registry->saver_count)
        uv_thread_join(&registry->saver);
    if (registry->follower_count)
        uv_thread_join(&registry->follower);
    nav_crew_destroy(registry->crew);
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

static bool could_serve(const nav_slot *slot, const nav_table_need *need)
{
    if (nav_slot_is_hidden(slot))
        return false;
    if (!need)
        return true;
    if (need->name)
        return strcmp(slot->name, need->name) == 0;
    nav_table_type type = slot->spec->type;
    return need->any ? type == need->type : type == NAV_FLOYD_WARSHALL_TABLE || type == NAV_INDEX_TABLE;
}

static nav_status pin_entry(const nav_entry *entry, const nav_table_need *need, nav_arena *arena, nav_pin *pin)
{
    size_t count = 0;
    for (const nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling))
        count += could_serve(slot, need);
    pin->tables = nav_arena_alloc(arena, count, sizeof *pin->tables);
    if (!pin->tables)
        return NAV_NO_MEMORY;
    pin->map = nav_map_retain(entry->map);
    pin->version = entry->version;
    for (nav_slot *slot = LIST_FIRST(&entry->slots); slot; slot = LIST_NEXT(slot, sibling)) {
        if (!could_serve(slot, need))
            continue;
        nav_refs_add(&slot->refs);
        const nav_table *table = slot->version ? nav_table_retain(slot->table) : NULL;
        pin->tables[pin->table_count++] = (nav_pinned_table){slot, slot->name, slot->spec->type, table, slot->version};
    }
    return NAV_OK;
}

nav_status nav_registry_pin(nav_registry *registry, const char *name, const nav_table_need *need, nav_arena *arena,
                            nav_pin *pin, nav_error *error)
{
    *pin = (nav_pin){0};
    double now = nav_now();
    uv_mutex_lock(&registry->lock);
    nav_entry *entry = nav_entry_find(registry, name);
    if (entry)
        entry->used_at = now;
    nav_status status = entry ? pin_entry(entry, need, arena, pin) : nav_no_such_map(name, error);
    uv_mutex_unlock(&registry->lock);
    return status;
}

void nav_pin_release(nav_pin *pin)
{
    for (size_t i = 0; i < pin->table_count; i++) {
        nav_table_release(pin->tables[i].table);
        nav_slot_release(pin->tables[i].slot);
    }
    nav_map_release(pin->map);
    *pin = (nav_pin){0};
}

nav_status nav_watch_init(nav_watch *watch, nav_registry *registry, const char *name, nav_error *error)
{
    *watch = (nav_watch){0};
    uv_mutex_lock(&registry->lock);
    nav_entry *entry = nav_entry_find(registry, name);
    if (entry && !entry->recent)
        entry->recent = nav_alloc_zeroed(NAV_RECENT_EVENTS, sizeof *entry->recent);
    if (entry && entry->recent) {
        nav_refs_add(&entry->refs);
        watch->entry = entry;
    }
    uv_mutex_unlock(&registry->lock);
    return watch->entry ? NAV_OK : entry ? NAV_NO_MEMORY : nav_no_such_map(name, error);
}

void nav_watch_finish(nav_watch *watch)
{
    nav_entry_release(watch->entry);
    watch->entry = NULL;
}

nav_news nav_watch_next(nav_watch *watch, nav_registry *registry, nav_event *event)
{
    const nav_entry *entry = watch->entry;
    nav_news news = NAV_NEW_VERSION;
    uv_mutex_lock(&registry->lock);
    *event = entry->recent[(watch->seen + 1) % NAV_RECENT_EVENTS];
    if (watch->seen == 0 || event->version != watch->seen + 1) {
        if (entry->map && watch->seen < entry->version)
            *event = (nav_event){entry->version, entry->map->bounds, entry->map->dimensions};
        else
            news = entry->map ? NAV_NO_NEWS : entry->fate == NAV_DELETED ? NAV_MAP_DELETED : NAV_MAP_UNLOADED;
    }
    uv_mutex_unlock(&registry->lock);
    watch->seen = news == NAV_NEW_VERSION ? event->version : watch->seen;
    return news;
}
