/* What the formats' files share. */
#pragma once

#include "proto/formats/formats.h"

nav_status nav_read_movingai(nav_upload *upload);
nav_status nav_read_dimacs(nav_upload *upload);

nav_status nav_read_graph_document(nav_upload *upload, const nav_decoding *in, json_t *document);
nav_status nav_read_grid_document(nav_upload *upload, const nav_decoding *in, json_t *document);
/* Each writes the members after "kind". */
nav_status nav_write_graph_document(nav_writer *out, const nav_map *map, nav_scratch *scratch);
nav_status nav_write_grid_document(nav_writer *out, const nav_map *map, nav_scratch *scratch);
