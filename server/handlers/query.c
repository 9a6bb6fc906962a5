/* A single query: decode, pin, wait if need be, then look up on the loop or search on a worker. */
#include "server/clock.h"
#include "server/handlers/handlers.h"
#include "server/handlers/sources.h"

typedef struct {
    nav_request_job job;
    const nav_query_type *type;
    nav_query query;
    nav_pin pin;
    nav_query_source source;
    nav_status status;
} asking;

static void finish(nav_request *request)
{
    nav_pin_release(&((asking *)request->state)->pin);
}

static nav_status answer(nav_request *request, nav_scratch *scratch)
{
    asking *ask = request->state;
    ask->source.context.scratch = scratch;
    request->reply.size = 0; /* it may have been stopped half-way before */
    if (ask->type->is_download) {
        request->etag = ask->source.version;
        return ask->type->answer(&ask->source.context, &ask->query, &request->reply, &request->error);
    }
    return nav_query_answer(&ask->source.context, &ask->query, ask->source.version, &request->reply, &request->error);
}

static bool answer_on_worker(nav_job *job, nav_turn *turn)
{
    asking *ask = (asking *)job;
    ask->status = nav_deadline_check(&turn->scratch->deadline);
    if (ask->status == NAV_OK)
        ask->status = answer(ask->job.request, turn->scratch);
    return !nav_turn_must_repeat(turn, &ask->status, &ask->job.request->error);
}

static nav_status outcome(nav_request *request)
{
    return ((asking *)request->state)->status;
}

static nav_status offload(nav_request *request, bool (*run)(nav_job *, nav_turn *), nav_step *next)
{
    asking *ask = request->state;
    NAV_TRY(nav_workers_admit(request->server->workers, ask->job.job.weight, &request->error));
    ask->job.job.run = run;
    nav_request_submit(request, &ask->job);
    return nav_request_defer(request, next);
}

static nav_status attempt(nav_request *request)
{
    asking *ask = request->state;
    nav_registry *registry = request->server->registry;
    NAV_TRY(ask->status);
    const atomic_uint *channel = nav_registry_channel(registry, request->map);
    unsigned seen = *channel;
    nav_table_need need = nav_query_need(&ask->query);
    double deadline = request->deadline = ask->job.job.deadline = request->arrived + ask->query.timeout_ms / 1000;
    nav_pin_release(&ask->pin);
    NAV_TRY(nav_registry_pin(registry, request->map, &need, &request->arena, &ask->pin, &request->error));
    NAV_TRY(nav_choose_source(request->server, &ask->query, &ask->pin, &ask->source, &request->error));
    if (!ask->source.ready) {
        if (request->cancelled || nav_now() >= deadline)
            return nav_waited_too_long(&ask->query, &ask->pin, &request->error);
        nav_pin_release(&ask->pin);
        return nav_request_park(request, channel, seen, deadline, attempt);
    }
    /* The hop to a worker costs more than a small look-up. One that proves large runs out of the loop's allowance. */
    const nav_context *context = &ask->source.context;
    bool look_up = context->field || (context->all_pairs && nav_query_could_use_all_pairs(&ask->query));
    if (look_up && request->body.size <= NAV_SMALL_BODY && !ask->type->is_download) {
        nav_status status = answer(request, nav_request_scratch(request));
        if (status != NAV_TIMEOUT)
            return status;
    }
    ask->job.job.weight = NAV_LIGHT;
    return offload(request, answer_on_worker, outcome);
}

static nav_status decode(nav_request *request)
{
    asking *ask = request->state;
    nav_decoding in = {&request->arena, &request->server->options->limits, &request->error};
    json_t *object = NULL;
    if (request->body.size > 0)
        NAV_TRY(nav_json_parse(in.arena, request->body, &object, in.error));
    NAV_TRY(nav_parameters_to_json(&in, ask->type->members, request->parameters, &object));
    NAV_TRY(nav_query_decode(&in, ask->type, object, false, &ask->query));
    if (request->table)
        ask->query.table = request->table;
    return NAV_OK;
}

static bool decode_on_worker(nav_job *job, nav_turn *turn)
{
    asking *ask = (asking *)job;
    ask->status = ask->job.request->cancelled ? NAV_TIMEOUT : decode(ask->job.request);
    return true;
}

static nav_status handle(nav_request *request, const nav_query_type *type)
{
    asking *ask = nav_request_begin(request, sizeof *ask, finish);
    if (!ask)
        return NAV_NO_MEMORY;
    ask->type = type;
    if (request->body.size <= NAV_SMALL_BODY) {
        NAV_TRY(decode(request));
        return attempt(request);
    }
    ask->job.job.deadline = request->arrived + NAV_DEFAULT_TIMEOUT_MS / 1000.0;
    ask->job.job.weight = nav_weight_of_body(request->body.size);
    return offload(request, decode_on_worker, attempt);
}

nav_status nav_handle_query(nav_request *request)
{
    return handle(request, request->query);
}

nav_status nav_handle_export(nav_request *request)
{
    return handle(request, &nav_export_download);
}

nav_status nav_handle_times(nav_request *request)
{
    request->content_type = "application/octet-stream";
    return handle(request, &nav_times_download);
}

nav_status nav_handle_geometry(nav_request *request)
{
    return handle(request, &nav_geometry_download);
}

nav_status nav_handle_image(nav_request *request)
{
    request->content_type = "image/png";
    return handle(request, &nav_image_download);
}
