/* Reads text a line and a word at a time, as people save it: any line ending, blank lines, stray spaces. */
#pragma once

#include "proto/text.h"

typedef struct {
    nav_bytes rest;
    nav_bytes line; /* what is left of the current one */
    size_t number;
    nav_error *error;
} nav_lines;

nav_status nav_lines_open(nav_lines *lines, nav_bytes text, nav_error *error);
/* The next line as it stands, without its ending. */
nav_bytes nav_lines_take(nav_lines *lines);
/* Moves to the next line that is not blank, and trims it. False at the end. */
bool nav_lines_next(nav_lines *lines);
/* Empty at the end of the line. */
nav_bytes nav_lines_word(nav_lines *lines);
/* Whatever the case. */
bool nav_word_is(nav_bytes word, const char *text);
/* `what` names the number in an error. */
nav_status nav_lines_number(nav_lines *lines, const char *what, double least, bool whole, double *number);
/* Refuses anything more on the line. */
nav_status nav_lines_end(nav_lines *lines);

/* Puts a failure on the current line. */
static inline nav_status nav_on_line(const nav_lines *lines, nav_status status)
{
    if (status != NAV_OK && status != NAV_NO_MEMORY && status != NAV_TIMEOUT) {
        lines->error->line = lines->number ? lines->number : 1;
        lines->error->pointer[0] = '\0';
    }
    return status;
}

#define NAV_FAIL_ON_LINE(lines, status, ...) nav_on_line(lines, NAV_FAIL((lines)->error, status, __VA_ARGS__))

/* For printf's "%.*s": no more of a user's word than a message has room for. */
#define NAV_QUOTED(word) (int)((word).size < 40 ? (word).size : 40), (word).bytes
