/* Makes room when memory is short, from what can be had again: unasked indexes, then the maps of a shared store. */
#pragma once

#include "server/registry/registry.h"

/* A nav_reclaimer. */
bool nav_reclaim_memory(void *registry);
/* Drops the maps that nobody has used for --unload-after, while over half of the memory is in use. */
void nav_unload_forgotten(nav_registry *registry);
/* Nothing can be reclaimed for an allocation under the lock, so a writer that will make a few calls this first. */
void nav_make_room_for_lock(void);
