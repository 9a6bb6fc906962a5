/*
 * Built tables in a shared store, as a cache for all its servers. An entry has the name and the bytes of a table file.
 * The cache has two connections of its own and takes no lock that a write needs. Any thread may load; one thread saves
 * and sweeps.
 */
#pragma once

#include "server/store/store.h"
#include "server/store/table_files.h"

typedef struct nav_table_cache nav_table_cache;

/* It connects when it is first used. Close it before the store. */
nav_status nav_table_cache_open(nav_store *store, nav_table_cache **cache);
void nav_table_cache_close(nav_table_cache *cache);

/* Whether fetching the table would be quicker than the build that took this long. */
bool nav_table_cache_pays(const nav_table *table, double build_seconds);
/*
 * `owner` is the table's record, with the version of its map. Nothing is saved if that is no longer the store's, or if
 * the entry is there already or would be too large.
 */
nav_status nav_table_cache_save(nav_table_cache *cache, const nav_record *owner, const nav_table_file *file,
                                const nav_table *table, nav_error *error);
/* NAV_NOT_FOUND if there is none. A damaged entry is NAV_MALFORMED, and is removed. */
nav_status nav_table_cache_load(nav_table_cache *cache, const nav_table_file *file, const nav_table_spec *spec,
                                const nav_map *map, const nav_build *build, nav_table **table);
/* Removes the entries of replaced versions, and of tables and maps that are gone. */
nav_status nav_table_cache_sweep(nav_table_cache *cache, nav_error *error);
