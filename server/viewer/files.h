/* The viewer's files and the schema, which embed.py compiles into the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} nav_embedded_file;

/* Ends in a row of zeros. */
extern const nav_embedded_file nav_embedded_files[];
