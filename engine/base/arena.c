#include "engine/base/arena.h"

#include "engine/base/memory.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdint.h>
#include <string.h>

enum { ALIGNMENT = 16, FIRST_BLOCK = 960, LARGEST_BLOCK = 1 << 20, LARGEST_KEPT = 256 << 10 };

struct nav_arena_block {
    struct nav_arena_block *older;
    size_t size;
    alignas(ALIGNMENT) char data[];
};

static void use_block(nav_arena *arena, struct nav_arena_block *block)
{
    block->older = arena->blocks;
    arena->blocks = block;
    arena->next = block->data;
    arena->room = block->size;
    arena->bytes += block->size;
    ASAN_POISON_MEMORY_REGION(block->data, block->size);
}

void *nav_arena_alloc(nav_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded > arena->room || !arena->blocks) {
        size_t usual = arena->bytes < LARGEST_BLOCK ? 2 * arena->bytes + FIRST_BLOCK : LARGEST_BLOCK;
        size_t chosen = padded > usual ? padded : usual;
        struct nav_arena_block *block = nav_alloc(1, sizeof *block + chosen);
        if (!block)
            return NULL;
        block->size = chosen;
        use_block(arena, block);
    }
    void *given = arena->next;
    arena->next += padded;
    arena->room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(given, bytes);
    return given;
}

void *nav_arena_zeroed(nav_arena *arena, size_t count, size_t size)
{
    void *given = nav_arena_alloc(arena, count, size);
    return given ? memset(given, 0, count * size) : NULL;
}

void *nav_arena_make_room(nav_arena *arena, void *items, size_t count, size_t size)
{
    enum { FIRST_CAPACITY = 32 };
    if (count == 0)
        return nav_arena_alloc(arena, FIRST_CAPACITY, size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    void *larger = nav_arena_alloc(arena, 2 * count, size);
    return larger ? memcpy(larger, items, count * size) : NULL;
}

char *nav_arena_text(nav_arena *arena, const char *text, size_t length)
{
    char *copy = nav_arena_alloc(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void nav_arena_reset(nav_arena *arena)
{
    struct nav_arena_block *kept = arena->blocks && arena->blocks->size <= LARGEST_KEPT ? arena->blocks : NULL;
    if (kept)
        arena->blocks = kept->older;
    nav_arena_finish(arena);
    if (kept)
        use_block(arena, kept);
}

void nav_arena_finish(nav_arena *arena)
{
    while (arena->blocks) {
        struct nav_arena_block *block = arena->blocks;
        arena->blocks = block->older;
        nav_free(block);
    }
    *arena = (nav_arena){0};
}
