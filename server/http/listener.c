#include "server/http/listener.h"

#include "server/clock.h"
#include "server/http/loop.h"
#include "server/process.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

/* Connections past the limit that are told so; any more are closed at once. And descriptors kept for files. */
enum { MOST_SURPLUS = 256, OWN_DESCRIPTORS = 64 };

static atomic_int ending = -1; /* an eventfd, once the listener runs */

static void on_signal(int number)
{
    uint64_t one = 1;
    if (ending < 0 || write(ending, &one, sizeof one) < 0)
        _exit(EXIT_SUCCESS);
}

void nav_listener_take_signals(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
}

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static nav_status bind_to(nav_listener *listener, const struct addrinfo *found, const char *address, nav_error *error)
{
    int on = 1;
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[64], port[8];
    listener->socket = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener->socket < 0 || setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        setsockopt(listener->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        bind(listener->socket, found->ai_addr, found->ai_addrlen) != 0 ||
        getsockname(listener->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return NAV_FAIL(error, NAV_INVALID, "cannot listen on %s: %s", address, strerror(errno));
    bool brackets = found->ai_family == AF_INET6;
    snprintf(listener->address, sizeof listener->address, "%s%s%s:%s", brackets ? "[" : "", host, brackets ? "]" : "",
             port);
    return NAV_OK;
}

nav_status nav_listener_open(nav_listener *listener, const char *address, bool loopback_only, nav_error *error)
{
    char host[256];
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : "";
    listener->socket = -1;
    if (!*port || port[strspn(port, "0123456789")] || strtoul(port, NULL, 10) > UINT16_MAX)
        return NAV_FAIL(error, NAV_INVALID, "--listen takes HOST:PORT, such as 127.0.0.1:7070; not \"%s\"", address);
    bool brackets = address[0] == '[' && colon[-1] == ']';
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);
    struct addrinfo hints = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM}, *found;
    int failure = getaddrinfo(*host ? host : NULL, port, &hints, &found);
    if (failure)
        return NAV_FAIL(error, NAV_INVALID, "cannot listen on %s: %s", address, gai_strerror(failure));
    nav_status status =
        loopback_only && !is_loopback(found->ai_addr)
            ? NAV_FAIL(error, NAV_INVALID,
                       "%s is not a loopback address; to serve others give --token-file, or --no-auth", address)
            : bind_to(listener, found, address, error);
    freeaddrinfo(found);
    return status;
}

void nav_listener_close(nav_listener *listener)
{
    if (listener->socket >= 0)
        close(listener->socket);
    listener->socket = -1;
}

/* How many sockets may be open, with the process allowed as many descriptors as it can have. */
static size_t most_sockets(const nav_options *options)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    double own = OWN_DESCRIPTORS + 8.0 * (double)options->http_threads;
    return (size_t)nav_clamp((double)files.rlim_max - own, 1, (double)options->max_connections + MOST_SURPLUS);
}

static void accept_waiting(const nav_listener *listener, nav_server *server, size_t most, size_t *turn)
{
    for (int count = 0; count < SOMAXCONN; count++) {
        int socket = accept4(listener->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0 && errno != EAGAIN && errno != ECONNABORTED)
            uv_sleep(10); /* out of descriptors or memory: the socket stays readable, and this must not spin */
        if (socket < 0)
            return;
        if (server->connections >= most)
            close(socket);
        else
            nav_loop_adopt(server->loops[(*turn)++ % server->loop_count], socket);
    }
}

nav_status nav_listener_run(nav_listener *listener, nav_server *server,
                            void (*on_serving)(const nav_listener *, const nav_server *), nav_error *error)
{
    if (listen(listener->socket, SOMAXCONN) != 0)
        return NAV_FAIL(error, NAV_INVALID, "cannot listen on %s: %s", listener->address, strerror(errno));
    ending = eventfd(0, EFD_CLOEXEC);
    struct pollfd watched[2] = {{listener->socket, POLLIN, 0}, {ending, POLLIN, 0}};
    if (ending < 0)
        return NAV_FAIL(error, NAV_INVALID, "cannot watch for signals: %s", strerror(errno));
    size_t most = most_sockets(server->options), turn = 0;
    on_serving(listener, server);
    /* After the signal too, so that those who have connected by then are served. */
    for (double trim_at = 0; !watched[1].revents;) {
        if (poll(watched, 2, 1000) > 0)
            accept_waiting(listener, server, most, &turn);
        if (nav_now() > trim_at) { /* this thread has time to spare */
            nav_memory_trim();
            trim_at = nav_now() + 0.9;
        }
    }
    return NAV_OK;
}
