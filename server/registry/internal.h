/* What the registry's files share. */
#pragma once

#include "server/process.h"
#include "server/registry/changes.h"
#include "server/registry/crew.h"
#include "server/registry/replay.h"
#include "server/store/table_cache.h"

#include <limits.h>
#include <uv.h>

enum { NAV_NAME_SIZE = 129, NAV_CHANNELS = 1024, NAV_RECENT_EVENTS = 512, NAV_WRITERS = 4, NAV_BUILDERS = 5 };
enum { NAV_INDEXERS = 3 };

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

typedef enum { NAV_SMALL_BUILD, NAV_LARGE_REPAIR, NAV_LARGE_BUILD, NAV_BUILD_SIZES } nav_build_size;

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
    bool fetched, worth_sharing; /* its definition came from a shared store; see nav_table_cache_pays */
    double next_save;            /* to a shared store */
    nav_index_upkeep index;
    LIST_ENTRY(nav_slot) sibling;
    TAILQ_ENTRY(nav_slot) queue;
};

typedef struct nav_receipt {
    STAILQ_ENTRY(nav_receipt) link;
    uint64_t version, request_hash;
    nav_bytes reply;
    char key[];
} nav_receipt;

STAILQ_HEAD(nav_receipts, nav_receipt);
LIST_HEAD(nav_slots, nav_slot);

typedef enum { NAV_LOADED, NAV_DELETED, NAV_UNLOADED } nav_fate;

/* What a clone in a shared store was made from. It is kept so that others of the same source can share it. */
typedef struct {
    char name[NAV_NAME_SIZE];
    uint64_t version, incarnation;
    nav_replayed state;
} nav_origin;

/*
 * Only the writer whose turn it is changes an entry, so that writer may read it without the lock. One that nobody but
 * the registry has a reference to may be unloaded.
 */
struct nav_entry {
    nav_refs refs;
    char name[NAV_NAME_SIZE];

    /* Under the lock. */
    const nav_map *map; /* NULL once it is deleted or unloaded */
    _Atomic nav_fate fate;
    uint64_t version, file_hash, revision, incarnation; /* see nav_head */
    double used_at;
    nav_origin origin;
    struct nav_slots slots;      /* sorted by name */
    nav_event *recent;           /* by version, in a ring; NULL until somebody watches */
    size_t inherited_debt, debt; /* what a restart would spend on the edits before a clone was made, and since */

    /* The writer's own. A shared store is asked for them instead. */
    struct nav_receipts receipts;
};

typedef struct {
    nav_registry *registry;
    uv_thread_t thread;
    const char *map; /* whose turn it has, under the queue's lock */
    bool putting;    /* in that turn, a whole map */
    char name[NAV_NAME_SIZE];
    nav_scratch scratch;
    double deadline;
    nav_store *store;        /* the registry's, or a handle of its own on a shared one */
    nav_head head;           /* of its map */
    bool lost;               /* another server committed first */
    const nav_map *uploaded; /* kept from one attempt at a PUT to the next */
} nav_writer_thread;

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
    uv_thread_t builders[NAV_BUILDERS], indexers[NAV_INDEXERS], saver, follower;
    size_t writer_count, builder_count, indexer_count, saver_count, follower_count; /* that have been started */
};

/* Under the lock. */
nav_entry *nav_entry_find(const nav_registry *registry, const char *name);
/* The first whose name sorts after this one, or NULL. */
nav_entry *nav_entry_after(const nav_registry *registry, const char *name);
nav_head nav_entry_head(const nav_entry *entry);
void nav_entry_set_head(nav_entry *entry, const nav_head *head);
void nav_entry_swap_origins(nav_entry *one, nav_entry *other);
nav_slot *nav_slot_find(const nav_entry *entry, const char *name);
void nav_entry_add_slot(nav_registry *registry, nav_entry *entry, nav_slot *slot);
/* Empties the list. */
void nav_entry_add_slots(nav_registry *registry, nav_entry *entry, struct nav_slots *slots);
/* Moves the slot to `dropped`, to be released outside the lock. */
void nav_entry_drop_slot(nav_registry *registry, nav_slot *slot, struct nav_slots *dropped);
void nav_entry_note_event(nav_entry *entry, uint64_t version, nav_box changed);
/* The event for a map that has taken the place of `old`, which may be NULL. */
void nav_entry_note_replacement(nav_entry *entry, const nav_map *old);
/* Queues a build if the table is due one. */
void nav_slot_schedule(nav_registry *registry, nav_slot *slot);
/* For one who is about to queue it. */
void nav_slot_begin_wait(nav_slot *slot);
/* For a slot just taken from its queue. It gives up the lock meanwhile. */
void nav_slot_build(nav_registry *registry, nav_slot *slot);
bool nav_slot_is_hidden(const nav_slot *slot);
void nav_index_schedule(nav_registry *registry, nav_slot *slot);
void nav_index_note_build(nav_registry *registry, nav_slot *slot, nav_status status, double seconds);
/* A slot of its own for the same table, which is right for `version` of its new map (0 for none). */
nav_slot *nav_slot_copy(const nav_slot *source, uint64_t version);
/* Makes room, so that adding an entry cannot fail after its commit. Each promise is kept by nav_entry_add or taken
 * back. */
nav_status nav_entry_promise(nav_registry *registry);
void nav_entry_add(nav_registry *registry, nav_entry *entry);
/* Takes it out of the registry, gives up the lock, and frees its map and tables. */
void nav_entry_end_and_unlock(nav_registry *registry, nav_entry *entry, nav_fate fate);

/* Under the queue's lock. */
void nav_queue_change(nav_registry *registry, nav_change *change);
bool nav_is_taken(const nav_registry *registry, const char *map);

/* Outside the lock. */
nav_entry *nav_entry_create(const char *name);
/* A new entry, and a promise of room for it. */
nav_status nav_entry_prepare(nav_registry *registry, const char *name, nav_entry **entry);
void nav_entry_release(nav_entry *entry);
nav_status nav_slot_create(const char *name, nav_bytes definition, nav_upkeep upkeep, const nav_limits *limits,
                           nav_slot **slot, nav_error *error);
void nav_undo_destroy(nav_undo *undo);
/* Hands it to the writers, who free it. */
void nav_undo_submit(nav_registry *registry, nav_undo *undo, nav_slot *failed);
void nav_slots_release(struct nav_slots *slots);
nav_receipt *nav_receipt_create(const nav_record *record);
void nav_receipts_release(struct nav_receipts *receipts, uint64_t older_than);
size_t nav_channel_of(const char *name);
void nav_registry_announce(nav_registry *registry, const char *name);

nav_status nav_registry_restore(nav_registry *registry, nav_error *error);
void nav_writer_main(void *writer);
void nav_builder_main(void *registry);
void nav_indexer_main(void *registry);
/* Why an index's build should stop: NAV_VERSION_MISMATCH after an edit, or NAV_NO_MEMORY. */
nav_status nav_index_hindrance(const nav_registry *registry, const nav_slot *slot);
void nav_saver_main(void *registry);
void nav_follower_main(void *registry);
/* Two nav_reclaimers. The first drops an index that nobody asked for, and else tries the second. */
bool nav_reclaim_memory(void *registry);
bool nav_unload_idlest(void *registry);
void nav_unload_forgotten(nav_registry *registry);
/* No map can be unloaded for an allocation under the lock, so a writer that will make a few calls this first. */
void nav_make_room_for_lock(void);

/* On a writer's thread. `entry` is NULL if the map is not loaded; the writer's head says whether there is one. */
void nav_make_changes(nav_writer_thread *writer, nav_change **changes, size_t count);
/* Stores records of the writer's map. `map` is what they make of it, or NULL if they leave it as it is. */
nav_status nav_commit(nav_writer_thread *writer, const nav_map *map, const nav_record *records, size_t count,
                      nav_error *error);
/* Notes that the map's entry, if it has one, is at the writer's head. */
void nav_note_head(nav_writer_thread *writer);
/* Another map at its newest, in an entry of the caller's own, to be released whatever happens. */
nav_status nav_copy_source(nav_writer_thread *writer, const char *name, nav_entry **copy, nav_error *error);
nav_status nav_check_preconditions(const nav_change *change, uint64_t version, nav_error *error);
nav_status nav_put_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_delete_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_put_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_delete_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_undo_put_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_fetch_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_list_stored_maps(nav_writer_thread *writer, nav_entry *entry, nav_change *change);

enum { NAV_MOST_PATCHES_AT_ONCE = 64 };
/* Applies them in turn, and stores them in one commit. It sets the status of each. */
void nav_patch_map(nav_writer_thread *writer, nav_entry *entry, nav_change **changes, size_t count);
/* Replaces the stored edits with a snapshot, if they have come to outweigh one. */
void nav_compact_if_due(nav_writer_thread *writer, nav_entry *entry);

/* A map as a shared store has it now. */
typedef struct {
    nav_arena arena;
    nav_history history;
    nav_entry
        *entry;     /* not in the registry, and without tables; NULL if there is no map, or the loaded one is newest */
    bool continues; /* it came from the loaded one by edits alone, and `changed` has a box for each version */
    nav_box *changed;
} nav_reading;

/* Finish it whatever happens. */
nav_status nav_reading_init(nav_reading *reading, nav_writer_thread *writer, const char *name, nav_scratch *scratch,
                            nav_error *error);
nav_status nav_reading_add_table(nav_reading *reading, const nav_record *table, nav_error *error);
void nav_reading_finish(nav_reading *reading);
/* Of an entry that is not in the registry. */
void nav_entry_set_origin(nav_entry *entry, const char *name, uint64_t version, nav_replayed state);
/*
 * Sets the writer's head from a shared store, and brings the map's entry up to it. `entry` holds a reference or NULL,
 * before and after. A map that is not loaded stays so, unless `loads`.
 */
nav_status nav_catch_up(nav_writer_thread *writer, bool loads, nav_entry **entry, nav_error *error);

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
