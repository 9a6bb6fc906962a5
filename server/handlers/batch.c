/*
 * A batch. Each map is pinned once, so its queries see one version, and a job for each worker takes them in slices.
 * Those that must wait are left for a later pass, which pins their maps again.
 */
#include "proto/batch.h"
#include "proto/values.h"
#include "server/clock.h"
#include "server/handlers/handlers.h"
#include "server/handlers/sources.h"

#include <stdlib.h>

#define SLICE_SECONDS 0.001

typedef struct {
    const char *name;
    nav_pin pin;
    nav_status status;
    nav_fetch *fetch;
    bool fetching, unsure; /* as the pass began: its fetch was under way; a "not found" would call for one */
    atomic_bool missed;    /* a query of this pass waits for a fetch */
} pinned_map;

typedef struct {
    json_t *object;
    const nav_query_type *type; /* NULL if it names no query or no map */
    const char *map_name;
    pinned_map *map;
    uint64_t least_version;
    const nav_writer *answered_in; /* NULL while it waits */
    size_t start, size;
} item;

typedef struct {
    nav_request_job job;
    nav_writer answers;
    item *stopped;   /* to take up again, at the next weight */
    double deadline; /* the first by which one of those that it left waiting must be looked at again */
} runner;

typedef struct {
    nav_batch given;
    item *items;
    size_t count;
    pinned_map *maps;
    size_t map_count;
    runner *runners;
    size_t runner_count;
    atomic_size_t next_item, running;
    const atomic_uint *channel;
    unsigned seen;
    nav_status status;
} batch;

static void unpin(batch *run)
{
    for (size_t i = 0; i < run->map_count; i++)
        nav_pin_release(&run->maps[i].pin);
}

static void finish(nav_request *request)
{
    batch *run = request->state;
    unpin(run);
    for (size_t i = 0; i < run->map_count; i++)
        nav_fetch_release(run->maps[i].fetch);
    for (size_t i = 0; i < run->runner_count; i++)
        nav_free(run->runners[i].answers.bytes);
}

static nav_status find_source(nav_request *request, const item *each, const nav_query *query, nav_query_source *source,
                              nav_error *error)
{
    if (each->map->status == NAV_NOT_FOUND)
        return nav_in_member(error, "map", nav_no_such_map(each->map_name, error));
    NAV_TRY(each->map->status);
    return nav_choose_source(request->server, query, &each->map->pin, source, error);
}

static double end_of_batch(const nav_request *request, const nav_query *query)
{
    return request->arrived + nav_batch_timeout_ms(&((const batch *)request->state)->given, query) / 1000;
}

static nav_status batch_ran_out(nav_error *error)
{
    return NAV_FAIL(error, NAV_TIMEOUT,
                    "the whole batch ran out of time; raise the timeout_ms beside \"queries\", or split it");
}

/* Notes when a query must be looked at again, unless its time has run out. */
static bool can_wait(runner *self, const nav_query *query, double now)
{
    const nav_request *request = self->job.request;
    double deadline = nav_min(request->arrived + query->timeout_ms / 1000, end_of_batch(request, query));
    self->deadline = nav_min(self->deadline, deadline);
    return now < deadline;
}

/* What a "not found" comes to. It may have to wait for the word of a shared store. */
static nav_status confirm_absence(runner *self, pinned_map *map, const nav_query *query, double now, bool *waits,
                                  nav_error *error)
{
    if (map->unsure || map->fetching) {
        map->missed = true;
        *waits = can_wait(self, query, now);
        return *waits ? NAV_OK : NAV_FAIL(error, NAV_TIMEOUT, "the map was still being loaded when timeout_ms ran out");
    }
    nav_error cause;
    nav_status status = map->fetch ? nav_fetch_outcome(map->fetch, &cause) : NAV_OK;
    if (status != NAV_OK)
        *error = cause;
    return status == NAV_OK ? NAV_NOT_FOUND : status;
}

/* Leaves *waits set if it is to be tried again in a later pass. */
static nav_status answer_item(runner *self, item *each, nav_turn *turn, double now, bool *waits, nav_error *error)
{
    nav_request *request = self->job.request;
    nav_decoding in = {&turn->scratch->arena, &request->server->options->limits, error};
    nav_query query;
    nav_query_source source = {.least_version = each->least_version};
    if (request->cancelled)
        return NAV_TIMEOUT;
    if (!each->type) /* again, for its message */
        return nav_batch_item_decode(&in, each->object, &(const char *){NULL}, &(const nav_query_type *){NULL});
    NAV_TRY(nav_query_decode(&in, each->type, each->object, true, &query));
    double end = end_of_batch(request, &query);
    if (now >= end)
        return batch_ran_out(error);
    nav_status status = find_source(request, each, &query, &source, error);
    if (status != NAV_OK)
        return status == NAV_NOT_FOUND ? confirm_absence(self, each->map, &query, now, waits, error) : status;
    each->least_version = source.least_version;
    if (!source.ready) {
        *waits = can_wait(self, &query, now);
        return *waits ? NAV_OK : nav_waited_too_long(&query, &each->map->pin, error);
    }
    /* A search's time counts from its own start, or the end of a long batch could never be reached. */
    if (each != self->stopped)
        self->job.job.deadline = nav_min(now + query.timeout_ms / 1000, end);
    source.context.scratch = turn->scratch;
    status = nav_query_answer(&source.context, &query, source.version, &self->answers, error);
    return status == NAV_TIMEOUT && nav_now() >= end ? batch_ran_out(error) : status;
}

static bool run_slice(nav_job *job, nav_turn *turn)
{
    runner *self = (runner *)job;
    batch *run = self->job.request->state;
    double now = nav_now(), end = now + SLICE_SECONDS;
    while (now < end) {
        size_t index = self->stopped ? (size_t)(self->stopped - run->items) : run->next_item++;
        if (index >= run->count)
            return true;
        item *each = &run->items[index];
        if (each->answered_in)
            continue;
        nav_error error;
        bool waits = false;
        nav_error_clear(&error);
        nav_turn_begin_query(turn, now);
        each->start = self->answers.size;
        nav_status status = answer_item(self, each, turn, now, &waits, &error);
        self->stopped = nav_turn_must_repeat(turn, &status, &error) ? each : NULL;
        if (self->stopped)
            break;
        if (status != NAV_OK) {
            nav_write(&self->answers, "{\"error\":");
            nav_write_problem(&self->answers, nav_in_member(&error, "queries", nav_in_item(&error, index, status)),
                              &error);
            nav_write(&self->answers, "}");
        }
        each->size = self->answers.size - each->start;
        each->answered_in = waits ? NULL : &self->answers;
        if (self->answers.failed)
            return true;
        if (job->weight != NAV_LIGHT) /* the next query starts light again */
            break;
        now = nav_now();
    }
    return false;
}

static void leave(nav_job *job)
{
    nav_request *request = ((runner *)job)->job.request;
    if (--((batch *)request->state)->running == 0)
        nav_request_continue(request);
}

static nav_status begin_pass(nav_request *request);

static nav_status end_pass(nav_request *request)
{
    batch *run = request->state;
    unpin(run);
    double deadline = INFINITY;
    for (size_t i = 0; i < run->runner_count; i++) {
        NAV_TRY(nav_writer_status(&run->runners[i].answers));
        deadline = nav_min(deadline, run->runners[i].deadline);
    }
    nav_registry *registry = request->server->registry;
    for (pinned_map *map = run->maps; map < run->maps + run->map_count; map++)
        if (atomic_exchange(&map->missed, false) && map->unsure)
            NAV_TRY(nav_registry_fetch(registry, map->name, &map->fetch, &request->error));
    size_t size = 32;
    for (size_t i = 0; i < run->count; i++) {
        if (!run->items[i].answered_in)
            return nav_request_park(request, run->channel, run->seen, deadline, begin_pass);
        size += run->items[i].size + 1;
    }
    nav_writer_reserve(&request->reply, size);
    nav_write(&request->reply, "{\"results\":[");
    for (const item *each = run->items; each < run->items + run->count; each++) {
        nav_write_separator(&request->reply);
        nav_write_bytes(&request->reply, each->answered_in->bytes + each->start, each->size);
    }
    nav_write(&request->reply, "]}");
    return NAV_OK;
}

/* A fetch that ends after the pin has not been seen by it, and a map that is dropped before it calls for another. */
static void pin_map(nav_request *request, pinned_map *map)
{
    nav_registry *registry = request->server->registry;
    nav_error unused;
    map->fetching = map->fetch && !nav_fetch_is_done(map->fetch);
    map->status = nav_registry_pin(registry, map->name, NULL, &request->arena, &map->pin, &unused);
    map->unsure = nav_fetch_is_due(registry, map->fetch);
}

static nav_status begin_pass(nav_request *request)
{
    batch *run = request->state;
    nav_registry *registry = request->server->registry;
    NAV_TRY(run->status);
    run->channel = nav_registry_channel(registry, run->map_count == 1 ? run->maps->name : NULL);
    run->seen = *run->channel;
    for (item *each = run->items; each < run->items + run->count; each++)
        if (each->type && !each->answered_in && !each->map->pin.map)
            pin_map(request, each->map);
    size_t runners = run->count < run->runner_count ? run->count : run->runner_count;
    run->next_item = 0;
    run->running = runners;
    for (size_t i = 0; i < run->runner_count; i++) {
        run->runners[i].job.job = (nav_job){.run = run_slice, .done = leave, .deadline = INFINITY, .is_helper = i > 0};
        run->runners[i].deadline = INFINITY;
    }
    for (size_t i = 0; i < runners; i++)
        nav_request_submit(request, &run->runners[i].job);
    return runners ? nav_request_defer(request, end_pass) : end_pass(request);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const pinned_map *)a)->name, ((const pinned_map *)b)->name);
}

static void list_maps(batch *run)
{
    size_t listed = 0;
    for (const item *each = run->items; each < run->items + run->count; each++)
        if (each->type && (listed == 0 || strcmp(run->maps[listed - 1].name, each->map_name) != 0))
            run->maps[listed++] = (pinned_map){.name = each->map_name};
    qsort(run->maps, listed, sizeof *run->maps, by_name);
    for (size_t i = 0; i < listed; i++)
        if (run->map_count == 0 || by_name(&run->maps[run->map_count - 1], &run->maps[i]) != 0)
            run->maps[run->map_count++] = run->maps[i];
    for (item *each = run->items; each < run->items + run->count; each++)
        if (each->type)
            each->map =
                bsearch(&(pinned_map){.name = each->map_name}, run->maps, run->map_count, sizeof *run->maps, by_name);
}

static nav_status decode(nav_request *request)
{
    batch *run = request->state;
    nav_decoding in = {&request->arena, &request->server->options->limits, &request->error};
    json_t *body;
    NAV_TRY(nav_json_parse(in.arena, request->body, &body, in.error));
    NAV_TRY(nav_batch_decode(&in, body, &run->given));
    const json_t *queries = run->given.queries;
    run->items = nav_arena_zeroed(in.arena, json_array_size(queries), sizeof *run->items);
    run->maps = nav_arena_alloc(in.arena, json_array_size(queries), sizeof *run->maps);
    if (!run->items || !run->maps)
        return NAV_NO_MEMORY;
    for (; run->count < json_array_size(queries); run->count++) {
        item *each = &run->items[run->count];
        each->object = json_array_get(queries, run->count);
        if (nav_batch_item_decode(&in, each->object, &each->map_name, &each->type) != NAV_OK)
            each->type = NULL;
    }
    nav_error_clear(in.error);
    list_maps(run);
    return NAV_OK;
}

static bool decode_on_worker(nav_job *job, nav_turn *turn)
{
    nav_request *request = ((runner *)job)->job.request;
    ((batch *)request->state)->status = request->cancelled ? NAV_TIMEOUT : decode(request);
    return true;
}

/* ?map= is for a proxy, which sends the batch to the server that has that map. */
static nav_status check_parameters(nav_request *request)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        const nav_parameter *given = &request->parameters.items[i];
        if (strcmp(given->name, "map") != 0)
            return NAV_FAIL(&request->error, NAV_INVALID, "a batch takes no URL parameter but \"map\", such as \"%s\"",
                            given->name);
        if (!nav_is_name(given->value.bytes))
            return NAV_FAIL(&request->error, NAV_INVALID, "?map= names a map: " NAV_NAME_RULE);
    }
    return NAV_OK;
}

nav_status nav_handle_batch(nav_request *request)
{
    NAV_TRY(check_parameters(request));
    nav_weight weight = nav_weight_of_body(request->body.size);
    NAV_TRY(nav_workers_admit(request->server->workers, weight, &request->error));
    size_t threads = request->server->options->threads;
    batch *run = nav_request_begin(request, sizeof *run, finish);
    if (!run || !(run->runners = nav_arena_zeroed(&request->arena, threads, sizeof *run->runners)))
        return NAV_NO_MEMORY;
    run->runner_count = threads;
    if (request->body.size <= NAV_SMALL_BODY) {
        NAV_TRY(decode(request));
        return begin_pass(request);
    }
    run->runners->job.job = (nav_job){
        .run = decode_on_worker, .deadline = request->arrived + NAV_DEFAULT_TIMEOUT_MS / 1000.0, .weight = weight};
    nav_request_submit(request, &run->runners->job);
    return nav_request_defer(request, begin_pass);
}
