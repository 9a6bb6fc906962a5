/* How much of the machine a process may use, for the flags that are not given. */
#pragma once

typedef struct {
    double bytes, cores; /* infinite where nothing limits them */
} nav_allowance;

/*
 * The least limits of a control group and of all above it, as a container or a systemd unit sets them.
 * `membership` is /proc/self/cgroup, and `mount` is /sys/fs/cgroup.
 */
nav_allowance nav_group_allowance(const char *membership, const char *mount);
/* The least of this process's groups, its address space and the machine itself. */
nav_allowance nav_machine_allowance(void);
