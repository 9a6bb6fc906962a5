#include "server/preload.h"

#include "proto/values.h"
#include "server/files.h"
#include "server/http/url.h"
#include "server/registry/changes.h"

#include <unistd.h>
#include <uv.h>
#include <xxhash.h>

static void on_done(nav_change *change)
{
    uv_sem_post(change->context);
}

static nav_status put_and_wait(nav_registry *registry, nav_change *change, const char *path, nav_error *error)
{
    uv_sem_t done;
    uv_sem_init(&done, 0);
    change->done = on_done;
    change->context = &done;
    nav_status status = nav_registry_submit(registry, change, error);
    if (status == NAV_OK)
        uv_sem_wait(&done);
    uv_sem_destroy(&done);
    nav_change_finish(change);
    NAV_TRY(status);
    const nav_error *cause = &change->error;
    if (change->status != NAV_OK && cause->line)
        return NAV_FAIL(error, change->status, "%s: line %zu: %s", path, cause->line, cause->detail);
    if (change->status != NAV_OK)
        return NAV_FAIL(error, change->status, "%s: %s%s%s", path, cause->pointer, cause->pointer[0] ? ": " : "",
                        nav_status_detail(change->status, cause));
    return NAV_OK;
}

static nav_status refuse_ending(const char *path, nav_error *error)
{
    nav_error_describe(error, "%.100s: a map's file ends in one of", path);
    for (const nav_format *format = nav_formats; format->name; format++)
        nav_error_describe(error, "%s %s", error->detail, format->ending);
    return NAV_INVALID;
}

/* `source` is a file, perhaps with options after it as in a URL: level.tmj?layer=walls. */
static nav_status load(nav_registry *registry, nav_change *change, const char *source, const nav_decoding *in)
{
    char *path = nav_arena_text(in->arena, source, strlen(source));
    if (!path)
        return NAV_NO_MEMORY;
    char *options = access(path, F_OK) == 0 ? NULL : strrchr(path, '?');
    uint64_t seed = options ? XXH3_64bits(options, strlen(options)) : 0;
    nav_parameters parameters = {0};
    if (options) {
        *options++ = '\0';
        NAV_TRY(nav_split_parameters(in->arena, options, &parameters));
    }
    change->format = nav_format_of_file(path);
    if (!change->format && !options)
        return refuse_ending(path, in->error);
    nav_status status = nav_format_of_request(in, parameters, &change->format, &change->format_options);
    if (status != NAV_OK)
        return NAV_FAIL(in->error, status, "%s: %s: %s", path, in->error->pointer, in->error->detail);
    nav_writer content = {0};
    status = nav_read_file(path, &content, in->error);
    if (status == NAV_OK) {
        change->body = (nav_bytes){content.bytes, content.size};
        change->file_hash = XXH3_64bits_withSeed(content.bytes, content.size, seed) | 1;
        status = put_and_wait(registry, change, path, in->error);
    }
    nav_free(content.bytes);
    return status;
}

nav_status nav_preload_map(nav_registry *registry, const char *argument, const nav_limits *limits, nav_error *error)
{
    const char *equals = strchr(argument, '=');
    char name[256];
    snprintf(name, sizeof name, "%.*s", equals ? (int)(equals - argument) : 0, argument);
    if (!equals || !nav_is_name(name))
        return NAV_FAIL(error, NAV_INVALID, "--map takes NAME=FILE, not \"%.100s\"; " NAV_NAME_RULE, argument);
    nav_arena arena = {0};
    nav_change change = {.type = NAV_PUT_MAP, .map = name};
    nav_status status = load(registry, &change, equals + 1, &(nav_decoding){&arena, limits, error});
    nav_arena_finish(&arena);
    return status;
}
