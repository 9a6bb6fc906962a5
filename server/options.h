/* The program's flags. Each can also be set by a variable: --max-memory by NAVD_MAX_MEMORY, and so on. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/limits.h"

#include <stdio.h>

typedef struct {
    const char **items;
    size_t count;
} nav_option_list;

typedef struct {
    const char *listen, *store, *token_file, *tls_cert, *tls_key;
    const char *copy_from, *copy_to; /* both, for `navd copy` */
    nav_option_list maps;            /* each NAME=FILE */
    uint64_t threads, http_threads, max_memory, max_connections, max_queue;
    uint64_t idle_timeout, request_timeout, write_timeout, build_timeout, store_timeout, unload_after; /* seconds */
    bool no_auth, no_index, log_requests, help, version;
    nav_limits limits;
    nav_arena arena;
} nav_options;

/* Finish the options whatever happens. */
nav_status nav_options_parse(nav_options *options, int argc, char **argv, nav_error *error);
void nav_options_finish(nav_options *options);
void nav_options_print_help(FILE *out);
