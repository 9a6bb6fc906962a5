#include "server/clock.h"
#include "server/http/internal.h"
#include "server/process.h"

#include <unistd.h>

enum { TICK_MS = 20, CONNECTION_BYTES = 32 << 10 };

#define SECONDS_BETWEEN_SWEEPS 0.2

/* While draining: how long the loop must have been idle before it ends, and how long it waits for requests at most. */
#define QUIET_SECONDS 0.05
#define DRAIN_SECONDS 25.0

static void keep_spinning(uv_idle_t *idle)
{
}

/*
 * A resumed connection hangs until MHD_run is called, and MHD_run may leave work for the next call. So everything else
 * only sets a flag, this runs before each wait, and an idle handle keeps that wait short while work is left.
 */
static void run_daemon(uv_prepare_t *prepare)
{
    nav_loop *loop = prepare->data;
    if (loop->needs_run) {
        loop->needs_run = false;
        MHD_run(loop->daemon);
        MHD_UNSIGNED_LONG_LONG timeout;
        loop->needs_run |= MHD_get_timeout(loop->daemon, &timeout) == MHD_YES && timeout == 0;
    }
    nav_workers_start(loop->server->workers, &loop->uv);
    if (loop->needs_run)
        uv_idle_start(&loop->idle, keep_spinning);
    else
        uv_idle_stop(&loop->idle);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    ((nav_loop *)poll->data)->needs_run = true;
}

static void step_all(struct nav_connections *ready)
{
    for (nav_connection *connection; (connection = TAILQ_FIRST(ready));) {
        TAILQ_REMOVE(ready, connection, in_queue);
        nav_request_step(connection);
    }
}

static void unpark(nav_loop *loop)
{
    if (TAILQ_EMPTY(&loop->parked))
        return;
    struct nav_connections ready = TAILQ_HEAD_INITIALIZER(ready);
    double now = nav_now();
    for (nav_connection *parked = TAILQ_FIRST(&loop->parked), *next; parked; parked = next) {
        next = TAILQ_NEXT(parked, in_queue);
        if (*parked->channel != parked->seen || now >= parked->park_deadline || parked->request.cancelled) {
            TAILQ_REMOVE(&loop->parked, parked, in_queue);
            TAILQ_INSERT_TAIL(&ready, parked, in_queue);
            loop->parked_count--;
        }
    }
    step_all(&ready);
}

static void add_socket(nav_loop *loop, int socket)
{
    struct sockaddr_storage peer = {0};
    socklen_t size = sizeof peer;
    getpeername(socket, (struct sockaddr *)&peer, &size);
    if (MHD_add_connection(loop->daemon, socket, (struct sockaddr *)&peer, size) != MHD_YES) /* it closes the socket */
        loop->server->connections--;
    loop->needs_run = true;
    loop->last_busy = nav_now();
}

/* They are added outside the lock: that allocates, which may wait for a builder, who may be waking this loop. */
static void add_adopted_sockets(nav_loop *loop)
{
    uv_mutex_lock(&loop->lock);
    for (size_t i = 0; i < loop->sockets.count; i++) {
        int socket = loop->sockets.items[i];
        uv_mutex_unlock(&loop->lock);
        add_socket(loop, socket);
        uv_mutex_lock(&loop->lock);
    }
    loop->sockets.count = 0;
    uv_mutex_unlock(&loop->lock);
}

static void on_wake(uv_async_t *wake)
{
    nav_loop *loop = wake->data;
    struct nav_connections ready = TAILQ_HEAD_INITIALIZER(ready);
    uv_mutex_lock(&loop->lock);
    TAILQ_CONCAT(&ready, &loop->inbox, in_queue);
    uv_mutex_unlock(&loop->lock);
    add_adopted_sockets(loop);
    step_all(&ready);
    unpark(loop);
}

static void close_loop(nav_loop *loop)
{
    uv_mutex_lock(&loop->lock);
    loop->closed = true;
    uv_mutex_unlock(&loop->lock);
    uv_handle_t *handles[] = {(uv_handle_t *)&loop->poll, (uv_handle_t *)&loop->prepare, (uv_handle_t *)&loop->idle,
                              (uv_handle_t *)&loop->ticker, (uv_handle_t *)&loop->wake};
    for (size_t i = 0; i < NAV_COUNT(handles); i++)
        uv_close(handles[i], NULL);
}

/* Each parked request looks again, since what it waits for may now never come. */
static void begin_drain(nav_loop *loop, double now)
{
    loop->drain_started = loop->last_busy = now;
    for (nav_connection *parked = TAILQ_FIRST(&loop->parked); parked; parked = TAILQ_NEXT(parked, in_queue))
        parked->park_deadline = now;
}

static void on_tick(uv_timer_t *ticker)
{
    nav_loop *loop = ticker->data;
    double now = nav_now();
    if (loop->server->draining && loop->drain_started == 0)
        begin_drain(loop, now);
    if (now > loop->next_sweep) {
        loop->next_sweep = now + SECONDS_BETWEEN_SWEEPS;
        nav_connections_sweep(loop, now, loop->drain_started > 0 && now > loop->drain_started + DRAIN_SECONDS);
        loop->needs_run = true; /* for libmicrohttpd's idle timeouts */
    }
    nav_workers_expire(loop->server->workers, now);
    nav_lingering_drain(loop, now);
    unpark(loop);
    /* Stopping the daemon with a connection suspended would abort. */
    if (loop->drain_started > 0 && loop->busy_count == 0 && now > loop->last_busy + QUIET_SECONDS)
        close_loop(loop);
}

static void run_loop(void *context)
{
    nav_loop *loop = context;
    nav_name_thread("navd-loop");
    uv_run(&loop->uv, UV_RUN_DEFAULT);
}

static size_t leave_escaped(void *context, struct MHD_Connection *handle, char *text)
{
    return strlen(text); /* see url.h */
}

static struct MHD_Daemon *start_daemon(nav_loop *loop)
{
    const nav_server *server = loop->server;
    bool tls = server->tls_cert.bytes != NULL;
    struct MHD_OptionItem tls_options[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, server->tls_cert.bytes},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, server->tls_key.bytes},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags =
        MHD_USE_EPOLL | MHD_USE_TURBO | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_NO_LISTEN_SOCKET | (tls ? MHD_USE_TLS : 0);
    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, nav_on_request, loop,
                            MHD_OPTION_NOTIFY_CONNECTION, nav_on_connection, loop,
                            MHD_OPTION_URI_LOG_CALLBACK, nav_on_target, loop,
                            MHD_OPTION_NOTIFY_COMPLETED, nav_on_completed, loop,
                            MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
                            MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT32_MAX, /* past its own limit, clients would hang */
                            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)server->options->idle_timeout,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
                            MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
                            MHD_OPTION_ARRAY, tls ? tls_options : &tls_options[NAV_COUNT(tls_options) - 1],
                            MHD_OPTION_END);
    /* clang-format on */
}

static bool start_handles(nav_loop *loop)
{
    int epoll = MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    loop->poll.data = loop->prepare.data = loop->ticker.data = loop->wake.data = loop;
    return uv_loop_init(&loop->uv) == 0 && uv_poll_init(&loop->uv, &loop->poll, epoll) == 0 &&
           uv_poll_start(&loop->poll, UV_READABLE, on_ready) == 0 && uv_prepare_init(&loop->uv, &loop->prepare) == 0 &&
           uv_prepare_start(&loop->prepare, run_daemon) == 0 && uv_idle_init(&loop->uv, &loop->idle) == 0 &&
           uv_timer_init(&loop->uv, &loop->ticker) == 0 &&
           uv_timer_start(&loop->ticker, on_tick, TICK_MS, TICK_MS) == 0 &&
           uv_async_init(&loop->uv, &loop->wake, on_wake) == 0 && uv_thread_create(&loop->thread, run_loop, loop) == 0;
}

static bool always_expired(void *context)
{
    return true;
}

nav_status nav_loop_create(nav_server *server, nav_loop **created, nav_error *error)
{
    nav_loop *loop = nav_alloc_zeroed(1, sizeof *loop);
    if (!loop)
        return NAV_NO_MEMORY;
    loop->server = server;
    loop->scratch.deadline.expired = always_expired;
    uv_mutex_init(&loop->lock);
    TAILQ_INIT(&loop->parked);
    TAILQ_INIT(&loop->inbox);
    loop->no_memory = nav_create_no_memory_reply();
    loop->daemon = loop->no_memory ? start_daemon(loop) : NULL;
    if (loop->daemon && start_handles(loop)) {
        *created = loop;
        return NAV_OK;
    }
    bool bad_keys = !loop->daemon && server->tls_cert.bytes;
    nav_loop_destroy(loop);
    return NAV_FAIL(error, NAV_INVALID, "%s",
                    bad_keys ? "--tls-cert and --tls-key are not a PEM certificate and its key"
                             : "the system has no threads or descriptors left for another loop");
}

void nav_loop_join(nav_loop *loop)
{
    uv_thread_join(&loop->thread);
    uv_loop_close(&loop->uv);
    MHD_stop_daemon(loop->daemon);
    loop->daemon = NULL;
}

void nav_loop_destroy(nav_loop *loop)
{
    if (loop->daemon)
        MHD_stop_daemon(loop->daemon);
    if (loop->no_memory)
        MHD_destroy_response(loop->no_memory);
    nav_lingering_drain(loop, INFINITY);
    nav_free(loop->lingering.items);
    nav_free(loop->sockets.items);
    nav_scratch_finish(&loop->scratch);
    uv_mutex_destroy(&loop->lock);
    nav_free(loop);
}

void nav_loop_adopt(nav_loop *loop, int socket)
{
    uv_mutex_lock(&loop->lock);
    if (!loop->closed && NAV_PUSH(&loop->sockets, socket)) {
        loop->server->connections++;
        uv_async_send(&loop->wake);
    } else {
        close(socket);
    }
    uv_mutex_unlock(&loop->lock);
}

size_t nav_loop_parked(const nav_loop *loop)
{
    return loop->parked_count;
}

void nav_loop_wake_parked(nav_loop *loop)
{
    if (loop->parked_count == 0)
        return;
    uv_mutex_lock(&loop->lock);
    if (!loop->closed)
        uv_async_send(&loop->wake);
    uv_mutex_unlock(&loop->lock);
}
