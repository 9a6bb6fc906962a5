#pragma once

#include <uv.h>

/* Seconds on a clock that never goes back. */
static inline double nav_now(void)
{
    return (double)uv_hrtime() * 1e-9;
}
