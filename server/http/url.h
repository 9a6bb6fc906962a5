/* Takes a URL apart, in place. Each part is decoded after the splitting, so that %2F is no slash and %26 no "&". */
#pragma once

#include "proto/members.h"

enum { NAV_MOST_SEGMENTS = 7 }; /* more than any route has */

typedef struct {
    const char *items[NAV_MOST_SEGMENTS];
    size_t count;
} nav_segments;

/* `rest` follows the path's first slash. */
nav_segments nav_split_path(char *rest);
/* `rest` follows the "?". */
nav_status nav_split_parameters(nav_arena *arena, char *rest, nav_parameters *list);
