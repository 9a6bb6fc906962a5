#include "proto/formats/lines.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\x1A'; /* the last ends a DOS file */
}

static nav_bytes take(nav_bytes *text, size_t size)
{
    nav_bytes taken = {text->bytes, size};
    *text = (nav_bytes){text->bytes + size, text->size - size};
    return taken;
}

static void skip_blanks(nav_bytes *text)
{
    while (text->size > 0 && is_blank(text->bytes[0]))
        take(text, 1);
}

nav_status nav_lines_open(nav_lines *lines, nav_bytes text, nav_error *error)
{
    *lines = (nav_lines){.rest = text, .error = error};
    NAV_TRY(nav_text_open(&lines->rest, error));
    text = lines->rest;
    if (text.size == 0)
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "the body is empty; send the file with curl -T FILE");
    if (text.size > 20 && !memchr(text.bytes, '\n', text.size) && !memchr(text.bytes, '\r', text.size))
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED,
                                "the file is all on one line; curl -d drops line ends, so use curl -T FILE");
    return NAV_OK;
}

nav_bytes nav_lines_take(nav_lines *lines)
{
    nav_bytes *rest = &lines->rest;
    size_t size = 0;
    while (size < rest->size && rest->bytes[size] != '\n' && rest->bytes[size] != '\r')
        size++;
    nav_bytes line = take(rest, size);
    take(rest, rest->size >= 2 && memcmp(rest->bytes, "\r\n", 2) == 0 ? 2 : rest->size > 0);
    lines->number++;
    return line;
}

bool nav_lines_next(nav_lines *lines)
{
    for (nav_bytes *line = &lines->line; lines->rest.size > 0;) {
        *line = nav_lines_take(lines);
        skip_blanks(line);
        while (line->size > 0 && is_blank(line->bytes[line->size - 1]))
            line->size--;
        if (line->size > 0)
            return true;
    }
    return false;
}

nav_bytes nav_lines_word(nav_lines *lines)
{
    size_t size = 0;
    while (size < lines->line.size && !is_blank(lines->line.bytes[size]))
        size++;
    nav_bytes word = take(&lines->line, size);
    skip_blanks(&lines->line);
    return word;
}

bool nav_word_is(nav_bytes word, const char *text)
{
    return word.size == strlen(text) && strncasecmp(word.bytes, text, word.size) == 0;
}

nav_status nav_lines_number(nav_lines *lines, const char *what, double least, bool whole, double *number)
{
    nav_bytes word = nav_lines_word(lines);
    if (word.size == 0)
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "%s is missing", what);
    if (!nav_text_to_number(word, number) || (whole && *number != floor(*number)))
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "%s must be a %s, not \"%.*s\"", what,
                                whole ? "whole number" : "number such as 1234.5", NAV_QUOTED(word));
    if (*number < least)
        return NAV_FAIL_ON_LINE(lines, NAV_INVALID, "%s must be at least %g, not %.*s", what, least, NAV_QUOTED(word));
    return NAV_OK;
}

nav_status nav_lines_end(nav_lines *lines)
{
    if (lines->line.size > 0)
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "\"%.*s\" is more than this line should have",
                                NAV_QUOTED(lines->line));
    return NAV_OK;
}
