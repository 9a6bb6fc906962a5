#include "server/process.h"

#include "engine/base/memory.h"
#include "engine/geometry/point.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BACKGROUND_NICENESS = 5 };

void nav_name_thread(const char *name)
{
    static _Thread_local const char *current;
    if (current != name)
        prctl(PR_SET_NAME, name);
    current = name;
}

void nav_become_background_thread(const char *name)
{
    id_t thread = (id_t)gettid();
    nav_name_thread(name);
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + BACKGROUND_NICENESS);
    nav_memory_leave_reserve();
}

void nav_memory_setup(size_t budget)
{
    nav_memory_set_budget(budget);
    /* Each repair frees megabytes that the next one wants again, and that would come back as page faults. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, (int)nav_min((double)budget / 32, 64 << 20));
}

bool nav_memory_is_tight(size_t more)
{
    return nav_memory_used() + more > nav_memory_budget() - nav_memory_budget() / 8;
}

/* Not uv_resident_set_memory: it closes its file behind ThreadSanitizer's back, which then reports false races. */
size_t nav_memory_resident(void)
{
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    bool known = fscanf(file, "%*u %zu", &pages) == 1;
    fclose(file);
    return known ? pages * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

/* Each thread's heap keeps what was freed below its last live block, so together they could hold several budgets. */
void nav_memory_trim(void)
{
    double slack = nav_clamp((double)nav_memory_budget() / 8, 16 << 20, 256 << 20);
    if ((double)nav_memory_resident() > (double)nav_memory_used() + slack)
        malloc_trim(0);
}
