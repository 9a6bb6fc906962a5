#include "server/machine.h"

#include "engine/geometry/point.h"
#include "server/files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <uv.h>

/* The first number of a group's file, over the second if there is one; infinite if there is no limit. */
static double read_limit(const char *mount, const char *group, const char *file)
{
    char path[PATH_MAX];
    nav_writer content = {0};
    nav_error unused;
    double limit = 0, period = 0;
    if (snprintf(path, sizeof path, "%s/%s/%s", mount, group, file) < (int)sizeof path &&
        nav_read_file(path, &content, &unused) == NAV_OK) {
        char *rest;
        limit = strtod(content.bytes, &rest);
        period = strtod(rest, NULL);
    }
    nav_free(content.bytes);
    return limit > 0 ? limit / nav_max(period, 1) : INFINITY;
}

static void keep_within(nav_allowance *allowance, const char *mount, const char *group)
{
    allowance->bytes = nav_min(allowance->bytes, read_limit(mount, group, "memory.max"));
    allowance->cores = nav_min(allowance->cores, read_limit(mount, group, "cpu.max"));
}

/* The path of the version 2 group without its first slash, so the root's is empty; or NULL. */
static char *own_group(char *lines)
{
    while (lines) {
        char *line = strsep(&lines, "\n");
        if (!strncmp(line, "0::/", 4))
            return line + 4;
    }
    return NULL;
}

nav_allowance nav_group_allowance(const char *membership, const char *mount)
{
    nav_allowance allowance = {read_limit(mount, "memory", "memory.limit_in_bytes"), INFINITY}; /* of version 1 */
    nav_writer content = {0};
    nav_error unused;
    char *group = nav_read_file(membership, &content, &unused) == NAV_OK ? own_group(content.bytes) : NULL;
    while (group && *group) {
        keep_within(&allowance, mount, group);
        char *slash = strrchr(group, '/');
        *(slash ? slash : group) = '\0';
    }
    keep_within(&allowance, mount, "");
    nav_free(content.bytes);
    return allowance;
}

nav_allowance nav_machine_allowance(void)
{
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    double bytes = nav_min((double)uv_get_total_memory(), (double)address_space.rlim_cur);
    nav_allowance group = nav_group_allowance("/proc/self/cgroup", "/sys/fs/cgroup");
    return (nav_allowance){nav_min(bytes, group.bytes), nav_min(uv_available_parallelism(), group.cores)};
}
