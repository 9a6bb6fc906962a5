/* Decides which version and tables a query is answered from, or that it must wait. This is why no answer is stale. */
#pragma once

#include "server/server.h"

/* Bodies up to the first size are parsed on the loop; those past the second are heavy work from the start. */
enum { NAV_SMALL_BODY = 4 << 10, NAV_LARGE_BODY = 256 << 10 };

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
