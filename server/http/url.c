#include "server/http/url.h"

#include <microhttpd.h>
#include <string.h>

/* A segment with a NUL in it becomes one that nothing matches. */
static const char *decode_segment(char *text)
{
    size_t size = MHD_http_unescape(text);
    return size == strlen(text) ? text : "%00";
}

nav_segments nav_split_path(char *rest)
{
    nav_segments path = {0};
    while (rest && *rest && path.count < NAV_MOST_SEGMENTS)
        path.items[path.count++] = decode_segment(strsep(&rest, "/"));
    return path;
}

static nav_bytes decode_parameter(char *text)
{
    for (char *plus = strchr(text, '+'); plus; plus = strchr(plus, '+'))
        *plus = ' ';
    return (nav_bytes){text, MHD_http_unescape(text)};
}

nav_status nav_split_parameters(nav_arena *arena, char *rest, nav_parameters *list)
{
    size_t most = 1;
    for (const char *at = rest; (at = strchr(at, '&')); at++)
        most++;
    *list = (nav_parameters){nav_arena_alloc(arena, most, sizeof *list->items), 0};
    if (!list->items)
        return NAV_NO_MEMORY;
    while (rest) {
        char *value = strsep(&rest, "&"), *name = strsep(&value, "=");
        if (*name || value)
            list->items[list->count++] =
                (nav_parameter){decode_segment(name), value ? decode_parameter(value) : (nav_bytes){"", 0}};
    }
    return NAV_OK;
}
