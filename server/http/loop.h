/* A libuv loop that drives one libmicrohttpd daemon, in its external epoll mode, on a thread of its own. */
#pragma once

#include "server/server.h"

nav_status nav_loop_create(nav_server *server, nav_loop **loop, nav_error *error);
/* Once server->draining is set: waits until the loop has finished the requests in hand. */
void nav_loop_join(nav_loop *loop);
void nav_loop_destroy(nav_loop *loop);

/* Any thread may call these. */
void nav_loop_adopt(nav_loop *loop, int socket);
/* Has the loop look whether any of its parked requests can go on. */
void nav_loop_wake_parked(nav_loop *loop);
size_t nav_loop_parked(const nav_loop *loop);
