/* The parts of a running navd. All are made before the first request, and outlive the last. */
#pragma once

#include "server/access.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/registry/registry.h"
#include "server/workers.h"

typedef struct nav_loop nav_loop;

typedef struct {
    const nav_options *options;
    nav_access access;
    nav_writer tls_cert, tls_key;
    nav_registry *registry;
    nav_workers *workers;
    nav_metrics metrics;
    nav_loop **loops;
    size_t loop_count;
    atomic_size_t connections, served; /* open sockets; those of them that are within the limit */
    atomic_bool draining;
} nav_server;
