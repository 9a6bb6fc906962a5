/* The body of a batch, which can hold a query of every type. */
#include "proto/batch.h"
#include "tests/fuzz/support.h"

enum { MOST_ASKED = 8 };

void fuzz_one(nav_bytes input)
{
    nav_arena arena = {0};
    nav_decoding in = {&arena, &fuzz.options.limits, &fuzz.error};
    json_t *body;
    nav_batch batch;
    if (fuzz_succeeded(nav_json_parse(&arena, input, &body, in.error)) &&
        fuzz_succeeded(nav_batch_decode(&in, body, &batch))) {
        for (size_t i = 0; i < json_array_size(batch.queries) && i < MOST_ASKED; i++) {
            json_t *item = json_array_get(batch.queries, i);
            const char *map;
            const nav_query_type *type;
            nav_query query;
            fuzz_begin();
            if (fuzz_succeeded(nav_batch_item_decode(&in, item, &map, &type)) &&
                fuzz_succeeded(nav_query_decode(&in, type, item, true, &query)))
                fuzz_ask(&query);
        }
    }
    nav_arena_finish(&arena);
}
