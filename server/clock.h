/* Time, in seconds. Any thread may call. */
#pragma once

#include <time.h>
#include <uv.h>

/* Seconds for which the calling thread has run. It costs a system call. */
static inline double nav_thread_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Seconds on a clock that never goes back. */
static inline double nav_now(void)
{
    return (double)uv_hrtime() * 1e-9;
}
