#include "engine/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void nav_error_clear(nav_error *error)
{
    error->detail[0] = error->pointer[0] = '\0';
    error->line = 0;
}

void nav_error_describe(nav_error *error, const char *format, ...)
{
    char detail[sizeof error->detail]; /* an argument may be the old detail */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    nav_error_clear(error);
    memcpy(error->detail, detail, strlen(detail) + 1);
}

void nav_error_prefix(nav_error *error, const char *member)
{
    char pointer[sizeof error->pointer];
    size_t length = 0;
    pointer[length++] = '/';
    for (; *member && length < sizeof pointer / 2; member++) {
        if (*member == '~' || *member == '/') {
            pointer[length++] = '~';
            pointer[length++] = *member == '~' ? '0' : '1';
        } else {
            pointer[length++] = *member;
        }
    }
    size_t rest = strnlen(error->pointer, sizeof pointer - length - 1);
    memcpy(pointer + length, error->pointer, rest);
    pointer[length + rest] = '\0';
    memcpy(error->pointer, pointer, length + rest + 1);
}

void nav_error_prefix_index(nav_error *error, size_t index)
{
    char text[24];
    snprintf(text, sizeof text, "%zu", index);
    nav_error_prefix(error, text);
}
