#include "engine/base/chunks.h"

#include <math.h>
#include <string.h>

static uint32_t pages_for(uint32_t count)
{
    return (count + NAV_PAGE_CHUNKS - 1) >> NAV_PAGE_SHIFT;
}

void *nav_chunk_create(size_t size)
{
    nav_chunk *chunk = size <= UINT32_MAX ? nav_alloc(1, size) : NULL;
    if (chunk) {
        atomic_init(&chunk->refs, 1);
        chunk->size = (uint32_t)size;
    }
    return chunk;
}

void *nav_chunk_retain(const void *chunk)
{
    nav_chunk *header = (nav_chunk *)chunk;
    if (header)
        nav_refs_add(&header->refs);
    return header;
}

void nav_chunk_release(const void *chunk)
{
    nav_chunk *header = (nav_chunk *)chunk;
    if (header && nav_refs_drop(&header->refs))
        nav_free(header);
}

static void release_page(nav_chunk_page *page)
{
    if (!nav_refs_drop(&page->refs))
        return;
    for (size_t i = 0; i < NAV_PAGE_CHUNKS; i++)
        nav_chunk_release(page->chunks[i]);
    nav_free(page);
}

static nav_chunk_page *create_page(void)
{
    nav_chunk_page *page = nav_alloc_zeroed(1, sizeof *page);
    if (page)
        atomic_init(&page->refs, 1);
    return page;
}

static nav_chunk **own_place(nav_chunks *chunks, uint32_t index)
{
    nav_chunk_page **page = &chunks->pages[index >> NAV_PAGE_SHIFT];
    if (!nav_refs_sole(&(*page)->refs)) {
        nav_chunk_page *copy = create_page();
        if (!copy)
            return NULL;
        for (size_t i = 0; i < NAV_PAGE_CHUNKS; i++)
            copy->chunks[i] = nav_chunk_retain((*page)->chunks[i]);
        release_page(*page);
        *page = copy;
    }
    (*page)->tallied = false;
    return &(*page)->chunks[index % NAV_PAGE_CHUNKS];
}

nav_status nav_chunks_copy(nav_chunks *copy, const nav_chunks *source)
{
    uint32_t pages = pages_for(source->count);
    *copy = (nav_chunks){.pages = nav_duplicate(source->pages, pages * sizeof(nav_chunk_page *))};
    if (!copy->pages)
        return NAV_NO_MEMORY;
    copy->count = source->count;
    for (uint32_t i = 0; i < pages; i++)
        nav_refs_add(&copy->pages[i]->refs);
    return NAV_OK;
}

void nav_chunks_finish(nav_chunks *chunks)
{
    for (uint32_t i = 0; i < pages_for(chunks->count); i++)
        release_page(chunks->pages[i]);
    nav_free(chunks->pages);
    *chunks = (nav_chunks){0};
}

nav_status nav_chunks_resize(nav_chunks *chunks, uint32_t count)
{
    while (chunks->count > count) {
        NAV_TRY(nav_chunks_set(chunks, chunks->count - 1, NULL));
        if (--chunks->count % NAV_PAGE_CHUNKS == 0)
            release_page(chunks->pages[chunks->count >> NAV_PAGE_SHIFT]);
    }
    uint32_t held = pages_for(chunks->count), needed = pages_for(count);
    if (needed > held) {
        nav_chunk_page **pages = nav_resize(chunks->pages, needed, sizeof(nav_chunk_page *));
        if (!pages)
            return NAV_NO_MEMORY;
        chunks->pages = pages;
        for (; held < needed; chunks->count = ++held << NAV_PAGE_SHIFT) {
            pages[held] = create_page();
            if (!pages[held])
                return NAV_NO_MEMORY;
        }
    }
    chunks->count = count;
    return NAV_OK;
}

nav_status nav_chunks_set(nav_chunks *chunks, uint32_t index, const void *chunk)
{
    nav_chunk **place = own_place(chunks, index);
    nav_chunk_release(place ? *place : chunk);
    if (!place)
        return NAV_NO_MEMORY;
    *place = (nav_chunk *)chunk;
    return NAV_OK;
}

void *nav_chunks_edit(nav_chunks *chunks, uint32_t index, size_t size)
{
    nav_chunk **place = own_place(chunks, index);
    if (!place)
        return NULL;
    nav_chunk *old = *place;
    if (nav_refs_sole(&old->refs) && old->size >= size)
        return old;
    nav_chunk *copy = nav_chunk_create(size > old->size ? size : old->size);
    if (!copy)
        return NULL;
    memcpy(copy + 1, old + 1, old->size - sizeof *old);
    nav_chunk_release(old);
    *place = copy;
    return copy;
}

uint32_t nav_chunks_next_difference(const nav_chunks *a, const nav_chunks *b, uint32_t from)
{
    uint32_t common = a->count < b->count ? a->count : b->count;
    while (from < common && nav_chunks_get(a, from) == nav_chunks_get(b, from)) {
        uint32_t page = from >> NAV_PAGE_SHIFT, next_page = (page + 1) << NAV_PAGE_SHIFT;
        from = a->pages[page] == b->pages[page] && next_page <= common ? next_page : from + 1;
    }
    return from;
}

static const nav_tally nothing = {
    .min_cost = INFINITY,
    .low = {INFINITY, INFINITY, INFINITY},
    .high = {-INFINITY, -INFINITY, -INFINITY},
};

static void tally_page(nav_chunk_page *page, void (*add)(const void *, nav_tally *))
{
    page->tally = nothing;
    page->tally.bytes = sizeof *page;
    const nav_chunk *last = NULL;
    for (size_t i = 0; i < NAV_PAGE_CHUNKS; i++) {
        const nav_chunk *chunk = page->chunks[i];
        if (!chunk)
            continue;
        if (chunk != last) /* plain ground is one chunk, many times over */
            page->tally.bytes += chunk->size;
        last = chunk;
        if (add)
            add(chunk, &page->tally);
    }
    page->tallied = true;
}

nav_tally nav_chunks_tally(nav_chunks *chunks, void (*add)(const void *chunk, nav_tally *tally))
{
    nav_tally sum = nothing;
    for (uint32_t i = 0; i < pages_for(chunks->count); i++) {
        if (!chunks->pages[i]->tallied)
            tally_page(chunks->pages[i], add);
        const nav_tally *part = &chunks->pages[i]->tally;
        sum.bytes += part->bytes;
        sum.walkable += part->walkable;
        sum.flagged += part->flagged;
        sum.min_cost = fmin(sum.min_cost, part->min_cost);
        sum.max_cost = fmax(sum.max_cost, part->max_cost);
        for (int axis = 0; axis < 3; axis++) {
            sum.low[axis] = fmin(sum.low[axis], part->low[axis]);
            sum.high[axis] = fmax(sum.high[axis], part->high[axis]);
        }
    }
    return sum;
}
