/* Many allocations that end together. All zeros is an empty arena. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct nav_arena_block *blocks;
    char *next;
    size_t room, bytes;
} nav_arena;

/* Each returns NULL when memory runs out. */
void *nav_arena_alloc(nav_arena *arena, size_t count, size_t size);
void *nav_arena_zeroed(nav_arena *arena, size_t count, size_t size);
/* For a list that grows in the arena: `items`, or a larger copy if `count` items fill it. */
void *nav_arena_make_room(nav_arena *arena, void *items, size_t count, size_t size);
/* Adds a terminating NUL. */
char *nav_arena_text(nav_arena *arena, const char *text, size_t length);

/* Appends to a struct of `items` and `count` that began empty and has only grown so. False when memory runs out. */
#define NAV_ARENA_PUSH(arena, list, ...)                                                                          \
    (((list)->items = nav_arena_make_room(arena, (list)->items, (list)->count, sizeof *(list)->items)) != NULL && \
     ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true))

/* Ends all allocations but keeps one modest block for the next use. */
void nav_arena_reset(nav_arena *arena);
void nav_arena_finish(nav_arena *arena);
