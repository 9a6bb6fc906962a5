/* A stored map, as it is before compression. */
#include "tests/fuzz/support.h"

void fuzz_make_seeds(const char *corpus)
{
    for (size_t i = 0; i < fuzz.maps.count; i++) {
        nav_writer seed = {0};
        nav_sink sink = fuzz_sink(&seed);
        REQUIRE(nav_map_save(fuzz.maps.items[i].map, &sink) == NAV_OK);
        fuzz_save_seed(corpus, &seed);
    }
}

void fuzz_one(nav_bytes input)
{
    nav_source source = fuzz_source(&input);
    nav_map *map = NULL;
    nav_writer document = {0};
    if (nav_map_load(&source, &map) == NAV_OK)
        fuzz_succeeded(nav_write_document(&document, map, &fuzz.scratch)); /* it walks the whole map */
    nav_free(document.bytes);
    nav_map_release(map);
}
