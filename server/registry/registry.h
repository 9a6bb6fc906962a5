/*
 * The named maps and their tables. Readers pin a version and then need no lock; writers (changes.h) and table
 * builders have threads of their own. Any thread may call.
 */
#pragma once

#include "proto/queries.h"
#include "server/options.h"

typedef struct nav_registry nav_registry;
typedef struct nav_entry nav_entry; /* a name, from its first PUT to its DELETE */
typedef struct nav_slot nav_slot;   /* one definition of a table, and what has been built for it */

/* Restores the maps of the store. `on_change` is called, on any thread, after a channel has moved. */
nav_status nav_registry_create(const nav_options *options, void (*on_change)(void *context), void *context,
                               nav_registry **registry, nav_error *error);
/* After the last change is done. It stops the builds, and saves the tables that are up to date. */
void nav_registry_destroy(nav_registry *registry);
/* If so, it holds only the maps that have been asked for, and "not found" is not certain before a fetch. */
bool nav_registry_is_shared(const nav_registry *registry);

/* One reading of a map from a shared store. Its end moves the map's channel, and keeping it keeps the map loaded. */
typedef struct nav_fetch nav_fetch;

/* Whether one who found no such map or table should fetch: `last` is their earlier fetch, or NULL. */
bool nav_fetch_is_due(const nav_registry *registry, const nav_fetch *last);
/* Replaces *fetch, which may be NULL, with one that sees every write committed before this call. */
nav_status nav_registry_fetch(nav_registry *registry, const char *name, nav_fetch **fetch, nav_error *error);
bool nav_fetch_is_done(const nav_fetch *fetch);
/* NAV_TIMEOUT if it is not done. That there is no such map is no failure. */
nav_status nav_fetch_outcome(const nav_fetch *fetch, nav_error *error);
void nav_fetch_release(nav_fetch *fetch);

typedef struct {
    nav_slot *slot;
    const char *name;
    nav_table_type type;
    const nav_table *table; /* the last that was finished, or NULL */
    uint64_t version;       /* that it is right for */
} nav_pinned_table;

/* One version of a map, with its tables as they were at that moment. */
typedef struct {
    const nav_map *map;
    uint64_t version;
    nav_pinned_table *tables;
    size_t table_count;
} nav_pin;

/* Pins the tables that a query with this need could use; all of them if it is NULL. The list is in the arena. */
nav_status nav_registry_pin(nav_registry *registry, const char *name, const nav_table_need *need, nav_arena *arena,
                            nav_pin *pin, nav_error *error);
nav_status nav_no_such_map(const char *name, nav_error *error);
nav_status nav_no_such_table(const char *name, nav_error *error);
/* Leaves the pin empty, which may be released again. */
void nav_pin_release(nav_pin *pin);
void nav_slot_release(nav_slot *slot);

/*
 * Asks for a table to be brought up to `version`. On NAV_OK, *ready says whether it is there; otherwise the status is
 * why it never will be.
 */
nav_status nav_registry_await(nav_registry *registry, nav_slot *slot, uint64_t version, bool *ready, nav_error *error);
/* Notes that a query would have used the table, had it been up to date. */
void nav_registry_miss(nav_registry *registry, nav_slot *slot);

/* A counter that moves whenever the map of this name or its tables change, and now and then besides. NULL: any map. */
const atomic_uint *nav_registry_channel(nav_registry *registry, const char *name);

/* Summaries, as the API has them. `version` is the map's. */
void nav_registry_write_maps(nav_registry *registry, nav_writer *out);
nav_status nav_registry_write_map(nav_registry *registry, const char *name, nav_writer *out, uint64_t *version,
                                  nav_error *error);
void nav_registry_write_table(nav_registry *registry, nav_slot *slot, nav_writer *out);
/* The members of a summary that come from the map alone. */
void nav_write_map_facts(const nav_map *map, nav_writer *out);

typedef struct {
    size_t maps, tables, tables_behind, tables_failed, writes_queued;
    size_t map_bytes, table_bytes;
    uint64_t lag_versions, commits, loads, unloads, races_lost;
    bool store_reachable;
    double lag_seconds;
} nav_registry_figures;

nav_registry_figures nav_registry_measure(nav_registry *registry);

/* Follows the versions of one map. */
typedef struct {
    nav_entry *entry;
    uint64_t seen; /* 0 at first */
} nav_watch;

typedef struct {
    uint64_t version;
    nav_box changed;
    int dimensions;
} nav_event;

typedef enum { NAV_NO_NEWS, NAV_NEW_VERSION, NAV_MAP_DELETED, NAV_MAP_UNLOADED } nav_news;

nav_status nav_watch_init(nav_watch *watch, nav_registry *registry, const char *name, nav_error *error);
void nav_watch_finish(nav_watch *watch);
/* One who has fallen far behind gets the newest version, with the whole map as changed. */
nav_news nav_watch_next(nav_watch *watch, nav_registry *registry, nav_event *event);
