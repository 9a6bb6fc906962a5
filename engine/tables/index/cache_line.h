#pragma once

#include <stdint.h>

enum { NAV_CACHE_LINE = 64 };

/* Where to begin in a block that has a line's worth of room to spare. */
static inline void *nav_first_whole_line(void *block)
{
    return (char *)block + -(uintptr_t)block % NAV_CACHE_LINE;
}
