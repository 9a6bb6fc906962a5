/* Writes replies straight into a buffer, which is several times quicker than a jansson tree or printf. */
#pragma once

#include "engine/base/memory.h"
#include "engine/geometry/point.h"

#include <stdint.h>
#include <string.h>

/* All zeros is empty. Once `failed` is set by lack of memory, writes do nothing. The owner frees `bytes`. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    bool failed;
    bool unrounded; /* numbers keep every bit, instead of 6 decimals */
} nav_writer;

bool nav_writer_grow(nav_writer *out, size_t more);

/* Makes room for this many more bytes. */
static inline bool nav_writer_reserve(nav_writer *out, size_t more)
{
    return more <= out->capacity - out->size || nav_writer_grow(out, more);
}

static inline void nav_write_bytes(nav_writer *out, const void *bytes, size_t size)
{
    if (size > 0 && nav_writer_reserve(out, size)) {
        memcpy(out->bytes + out->size, bytes, size);
        out->size += size;
    }
}

/* Text of our own, as it is. */
static inline void nav_write(nav_writer *out, const char *text)
{
    nav_write_bytes(out, text, strlen(text));
}

/* A comma, unless an array or object has just been opened. */
static inline void nav_write_separator(nav_writer *out)
{
    if (out->size > 0 && out->bytes[out->size - 1] != '[' && out->bytes[out->size - 1] != '{')
        nav_write(out, ",");
}

/* Begins an object's next member. */
static inline void nav_write_key(nav_writer *out, const char *name)
{
    nav_write_separator(out);
    nav_write(out, "\"");
    nav_write(out, name);
    nav_write(out, "\":");
}

static inline nav_status nav_writer_status(const nav_writer *out)
{
    return out->failed ? NAV_NO_MEMORY : NAV_OK;
}

void nav_write_format(nav_writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A JSON string, from valid UTF-8. */
void nav_write_string(nav_writer *out, const char *text);
/* The same from any bytes: where they are not UTF-8, those outside ASCII become "?". */
void nav_write_untrusted(nav_writer *out, const char *text);
void nav_write_count(nav_writer *out, uint64_t count);
/* Infinity is written as null. */
void nav_write_number(nav_writer *out, double number);
void nav_write_point(nav_writer *out, nav_point point, int dimensions);
void nav_write_points(nav_writer *out, nav_points points, int dimensions);
/* An empty box is written as null. */
void nav_write_box(nav_writer *out, nav_box box, int dimensions);

/* An RFC 9457 problem. */
void nav_write_problem(nav_writer *out, nav_status status, const nav_error *error);
int nav_status_http(nav_status status);
const char *nav_status_code(nav_status status);
/* The error's detail or, if it has none, what the status means wherever it arises. */
const char *nav_status_detail(nav_status status, const nav_error *error);
