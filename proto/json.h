/*
 * jansson trees that live in an arena, and end with it: never call json_decref. jansson crashes when an allocation
 * fails, so every call that makes a value goes through here, where a failure jumps out of it instead.
 */
#pragma once

#include "engine/base/arena.h"
#include "proto/text.h"

#include <jansson.h>

/* Once, before any thread uses JSON. */
void nav_json_setup(void);

/* Runs `make`, which may call jansson freely, but must own nothing that a jump out of it would leak. */
nav_status nav_json_build(nav_arena *arena, nav_status (*make)(void *context), void *context);
nav_status nav_json_parse(nav_arena *arena, nav_bytes text, json_t **value, nav_error *error);

/* NULL if it is absent or null, which mean the same. */
static inline json_t *nav_json_member(json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}
