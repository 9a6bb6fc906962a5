#include "engine/tables/field/bands.h"

enum { LARGEST_RING = 4096 };

nav_status nav_bands_init(nav_bands *bands, double width, double longest_step)
{
    *bands = (nav_bands){.size = 2, .per_time = 1 / width, .number = -1};
    while (bands->size < LARGEST_RING && (double)bands->size < longest_step / width + 2)
        bands->size *= 2;
    bands->ring = nav_alloc_zeroed(bands->size, sizeof *bands->ring);
    return bands->ring ? NAV_OK : NAV_NO_MEMORY;
}

void nav_bands_finish(nav_bands *bands)
{
    for (size_t i = 0; bands->ring && i < bands->size; i++)
        nav_free(bands->ring[i].items);
    nav_free(bands->ring);
    nav_free(bands->later.items);
}

nav_status nav_bands_advance(nav_bands *bands, const nav_band **band)
{
    size_t mask = bands->size - 1;
    bands->queued -= bands->ring[bands->head].count;
    bands->ring[bands->head].count = 0;
    *band = NULL;
    if (bands->queued > 0) {
        size_t ahead = 1;
        while (bands->ring[(bands->head + ahead) & mask].count == 0)
            ahead++;
        bands->head = (bands->head + ahead) & mask;
        bands->number += (double)ahead;
    } else if (bands->later.count > 0) {
        bands->number = floor(bands->later.items->key * bands->per_time);
    } else {
        return NAV_OK;
    }
    while (bands->later.count > 0 && bands->later.items->key * bands->per_time - bands->number < (double)bands->size) {
        nav_heap_entry entry = nav_heap_pop(&bands->later);
        if (!nav_bands_push(bands, entry.node, (float)entry.key))
            return NAV_NO_MEMORY;
    }
    *band = &bands->ring[bands->head];
    return NAV_OK;
}
