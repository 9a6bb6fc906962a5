/*
 * Times the engine alone, on one thread, in CPU seconds.
 *
 * Usage: engine_timer MAP_FILE [TABLE_DEFINITION BUILDS] < QUERIES
 *
 * It prints the seconds and bytes of each build of the table. Then it reads path queries, a JSON object a line, and
 * prints the seconds, cost and expansions of each.
 */
#include "proto/formats/formats.h"
#include "proto/queries.h"
#include "proto/tables.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static nav_status read_map(const char *path, nav_context *context, nav_error *error)
{
    const nav_format *format = nav_format_of_file(path);
    FILE *file = format ? fopen(path, "rb") : NULL;
    if (!file)
        return NAV_FAIL(error, NAV_NOT_FOUND, "%s is not a map file", path);
    nav_writer text = {0};
    char piece[1 << 16];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        nav_write_bytes(&text, piece, size);
    fclose(file);
    nav_upload upload = {{text.bytes, text.size}, context->limits, context->scratch, error};
    nav_status status = text.failed ? NAV_NO_MEMORY : format->read(&upload);
    nav_free(text.bytes);
    context->map = upload.map;
    return status;
}

static nav_status time_builds(const char *definition, long builds, nav_context *context, nav_error *error)
{
    nav_table_spec *spec;
    NAV_TRY(nav_table_spec_decode((nav_bytes){definition, strlen(definition)}, context->limits, &spec, error));
    nav_table *table = NULL;
    for (long i = 0; i < builds; i++) {
        nav_table_release(table);
        nav_scratch_finish(context->scratch);
        double start = cpu_seconds();
        NAV_TRY(
            nav_table_build(spec, context->map, NULL, &(nav_build){context->scratch, context->limits}, &table, error));
        printf("%.9f %zu\n", cpu_seconds() - start, table->bytes);
    }
    context->all_pairs = spec->type == NAV_FLOYD_WARSHALL_TABLE ? table : NULL;
    context->field = spec->type == NAV_FMM_TABLE ? table : NULL;
    context->index = spec->type == NAV_INDEX_TABLE ? table : NULL;
    context->clusters = spec->type == NAV_CLUSTERS_TABLE ? table : NULL;
    return NAV_OK;
}

static nav_status time_path(const char *line, const nav_context *context, nav_error *error)
{
    nav_scratch_reset(context->scratch);
    nav_decoding in = {&context->scratch->arena, context->limits, error};
    json_t *object;
    nav_query query;
    nav_path path;
    NAV_TRY(nav_json_parse(in.arena, (nav_bytes){line, strlen(line)}, &object, error));
    NAV_TRY(nav_query_decode(&in, nav_query_type_named("path"), object, false, &query));
    double start = cpu_seconds();
    NAV_TRY(nav_find_path(context, &query.path, &path, error));
    printf("%.9f %.17g %zu\n", cpu_seconds() - start, path.found ? path.cost : INFINITY, path.expanded);
    return NAV_OK;
}

int main(int count, char **arguments)
{
    if (count != 2 && count != 4) {
        fputs("Usage: engine_timer MAP_FILE [TABLE_DEFINITION BUILDS] < QUERIES\n", stderr);
        return 2;
    }
    /* As the server sets them. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    nav_json_setup();
    nav_limits limits = nav_limits_defaults();
    nav_scratch scratch = {0};
    nav_context context = {.limits = &limits, .scratch = &scratch};
    nav_error error = {0};
    nav_status status = read_map(arguments[1], &context, &error);
    if (status == NAV_OK && count == 4)
        status = time_builds(arguments[2], strtol(arguments[3], NULL, 10), &context, &error);
    for (char line[4096]; status == NAV_OK && fgets(line, sizeof line, stdin);)
        status = time_path(line, &context, &error);
    if (status != NAV_OK)
        fprintf(stderr, "%s %s\n", error.pointer, nav_status_detail(status, &error));
    return status != NAV_OK;
}
