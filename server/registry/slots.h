/* A slot is one definition of a table, with the last table that was built for it. See tables/upkeep.h for the work. */
#pragma once

#include "server/registry/changes.h"
#include "server/store/store.h"
#include "server/store/table_files.h"

enum { NAV_NAME_SIZE = 129 };

/* When a table is brought up to date. Stored by number. */
typedef enum {
    NAV_ALWAYS,
    NAV_WHEN_WANTED,               /* a clone's */
    NAV_WHILE_SMALL,               /* one that nobody asked for: always, unless the graph has outgrown that */
    NAV_WHERE_IT_PAYS,             /* an index that nobody asked for, and that is not shown while it is done without */
    NAV_WHERE_IT_PAYS_WHEN_WANTED, /* a clone's */
} nav_upkeep;

/* What indexers.c keeps for a slot, under the lock. */
typedef struct {
    uint64_t version; /* the newest of the map that it has heard of */
    double due, long_rest;
    bool pays, unjudged;
    atomic_bool outdated; /* the map has been edited since its build began */
} nav_index_upkeep;

/* What a PUT of a table leaves ready, in case its build fails when nobody is waiting for it. */
typedef struct {
    nav_change change;
    char map[NAV_NAME_SIZE];
} nav_undo;

struct nav_slot {
    nav_refs refs;
    char name[NAV_NAME_SIZE];
    const nav_table_spec *spec;
    nav_bytes definition; /* in the spec's arena */
    nav_upkeep upkeep;
    atomic_uint progress;
    atomic_bool dropped; /* no longer one of its map's */

    /* Under the lock. */
    nav_entry *entry;       /* NULL once it is dropped */
    const nav_table *table; /* with a version of 0, it is only something to repair */
    uint64_t version, failed_version;
    nav_status failure;
    nav_error error;
    nav_undo *undo;      /* until its first build ends */
    nav_status rejected; /* with `rejection`: why the definition that was to replace it failed */
    nav_error rejection;
    double build_ms, finished_at, behind_since;
    unsigned misses;
    bool wanted, busy; /* busy: queued or being built */
    nav_table_file file;
    bool saved;
    bool restored;      /* its definition came from the store, so its table may have been saved */
    bool worth_sharing; /* see nav_table_cache_pays */
    double next_save;   /* to a shared store */
    nav_index_upkeep index;
    LIST_ENTRY(nav_slot) sibling;
    TAILQ_ENTRY(nav_slot) queue;
};

LIST_HEAD(nav_slots, nav_slot);

/* Outside the lock. */
nav_status nav_slot_create(const char *name, nav_bytes definition, nav_upkeep upkeep, const nav_limits *limits,
                           nav_slot **slot, nav_error *error);
/* From a NAV_TABLE_RECORD, whatever today's limits are. */
nav_status nav_slot_restore(const nav_record *table, nav_slot **slot, nav_error *error);
/* Empties the list. */
void nav_slots_release(struct nav_slots *slots);
void nav_undo_destroy(nav_undo *undo);
bool nav_slot_is_defined_by(const nav_slot *slot, nav_bytes definition);

/* Under the lock. */
/* A slot of its own for the same table, which is right for `version` of its new map (0 for none). */
nav_slot *nav_slot_copy(const nav_slot *source, uint64_t version);
/* To a client, a hidden slot is none. */
bool nav_slot_is_hidden(const nav_slot *slot);

static inline bool nav_slot_is_unasked_index(const nav_slot *slot)
{
    return slot->upkeep == NAV_WHERE_IT_PAYS || slot->upkeep == NAV_WHERE_IT_PAYS_WHEN_WANTED;
}

static inline bool nav_slot_is_lazy(const nav_slot *slot)
{
    return slot->upkeep == NAV_WHEN_WANTED || slot->upkeep == NAV_WHERE_IT_PAYS_WHEN_WANTED;
}

static inline nav_record nav_slot_record(const char *map, const nav_slot *slot)
{
    return (nav_record){NAV_TABLE_RECORD, map, .name = slot->name, .body = slot->definition, .detail = slot->upkeep};
}
