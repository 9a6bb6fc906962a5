/* The body of a batch. Each of its queries is then decoded as queries.h says. */
#pragma once

#include "proto/queries.h"

typedef struct {
    json_t *queries;
    double timeout_ms; /* infinite if it was not given */
} nav_batch;

nav_status nav_batch_decode(const nav_decoding *in, json_t *body, nav_batch *batch);
/* By when, from the batch's arrival, a query of it must end. The default gives way to one that asks for more. */
double nav_batch_timeout_ms(const nav_batch *batch, const nav_query *query);
nav_status nav_batch_item_decode(const nav_decoding *in, json_t *item, const char **map, const nav_query_type **type);
