/* What the documents of grids and voxel maps share. */
#pragma once

#include "engine/maps/tiles/tile_map.h"
#include "proto/formats/internal.h"
#include "proto/formats/rows.h"

typedef struct {
    json_t *rows; /* or layers of them */
    nav_place size, origin;
    double cell_size, moves;
    nav_world_document world;
    nav_rows_reader reader;
} nav_lattice_document;

/* All but the rows. */
extern const nav_member nav_lattice_members[];

/* Release `reader.areas` afterwards. */
nav_lattice_document nav_lattice_defaults(const nav_decoding *in, nav_scratch *scratch, int dimensions);
/* Checks the members against each other, and reads the legend. With rows, the size is left for them to give. */
nav_status nav_lattice_check(nav_lattice_document *given, int dimensions, nav_layout *layout);
