/* A token file, and the Host and Authorization headers. */
#include "tests/fuzz/support.h"

void fuzz_one(nav_bytes input)
{
    nav_access access = {0};
    const char *text = nav_arena_text(&fuzz.scratch.arena, input.bytes, input.size);
    REQUIRE(text);
    fuzz_succeeded(nav_access_check(&access, NAV_READ, text, NULL, &fuzz.error));
    if (fuzz_succeeded(nav_access_read_tokens(&access, input, &fuzz.error))) {
        char header[NAV_LONGEST_TOKEN + 8];
        const nav_token *token = access.tokens.items;
        snprintf(header, sizeof header, "Bearer %s", token->text);
        REQUIRE(nav_access_check(&access, token->permission, NULL, header, &fuzz.error) == NAV_OK);
        REQUIRE(nav_access_check(&access, NAV_READ, NULL, "Bearer ", &fuzz.error) == NAV_UNAUTHORIZED);
        fuzz_succeeded(nav_access_check(&access, NAV_WRITE, NULL, text, &fuzz.error));
    }
    nav_access_finish(&access);
}
