/* The body of a PATCH, and the repair of the tables behind it. */
#include "proto/patch.h"
#include "tests/fuzz/support.h"

static void repair_tables(const nav_pin *pin, const nav_map *edited)
{
    for (size_t i = 0; i < pin->table_count; i++) {
        const nav_table *old = pin->tables[i].table;
        nav_table *repaired;
        nav_build build = fuzz_build();
        if (fuzz_succeeded(nav_table_build(old->spec, edited, old, &build, &repaired, &fuzz.error)))
            nav_table_release(repaired);
    }
}

void fuzz_one(nav_bytes input)
{
    for (const nav_pin *pin = fuzz.maps.items; pin < fuzz.maps.items + fuzz.maps.count; pin++) {
        nav_decoding in = fuzz_begin();
        nav_patch patch;
        nav_map *edited;
        nav_box changed;
        if (!fuzz_succeeded(nav_patch_decode(&in, input, &patch)))
            return;
        if (!fuzz_succeeded(nav_patch_apply(&patch, pin->map, in.limits, &fuzz.scratch, &edited, &changed, in.error)))
            continue;
        fuzz_check_map(edited);
        repair_tables(pin, edited);
        nav_map_release(edited);
    }
}
