#include "proto/json.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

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

nav_status nav_text_open(nav_bytes *text, nav_error *error)
{
    if (text->size >= 3 && memcmp(text->bytes, "\xEF\xBB\xBF", 3) == 0)
        *text = (nav_bytes){text->bytes + 3, text->size - 3};
    if (text->size > 0 && memchr(text->bytes, '\0', text->size < 4 ? text->size : 4)) {
        nav_error_describe(error, "the body is UTF-16 or binary; save it as UTF-8 text");
        error->line = 1;
        return NAV_MALFORMED;
    }
    return NAV_OK;
}

static nav_status make_string(void *text)
{
    return json_string(text) ? NAV_OK : NAV_INVALID;
}

bool nav_text_is_utf8(const char *text)
{
    const char *end = text;
    while (*end && (unsigned char)*end < 0x80)
        end++;
    nav_arena arena = {0};
    bool valid = !*end || nav_json_build(&arena, make_string, (void *)text) == NAV_OK;
    nav_arena_finish(&arena);
    return valid;
}

bool nav_text_to_number(nav_bytes text, double *number)
{
    char copy[64], *end;
    if (text.size == 0 || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    *number = strtod(copy, &end);
    return end == copy + text.size && isfinite(*number) && !strpbrk(copy, "xX");
}
