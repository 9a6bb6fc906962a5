/* A connection's life, and the deadlines that libmicrohttpd lacks: its own timeout counts idle time only. */
#include "server/clock.h"
#include "server/http/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#define SECONDS_PER_BYTE (4.0 / (1 << 20))
#define LINGER_SECONDS 3.0

enum { MOST_LINGERING = 256, LARGEST_KEPT_ARENA = 16 << 10 };

void nav_connection_enter(nav_connection *connection, nav_phase phase)
{
    nav_loop *loop = connection->loop;
    loop->busy_count += (size_t)(phase != NAV_IDLE) - (connection->phase != NAV_IDLE);
    connection->phase = phase;
    connection->since = loop->last_busy = nav_now();
    connection->allowance = (double)loop->server->options->request_timeout;
}

void nav_connection_allow(nav_connection *connection, size_t bytes)
{
    connection->allowance += (double)bytes * SECONDS_PER_BYTE;
}

void nav_connection_end_request(nav_connection *connection)
{
    nav_request *request = &connection->request;
    if (request->finish)
        request->finish(request);
    nav_fetch_release(request->fetch);
    nav_free(request->reply.bytes);
    nav_free(connection->body.bytes);
    nav_arena arena = request->arena;
    if (arena.bytes > LARGEST_KEPT_ARENA)
        nav_arena_finish(&arena);
    nav_arena_reset(&arena);
    *request = (nav_request){.server = connection->loop->server, .arena = arena};
    memset(&connection->target, 0, sizeof *connection - offsetof(nav_connection, target));
    nav_connection_enter(connection, NAV_IDLE);
}

static nav_connection *open_connection(nav_loop *loop, struct MHD_Connection *handle)
{
    nav_connection *connection = nav_alloc_zeroed(1, sizeof *connection);
    if (!connection)
        return NULL;
    connection->request.server = loop->server;
    connection->loop = loop;
    connection->handle = handle;
    connection->socket = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    connection->surplus = ++loop->server->served > loop->server->options->max_connections;
    loop->server->served -= connection->surplus;
    LIST_INSERT_HEAD(&loop->connections, connection, in_loop);
    nav_connection_enter(connection, NAV_IDLE);
    return connection;
}

static void linger(nav_loop *loop, int socket)
{
    int copy = loop->lingering.count < MOST_LINGERING ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    shutdown(socket, SHUT_WR);
    if (copy >= 0 && !NAV_PUSH(&loop->lingering, (nav_lingering){copy, nav_now() + LINGER_SECONDS}))
        close(copy);
}

void nav_on_connection(void *context, struct MHD_Connection *handle, void **slot,
                       enum MHD_ConnectionNotificationCode code)
{
    nav_loop *loop = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = open_connection(loop, handle);
        return;
    }
    nav_connection *connection = *slot;
    loop->server->connections--;
    if (!connection)
        return;
    loop->server->served -= !connection->surplus;
    if (connection->refused_early)
        linger(loop, connection->socket);
    nav_connection_end_request(connection);
    LIST_REMOVE(connection, in_loop);
    nav_arena_finish(&connection->request.arena);
    nav_free(connection);
}

/* libmicrohttpd says nothing of a request until its first line is whole, but the kernel knows that bytes have come. */
static bool has_begun_request(const nav_connection *connection, double now)
{
    struct tcp_info info;
    socklen_t size = sizeof info;
    return getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           info.tcpi_last_data_recv * 1e-3 + 0.25 < now - connection->since;
}

/* Nor does it notice when the client of a suspended connection leaves. */
static bool has_left(const nav_connection *connection)
{
    struct pollfd watched = {connection->socket, POLLRDHUP, 0};
    return poll(&watched, 1, 0) > 0;
}

void nav_connections_sweep(nav_loop *loop, double now, bool cut_all)
{
    enum { SWEEPS_PER_LOOK = 8 }; /* at a stream, of which there may be thousands */
    loop->sweeps++;
    for (nav_connection *each = LIST_FIRST(&loop->connections); each; each = LIST_NEXT(each, in_loop)) {
        bool overdue = now > each->since + each->allowance;
        if (each->suspended) {
            bool look = each->request.stream ? loop->sweeps % SWEEPS_PER_LOOK == 0 : now > each->since + 0.2;
            if (cut_all || (look && has_left(each)))
                each->request.cancelled = true;
        } else if (each->phase == NAV_IDLE && !each->surplus) {
            if (overdue && has_begun_request(each, now))
                nav_connection_enter(each, NAV_RECEIVING);
            else if (overdue)
                each->allowance += (double)loop->server->options->request_timeout / 4;
        } else if (each->phase != NAV_WORKING && (cut_all || (overdue && !each->request.stream))) {
            shutdown(each->socket, SHUT_RDWR);
        }
    }
}

void nav_lingering_drain(nav_loop *loop, double now)
{
    for (size_t i = loop->lingering.count; i-- > 0;) {
        nav_lingering *each = &loop->lingering.items[i];
        ssize_t dropped = recv(each->socket, NULL, INT32_MAX, MSG_DONTWAIT | MSG_TRUNC);
        if (now > each->until || dropped == 0 || (dropped < 0 && errno != EAGAIN)) {
            close(each->socket);
            *each = loop->lingering.items[--loop->lingering.count];
        }
    }
}
