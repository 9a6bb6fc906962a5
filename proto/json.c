#include "proto/json.h"

#include <setjmp.h>

typedef struct {
    nav_arena *arena;
    jmp_buf escape;
} building;

static _Thread_local building *current;

static void *allocate(size_t size)
{
    void *block = nav_arena_alloc(current->arena, 1, size);
    if (!block)
        longjmp(current->escape, 1);
    return block;
}

static void leave_to_arena(void *block)
{
}

void nav_json_setup(void)
{
    json_object_seed(0);
    json_set_alloc_funcs(allocate, leave_to_arena);
}

nav_status nav_json_build(nav_arena *arena, nav_status (*make)(void *context), void *context)
{
    building scope;
    scope.arena = arena;
    current = &scope;
    if (setjmp(scope.escape)) {
        current = NULL;
        return NAV_NO_MEMORY;
    }
    nav_status status = make(context);
    current = NULL;
    return status;
}

typedef struct {
    nav_bytes text;
    json_t *value;
    json_error_t problem;
} parsing;

static nav_status parse(void *context)
{
    parsing *run = context;
    run->value = json_loadb(run->text.bytes, run->text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &run->problem);
    return NAV_OK;
}

nav_status nav_json_parse(nav_arena *arena, nav_bytes text, json_t **value, nav_error *error)
{
    NAV_TRY(nav_text_open(&text, error));
    if (text.size == 0)
        return NAV_FAIL(error, NAV_MALFORMED, "the body is empty, and should be a JSON object");
    parsing run = {.text = text};
    NAV_TRY(nav_json_build(arena, parse, &run));
    *value = run.value;
    if (run.value)
        return NAV_OK;
    nav_error_describe(error, "the body is not JSON at column %d: %s", run.problem.column, run.problem.text);
    error->line = run.problem.line > 0 ? (size_t)run.problem.line : 1;
    return NAV_MALFORMED;
}
