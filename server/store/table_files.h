/*
 * Built tables on disk, as a cache. A file is named by a hash of the map's content and the table's definition, so it
 * cannot be taken for the wrong version, and no name of a client's becomes a path. Any thread may call.
 */
#pragma once

#include "engine/tables/table.h"
#include "proto/json.h"

#include <stdio.h>

typedef struct {
    char name[33]; /* empty for none */
} nav_table_file;

nav_status nav_table_file_name(const nav_map *map, nav_bytes definition, nav_table_file *file);

/* A file's bytes, wherever they are kept. The stream is closed, and one that is NULL is not written. */
size_t nav_table_file_size(const nav_table *table);
bool nav_table_file_write(FILE *stream, const nav_table_file *file, const nav_table *table);
nav_status nav_table_file_read(FILE *stream, const nav_table_file *file, const nav_table_spec *spec, const nav_map *map,
                               const nav_build *build, nav_table **table);

nav_status nav_table_file_save(const char *folder, const nav_table_file *file, const nav_table *table,
                               nav_error *error);
/* NAV_NOT_FOUND if there is none. A damaged file is NAV_MALFORMED, and is removed. */
nav_status nav_table_file_load(const char *folder, const nav_table_file *file, const nav_table_spec *spec,
                               const nav_map *map, const nav_build *build, nav_table **table);
/* Removes the table files that are not listed. It sorts the list. */
void nav_table_files_keep(const char *folder, nav_table_file *files, size_t count);
