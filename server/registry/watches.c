/* Those who follow a map's versions read them from a ring, which it has from its first watcher on. */
#include "server/registry/internal.h"

enum { RECENT_EVENTS = 512 };

void nav_entry_note_event(nav_entry *entry, uint64_t version, nav_box changed)
{
    if (entry->recent)
        entry->recent[version % RECENT_EVENTS] = (nav_event){version, changed, entry->map->dimensions};
}

void nav_entry_note_replacement(nav_entry *entry, const nav_map *old)
{
    nav_box changed = entry->map->bounds;
    if (old && !nav_box_is_empty(old->bounds) && !nav_box_is_empty(changed)) {
        nav_box_include(&changed, old->bounds.low);
        nav_box_include(&changed, old->bounds.high);
    }
    nav_entry_note_event(entry, entry->version, changed);
}

nav_status nav_watch_init(nav_watch *watch, nav_registry *registry, const char *name, nav_error *error)
{
    *watch = (nav_watch){0};
    uv_mutex_lock(&registry->lock);
    nav_entry *entry = nav_entry_find(registry, name);
    if (entry && !entry->recent)
        entry->recent = nav_alloc_zeroed(RECENT_EVENTS, sizeof *entry->recent);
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
    *event = entry->recent[(watch->seen + 1) % RECENT_EVENTS];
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
