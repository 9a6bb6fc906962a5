/* Counts requests for Prometheus. Labels come from our own tables, never from a client. Any thread may call. */
#pragma once

#include "proto/writer.h"

enum { NAV_MOST_ROUTES = 64, NAV_LATENCY_BUCKETS = 12, NAV_HTTP_CODES = 16 };

typedef struct {
    _Atomic(const char *) name;
    _Atomic uint64_t by_code[NAV_HTTP_CODES], by_latency[NAV_LATENCY_BUCKETS], microseconds;
} nav_route_metrics;

/* All zeros is ready for use. */
typedef struct {
    nav_route_metrics routes[NAV_MOST_ROUTES];
} nav_metrics;

/* `route` is a string constant. */
void nav_metrics_count(nav_metrics *metrics, const char *route, int http, double seconds);
void nav_metrics_write(nav_metrics *metrics, nav_writer *out);
/* A counter if its name ends in _total, and otherwise a gauge. */
void nav_metrics_write_value(nav_writer *out, const char *name, const char *help, double value);
