#include "proto/batch.h"

enum { BATCH_TIMEOUT_MS = 60000 };

nav_status nav_batch_decode(const nav_decoding *in, json_t *body, nav_batch *batch)
{
    static const nav_member members[] = {
        {"queries", &nav_json_type, offsetof(nav_batch, queries), .required = true},
        {"timeout_ms", &nav_number_type, offsetof(nav_batch, timeout_ms), .max = NAV_LONGEST_TIMEOUT_MS},
        {0},
    };
    *batch = (nav_batch){.timeout_ms = INFINITY};
    NAV_TRY(nav_decode_object(in, members, body, batch));
    if (!json_is_array(batch->queries))
        return NAV_FAIL_AT(in->error, "queries", NAV_INVALID, "must be an array");
    double count = (double)json_array_size(batch->queries);
    return nav_in_member(in->error, "queries", nav_limit_check(in->limits, NAV_LIMIT_BATCH, count, in->error));
}

double nav_batch_timeout_ms(const nav_batch *batch, const nav_query *query)
{
    return isfinite(batch->timeout_ms) ? batch->timeout_ms : nav_max(BATCH_TIMEOUT_MS, query->timeout_ms);
}

nav_status nav_batch_item_decode(const nav_decoding *in, json_t *item, const char **map, const nav_query_type **type)
{
    NAV_TRY(nav_query_type_decode(in, item, type));
    *map = json_string_value(json_object_get(item, "map"));
    return *map ? NAV_OK : NAV_FAIL_AT(in->error, "map", NAV_INVALID, "must be the name of a map");
}
