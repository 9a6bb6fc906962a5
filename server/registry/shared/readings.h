/*
 * Reads a map of a shared store, on a writer's thread. It starts from the newest version on the way that this server
 * already has, so that following costs only the edits, and clones share their memory.
 */
#pragma once

#include "server/registry/writes/writers.h"

typedef struct {
    nav_arena arena;
    nav_history history;
    /* Not in the registry, and without tables. NULL if there is no map, or if the loaded one is the newest. */
    nav_entry *entry;
    bool continues; /* it came from the loaded one by edits alone, and `changed` has a box for each version */
    nav_box *changed;
} nav_reading;

/* Finish it whatever happens. */
nav_status nav_reading_init(nav_reading *reading, nav_writer_thread *writer, const char *name, nav_scratch *scratch,
                            nav_error *error);
nav_status nav_reading_add_table(nav_reading *reading, const nav_record *table, nav_error *error);
void nav_reading_finish(nav_reading *reading);

/*
 * Sets the writer's head from the store, and brings the map's entry up to it. `entry` holds a reference or NULL,
 * before and after. A map that is not loaded stays so, unless `loads`.
 */
nav_status nav_catch_up(nav_writer_thread *writer, bool loads, nav_entry **entry, nav_error *error);
