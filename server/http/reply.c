/* Turns what a handler has left into a response, and counts it. */
#include "server/http/internal.h"
#include "server/log.h"

#include <inttypes.h>
#include <stdio.h>

static const char problem_type[] = "application/problem+json";

struct MHD_Response *nav_create_no_memory_reply(void)
{
    nav_writer text = {0};
    nav_write_problem(&text, NAV_NO_MEMORY, &(nav_error){0});
    struct MHD_Response *response =
        text.failed ? NULL : MHD_create_response_from_buffer(text.size, text.bytes, MHD_RESPMEM_MUST_COPY);
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, problem_type);
    nav_free(text.bytes);
    return response;
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t room)
{
    nav_connection *connection = context;
    nav_writer *pending = &connection->request.reply;
    if (connection->streamed == pending->size && !connection->stream_ended) {
        connection->streamed = pending->size = 0;
        connection->stream_ended = !connection->request.stream(&connection->request);
    }
    if (pending->failed)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t size = pending->size - connection->streamed < room ? pending->size - connection->streamed : room;
    if (size == 0)
        return connection->stream_ended ? MHD_CONTENT_READER_END_OF_STREAM : 0;
    memcpy(buffer, pending->bytes + connection->streamed, size);
    connection->streamed += size;
    return (ssize_t)size;
}

static struct MHD_Response *create_response(nav_connection *connection)
{
    nav_request *request = &connection->request;
    /* libmicrohttpd would send a stream's last chunk even after a HEAD, ahead of the connection's next reply. */
    if (request->stream && strcmp(connection->method, "HEAD") != 0)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 4096, read_stream, connection, NULL);
    if (request->reply.failed)
        return NULL;
    /* The bytes last until the request is completed. */
    return MHD_create_response_from_buffer(request->reply.size, request->reply.bytes, MHD_RESPMEM_PERSISTENT);
}

static void add_headers(const nav_connection *connection, struct MHD_Response *response)
{
    const nav_request *request = &connection->request;
    if (request->reply.size || request->stream)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                                request->content_type ? request->content_type : "application/json");
    if (request->etag) {
        char tag[24];
        snprintf(tag, sizeof tag, "\"%" PRIu64 "\"", request->etag);
        MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, tag);
    }
    if (request->security_policy)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, request->security_policy);
    if (request->stream)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    if (request->http == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    if (request->http == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    if (request->http == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, connection->allowed);
    if (request->server->draining || connection->refused_early)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
}

static void record(const nav_connection *connection)
{
    const nav_request *request = &connection->request;
    const char *route = request->query ? request->query->name : request->route ? request->route->name : "none";
    double seconds = connection->since - request->arrived;
    nav_metrics_count(&request->server->metrics, route, request->http, seconds);
    bool store_failed = connection->status == NAV_STORE_FULL || connection->status == NAV_STORE_UNAVAILABLE;
    if (request->server->options->log_requests || store_failed)
        NAV_LOG(store_failed ? "error" : "info", "request", {"method", connection->method}, {"route", route},
                {"map", request->map ? request->map : ""}, {"status", .number = request->http},
                {"ms", .number = round(seconds * 1e6) / 1e3},
                {"detail", connection->status == NAV_OK ? "" : nav_status_detail(connection->status, &request->error)});
}

enum MHD_Result nav_send_reply(nav_connection *connection)
{
    nav_request *request = &connection->request;
    if (connection->status == NAV_OK && request->reply.failed)
        connection->status = NAV_NO_MEMORY;
    if (connection->status != NAV_OK) {
        nav_free(request->reply.bytes);
        request->reply = (nav_writer){0};
        nav_write_problem(&request->reply, connection->status, &request->error);
        request->http = nav_status_http(connection->status);
        request->content_type = problem_type;
        request->etag = 0;
    }
    if (request->reply.size && request->reply.size < request->reply.capacity &&
        (!request->content_type || request->content_type == problem_type))
        nav_write(&request->reply, "\n");      /* for the shell's prompt after curl */
    if (request->finish && !request->stream) { /* a slow reader must not keep a version alive */
        request->finish(request);
        request->finish = NULL;
    }
    struct MHD_Response *response = create_response(connection);
    request->http = !response ? MHD_HTTP_INSUFFICIENT_STORAGE : request->http ? request->http : MHD_HTTP_OK;
    nav_connection_enter(connection, NAV_SENDING);
    nav_connection_allow(connection, request->reply.size);
    record(connection);
    if (!response)
        return MHD_queue_response(connection->handle, (unsigned)request->http, connection->loop->no_memory);
    add_headers(connection, response);
    enum MHD_Result queued = MHD_queue_response(connection->handle, (unsigned)request->http, response);
    MHD_destroy_response(response);
    return queued;
}
