/* The headers that guard a write. */
#include "server/registry/writes/turns.h"

#include <inttypes.h>
#include <stdio.h>

static bool etags_match(const char *header, uint64_t version)
{
    char tag[24];
    size_t length = (size_t)snprintf(tag, sizeof tag, "%" PRIu64, version);
    /* Without its quotes, which a shell so easily eats, or weakened by a proxy, a tag means the same. */
    while (version && *(header += strspn(header, " \t,\"W/"))) {
        size_t given = strcspn(header, " \t,\"");
        if ((given == 1 && *header == '*') || (given == length && memcmp(header, tag, length) == 0))
            return true;
        header += given;
    }
    return false;
}

nav_status nav_check_preconditions(const nav_change *change, uint64_t version, nav_error *error)
{
    if (change->if_match && version == 0)
        return NAV_FAIL(error, NAV_VERSION_MISMATCH, "If-Match was given, but there is no such map");
    if (change->if_match && !etags_match(change->if_match, version))
        return NAV_FAIL(error, NAV_VERSION_MISMATCH, "the map is at version %" PRIu64 ", which If-Match does not name",
                        version);
    if (change->if_none_match && etags_match(change->if_none_match, version))
        return NAV_FAIL(error, NAV_VERSION_MISMATCH,
                        "If-None-Match was given, but it is there already, at version %" PRIu64, version);
    return NAV_OK;
}
