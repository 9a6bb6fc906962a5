/* Writes. Those to one map are made in the order of their arrival, and each is stored before anyone can see it. */
#pragma once

#include "proto/formats/formats.h"
#include "server/registry/registry.h"

#include <sys/queue.h>

typedef enum {
    NAV_PUT_MAP,
    NAV_PATCH_MAP,
    NAV_DELETE_MAP,
    NAV_PUT_TABLE,
    NAV_DELETE_TABLE,
    NAV_UNDO_PUT_TABLE, /* after a NAV_PUT_TABLE whose build failed: puts back what it replaced */
    NAV_FETCH_MAP,      /* these two only read a shared store; the list's `map` is "" */
    NAV_LIST_MAPS,
} nav_change_type;

/* The submitter owns it and all that it points to, until `done` is called. */
typedef struct nav_change {
    nav_change_type type;
    const char *map, *table;
    nav_bytes body;
    const nav_format *format;
    json_t *format_options;
    const char *if_match, *if_none_match, *key; /* headers, or NULL */
    uint64_t file_hash;                         /* not 0 for a map from --map, which is kept if that is the same */
    void (*done)(struct nav_change *change);    /* called on a writer's thread */
    void *context;

    nav_status status;
    nav_error error;
    bool created;
    uint64_t version;
    nav_writer reply;
    nav_slot *slot, *replaced; /* of a NAV_PUT_TABLE */
    TAILQ_ENTRY(nav_change) link;
} nav_change;

/* NAV_OVERLOADED if too many are waiting; then `done` is not called. */
nav_status nav_registry_submit(nav_registry *registry, nav_change *change, nav_error *error);
/* Frees what a change has given back. */
void nav_change_finish(nav_change *change);
