/* How large a job may be. Each refusal names the limit and the flag that raises it. */
#pragma once

#include "engine/base/status.h"

#include <stdint.h>

/* Name, flag, default, greatest setting, what it counts. */
#define NAV_LIMITS(X)                                                                               \
    X(NAV_LIMIT_MAP_BODY, "max-map-body", 256 << 20, 1ULL << 40, "bytes in the body of a map PUT")  \
    X(NAV_LIMIT_BODY, "max-body", 8 << 20, 1ULL << 29, "bytes in the body of a request")            \
    X(NAV_LIMIT_CELLS, "max-cells", 268435456, 1ULL << 30, "cells in a grid or voxel map")          \
    X(NAV_LIMIT_NODES, "max-nodes", 10000000, 1ULL << 29, "nodes in a graph")                       \
    X(NAV_LIMIT_POLYGONS, "max-polygons", 2000000, 1ULL << 26, "polygons in a mesh or quadtree")    \
    X(NAV_LIMIT_TABLE_NODES, "max-table-nodes", 16384, 65000, "nodes under a Floyd-Warshall table") \
    X(NAV_LIMIT_BATCH, "max-batch", 10000, 1ULL << 30, "queries in a batch")                        \
    X(NAV_LIMIT_EDITS, "max-edits", 100000, 1ULL << 30, "edits in a PATCH")                         \
    X(NAV_LIMIT_POINTS, "max-points", 100000, 1ULL << 30, "items in a list")                        \
    X(NAV_LIMIT_MATRIX, "max-matrix", 4000000, 1ULL << 30, "entries in a matrix or a reach")        \
    X(NAV_LIMIT_MAGNITUDE, "max-magnitude", 1000000000, 1000000000000ULL, "as the size of a coordinate or cost")

#define NAV_LIMIT_NAME(name, flag, preset, greatest, counts) name,
typedef enum { NAV_LIMITS(NAV_LIMIT_NAME) NAV_LIMIT_COUNT } nav_limit;

typedef struct {
    uint64_t most[NAV_LIMIT_COUNT];
} nav_limits;

typedef struct {
    const char *flag;
    uint64_t preset, greatest;
    const char *counts;
} nav_limit_rule;

extern const nav_limit_rule nav_limit_rules[NAV_LIMIT_COUNT];

nav_limits nav_limits_defaults(void);
/* The greatest settings: for data that was accepted once and must open whatever the flags say today. */
nav_limits nav_limits_widest(void);
void nav_limit_describe(const nav_limits *limits, nav_limit limit, double amount, nav_error *error);

static inline nav_status nav_limit_check(const nav_limits *limits, nav_limit limit, double amount, nav_error *error)
{
    if (amount <= (double)limits->most[limit])
        return NAV_OK;
    nav_limit_describe(limits, limit, amount, error);
    return NAV_TOO_LARGE;
}
