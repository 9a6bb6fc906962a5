#include "server/metrics.h"

#include <inttypes.h>

/* The zero after them stands for any other. */
static const int codes[NAV_HTTP_CODES] = {200, 201, 202, 204, 400, 401, 403, 404, 405, 409, 412, 413, 422, 503, 507};
static const double bounds[NAV_LATENCY_BUCKETS - 1] = {0.00005, 0.0001, 0.00025, 0.001, 0.0025, 0.01,
                                                       0.025,   0.1,    0.5,     2.5,   10};

void nav_metrics_count(nav_metrics *metrics, const char *route, int http, double seconds)
{
    nav_route_metrics *row = metrics->routes;
    for (; row + 1 < metrics->routes + NAV_MOST_ROUTES; row++) {
        const char *name = atomic_load_explicit(&row->name, memory_order_relaxed);
        if ((!name && atomic_compare_exchange_strong(&row->name, &name, route)) || name == route ||
            strcmp(name, route) == 0)
            break;
    }
    size_t code = 0, bucket = 0;
    while (codes[code] && codes[code] != http)
        code++;
    while (bucket < NAV_COUNT(bounds) && seconds > bounds[bucket])
        bucket++;
    atomic_fetch_add_explicit(&row->by_code[code], 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&row->by_latency[bucket], 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&row->microseconds, (uint64_t)(seconds * 1e6 + 0.5), memory_order_relaxed);
}

static void write_histogram(nav_route_metrics *row, nav_writer *out)
{
    static const char metric[] = "navd_request_duration_seconds";
    const char *route = row->name;
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < NAV_LATENCY_BUCKETS; bucket++) {
        count += row->by_latency[bucket];
        if (bucket < NAV_COUNT(bounds))
            nav_write_format(out, "%s_bucket{route=\"%s\",le=\"%g\"} %" PRIu64 "\n", metric, route, bounds[bucket],
                             count);
    }
    nav_write_format(out, "%s_bucket{route=\"%s\",le=\"+Inf\"} %" PRIu64 "\n", metric, route, count);
    nav_write_format(out, "%s_sum{route=\"%s\"} %.6f\n", metric, route, (double)row->microseconds * 1e-6);
    nav_write_format(out, "%s_count{route=\"%s\"} %" PRIu64 "\n", metric, route, count);
}

void nav_metrics_write(nav_metrics *metrics, nav_writer *out)
{
    nav_write(out, "# HELP navd_requests_total Requests answered.\n# TYPE navd_requests_total counter\n");
    for (nav_route_metrics *row = metrics->routes; row->name; row++)
        for (size_t code = 0; codes[code]; code++)
            if (row->by_code[code])
                nav_write_format(out, "navd_requests_total{route=\"%s\",status=\"%d\"} %" PRIu64 "\n", row->name,
                                 codes[code], row->by_code[code]);
    nav_write(out, "# HELP navd_request_duration_seconds From a request's last byte to its reply.\n"
                   "# TYPE navd_request_duration_seconds histogram\n");
    for (nav_route_metrics *row = metrics->routes; row->name; row++)
        write_histogram(row, out);
}

void nav_metrics_write_value(nav_writer *out, const char *name, const char *help, double value)
{
    const char *type = strstr(name, "_total") ? "counter" : "gauge";
    nav_write_format(out, "# HELP navd_%s %s\n# TYPE navd_%s %s\nnavd_%s %.15g\n", name, help, name, type, name, value);
}
