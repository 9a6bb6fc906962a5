/* Bytes to or from somewhere that the caller chooses: how maps and tables are saved without the engine knowing files.
 */
#pragma once

#include "engine/base/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "saved maps and tables are little-endian");

/* The first failure sticks, so a run of calls needs one check at its end. */
typedef struct {
    nav_status (*write)(void *context, const void *bytes, size_t size);
    void *context;
    nav_status status;
} nav_sink;

/* After a failure it yields zeros. Running out of bytes is NAV_MALFORMED. */
typedef struct {
    nav_status (*read)(void *context, void *bytes, size_t size);
    void *context;
    nav_status status;
} nav_source;

static inline void nav_sink_put(nav_sink *sink, const void *bytes, size_t size)
{
    if (sink->status == NAV_OK && size > 0)
        sink->status = sink->write(sink->context, bytes, size);
}

static inline void nav_source_get(nav_source *source, void *bytes, size_t size)
{
    if (source->status == NAV_OK && size > 0)
        source->status = source->read(source->context, bytes, size);
    if (source->status != NAV_OK)
        memset(bytes, 0, size);
}

static inline void nav_sink_u32(nav_sink *sink, uint32_t value)
{
    nav_sink_put(sink, &value, sizeof value);
}

static inline void nav_sink_f64(nav_sink *sink, double value)
{
    nav_sink_put(sink, &value, sizeof value);
}

static inline void nav_sink_text(nav_sink *sink, const char *text)
{
    nav_sink_u32(sink, (uint32_t)strlen(text));
    nav_sink_put(sink, text, strlen(text));
}

/* Fails the source unless what was read makes sense. Returns whether it is still good. */
static inline bool nav_source_require(nav_source *source, bool sensible)
{
    if (source->status == NAV_OK && !sensible)
        source->status = NAV_MALFORMED;
    return source->status == NAV_OK;
}

static inline uint32_t nav_source_u32(nav_source *source, uint32_t most)
{
    uint32_t value = 0;
    nav_source_get(source, &value, sizeof value);
    return nav_source_require(source, value <= most) ? value : 0;
}

static inline double nav_source_f64(nav_source *source, double least, double most)
{
    double value = 0;
    nav_source_get(source, &value, sizeof value);
    return nav_source_require(source, value >= least && value <= most) ? value : least;
}

/* `text` has room for `longest` bytes and a NUL. */
static inline void nav_source_text(nav_source *source, char *text, uint32_t longest)
{
    uint32_t length = nav_source_u32(source, longest);
    nav_source_get(source, text, length);
    text[length] = '\0';
}
