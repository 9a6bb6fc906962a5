/* What the registry's files share. */
#pragma once

#include "server/process.h"
#include "server/registry/changes.h"
#include "server/registry/crew.h"
#include "server/store/store.h"
#include "server/store/table_files.h"

#include <limits.h>
#include <uv.h>

enum { NAV_NAME_SIZE = 129, NAV_CHANNELS = 1024, NAV_RECENT_EVENTS = 512, NAV_WRITERS = 4, NAV_BUILDERS = 5 };

/* When a table is brought up to date. Stored by number. */
typedef enum {
    NAV_ALWAYS,
    NAV_WHEN_WANTED, /* a clone's */
    NAV_WHILE_SMALL, /* one that nobody asked for: always, unless the graph has outgrown that */
} nav_upkeep;

typedef enum { NAV_SMALL_BUILD, NAV_LARGE_REPAIR, NAV_LARGE_BUILD, NAV_BUILD_SIZES } nav_build_size;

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
    double build_ms, finished_at, behind_since;
    unsigned misses;
    bool wanted, busy; /* busy: queued or being built */
    nav_table_file file;
    bool saved;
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

/* Only the writer whose turn it is changes an entry, so that writer may read it without the lock. */
struct nav_entry {
    nav_refs refs;
    char name[NAV_NAME_SIZE];

    /* Under the lock. */
    const nav_map *map; /* NULL once it is deleted */
    uint64_t version;
    struct nav_slots slots;      /* sorted by name */
    nav_event *recent;           /* by version, in a ring; NULL until somebody watches */
    size_t inherited_debt, debt; /* what a restart would spend on the edits before a clone was made, and since */

    /* The writer's own. */
    uint64_t file_hash;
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
} nav_writer_thread;

struct nav_registry {
    const nav_options *options;
    nav_store *store;
    char table_folder[PATH_MAX]; /* empty if tables are not saved */
    void (*on_change)(void *context);
    void *context;
    atomic_uint channels[NAV_CHANNELS + 1];
    atomic_bool stopping;

    uv_mutex_t lock;
    NAV_ARRAY(nav_entry *) entries; /* sorted by name */
    size_t entries_promised;        /* room that writers have reserved */
    TAILQ_HEAD(, nav_slot) builds;
    size_t builds_running[NAV_BUILD_SIZES]; /* of this size or a larger one */
    uv_cond_t builds_waiting, saver_woken;
    bool files_changed;

    uv_mutex_t queue_lock;
    uv_cond_t changes_waiting;
    TAILQ_HEAD(, nav_change) changes;
    size_t change_count;

    nav_crew *crew;
    nav_writer_thread writers[NAV_WRITERS];
    uv_thread_t builders[NAV_BUILDERS], saver;
    size_t writer_count, builder_count, saver_count; /* that have been started */
};

/* Under the lock. */
nav_entry *nav_entry_find(const nav_registry *registry, const char *name);
nav_slot *nav_slot_find(const nav_entry *entry, const char *name);
void nav_entry_add_slot(nav_registry *registry, nav_entry *entry, nav_slot *slot);
/* Moves the slot to `dropped`, to be released outside the lock. */
void nav_entry_drop_slot(nav_registry *registry, nav_slot *slot, struct nav_slots *dropped);
void nav_entry_note_event(nav_entry *entry, uint64_t version, nav_box changed);
/* Queues a build if the table is due one. */
void nav_slot_schedule(nav_registry *registry, nav_slot *slot);
/* A slot of its own for the same table, which is right for `version` of its new map (0 for none). */
nav_slot *nav_slot_copy(const nav_slot *source, uint64_t version);
/* Makes room, so that adding an entry cannot fail after its commit. Each promise is kept by nav_entry_add or taken
 * back. */
nav_status nav_entry_promise(nav_registry *registry);
void nav_entry_add(nav_registry *registry, nav_entry *entry);
void nav_entry_remove(nav_registry *registry, nav_entry *entry, struct nav_slots *dropped);

/* Outside the lock. */
nav_entry *nav_entry_create(const char *name);
void nav_entry_release(nav_entry *entry);
nav_status nav_slot_create(const char *name, nav_bytes definition, nav_upkeep upkeep, const nav_limits *limits,
                           nav_slot **slot, nav_error *error);
void nav_slots_release(struct nav_slots *slots);
nav_receipt *nav_receipt_create(const nav_record *record);
void nav_receipts_release(struct nav_receipts *receipts, uint64_t older_than);
void nav_registry_announce(nav_registry *registry, const char *name);

nav_status nav_registry_restore(nav_registry *registry, nav_error *error);
void nav_writer_main(void *writer);
void nav_builder_main(void *registry);
void nav_saver_main(void *registry);

/* On a writer's thread. `entry` is NULL if there is no such map. */
nav_status nav_check_preconditions(const nav_change *change, uint64_t version, nav_error *error);
nav_status nav_put_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_delete_map(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_put_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_delete_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_status nav_undo_put_table(nav_writer_thread *writer, nav_entry *entry, nav_change *change);

enum { NAV_MOST_PATCHES_AT_ONCE = 64 };
/* Applies them in turn, and stores them in one commit. It sets the status of each. */
void nav_patch_map(nav_writer_thread *writer, nav_entry *entry, nav_change **changes, size_t count);
/* Replaces the stored edits with a snapshot, if they have come to outweigh one. */
void nav_compact_if_due(nav_registry *registry, nav_entry *entry);
/* The debt of storing an edit that took this long, and the debt that a snapshot of the map is worth. */
size_t nav_edit_debt(size_t body_size, double seconds);
size_t nav_debt_allowed(const nav_map *map);

static inline nav_record nav_slot_record(const char *map, const nav_slot *slot)
{
    return (nav_record){NAV_TABLE_RECORD, map, .name = slot->name, .body = slot->definition, .detail = slot->upkeep};
}
