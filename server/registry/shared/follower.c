#include "server/registry/shared/follower.h"

#include "server/clock.h"
#include "server/log.h"
#include "server/process.h"
#include "server/registry/internal.h"
#include "server/registry/reclaim.h"

#include <stdio.h>

#define LISTEN_SECONDS 0.1
#define ROUND_SECONDS 1.0

/*
 * A map that a writer is loading at this moment may have been read before the write. It is in the registry before
 * that writer's turn ends, so the turns are looked at first.
 */
static void on_news(void *context, const char *name)
{
    nav_registry *registry = context;
    if (!name) {
        registry->missed_news = true;
        return;
    }
    uv_mutex_lock(&registry->queue_lock);
    bool matters = nav_is_taken(registry, name);
    uv_mutex_unlock(&registry->queue_lock);
    uv_mutex_lock(&registry->lock);
    matters = matters || nav_entry_find(registry, name);
    uv_mutex_unlock(&registry->lock);
    if (matters)
        nav_follow_map(registry, name);
    else /* a query may be waiting for a version of a map that has been dropped since */
        nav_registry_announce(registry, name);
}

static void follow_all(nav_registry *registry)
{
    char name[NAV_NAME_SIZE];
    for (size_t i = 0; i < NAV_WRITERS; i++) {
        uv_mutex_lock(&registry->queue_lock);
        snprintf(name, sizeof name, "%s", registry->writers[i].map ? registry->writers[i].map : "");
        uv_mutex_unlock(&registry->queue_lock);
        if (*name)
            nav_follow_map(registry, name);
    }
    for (*name = '\0';;) {
        uv_mutex_lock(&registry->lock);
        const nav_entry *entry = nav_entry_after(registry, name);
        if (entry)
            memcpy(name, entry->name, sizeof name);
        uv_mutex_unlock(&registry->lock);
        if (!entry)
            break;
        nav_follow_map(registry, name);
    }
    for (size_t i = 0; i <= NAV_CHANNELS; i++)
        registry->channels[i]++;
    registry->on_change(registry->context);
}

void nav_follower_main(void *context)
{
    nav_registry *registry = context;
    nav_name_thread("navd-follower");
    double next_round = 0;
    for (bool connected = true; !registry->stopping;) {
        nav_error error;
        bool was_connected = connected;
        connected = nav_store_listen(registry->store, LISTEN_SECONDS, on_news, registry, &error) == NAV_OK;
        if (connected && !was_connected) {
            NAV_LOG("info", "store_connected", {"detail", "the database is back"});
            next_round = 0;
        } else if (!connected && was_connected) {
            NAV_LOG("error", "store_lost", {"detail", error.detail});
        } else if (!connected) {
            uv_sleep((unsigned)(LISTEN_SECONDS * 1000));
        }
        if (!connected || nav_now() < next_round)
            continue;
        if (atomic_exchange(&registry->missed_news, false))
            follow_all(registry);
        nav_unload_forgotten(registry);
        next_round = nav_now() + ROUND_SECONDS;
    }
}
