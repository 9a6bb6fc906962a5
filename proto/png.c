#include "proto/png.h"

#include "engine/base/memory.h"

/* libspng reports zlib's lack of memory as damaged data, and passes over it in optional chunks. */
static _Thread_local bool ran_out;

static void *noted(void *block)
{
    ran_out |= !block;
    return block;
}

static void *allocate(size_t size)
{
    return noted(nav_alloc(1, size));
}

static void *resize(void *block, size_t size)
{
    return noted(nav_resize(block, 1, size));
}

static void *allocate_zeroed(size_t count, size_t size)
{
    return noted(nav_alloc_zeroed(count, size));
}

spng_ctx *nav_png_create(int flags)
{
    ran_out = false;
    return spng_ctx_new2(&(struct spng_alloc){allocate, resize, allocate_zeroed, nav_free}, flags);
}

nav_status nav_png_status(int result, nav_error *error)
{
    if (ran_out)
        return NAV_NO_MEMORY;
    if (result == SPNG_OK || result == SPNG_EOI)
        return NAV_OK;
    return NAV_FAIL(error, NAV_MALFORMED, "the PNG file is damaged or cut short: %s", spng_strerror(result));
}
