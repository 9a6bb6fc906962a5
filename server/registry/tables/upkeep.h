/*
 * Keeps tables up with their maps, on threads of a lower priority: builders build and repair them, indexers build
 * indexes, and the saver stores what they have made.
 */
#pragma once

#include "server/registry/registry.h"

void nav_builder_main(void *registry);
void nav_indexer_main(void *registry);
void nav_saver_main(void *registry);

/* Under the lock. */
/* Queues a build if the table is due one. Call it whenever its map has changed. */
void nav_slot_schedule(nav_registry *registry, nav_slot *slot);
void nav_index_schedule(nav_registry *registry, nav_slot *slot);
/* For one who is about to queue it. */
void nav_slot_begin_wait(nav_slot *slot);
/* For a slot just taken from its queue. It gives up the lock meanwhile. */
void nav_slot_build(nav_registry *registry, nav_slot *slot);
void nav_index_note_build(nav_registry *registry, nav_slot *slot, nav_status status, double seconds);
/* Takes the index from all its slots, for the caller to release outside the lock. NULL if there is none. */
const nav_table *nav_index_take_largest_unasked(nav_registry *registry);

/* Outside the lock. */
/* Why an index's build should stop: NAV_VERSION_MISMATCH after an edit, or NAV_NO_MEMORY. */
nav_status nav_index_hindrance(const nav_registry *registry, const nav_slot *slot);
/* Waits a moment for them to give up their memory. False if there were none, or they have not. */
bool nav_index_stop_unasked_builds(nav_registry *registry);
bool nav_thread_builds_unasked_index(void);
