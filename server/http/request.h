/*
 * A request, as handlers see it. A handler runs on the request's loop and must be quick. It either fills in the reply,
 * or returns a failure, or defers: then the step that it names runs later, on the same loop and by the same rules.
 */
#pragma once

#include "server/server.h"

typedef struct nav_request nav_request;
typedef nav_status nav_step(nav_request *request);

typedef struct {
    const char *method, *pattern; /* a pattern's {map}, {table}, {query} and {file} each match one segment */
    const char *name;             /* in metrics and logs */
    nav_permission permission;
    nav_limit body_limit;
    bool takes_parameters;
    nav_step *handle;
} nav_endpoint;

/* The reader of a streamed reply: it adds to request->reply, or defers. It returns false after its last bytes. */
typedef bool nav_stream(nav_request *request);

struct nav_request {
    nav_server *server;
    nav_arena arena;
    const nav_endpoint *route;
    const char *map, *table, *file;
    const nav_query_type *query;
    nav_parameters parameters;
    nav_bytes body;
    double arrived;
    double deadline;       /* for a fetch; 0 for the usual */
    nav_fetch *fetch;      /* of its map, if it has needed one */
    atomic_bool cancelled; /* its client has gone, or the server cannot wait any longer */

    void *state;                          /* the handler's own */
    void (*finish)(nav_request *request); /* frees it, when the reply has been made; may be NULL */

    nav_error error;
    int http;                    /* 200 unless it is changed */
    const char *content_type;    /* JSON unless it is changed */
    const char *security_policy; /* of a page */
    uint64_t etag;               /* 0 for none */
    nav_writer reply;
    nav_stream *stream;
};

/* NULL if it is absent. It lasts as long as the request. */
const char *nav_request_header(nav_request *request, const char *name);
/* Zeroed state in the request's arena; NULL when memory runs out. */
void *nav_request_begin(nav_request *request, size_t size, void (*finish)(nav_request *request));

/* Defers until somebody calls nav_request_continue. */
nav_status nav_request_defer(nav_request *request, nav_step *next);
/* Any thread may call it, once for each deferral. */
void nav_request_continue(nav_request *request);
/* Defers until the channel is no longer at `seen`, the deadline passes, or the request is cancelled. */
nav_status nav_request_park(nav_request *request, const atomic_uint *channel, unsigned seen, double deadline,
                            nav_step *next);

/* For small look-ups on the loop. Its deadline expires after a few dozen microseconds of work. */
nav_scratch *nav_request_scratch(nav_request *request);

/* A job of a request. */
typedef struct {
    nav_job job;
    nav_request *request;
} nav_request_job;

/* Hands a job to the workers; the caller defers. Unless it has a `done` of its own, its end continues the request. */
void nav_request_submit(nav_request *request, nav_request_job *job);
