#include "proto/writer.h"

#include "proto/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1000, LONGEST_NUMBER = 32 };

bool nav_writer_grow(nav_writer *out, size_t more)
{
    size_t needed = out->size + more < FIRST_CAPACITY ? FIRST_CAPACITY : out->size + more;
    out->failed = out->failed || !nav_array_grow(&out->bytes, &out->capacity, needed, 1);
    if (out->failed)
        out->capacity = out->size;
    return !out->failed;
}

void nav_write_format(nav_writer *out, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    if (nav_writer_reserve(out, size + 1)) {
        vsnprintf(out->bytes + out->size, size + 1, format, again);
        out->size += size;
    }
    va_end(again);
    va_end(arguments);
}

static void write_escaped(nav_writer *out, const char *text, bool ascii_only)
{
    nav_write(out, "\"");
    for (const char *plain = text;; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte != '"' && byte != '\\' && (byte < 0x7F || (byte > 0x7F && !ascii_only)))
            continue;
        nav_write_bytes(out, plain, (size_t)(text - plain));
        plain = text + 1;
        if (byte == '\0')
            break;
        if (byte == '"' || byte == '\\')
            nav_write(out, byte == '"' ? "\\\"" : "\\\\");
        else if (byte <= 0x7F)
            nav_write_format(out, "\\u%04x", byte);
        else
            nav_write(out, "?");
    }
    nav_write(out, "\"");
}

void nav_write_string(nav_writer *out, const char *text)
{
    write_escaped(out, text, false);
}

void nav_write_untrusted(nav_writer *out, const char *text)
{
    write_escaped(out, text, !nav_text_is_utf8(text));
}

/* Writes backwards from `end`, and returns the start. */
static char *digits_before(char *end, uint64_t value)
{
    do {
        *--end = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    return end;
}

void nav_write_count(nav_writer *out, uint64_t count)
{
    char text[LONGEST_NUMBER], *end = text + sizeof text, *start = digits_before(end, count);
    nav_write_bytes(out, start, (size_t)(end - start));
}

static void write_exactly(nav_writer *out, double number)
{
    char text[LONGEST_NUMBER];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    nav_write(out, text);
}

void nav_write_number(nav_writer *out, double number)
{
    double size = fabs(number);
    if (!(size < INFINITY)) {
        nav_write(out, "null");
        return;
    }
    if (size >= 1e15 || (out->unrounded && size != (double)(int64_t)size)) {
        write_exactly(out, number);
        return;
    }
    int64_t whole = (int64_t)size;
    uint32_t millionths = (uint32_t)((size - (double)whole) * 1e6 + 0.5);
    whole += millionths / 1000000;
    millionths %= 1000000;
    char text[2 * LONGEST_NUMBER], *end = text + LONGEST_NUMBER, *start = end;
    if (millionths) {
        start = digits_before(end, 1000000 + millionths);
        *start = '.';
        while (end[-1] == '0')
            end--;
    }
    start = digits_before(start, (uint64_t)whole);
    if (number < 0 && (whole || millionths))
        *--start = '-';
    if (nav_writer_reserve(out, LONGEST_NUMBER)) {
        memcpy(out->bytes + out->size, start, LONGEST_NUMBER); /* a copy of fixed size needs no call */
        out->size += (size_t)(end - start);
    }
}

void nav_write_point(nav_writer *out, nav_point point, int dimensions)
{
    nav_write(out, "[");
    nav_write_number(out, point.x);
    nav_write(out, ",");
    nav_write_number(out, point.y);
    if (dimensions == 3) {
        nav_write(out, ",");
        nav_write_number(out, point.z);
    }
    nav_write(out, "]");
}

void nav_write_points(nav_writer *out, nav_points points, int dimensions)
{
    nav_write(out, "[");
    for (size_t i = 0; i < points.count; i++) {
        nav_write_separator(out);
        nav_write_point(out, points.items[i], dimensions);
    }
    nav_write(out, "]");
}

void nav_write_box(nav_writer *out, nav_box box, int dimensions)
{
    nav_point corners[2] = {box.low, box.high};
    if (nav_box_is_empty(box))
        nav_write(out, "null");
    else
        nav_write_points(out, (nav_points){corners, 2}, dimensions == 3 || box.low.z != 0 || box.high.z != 0 ? 3 : 2);
}
