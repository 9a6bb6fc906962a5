/*
 * What a writer does while it has a map's turn. `entry` is NULL if the map is not loaded; the writer's head says
 * whether there is one. Each operation does all that can fail, then commits, and only then changes the entry.
 */
#pragma once

#include "server/registry/writes/writers.h"

/* One change, or several PATCHes. It calls the `done` of each. */
void nav_make_changes(nav_writer_thread *writer, nav_change **changes, size_t count);

typedef nav_status nav_operation(nav_writer_thread *writer, nav_entry *entry, nav_change *change);
nav_operation nav_put_map, nav_delete_map, nav_put_table, nav_delete_table, nav_undo_put_table;
nav_operation nav_fetch_map, nav_list_stored_maps;
/* Applies them in turn, and stores them in one commit. It sets the status of each. */
void nav_patch_map(nav_writer_thread *writer, nav_entry *entry, nav_change **changes, size_t count);
/* Replaces the stored edits with a snapshot, if they have come to outweigh one. */
void nav_compact_if_due(nav_writer_thread *writer, nav_entry *entry);

/* If-Match and If-None-Match, against a version that is 0 for no map. */
nav_status nav_check_preconditions(const nav_change *change, uint64_t version, nav_error *error);
/* Another map at its newest, in an entry of the caller's own, to be released whatever happens. */
nav_status nav_copy_source(nav_writer_thread *writer, const char *name, nav_entry **copy, nav_error *error);
/* Stores records of the writer's map. `map` is what they make of it, or NULL if they leave it as it is. */
nav_status nav_commit(nav_writer_thread *writer, const nav_map *map, const nav_record *records, size_t count,
                      nav_error *error);
/* Notes that the map's entry, if it has one, is at the writer's head. */
void nav_note_head(nav_writer_thread *writer);
