#include "server/store/table_files.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char ending[] = ".table";

/* A file is the table's bytes, then the checksum of its name and those bytes. */
typedef struct {
    XXH3_state_t hash;
    FILE *file; /* NULL to hash only */
} passage;

static nav_status write_bytes(void *context, const void *bytes, size_t size)
{
    passage *run = context;
    XXH3_128bits_update(&run->hash, bytes, size);
    return !run->file || fwrite(bytes, 1, size, run->file) == size ? NAV_OK : NAV_STORE_FULL;
}

static nav_status read_bytes(void *context, void *bytes, size_t size)
{
    passage *run = context;
    if (fread(bytes, 1, size, run->file) != size)
        return NAV_MALFORMED;
    XXH3_128bits_update(&run->hash, bytes, size);
    return NAV_OK;
}

static void begin(passage *run, nav_bytes first)
{
    XXH3_INITSTATE(&run->hash);
    XXH3_128bits_reset(&run->hash);
    XXH3_128bits_update(&run->hash, first.bytes, first.size);
    run->file = NULL;
}

nav_status nav_table_file_name(const nav_map *map, nav_bytes definition, nav_table_file *file)
{
    passage run;
    nav_sink sink = {write_bytes, &run, NAV_OK};
    begin(&run, definition);
    nav_sink_u32(&sink, NAV_TABLE_FORMAT);
    NAV_TRY(nav_map_save(map, &sink));
    XXH128_hash_t hash = XXH3_128bits_digest(&run.hash);
    snprintf(file->name, sizeof file->name, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return NAV_OK;
}

static nav_status count_bytes(void *context, const void *bytes, size_t size)
{
    *(size_t *)context += size;
    return NAV_OK;
}

size_t nav_table_file_size(const nav_table *table)
{
    size_t size = sizeof(XXH128_hash_t);
    nav_table_save(table, &(nav_sink){count_bytes, &size, NAV_OK});
    return size;
}

bool nav_table_file_write(FILE *stream, const nav_table_file *file, const nav_table *table)
{
    passage run;
    begin(&run, (nav_bytes){file->name, sizeof file->name});
    run.file = stream;
    bool whole = run.file && nav_table_save(table, &(nav_sink){write_bytes, &run, NAV_OK}) == NAV_OK;
    XXH128_hash_t checksum = XXH3_128bits_digest(&run.hash);
    whole = whole && fwrite(&checksum, sizeof checksum, 1, run.file) == 1;
    return (run.file && fclose(run.file) == 0) && whole;
}

nav_status nav_table_file_read(FILE *stream, const nav_table_file *file, const nav_table_spec *spec, const nav_map *map,
                               const nav_build *build, nav_table **table)
{
    passage run;
    begin(&run, (nav_bytes){file->name, sizeof file->name});
    run.file = stream;
    nav_status status = nav_table_load(spec, map, &(nav_source){read_bytes, &run, NAV_OK}, build, table);
    XXH128_hash_t checksum;
    if (status == NAV_OK && (fread(&checksum, sizeof checksum, 1, run.file) != 1 ||
                             !XXH128_isEqual(checksum, XXH3_128bits_digest(&run.hash)))) {
        nav_table_release(*table);
        *table = NULL;
        status = NAV_MALFORMED;
    }
    fclose(run.file);
    return status;
}

/* It is not flushed to the disk: one that a power cut tears fails its checksum. */
nav_status nav_table_file_save(const char *folder, const nav_table_file *file, const nav_table *table, nav_error *error)
{
    char path[PATH_MAX], unfinished[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", folder, file->name, ending);
    snprintf(unfinished, sizeof unfinished, "%s/unfinished%s", folder, ending);
    if (access(path, F_OK) == 0)
        return NAV_OK;
    mkdir(folder, 0755);
    if (nav_table_file_write(fopen(unfinished, "wbe"), file, table) && rename(unfinished, path) == 0)
        return NAV_OK;
    nav_error_describe(error, "%s", strerror(errno));
    unlink(unfinished);
    return NAV_STORE_UNAVAILABLE;
}

nav_status nav_table_file_load(const char *folder, const nav_table_file *file, const nav_table_spec *spec,
                               const nav_map *map, const nav_build *build, nav_table **table)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", folder, file->name, ending);
    FILE *stream = fopen(path, "rbe");
    nav_status status = stream ? nav_table_file_read(stream, file, spec, map, build, table) : NAV_NOT_FOUND;
    if (status == NAV_MALFORMED)
        unlink(path);
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strncmp(a, b, sizeof(nav_table_file) - 1);
}

void nav_table_files_keep(const char *folder, nav_table_file *files, size_t count)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    if (count)
        qsort(files, count, sizeof *files, by_name);
    for (const struct dirent *found; (found = readdir(listing));) {
        const char *dot = strrchr(found->d_name, '.');
        if (dot && strcmp(dot, ending) == 0 && !(count && bsearch(found->d_name, files, count, sizeof *files, by_name)))
            unlinkat(dirfd(listing), found->d_name, 0);
    }
    closedir(listing);
}
