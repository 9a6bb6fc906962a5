/*
 * Linked into a second build of the server, so that tests can fail its allocations and hold its threads still.
 * They do so through a shared file, named by NAVD_FAULTS; tests/api/faults.py is the other side.
 */
#include "engine/base/memory.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct {
    _Atomic int64_t counted;            /* allocations since the test set it to 0 */
    _Atomic int64_t fail_from, fail_to; /* those with these numbers fail, from 1 */
    _Atomic int64_t starved, held;      /* roles whose allocations all fail, and all wait */
    _Atomic int64_t waiting;            /* threads that are being held */
} * control;

static int64_t role_of_thread(void)
{
    static const char *const roles[] = {"navd-builder", "navd-writer", "navd-worker", "navd-indexer", "navd-loop"};
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    for (size_t i = 0; i < NAV_COUNT(roles); i++)
        if (strcmp(name, roles[i]) == 0)
            return (int64_t)i + 1;
    return -1;
}

static bool veto(void)
{
    if (control->held && control->held == role_of_thread()) {
        control->waiting++;
        while (control->held == role_of_thread())
            usleep(1000);
        control->waiting--;
    }
    int64_t number = ++control->counted;
    return (number >= control->fail_from && number <= control->fail_to) ||
           (control->starved && control->starved == role_of_thread());
}

__attribute__((constructor)) static void attach(void)
{
    const char *path = getenv("NAVD_FAULTS");
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (control == MAP_FAILED) {
        perror("NAVD_FAULTS");
        _exit(EXIT_FAILURE);
    }
    close(file);
    nav_memory_set_veto(veto);
}

/* Unlike a leak checker, this also sees what is still reachable, and works in every build. */
__attribute__((destructor)) static void check_all_freed(void)
{
    if (nav_memory_used() > 0) {
        fprintf(stderr, "%zu bytes were never freed\n", nav_memory_used());
        _exit(EXIT_FAILURE);
    }
}
