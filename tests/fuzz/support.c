#include "tests/fuzz/support.h"

#include "engine/maps/mesh/mesh.h"
#include "proto/tables.h"
#include "server/files.h"
#include "server/handlers/sources.h"

#include <glob.h>
#include <limits.h>
#include <xxhash.h>

enum { DEADLINE_CHECKS = 300 };

fuzz_bench fuzz;
static unsigned checks_left;

static bool work_is_spent(void *context)
{
    return checks_left == 0 || --checks_left == 0;
}

nav_decoding fuzz_begin(void)
{
    nav_scratch_reset(&fuzz.scratch);
    nav_error_clear(&fuzz.error);
    checks_left = DEADLINE_CHECKS;
    return (nav_decoding){&fuzz.scratch.arena, &fuzz.options.limits, &fuzz.error};
}

nav_build fuzz_build(void)
{
    fuzz_begin();
    return (nav_build){&fuzz.scratch, &fuzz.options.limits};
}

static nav_status put_bytes(void *out, const void *bytes, size_t size)
{
    nav_write_bytes(out, bytes, size);
    return nav_writer_status(out);
}

nav_sink fuzz_sink(nav_writer *out)
{
    return (nav_sink){put_bytes, out, NAV_OK};
}

static nav_status get_bytes(void *context, void *bytes, size_t size)
{
    nav_bytes *rest = context;
    if (size > rest->size)
        return NAV_MALFORMED;
    memcpy(bytes, rest->bytes, size);
    *rest = (nav_bytes){rest->bytes + size, rest->size - size};
    return NAV_OK;
}

nav_source fuzz_source(nav_bytes *rest)
{
    return (nav_source){get_bytes, rest, NAV_OK};
}

static bool ran_out(nav_status status)
{
    return status == NAV_NO_MEMORY || status == NAV_TIMEOUT;
}

static void require_json(const nav_writer *text)
{
    nav_arena arena = {0};
    json_t *value;
    nav_status status = nav_json_parse(&arena, (nav_bytes){text->bytes, text->size}, &value, &(nav_error){0});
    REQUIRE(status == NAV_OK || ran_out(status));
    nav_arena_finish(&arena);
}

bool fuzz_succeeded(nav_status status)
{
    if (status == NAV_OK)
        return true;
    REQUIRE(ran_out(status) || fuzz.error.detail[0]);
    nav_writer problem = {0};
    nav_write_problem(&problem, status, &fuzz.error);
    require_json(&problem);
    nav_free(problem.bytes);
    return false;
}

static void check_snapshot(const nav_map *map)
{
    nav_writer saved = {0}, saved_again = {0};
    nav_sink sink = fuzz_sink(&saved), second_sink = fuzz_sink(&saved_again);
    nav_map *loaded = NULL;
    nav_status status = nav_map_save(map, &sink);
    nav_bytes rest = {saved.bytes, saved.size};
    nav_source source = fuzz_source(&rest);
    status = status == NAV_OK ? nav_map_load(&source, &loaded) : status;
    status = status == NAV_OK ? nav_map_save(loaded, &second_sink) : status;
    REQUIRE(status == NAV_OK || ran_out(status));
    if (status == NAV_OK) {
        REQUIRE(rest.size == 0 && loaded->node_count == map->node_count);
        REQUIRE(saved.size == saved_again.size && memcmp(saved.bytes, saved_again.bytes, saved.size) == 0);
    }
    nav_map_release(loaded);
    nav_free(saved.bytes);
    nav_free(saved_again.bytes);
}

/* The area of the ground, weighted by its cost. */
static double weight_of(const nav_mesh *mesh)
{
    double weight = 0;
    for (uint32_t index = 0; index < mesh->tiles.count; index++) {
        const nav_mesh_tile *tile = nav_chunks_get(&mesh->tiles, index);
        for (const nav_polygon *polygon = tile->polygons; polygon < tile->polygons + tile->count; polygon++) {
            const nav_side *sides = polygon->sides;
            for (uint32_t i = 2; i < polygon->count; i++)
                weight += polygon->cost / 2 *
                          nav_cross(nav_minus(sides[i - 1].at, sides[0].at), nav_minus(sides[i].at, sides[0].at));
        }
    }
    return weight;
}

/* A mesh keeps its tiles through edits, so the same ground may be in other polygons when it is built afresh. */
static bool has_same_ground(const nav_map *map, const nav_map *fresh)
{
    const nav_mesh *mesh = nav_mesh_of(map);
    if (!mesh || nav_world_is_empty(&map->world))
        return fresh->node_count == map->node_count;
    double span = nav_distance(map->bounds.low, map->bounds.high);
    double slivers = (double)(map->node_count + fresh->node_count) * mesh->noise * span * mesh->map.max_cost;
    return fabs(weight_of(mesh) - weight_of(nav_mesh_of(fresh))) <= slivers;
}

static void check_export(const nav_map *map)
{
    nav_writer document = {0};
    nav_limits limits = nav_limits_defaults();
    fuzz_begin();
    nav_status status = nav_write_document(&document, map, &fuzz.scratch);
    nav_upload upload = {{document.bytes, document.size}, &limits, &fuzz.scratch, &fuzz.error};
    fuzz_begin();
    status = status == NAV_OK ? nav_formats[0].read(&upload) : status;
    if (status != NAV_OK && !ran_out(status))
        fprintf(stderr, "the export is refused: %s: %s\n", fuzz.error.pointer, fuzz.error.detail);
    REQUIRE(status == NAV_OK ? has_same_ground(map, upload.map) : ran_out(status));
    nav_map_release(upload.map);
    nav_free(document.bytes);
}

void fuzz_check_map(const nav_map *map)
{
    check_snapshot(map);
    check_export(map);
}

void fuzz_ask(const nav_query *query)
{
    for (const nav_pin *pin = fuzz.maps.items; pin < fuzz.maps.items + fuzz.maps.count; pin++) {
        nav_query_source source = {0};
        nav_writer answer = {0};
        fuzz_begin();
        if (!fuzz_succeeded(nav_choose_source(&fuzz.server, query, pin, &source, &fuzz.error)) || !source.ready)
            continue;
        source.context.scratch = &fuzz.scratch;
        if (query->type->is_download)
            fuzz_succeeded(query->type->answer(&source.context, query, &answer, &fuzz.error));
        else if (fuzz_succeeded(nav_query_answer(&source.context, query, source.version, &answer, &fuzz.error)))
            require_json(&answer);
        nav_free(answer.bytes);
    }
}

/* Named after its file, less the ending. */
static void add_table(nav_pin *pin, const char *path)
{
    nav_writer text = {0};
    nav_table_spec *spec;
    nav_table *table;
    nav_build build = fuzz_build();
    checks_left = UINT_MAX;
    REQUIRE(nav_read_file(path, &text, &fuzz.error) == NAV_OK);
    REQUIRE(nav_table_spec_decode((nav_bytes){text.bytes, text.size}, build.limits, &spec, &fuzz.error) == NAV_OK);
    if (nav_table_build(spec, pin->map, NULL, &build, &table, &fuzz.error) == NAV_OK) {
        const char *file = strrchr(path, '/') + 1;
        const char *name = nav_arena_text(&fuzz.options.arena, file, strcspn(file, "."));
        pin->tables[pin->table_count++] = (nav_pinned_table){NULL, name, spec->type, table, pin->version};
    }
    nav_table_spec_release(spec);
    nav_free(text.bytes);
}

static const char *options_for(const nav_format *format, bool odd)
{
    if (strcmp(format->name, "tiled") == 0) /* it reads nothing until it is told what blocks */
        return odd ? "{\"layer\":[\"walls\"]}" : "{\"property\":\"solid\"}";
    return strcmp(format->name, "obj") == 0 && odd ? "{\"bake\":true}" : "{}";
}

nav_upload fuzz_upload(const nav_format *format, nav_bytes body)
{
    nav_decoding in = fuzz_begin();
    nav_upload upload = {body, in.limits, &fuzz.scratch, in.error};
    const char *options = options_for(format, body.size % 2);
    REQUIRE(nav_json_parse(in.arena, (nav_bytes){options, strlen(options)}, &upload.options, in.error) == NAV_OK);
    return upload;
}

static void add_map(const char *path, const glob_t *tables)
{
    nav_writer text = {0};
    const nav_format *format = nav_format_of_file(path);
    REQUIRE(format && nav_read_file(path, &text, &fuzz.error) == NAV_OK);
    nav_upload upload = fuzz_upload(format, (nav_bytes){text.bytes, text.size});
    checks_left = UINT_MAX;
    if (format->read(&upload) != NAV_OK)
        fprintf(stderr, "%s: %s: %s\n", path, fuzz.error.pointer, fuzz.error.detail);
    nav_pin pin = {upload.map, 1, nav_alloc(tables->gl_pathc, sizeof *pin.tables)};
    REQUIRE(pin.map && pin.tables);
    for (size_t i = 0; i < tables->gl_pathc; i++)
        add_table(&pin, tables->gl_pathv[i]);
    REQUIRE(NAV_PUSH(&fuzz.maps, pin));
    nav_free(text.bytes);
}

void fuzz_save_seed(const char *corpus, nav_writer *seed)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%016llx", corpus, (unsigned long long)XXH3_64bits(seed->bytes, seed->size));
    FILE *file = fopen(path, "wbe"); /* fails when one input is being run again, in place of a corpus */
    if (file) {
        fwrite(seed->bytes, 1, seed->size, file);
        fclose(file);
    }
    nav_free(seed->bytes);
}

__attribute__((weak)) void fuzz_make_seeds(const char *corpus)
{
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    nav_json_setup();
    nav_memory_set_budget(256 << 20);
    fuzz.options.limits = nav_limits_defaults();
    fuzz.options.limits.most[NAV_LIMIT_CELLS] = 1 << 16;
    fuzz.options.limits.most[NAV_LIMIT_NODES] = 1 << 12;
    fuzz.server.options = &fuzz.options;
    fuzz.scratch.deadline.expired = work_is_spent;
    glob_t maps, tables;
    REQUIRE(glob(SEEDS "/map/*", 0, NULL, &maps) == 0 && glob(SEEDS "/table/*", 0, NULL, &tables) == 0);
    for (size_t i = 0; i < maps.gl_pathc; i++)
        add_map(maps.gl_pathv[i], &tables);
    globfree(&maps);
    globfree(&tables);
    int first = 1;
    while (first < *argc && (*argv)[first][0] == '-')
        first++;
    if (first < *argc)
        fuzz_make_seeds((*argv)[first]);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_begin();
    fuzz_one((nav_bytes){(const char *)bytes, size});
    return 0;
}
