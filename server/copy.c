#include "server/copy.h"

#include "server/registry/registry.h"
#include "server/registry/replay.h"

typedef struct {
    nav_store *target;
    nav_scratch scratch;
    size_t maps;
} copying;

/* A shared store lists its maps without loading them, so each is loaded once here, for its summary. */
static nav_status summarise(void *context, const char *name, nav_error *error)
{
    copying *run = context;
    run->maps++;
    if (!nav_store_is_shared(run->target))
        return NAV_OK;
    nav_arena arena = {0};
    nav_history history;
    nav_replayed state = {0};
    nav_writer summary = {0};
    nav_status status = nav_store_fetch(run->target, name, &(nav_head){0}, &arena, &history, error);
    if (status == NAV_OK)
        status = nav_replay_line(history.versions.items, history.versions.count, &run->scratch, &state, NULL, error);
    if (status == NAV_OK && !state.map)
        status = NAV_FAIL(error, NAV_MALFORMED, "the store is damaged: the map \"%s\" has no version", name);
    if (status == NAV_OK) {
        nav_write_map_facts(state.map, &summary);
        status = nav_writer_status(&summary);
    }
    if (status == NAV_OK)
        status = nav_store_set_summary(run->target, name, (nav_bytes){summary.bytes, summary.size}, error);
    nav_free(summary.bytes);
    nav_map_release(state.map);
    nav_arena_finish(&arena);
    return status;
}

static nav_status open_store(const nav_options *options, bool is_source, nav_store **store, nav_error *error)
{
    const char *location = is_source ? options->copy_from : options->copy_to;
    nav_status status =
        strcmp(location, "memory") == 0
            ? NAV_FAIL(error, NAV_INVALID, "it keeps nothing; give a SQLite file or a postgresql:// URL")
            : nav_store_open((nav_store_options){location, (double)options->store_timeout, is_source}, store, error);
    if (status != NAV_OK)
        nav_error_describe(error, "--%s %s: %s", is_source ? "from" : "to", nav_store_label(location),
                           nav_status_detail(status, error));
    return status;
}

nav_status nav_copy_store(const nav_options *options, nav_error *error)
{
    nav_store *source = NULL;
    copying run = {0};
    nav_status status = open_store(options, true, &source, error);
    if (status == NAV_OK)
        status = open_store(options, false, &run.target, error);
    if (status == NAV_OK)
        status = nav_store_copy(source, run.target, summarise, &run, error);
    if (status == NAV_OK)
        printf("copied %zu %s\n", run.maps, run.maps == 1 ? "map" : "maps");
    nav_scratch_finish(&run.scratch);
    nav_store_close(run.target);
    nav_store_close(source);
    return status;
}
