/* The rows of a grid's or a voxel map's document: strings of symbols or arrays of numbers, and their legend. */
#pragma once

#include "engine/maps/tiles/tile_map.h"
#include "proto/members.h"
#include "proto/writer.h"

/* What a symbol or a number stands for. A symbol's key is its UTF-8 bytes as a number. */
typedef struct {
    double key;
    nav_terrain terrain;
    bool blocked;
} nav_meaning;

typedef struct {
    nav_meaning *items;
    size_t count;
} nav_meanings;

/* The caller sets the first three, and releases `areas`. */
typedef struct {
    const nav_decoding *in;
    nav_scratch *scratch;
    json_t *legend;
    const nav_areas *areas;
    nav_meanings symbols, numbers;
    const char *cursors[NAV_BRICK_LAYER]; /* how far each text row of the current band has been read */
} nav_rows_reader;

nav_status nav_rows_read_legend(nav_rows_reader *reader);
/* Refuses rows that are not all of one length. */
nav_status nav_rows_measure(const nav_rows_reader *reader, json_t *rows, nav_voxel *size);
/* Puts a stretch of a row on a canvas, from its cell `first` on. A row's stretches come in order, to the same place. */
nav_status nav_rows_paint(nav_rows_reader *reader, json_t *row, int left, int width, nav_canvas *canvas,
                          unsigned first);

/* Writes rows of symbols while there are enough of those, else rows of numbers. Free `listed.items` afterwards. */
typedef struct {
    nav_writer *out;
    NAV_ARRAY(nav_meaning) listed; /* those in the legend, sorted. As numbers they are -1, -2..., which no cost is. */
    bool as_numbers;
} nav_rows_writer;

/* Comes first. Writes the member "legend" for the terrains of these tiles. */
nav_status nav_rows_write_legend(nav_rows_writer *rows, const nav_chunks *tiles, const nav_areas *areas);
void nav_rows_begin_row(const nav_rows_writer *rows);
void nav_rows_write_cells(const nav_rows_writer *rows, const nav_tile *tile, unsigned first, unsigned count);
void nav_rows_end_row(const nav_rows_writer *rows);
