/* The queue of a march: cells by their time, in bands of equal width. Times beyond the ring wait in a heap. */
#pragma once

#include "engine/base/heap.h"

typedef struct {
    uint32_t cell;
    float time;
} nav_arrival;

typedef NAV_ARRAY(nav_arrival) nav_band;

typedef struct {
    nav_band *ring;
    size_t size, head, queued; /* `size` is a power of two; `queued` leaves out the heap */
    double per_time;           /* bands in a unit of time */
    double number;             /* of the band at the head */
    nav_heap later;
} nav_bands;

/* `longest_step` is how far ahead of the head most times will be. Finish the queue whatever happens. */
nav_status nav_bands_init(nav_bands *bands, double width, double longest_step);
void nav_bands_finish(nav_bands *bands);
/* Drops the band at the head and gives the next that holds anything, or NULL. It stays put while more are pushed. */
nav_status nav_bands_advance(nav_bands *bands, const nav_band **band);

/* For a time in a later band than the head's. False when memory runs out. */
static inline bool nav_bands_push(nav_bands *bands, uint32_t cell, float time)
{
    double ahead = time * bands->per_time - bands->number;
    if (ahead >= (double)(int64_t)bands->size)
        return nav_heap_push(&bands->later, time, cell);
    nav_band *band = &bands->ring[(bands->head + (size_t)(int64_t)ahead) & (bands->size - 1)];
    bands->queued++;
    return NAV_PUSH(band, (nav_arrival){cell, time});
}
