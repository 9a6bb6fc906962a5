/* What the files of the PostgreSQL driver share. */
#pragma once

#include "server/store/driver.h"

#include <libpq-fe.h>

typedef struct {
    nav_store base;
    PGconn *connection;   /* NULL if there is none */
    atomic_uint losses;   /* on the first handle: how often any handle has lost its connection */
    unsigned losses_seen; /* when this one was made */
    const char *prepared[NAV_MOST_STATEMENTS];
    size_t prepared_count;
    size_t unanswered, unanswered_bytes; /* statements sent since the last answer, and their arguments */
} nav_postgres;

extern const nav_store_driver nav_postgres_driver;

nav_status nav_postgres_reach(nav_store *store, bool *anew, nav_error *error);
void nav_postgres_disconnect(nav_postgres *store);
/* Closes the connection, and has the other handles make theirs anew, since they are likely to be dead too. */
nav_status nav_postgres_lose(nav_postgres *store, const char *cause, nav_error *error);
