/*
 * jansson trees that live in an arena, and end with it: never call json_decref. jansson crashes when an allocation
 * fails, so every call that makes a value goes through here, where a failure jumps out of it instead.
 */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/status.h"

#include <jansson.h>

typedef struct {
    const char *bytes;
    size_t size;
} nav_bytes;

/* Once, before any thread uses JSON. */
void nav_json_setup(void);

/* Runs `make`, which may call jansson freely, but must own nothing that a jump out of it would leak. */
nav_status nav_json_build(nav_arena *arena, nav_status (*make)(void *context), void *context);
nav_status nav_json_parse(nav_arena *arena, nav_bytes text, json_t **value, nav_error *error);

/* Takes off the byte-order mark that Windows editors write, and refuses UTF-16 by name. */
nav_status nav_text_open(nav_bytes *text, nav_error *error);
bool nav_text_is_utf8(const char *text);
/* A finite decimal number, and nothing else. */
bool nav_text_to_number(nav_bytes text, double *number);
