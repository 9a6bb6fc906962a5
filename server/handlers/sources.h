/* Decides which version and tables a query is answered from, or that it must wait. This is why no answer is stale. */
#pragma once

#include "server/server.h"

/* A body up to this size is parsed on the loop. */
enum { NAV_SMALL_BODY = 4 << 10 };

/* Parsing cannot be stopped, so its weight goes by the size. */
static inline nav_weight nav_weight_of_body(size_t size)
{
    return size > 1 << 20 ? NAV_HEAVY : size > 64 << 10 ? NAV_MEDIUM : NAV_LIGHT;
}

typedef struct {
    bool ready;          /* if not, wait for the map to change, pin it again and ask again */
    nav_context context; /* borrowed from the pin, and still without a scratch */
    uint64_t version;
    uint64_t least_version; /* 0 at first; then the map's version when the query arrived, or its min_version */
} nav_query_source;

nav_status nav_choose_source(nav_server *server, const nav_query *query, const nav_pin *pin, nav_query_source *source,
                             nav_error *error);
/* For a query whose wait has run out. */
nav_status nav_waited_too_long(const nav_query *query, const nav_pin *pin, nav_error *error);
