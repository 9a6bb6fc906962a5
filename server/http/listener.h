/* The listening socket. The main thread accepts, and hands each connection to the loops in turn. */
#pragma once

#include "server/server.h"

typedef struct {
    int socket;
    char address[80]; /* HOST:PORT, with the port that was really taken */
} nav_listener;

/* Until nav_listener_run, SIGTERM and SIGINT exit at once: no request is in hand, and the store is safe at any moment.
 */
void nav_listener_take_signals(void);
/* Binds, so that a port that is taken is known before the maps are loaded. Close it whatever happens. */
nav_status nav_listener_open(nav_listener *listener, const char *address, bool loopback_only, nav_error *error);
void nav_listener_close(nav_listener *listener);
/* Calls `on_serving`, then serves until SIGTERM or SIGINT. */
nav_status nav_listener_run(nav_listener *listener, nav_server *server,
                            void (*on_serving)(const nav_listener *, const nav_server *), nav_error *error);
