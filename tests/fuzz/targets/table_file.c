/* A saved table, whose checksum is known only after it has been read. The first two bytes choose its map and table. */
#include "tests/fuzz/support.h"

void fuzz_make_seeds(const char *corpus)
{
    for (size_t map = 0; map < fuzz.maps.count; map++) {
        for (size_t table = 0; table < fuzz.maps.items[map].table_count; table++) {
            nav_writer seed = {0};
            nav_sink sink = fuzz_sink(&seed);
            nav_write_bytes(&seed, (uint8_t[]){(uint8_t)map, (uint8_t)table}, 2);
            REQUIRE(nav_table_save(fuzz.maps.items[map].tables[table].table, &sink) == NAV_OK);
            fuzz_save_seed(corpus, &seed);
        }
    }
}

void fuzz_one(nav_bytes input)
{
    const uint8_t *choice = (const uint8_t *)input.bytes;
    if (input.size < 2 || choice[0] >= fuzz.maps.count || choice[1] >= fuzz.maps.items[choice[0]].table_count)
        return;
    const nav_table *model = fuzz.maps.items[choice[0]].tables[choice[1]].table;
    nav_bytes rest = {input.bytes + 2, input.size - 2};
    nav_source source = fuzz_source(&rest);
    nav_build build = fuzz_build();
    nav_table *table;
    if (nav_table_load(model->spec, model->map, &source, &build, &table) == NAV_OK)
        nav_table_release(table);
}
