/* A request's way from its first line to its handler, and through its deferrals. */
#include "server/clock.h"
#include "server/handlers/handlers.h"
#include "server/http/internal.h"
#include "server/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

const char *nav_request_header(nav_request *request, const char *name)
{
    return MHD_lookup_connection_value(((nav_connection *)request)->handle, MHD_HEADER_KIND, name);
}

void *nav_request_begin(nav_request *request, size_t size, void (*finish)(nav_request *request))
{
    request->state = nav_arena_zeroed(&request->arena, 1, size);
    request->finish = request->state ? finish : NULL;
    return request->state;
}

nav_scratch *nav_request_scratch(nav_request *request)
{
    nav_scratch *scratch = &((nav_connection *)request)->loop->scratch;
    nav_scratch_reset(scratch);
    return scratch;
}

nav_status nav_request_defer(nav_request *request, nav_step *next)
{
    nav_connection *connection = (nav_connection *)request;
    connection->next = next;
    connection->deferred = true;
    if (!connection->suspended)
        MHD_suspend_connection(connection->handle);
    connection->suspended = true;
    return NAV_OK;
}

void nav_request_continue(nav_request *request)
{
    nav_connection *connection = (nav_connection *)request;
    nav_loop *loop = connection->loop;
    uv_mutex_lock(&loop->lock);
    if (TAILQ_EMPTY(&loop->inbox))
        uv_async_send(&loop->wake);
    TAILQ_INSERT_TAIL(&loop->inbox, connection, in_queue);
    uv_mutex_unlock(&loop->lock);
}

nav_status nav_request_park(nav_request *request, const atomic_uint *channel, unsigned seen, double deadline,
                            nav_step *next)
{
    nav_connection *connection = (nav_connection *)request;
    nav_loop *loop = connection->loop;
    connection->channel = channel;
    connection->seen = seen;
    connection->park_deadline = deadline;
    TAILQ_INSERT_TAIL(&loop->parked, connection, in_queue);
    loop->parked_count++;
    if (*channel != seen) /* it moved when there was nobody to wake */
        uv_async_send(&loop->wake);
    return nav_request_defer(request, next);
}

static void continue_request(nav_job *job)
{
    nav_request_continue(((nav_request_job *)job)->request);
}

void nav_request_submit(nav_request *request, nav_request_job *job)
{
    job->request = request;
    job->job.cancelled = &request->cancelled;
    job->job.done = job->job.done ? job->job.done : continue_request;
    nav_workers_submit(request->server->workers, &job->job);
}

void nav_request_step(nav_connection *connection)
{
    connection->deferred = false;
    connection->status = connection->next ? connection->next(&connection->request) : NAV_OK;
    if (connection->status == NAV_NOT_FOUND)
        connection->status = nav_fetch_and_retry(&connection->request);
    if (connection->deferred || !connection->suspended)
        return;
    connection->suspended = false;
    connection->loop->needs_run = true;
    MHD_resume_connection(connection->handle);
}

void *nav_on_target(void *loop, const char *target, struct MHD_Connection *handle)
{
    nav_connection *connection = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (connection) {
        if (connection->phase != NAV_RECEIVING)
            nav_connection_enter(connection, NAV_RECEIVING);
        connection->target = nav_arena_text(&connection->request.arena, target, strlen(target));
    }
    return connection;
}

void nav_on_completed(void *loop, struct MHD_Connection *handle, void **context, enum MHD_RequestTerminationCode code)
{
    if (*context)
        nav_connection_end_request(*context);
}

typedef struct {
    const char *host, *authorization, *length, *transfer_encoding, *content_encoding;
    bool ambiguous;
} framing;

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name, const char *value)
{
    framing *seen = context;
    const struct {
        const char *name, **value;
    } wanted[] = {
        {"Host", &seen->host},
        {"Authorization", &seen->authorization},
        {"Content-Length", &seen->length},
        {"Transfer-Encoding", &seen->transfer_encoding},
        {"Content-Encoding", &seen->content_encoding},
    };
    for (size_t i = 0; value && i < NAV_COUNT(wanted); i++) {
        if (strcasecmp(name, wanted[i].name) == 0) {
            seen->ambiguous |= *wanted[i].value && strcmp(*wanted[i].value, value) != 0;
            *wanted[i].value = value;
        }
    }
    return MHD_YES;
}

static nav_status check_body_size(nav_request *request, double size)
{
    return nav_limit_check(&request->server->options->limits, request->route->body_limit, size, &request->error);
}

/* An upload leaves the reserve to queries, as the map that it makes will. */
static bool has_room_for_body(const nav_request *request, size_t size)
{
    bool is_write = request->route->permission == NAV_WRITE;
    return size == 0 || nav_memory_has_room(size + (is_write ? nav_memory_budget() / 8 : 0));
}

/* A proxy and navd could disagree on where an ambiguous request ends, so its connection is not used again. */
static nav_status check_head(nav_connection *connection, const framing *head)
{
    nav_request *request = &connection->request;
    const nav_server *server = request->server;
    connection->refused_early = true;
    if (connection->surplus)
        return NAV_FAIL(&request->error, NAV_OVERLOADED,
                        "the server is at its limit of %" PRIu64 " connections (--max-connections)",
                        server->options->max_connections);
    if (head->ambiguous ||
        (head->transfer_encoding && (head->length || strcasecmp(head->transfer_encoding, "chunked") != 0)))
        return NAV_FAIL(
            &request->error, NAV_MALFORMED,
            "the headers conflict: give one Host, and one Content-Length or \"Transfer-Encoding: chunked\"");
    double length = head->length ? strtod(head->length, NULL) : 0;
    connection->refused_early =
        head->transfer_encoding || length > (64 << 10); /* a short body is read, to keep the connection */
    if (!connection->target)
        return NAV_NO_MEMORY;
    nav_status routed = nav_route_request(connection);
    NAV_TRY(nav_access_check(&server->access, request->route ? request->route->permission : NAV_READ, head->host,
                             head->authorization, &request->error));
    NAV_TRY(routed);
    if (head->content_encoding && strcasecmp(head->content_encoding, "identity") != 0)
        return NAV_FAIL(&request->error, NAV_UNSUPPORTED, "a body must be sent as it is, without a Content-Encoding");
    if (check_body_size(request, length) != NAV_OK) {
        connection->refused_early = true;
        return NAV_TOO_LARGE;
    }
    if (!has_room_for_body(request, (size_t)length))
        return NAV_NO_MEMORY;
    connection->refused_early = false;
    return NAV_OK;
}

/* A reply in mid-upload fails, so after a refusal the rest is read and dropped, while the deadline allows. */
static void receive(nav_connection *connection, const char *bytes, size_t size)
{
    nav_writer *body = &connection->body;
    if (connection->status != NAV_OK)
        return;
    nav_connection_allow(connection, size);
    connection->status = check_body_size(&connection->request, (double)(body->size + size));
    if (connection->status == NAV_OK && !has_room_for_body(&connection->request, size))
        connection->status = NAV_NO_MEMORY;
    if (connection->status == NAV_OK) {
        nav_write_bytes(body, bytes, size);
        connection->status = nav_writer_status(body);
    }
    if (connection->status != NAV_OK) {
        nav_free(body->bytes);
        *body = (nav_writer){0};
    }
}

enum MHD_Result nav_on_request(void *loop, struct MHD_Connection *handle, const char *url, const char *method,
                               const char *version, const char *upload, size_t *upload_size, void **context)
{
    nav_connection *connection = *context;
    if (!connection)
        return MHD_queue_response(handle, MHD_HTTP_INSUFFICIENT_STORAGE, ((nav_loop *)loop)->no_memory);
    nav_request *request = &connection->request;
    if (!connection->begun) {
        framing head = {0};
        MHD_get_connection_values(handle, MHD_HEADER_KIND, note_header, &head);
        connection->begun = true;
        connection->method = method;
        request->arrived = connection->since;
        connection->status = check_head(connection, &head);
        return connection->refused_early ? nav_send_reply(connection) : MHD_YES;
    }
    if (*upload_size > 0) {
        receive(connection, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    if (connection->phase == NAV_RECEIVING && connection->status == NAV_OK) {
        nav_connection_enter(connection, NAV_WORKING);
        request->arrived = connection->since;
        request->body = (nav_bytes){connection->body.size ? connection->body.bytes : "", connection->body.size};
        connection->next = request->route->handle;
        nav_request_step(connection);
    }
    return connection->suspended ? MHD_YES : nav_send_reply(connection);
}
