/* The writers' threads and their queue. Each takes one map's turn at a time, so a long PUT holds up no other map. */
#pragma once

#include "server/registry/slots.h"
#include "server/store/shared.h"

enum { NAV_MOST_PATCHES_AT_ONCE = 64 };

typedef struct {
    nav_registry *registry;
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

void nav_writer_main(void *writer);
/* Hands it to the writers, who free it. */
void nav_undo_submit(nav_registry *registry, nav_undo *undo, nav_slot *failed);

/* Under the queue's lock. */
void nav_queue_change(nav_registry *registry, nav_change *change);
bool nav_is_taken(const nav_registry *registry, const char *map);
