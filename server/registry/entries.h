/* An entry is a name with its newest version and its tables. The registry keeps them sorted by name. */
#pragma once

#include "server/registry/receipts.h"
#include "server/registry/replay.h"
#include "server/registry/slots.h"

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

/* Outside the lock. */
nav_entry *nav_entry_create(const char *name);
/* A new entry, with room for it in the registry, so that adding it cannot fail after its commit. Add or abandon it. */
nav_status nav_entry_prepare(nav_registry *registry, const char *name, nav_entry **entry);
void nav_entry_abandon(nav_registry *registry, nav_entry *entry);
void nav_entry_release(nav_entry *entry);
/* Of an entry that is not in the registry. */
void nav_entry_set_origin(nav_entry *entry, const char *name, uint64_t version, nav_replayed state);

/* Under the lock. */
nav_entry *nav_entry_find(const nav_registry *registry, const char *name);
/* The first whose name sorts after this one, or NULL. */
nav_entry *nav_entry_after(const nav_registry *registry, const char *name);
void nav_entry_add(nav_registry *registry, nav_entry *entry);
/* Takes it out of the registry, gives up the lock, and frees its map and tables. */
void nav_entry_end_and_unlock(nav_registry *registry, nav_entry *entry, nav_fate fate);
nav_head nav_entry_head(const nav_entry *entry);
void nav_entry_set_head(nav_entry *entry, const nav_head *head);
void nav_entry_swap_origins(nav_entry *one, nav_entry *other);

nav_slot *nav_slot_find(const nav_entry *entry, const char *name);
/* The slot of `other` that would hold the same table, as that of an unedited clone does; or NULL. */
nav_slot *nav_slot_twin(const nav_slot *slot, const nav_entry *other);
void nav_entry_add_slot(nav_registry *registry, nav_entry *entry, nav_slot *slot);
/* Empties the list. */
void nav_entry_add_slots(nav_registry *registry, nav_entry *entry, struct nav_slots *slots);
/* Moves the slot to `dropped`, to be released outside the lock. */
void nav_entry_drop_slot(nav_registry *registry, nav_slot *slot, struct nav_slots *dropped);

/* For its watchers. */
void nav_entry_note_event(nav_entry *entry, uint64_t version, nav_box changed);
/* The event for a map that has taken the place of `old`, which may be NULL. */
void nav_entry_note_replacement(nav_entry *entry, const nav_map *old);
