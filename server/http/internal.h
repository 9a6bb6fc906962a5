/* What the files that speak HTTP share. Unless it says otherwise, all is for the loop's own thread. */
#pragma once

#include "server/http/loop.h"
#include "server/http/request.h"

#include <microhttpd.h>

/* A request is still NAV_WORKING from its last step until libmicrohttpd next runs, and takes its reply. */
typedef enum { NAV_IDLE, NAV_RECEIVING, NAV_WORKING, NAV_SENDING } nav_phase;

typedef struct nav_connection {
    nav_request request; /* the one in hand; first, so that each pointer gives the other */
    nav_loop *loop;
    struct MHD_Connection *handle;
    int socket;
    bool surplus; /* past the limit on connections: it is told so, and closed */
    bool refused_early;
    nav_phase phase;
    double since, allowance; /* when the phase began, and the seconds that it may take */
    LIST_ENTRY(nav_connection) in_loop;

    /* From here on, all is cleared between requests. */
    char *target; /* in the request's arena */
    const char *method;
    nav_writer body;
    nav_status status;
    bool begun, suspended, deferred, stream_ended;
    size_t streamed;
    char allowed[48]; /* methods, for a 405 */
    nav_step *next;
    const atomic_uint *channel;
    unsigned seen;
    double park_deadline;
    TAILQ_ENTRY(nav_connection) in_queue; /* the loop's inbox, or its parked requests */
} nav_connection;

TAILQ_HEAD(nav_connections, nav_connection);

/* A socket whose request was refused before its body was read. Closing it now would reset it, and lose the reply. */
typedef struct {
    int socket;
    double until;
} nav_lingering;

struct nav_loop {
    nav_server *server;
    uv_loop_t uv;
    uv_thread_t thread;
    struct MHD_Daemon *daemon;
    struct MHD_Response *no_memory; /* made beforehand, since it is needed when nothing can be */
    uv_poll_t poll;
    uv_prepare_t prepare;
    uv_idle_t idle;
    uv_timer_t ticker;
    bool needs_run;
    unsigned sweeps;
    double next_sweep, last_busy, drain_started;
    nav_scratch scratch;
    LIST_HEAD(, nav_connection) connections;
    size_t busy_count; /* connections that are not idle */
    struct nav_connections parked;
    atomic_size_t parked_count;
    NAV_ARRAY(nav_lingering) lingering;

    /* For any thread, under the lock. */
    uv_mutex_t lock;
    uv_async_t wake;
    bool closed;
    struct nav_connections inbox;
    NAV_ARRAY(int) sockets;
};

/* libmicrohttpd's callbacks. */
void nav_on_connection(void *loop, struct MHD_Connection *handle, void **context,
                       enum MHD_ConnectionNotificationCode code);
void *nav_on_target(void *loop, const char *target, struct MHD_Connection *handle);
enum MHD_Result nav_on_request(void *loop, struct MHD_Connection *handle, const char *url, const char *method,
                               const char *version, const char *upload, size_t *upload_size, void **context);
void nav_on_completed(void *loop, struct MHD_Connection *handle, void **context, enum MHD_RequestTerminationCode code);

void nav_connection_enter(nav_connection *connection, nav_phase phase);
/* Gives the phase time for this many more bytes. */
void nav_connection_allow(nav_connection *connection, size_t bytes);
void nav_connection_end_request(nav_connection *connection);
/* Cuts off the clients that are too slow, and cancels the requests of those that have gone. */
void nav_connections_sweep(nav_loop *loop, double now, bool cut_all);
void nav_lingering_drain(nav_loop *loop, double now);

/* Runs a request's next step, and lets libmicrohttpd have it back if that is the last. */
void nav_request_step(nav_connection *connection);
enum MHD_Result nav_send_reply(nav_connection *connection);
struct MHD_Response *nav_create_no_memory_reply(void);

/* Sets the request's route, names and parameters from its target. */
nav_status nav_route_request(nav_connection *connection);
