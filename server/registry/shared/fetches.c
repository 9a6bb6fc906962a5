/*
 * Asks the writers to read a map from a shared store: for a request that did not find what it wanted, or on news of
 * another server's write. All who ask before a fetch has begun share it.
 */
#include "server/registry/internal.h"
#include "server/registry/shared/follower.h"
#include "server/registry/shared/readings.h"
#include "server/registry/writes/turns.h"

#include <stdio.h>

struct nav_fetch {
    nav_change change;
    nav_refs refs;
    char name[NAV_NAME_SIZE];
    bool loads; /* under the queue's lock; if it does not load, it only follows a map that is loaded */
    atomic_bool done;
    nav_entry *entry; /* which stays loaded for as long as the fetch is kept */
    LIST_ENTRY(nav_fetch) link;
};

void nav_fetch_release(nav_fetch *fetch)
{
    if (!fetch || !nav_refs_drop(&fetch->refs))
        return;
    nav_entry_release(fetch->entry);
    nav_free(fetch);
}

static void on_done(nav_change *change)
{
    nav_fetch *fetch = (nav_fetch *)change;
    nav_registry *registry = change->context;
    registry->fetches_under_way--;
    fetch->done = true;
    nav_registry_announce(registry, fetch->name);
    nav_fetch_release(fetch);
}

static nav_fetch *create_fetch(nav_registry *registry, const char *name)
{
    nav_fetch *fetch = nav_alloc_zeroed(1, sizeof *fetch);
    if (fetch) {
        atomic_init(&fetch->refs, 1);
        snprintf(fetch->name, sizeof fetch->name, "%s", name);
        fetch->change = (nav_change){NAV_FETCH_MAP, fetch->name, .done = on_done, .context = registry};
    }
    return fetch;
}

/* `joined` is NULL for one that only follows. */
static nav_status queue_fetch(nav_registry *registry, const char *name, nav_fetch **joined, nav_error *error)
{
    nav_fetch *fresh = create_fetch(registry, name);
    if (!fresh)
        return NAV_NO_MEMORY;
    uv_mutex_lock(&registry->queue_lock);
    nav_fetch *fetch = LIST_FIRST(&registry->fetches[nav_channel_of(name)]);
    while (fetch && strcmp(fetch->name, name) != 0)
        fetch = LIST_NEXT(fetch, link);
    if (!fetch && (!joined || registry->fetches_under_way < registry->options->max_queue)) {
        fetch = fresh;
        fresh = NULL;
        registry->fetches_under_way++;
        LIST_INSERT_HEAD(&registry->fetches[nav_channel_of(name)], fetch, link);
        nav_queue_change(registry, &fetch->change);
    }
    if (fetch && joined) {
        fetch->loads = true;
        nav_refs_add(&fetch->refs);
        *joined = fetch;
    }
    uv_mutex_unlock(&registry->queue_lock);
    nav_free(fresh);
    return fetch ? NAV_OK
                 : NAV_FAIL(error, NAV_OVERLOADED,
                            "too many maps are waiting to be loaded (--max-queue); try again shortly");
}

bool nav_fetch_is_due(const nav_registry *registry, const nav_fetch *last)
{
    return nav_registry_is_shared(registry) &&
           (!last || (last->done && last->entry && last->entry->fate != NAV_LOADED));
}

nav_status nav_registry_fetch(nav_registry *registry, const char *name, nav_fetch **fetch, nav_error *error)
{
    nav_fetch_release(*fetch);
    *fetch = NULL;
    return queue_fetch(registry, name, fetch, error);
}

bool nav_fetch_is_done(const nav_fetch *fetch)
{
    return fetch->done;
}

nav_status nav_fetch_outcome(const nav_fetch *fetch, nav_error *error)
{
    if (!fetch->done)
        return NAV_FAIL(error, NAV_TIMEOUT, "the map was still being loaded from the store; try again shortly");
    *error = fetch->change.error;
    return fetch->change.status;
}

nav_status nav_fetch_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change)
{
    nav_fetch *fetch = (nav_fetch *)change;
    uv_mutex_lock(&writer->registry->queue_lock);
    LIST_REMOVE(fetch, link);
    uv_mutex_unlock(&writer->registry->queue_lock);
    if (!entry && !fetch->loads)
        return NAV_OK;
    if (entry)
        nav_refs_add(&entry->refs);
    fetch->entry = entry;
    return nav_catch_up(writer, fetch->loads, &fetch->entry, &change->error);
}

void nav_follow_map(nav_registry *registry, const char *name)
{
    nav_error unused;
    if (queue_fetch(registry, name, NULL, &unused) != NAV_OK)
        registry->missed_news = true;
}
