/* libspng, on the counted allocator. One picture at a time on each thread. */
#pragma once

#include "engine/base/status.h"

#include <spng.h>

/* NULL when memory runs out. spng_ctx_free ends it. */
spng_ctx *nav_png_create(int flags);
/* What a result of libspng means to a client. */
nav_status nav_png_status(int result, nav_error *error);
