#include "proto/text.h"

#include "proto/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 63 };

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

/* jansson checks the text before it allocates, so to run out of memory is to pass. */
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
    bool valid = !*end || nav_json_build(&arena, make_string, (void *)text) != NAV_INVALID;
    nav_arena_finish(&arena);
    return valid;
}

static bool to_number(nav_bytes text, bool takes_comma, double *number)
{
    char copy[LONGEST_NUMBER + 1], *end;
    if (text.size == 0 || text.size > LONGEST_NUMBER)
        return false;
    memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    char *comma = takes_comma ? strchr(copy, ',') : NULL;
    if (comma)
        *comma = '.';
    *number = strtod(copy, &end) + 0.0; /* no negative zero */
    return end == copy + text.size && isfinite(*number) && !strpbrk(copy, "xX");
}

bool nav_text_to_number(nav_bytes text, double *number)
{
    return to_number(text, false, number);
}

bool nav_text_to_local_number(nav_bytes text, double *number)
{
    return to_number(text, true, number);
}
