/* A table's definition, and its build. */
#include "proto/tables.h"
#include "tests/fuzz/support.h"

void fuzz_one(nav_bytes input)
{
    nav_table_spec *spec;
    if (!fuzz_succeeded(nav_table_spec_decode(input, &fuzz.options.limits, &spec, &fuzz.error)))
        return;
    for (size_t i = 0; i < fuzz.maps.count; i++) {
        nav_table *table;
        nav_build build = fuzz_build();
        if (fuzz_succeeded(nav_table_build(spec, fuzz.maps.items[i].map, NULL, &build, &table, &fuzz.error)))
            nav_table_release(table);
    }
    nav_table_spec_release(spec);
}
