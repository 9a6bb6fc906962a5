/* PUT, PATCH and DELETE: each is handed to the map's writer, and answered when it has been stored. */
#include "server/handlers/handlers.h"
#include "server/registry/changes.h"

enum { LONGEST_KEY = 255 };

typedef struct {
    nav_change change;
    nav_status build_failure;
    nav_pin successor; /* the table of a later PUT, if that replaced this one before it was ready */
} writing;

static void finish(nav_request *request)
{
    writing *write = request->state;
    nav_change_finish(&write->change);
    nav_pin_release(&write->successor);
}

static void on_done(nav_change *change)
{
    nav_request_continue(change->context);
}

static nav_status take_outcome(nav_request *request)
{
    nav_change *change = &((writing *)request->state)->change;
    request->error = change->error;
    NAV_TRY(change->status);
    request->reply = change->reply;
    change->reply = (nav_writer){0};
    bool removed = change->type == NAV_DELETE_MAP || change->type == NAV_DELETE_TABLE;
    request->http = removed ? 204 : change->created ? 201 : 200;
    request->etag = removed ? 0 : change->version;
    return NAV_OK;
}

static nav_status submit(nav_request *request, nav_change given, nav_step *next)
{
    writing *write = nav_request_begin(request, sizeof *write, finish);
    if (!write)
        return NAV_NO_MEMORY;
    nav_change *change = &write->change;
    *change = given;
    change->map = request->map ? request->map : "";
    change->table = request->table;
    change->body = request->body;
    change->if_match = nav_request_header(request, "If-Match");
    change->if_none_match = nav_request_header(request, "If-None-Match");
    change->done = on_done;
    change->context = request;
    NAV_TRY(nav_registry_submit(request->server->registry, change, &request->error));
    return nav_request_defer(request, next);
}

/* Only a shared store knows all of its maps, and only the writers can ask it. */
nav_status nav_handle_list_maps(nav_request *request)
{
    if (nav_registry_is_shared(request->server->registry))
        return submit(request, (nav_change){.type = NAV_LIST_MAPS}, take_outcome);
    nav_registry_write_maps(request->server->registry, &request->reply);
    return NAV_OK;
}

nav_status nav_handle_put_map(nav_request *request)
{
    nav_change change = {.type = NAV_PUT_MAP};
    nav_decoding in = {&request->arena, &request->server->options->limits, &request->error};
    NAV_TRY(nav_format_of_request(&in, request->parameters, &change.format, &change.format_options));
    return submit(request, change, take_outcome);
}

nav_status nav_handle_patch_map(nav_request *request)
{
    nav_change change = {.type = NAV_PATCH_MAP, .key = nav_request_header(request, "Idempotency-Key")};
    if (change.key && (!*change.key || strlen(change.key) > LONGEST_KEY))
        return NAV_FAIL(&request->error, NAV_INVALID, "an Idempotency-Key has 1 to %d bytes", LONGEST_KEY);
    return submit(request, change, take_outcome);
}

nav_status nav_handle_delete_map(nav_request *request)
{
    return submit(request, (nav_change){.type = NAV_DELETE_MAP}, take_outcome);
}

nav_status nav_handle_delete_table(nav_request *request)
{
    return submit(request, (nav_change){.type = NAV_DELETE_TABLE}, take_outcome);
}

static nav_status report_build_failure(nav_request *request)
{
    return ((writing *)request->state)->build_failure;
}

static nav_slot *awaited_slot(const writing *write)
{
    return write->successor.table_count ? write->successor.tables->slot : write->change.slot;
}

/* Game servers that start together each PUT the same table, and all must be told when it is ready. */
static nav_status await_table(nav_request *request, bool *ready)
{
    writing *write = request->state;
    nav_registry *registry = request->server->registry;
    for (;;) {
        nav_status status =
            nav_registry_await(registry, awaited_slot(write), write->change.version, ready, &request->error);
        if (status != NAV_NOT_FOUND)
            return status;
        nav_pin_release(&write->successor);
        NAV_TRY(nav_registry_pin(registry, request->map, &(nav_table_need){.name = request->table}, &request->arena,
                                 &write->successor, &request->error));
        if (write->successor.table_count == 0)
            return status;
    }
}

/* A build has a deadline of its own, so the wait needs none. A client that leaves still gets its table. */
static nav_status await_build(nav_request *request)
{
    writing *write = request->state;
    nav_change *change = &write->change;
    nav_registry *registry = request->server->registry;
    const atomic_uint *channel = nav_registry_channel(registry, request->map);
    unsigned seen = *channel;
    const char *preference = nav_request_header(request, "Prefer");
    bool ready = false, waits = !request->cancelled && !(preference && strcasestr(preference, "respond-async"));
    if (waits)
        write->build_failure = await_table(request, &ready);
    if (write->build_failure != NAV_OK) {
        change->type = NAV_UNDO_PUT_TABLE;
        NAV_TRY(nav_registry_submit(registry, change, &request->error));
        return nav_request_defer(request, report_build_failure);
    }
    if (waits && !ready)
        return nav_request_park(request, channel, seen, INFINITY, await_build);
    request->http = waits ? request->http : 202;
    nav_registry_write_table(registry, awaited_slot(write), &request->reply);
    return NAV_OK;
}

static nav_status on_table_defined(nav_request *request)
{
    NAV_TRY(take_outcome(request));
    return await_build(request);
}

nav_status nav_handle_put_table(nav_request *request)
{
    return submit(request, (nav_change){.type = NAV_PUT_TABLE}, on_table_defined);
}
