/* Rows of delimited text, through libcsv, with the line that each ends on. */
#pragma once

#include "engine/base/memory.h"
#include "proto/formats/lines.h"

#include <csv.h>

typedef struct {
    nav_lines lines; /* for its `rest`, `number` and `error` */
    struct csv_parser parser;
    NAV_ARRAY(char) text;     /* the row's fields, each ending in a NUL */
    NAV_ARRAY(size_t) starts; /* of each field in the text */
    bool complete, ran_out;
} nav_csv;

/* Starts on the lines that are left. All zeros, or a reader that has been used, may be started. */
void nav_csv_start(nav_csv *csv, nav_lines lines, char delimiter);
void nav_csv_finish(nav_csv *csv);

/* Moves to the next row that has something in it, if `found` says that there is one. */
nav_status nav_csv_next(nav_csv *csv, bool *found);
/* Trimmed, and ending in a NUL. Empty past the end of the row. */
nav_bytes nav_csv_field(const nav_csv *csv, size_t column);
