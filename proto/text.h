/* Text as it comes in a body or a URL. */
#pragma once

#include "engine/base/status.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *bytes;
    size_t size;
} nav_bytes;

/* Takes off the byte-order mark that Windows editors write, and refuses UTF-16 by name. */
nav_status nav_text_open(nav_bytes *text, nav_error *error);
bool nav_text_is_utf8(const char *text);
/* A finite decimal number, and nothing else. */
bool nav_text_to_number(nav_bytes text, double *number);
/* The same with a decimal point or a decimal comma. */
bool nav_text_to_local_number(nav_bytes text, double *number);
