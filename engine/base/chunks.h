/*
 * An array of reference-counted chunks that is cheap to copy: the copy shares everything, and a change copies one
 * page of pointers and one chunk. Versions of maps and of tables are made of these.
 *
 * Any number of threads may read or copy an array that nobody changes.
 */
#pragma once

#include "engine/base/memory.h"

#include <stdint.h>

enum { NAV_PAGE_SHIFT = 8, NAV_PAGE_CHUNKS = 1 << NAV_PAGE_SHIFT };

/* The first member of every chunk. A chunk is one block, and owns nothing else. */
typedef struct {
    nav_refs refs;
    uint32_t size;
} nav_chunk;

/* What a map must know of all its chunks. Each page keeps its own, so an edit recounts only the pages it touched. */
typedef struct {
    size_t bytes, walkable, flagged;
    double min_cost, max_cost;
    double low[3], high[3];
} nav_tally;

typedef struct {
    nav_refs refs;
    bool tallied;
    nav_tally tally;
    nav_chunk *chunks[NAV_PAGE_CHUNKS];
} nav_chunk_page;

/* All zeros is an empty array. */
typedef struct {
    nav_chunk_page **pages;
    uint32_t count;
} nav_chunks;

/* `size` includes the header; the rest is not initialised. */
void *nav_chunk_create(size_t size);
void *nav_chunk_retain(const void *chunk);
void nav_chunk_release(const void *chunk);

/* `copy` is an empty array after a failure. */
nav_status nav_chunks_copy(nav_chunks *copy, const nav_chunks *source);
void nav_chunks_finish(nav_chunks *chunks);
/* New places hold NULL. */
nav_status nav_chunks_resize(nav_chunks *chunks, uint32_t count);

static inline const void *nav_chunks_get(const nav_chunks *chunks, uint32_t index)
{
    return chunks->pages[index >> NAV_PAGE_SHIFT]->chunks[index % NAV_PAGE_CHUNKS];
}

/* Takes over the caller's reference, also when it fails. */
nav_status nav_chunks_set(nav_chunks *chunks, uint32_t index, const void *chunk);

/* The chunk, copied first if it is shared or smaller than `size`. It must hold no pointers into itself. */
void *nav_chunks_edit(nav_chunks *chunks, uint32_t index, size_t size);

/* The first index from `from` on at which the two hold different chunks; the larger count if there is none. */
uint32_t nav_chunks_next_difference(const nav_chunks *a, const nav_chunks *b, uint32_t from);

/* Call before publishing the array. `add` may be NULL, to count bytes alone. */
nav_tally nav_chunks_tally(nav_chunks *chunks, void (*add)(const void *chunk, nav_tally *tally));
