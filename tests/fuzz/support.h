/*
 * What the fuzz targets share. Inputs are tried on every map of seeds/map, each with every table of seeds/table that
 * it can have, so a new kind of map or table is covered by adding a seed.
 */
#pragma once

#include "proto/formats/formats.h"
#include "server/server.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                           \
    do {                                                                             \
        if (!(condition)) {                                                          \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
            abort();                                                                 \
        }                                                                            \
    } while (0)

typedef struct {
    nav_options options;
    nav_server server;
    nav_scratch scratch; /* its deadline counts work, so that a run can be repeated */
    nav_error error;
    NAV_ARRAY(nav_pin) maps;
} fuzz_bench;

extern fuzz_bench fuzz;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Each target's own. */
void fuzz_one(nav_bytes input);
/* A target whose inputs are binary may define this, and make its seeds with fuzz_save_seed. */
void fuzz_make_seeds(const char *corpus);
void fuzz_save_seed(const char *corpus, nav_writer *seed);

/* Resets the scratch, its deadline and the error, for the next piece of work. */
nav_decoding fuzz_begin(void);
nav_build fuzz_build(void);
nav_sink fuzz_sink(nav_writer *out);
nav_source fuzz_source(nav_bytes *rest);

/* A failure must make a problem that is valid JSON and says something. Returns whether it is NAV_OK. */
bool fuzz_succeeded(nav_status status);
/* Begins a job. Whether the body's size is odd picks among the format's options. */
nav_upload fuzz_upload(const nav_format *format, nav_bytes body);
/* A map must come back the same from its snapshot, and PUT must take its export. */
void fuzz_check_map(const nav_map *map);
/* Asks every seed map, and requires valid JSON of each answer. The query must not live in the scratch. */
void fuzz_ask(const nav_query *query);
