/* Maps from the bytes of a PUT or a file, and back to a document. A new format is a row in formats.c and a reader. */
#pragma once

#include "engine/base/parallel.h"
#include "engine/maps/map.h"
#include "proto/members.h"
#include "proto/writer.h"

typedef struct {
    nav_bytes body;
    const nav_limits *limits;
    nav_scratch *scratch;
    nav_error *error;
    nav_map *map;      /* the result, which the caller releases */
    const char *clone; /* or the name of the map to clone, in the scratch's arena */
    json_t *options;   /* the format's own, or NULL */
    nav_threads threads;
    /* Gives a reference to another map, which a document names. NULL if there are none. */
    nav_status (*find_map)(void *context, const char *name, const nav_map **map, nav_error *error);
    void *context;
} nav_upload;

typedef struct {
    const char *name, *ending;
    nav_status (*read)(nav_upload *upload);
    const nav_member *options; /* its URL parameters; NULL if it has none */
} nav_format;

/* Ends in a row of zeros. The first is the default. */
extern const nav_format nav_formats[];

/* NULL if no format has the file's ending. */
const nav_format *nav_format_of_file(const char *path);
/* *format comes in as the default, or NULL. The options' names are checked here, and their values by the reader. */
nav_status nav_format_of_request(const nav_decoding *in, nav_parameters parameters, const nav_format **format,
                                 json_t **options);

/* The members of a map's summary that only its kind has. */
void nav_write_kind_summary(nav_writer *out, const nav_map *map);
/* A document that gives the same costs when it is read again. */
nav_status nav_write_document(nav_writer *out, const nav_map *map, nav_scratch *scratch);
/* The members "world" and "links", if the map has any. */
nav_status nav_write_world(nav_writer *out, const nav_map *map);
