/* Who may do what. It does not change after start-up, so any thread may ask. */
#pragma once

#include "engine/base/memory.h"
#include "proto/json.h"

typedef enum { NAV_PROBE, NAV_READ, NAV_WRITE } nav_permission;

enum { NAV_LONGEST_TOKEN = 512 };

typedef struct {
    char text[NAV_LONGEST_TOKEN + 1]; /* padded with zeros */
    nav_permission permission;
} nav_token;

typedef struct {
    NAV_ARRAY(nav_token) tokens;
    bool open_to_all;
} nav_access;

/* `token_file` may be NULL. Finish the access whatever happens. */
nav_status nav_access_init(nav_access *access, const char *token_file, bool open_to_all, nav_error *error);
/* Adds the tokens of a file's text. */
nav_status nav_access_read_tokens(nav_access *access, nav_bytes text, nav_error *error);
void nav_access_finish(nav_access *access);

/* Without tokens, only this machine is served. */
static inline bool nav_access_is_local(const nav_access *access)
{
    return access->tokens.count == 0 && !access->open_to_all;
}

/* The headers are NULL where they are absent. */
nav_status nav_access_check(const nav_access *access, nav_permission needed, const char *host,
                            const char *authorization, nav_error *error);
