/* How a call fails: a status for programs and, where the caller passes a nav_error, a message for people. */
#pragma once

#include <stddef.h>

/* Name, stable code, HTTP status. */
#define NAV_STATUSES(X)                                  \
    X(NAV_OK, "ok", 200)                                 \
    X(NAV_MALFORMED, "malformed", 400)                   \
    X(NAV_INVALID, "invalid", 400)                       \
    X(NAV_UNAUTHORIZED, "unauthorized", 401)             \
    X(NAV_FORBIDDEN, "forbidden", 403)                   \
    X(NAV_NOT_FOUND, "not_found", 404)                   \
    X(NAV_METHOD_NOT_ALLOWED, "method_not_allowed", 405) \
    X(NAV_EXISTS, "exists", 409)                         \
    X(NAV_WOULD_DISCONNECT, "would_disconnect", 409)     \
    X(NAV_VERSION_MISMATCH, "version_mismatch", 412)     \
    X(NAV_TOO_LARGE, "too_large", 413)                   \
    X(NAV_UNKNOWN_ID, "unknown_id", 422)                 \
    X(NAV_UNSUPPORTED, "unsupported", 422)               \
    X(NAV_KEY_REUSED, "key_reused", 422)                 \
    X(NAV_OVERLOADED, "overloaded", 503)                 \
    X(NAV_TIMEOUT, "timeout", 503)                       \
    X(NAV_STORE_UNAVAILABLE, "store_unavailable", 503)   \
    X(NAV_NO_MEMORY, "out_of_memory", 507)               \
    X(NAV_STORE_FULL, "store_full", 507)

#define NAV_STATUS_NAME(name, code, http) name,
typedef enum { NAV_STATUSES(NAV_STATUS_NAME) } nav_status;

/* NAV_NO_MEMORY and NAV_TIMEOUT may come without a detail: they mean the same wherever they arise. */
typedef struct {
    char detail[320];
    char pointer[160]; /* a JSON pointer to the input at fault, or empty */
    size_t line;       /* from 1; 0 if none */
} nav_error;

#define NAV_TRY(call)              \
    do {                           \
        nav_status tried = (call); \
        if (tried != NAV_OK)       \
            return tried;          \
    } while (0)

#define NAV_COUNT(array) (sizeof(array) / sizeof((array)[0]))

void nav_error_clear(nav_error *error);
void nav_error_describe(nav_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void nav_error_prefix(nav_error *error, const char *member);
void nav_error_prefix_index(nav_error *error, size_t index);

/* Describes a failure and evaluates to its status. */
#define NAV_FAIL(error, status, ...) (nav_error_describe(error, __VA_ARGS__), (status))

/* The pointer grows from the inside out as a failure returns, so that success pays nothing for it. */
static inline nav_status nav_in_member(nav_error *error, const char *member, nav_status status)
{
    if (status != NAV_OK && status != NAV_NO_MEMORY && status != NAV_TIMEOUT)
        nav_error_prefix(error, member);
    return status;
}

static inline nav_status nav_in_item(nav_error *error, size_t index, nav_status status)
{
    if (status != NAV_OK && status != NAV_NO_MEMORY && status != NAV_TIMEOUT)
        nav_error_prefix_index(error, index);
    return status;
}

#define NAV_FAIL_AT(error, member, status, ...) nav_in_member(error, member, NAV_FAIL(error, status, __VA_ARGS__))
