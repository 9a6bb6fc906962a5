/* One JSON object a line, on standard error. Any thread may log. */
#pragma once

#include "proto/writer.h"

typedef struct {
    const char *name;
    const char *text; /* any bytes; if NULL, the field is the number */
    double number;
} nav_log_field;

void nav_log_fields(const char *level, const char *event, const nav_log_field *fields, size_t count);

#define NAV_LOG(level, event, ...)                                     \
    nav_log_fields(level, event, (const nav_log_field[]){__VA_ARGS__}, \
                   NAV_COUNT(((const nav_log_field[]){__VA_ARGS__})))
