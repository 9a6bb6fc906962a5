/* What the formats' files share. */
#pragma once

#include "proto/formats/formats.h"

nav_status nav_read_movingai(nav_upload *upload);
nav_status nav_read_movingai3d(nav_upload *upload);
nav_status nav_read_dimacs(nav_upload *upload);
nav_status nav_read_polyanya(nav_upload *upload);
nav_status nav_read_obj(nav_upload *upload);
nav_status nav_read_csv(nav_upload *upload);
nav_status nav_read_tiled(nav_upload *upload);
nav_status nav_read_png(nav_upload *upload);

extern const nav_member nav_obj_options[], nav_tiled_options[], nav_png_options[];
/* Of the axis that may be up, and by nav_generation. Each ends in NULL. */
extern const char *const nav_up_names[], *const nav_generation_names[];
extern const char *const nav_overlay_list_names[]; /* by nav_overlay_type */

/* Decodes the options that were given, by the table in the format's row. */
nav_status nav_read_options(nav_upload *upload, const nav_member *members, void *out);
nav_status nav_refuse_xml(nav_upload *upload);

static inline bool nav_body_starts(const nav_upload *upload, const char *start)
{
    return upload->body.size >= strlen(start) && memcmp(upload->body.bytes, start, strlen(start)) == 0;
}

/* A document's "world", and what else is laid on its ground. */
typedef struct {
    nav_shape bounds, outline; /* one at most has points */
    double agent_radius;
    json_t *lists[NAV_LINK + 1]; /* by nav_overlay_type */
} nav_world_document;

extern const nav_type nav_world_type;

/* NULL if the world has none. */
static inline const nav_shape *nav_world_border(const nav_world_document *world)
{
    return world->outline.count ? &world->outline : world->bounds.count ? &world->bounds : NULL;
}

/* Where a document was applied as edits, which the client never wrote: takes "/edits/N" off the error's pointer. */
bool nav_take_edit_index(nav_error *error, size_t *index);
/* Lays it on upload->map. */
nav_status nav_read_world(nav_upload *upload, const nav_decoding *in, const nav_world_document *world);

nav_status nav_read_mesh_document(nav_upload *upload, const nav_decoding *in, json_t *document);
nav_status nav_read_stitch(nav_upload *upload, const nav_decoding *in, json_t *list, double weld, double max_climb);
nav_status nav_read_quadtree_document(nav_upload *upload, const nav_decoding *in, json_t *document);
nav_status nav_read_graph_document(nav_upload *upload, const nav_decoding *in, json_t *document);
nav_status nav_read_grid_document(nav_upload *upload, const nav_decoding *in, json_t *document);
nav_status nav_read_voxel_document(nav_upload *upload, const nav_decoding *in, json_t *document);
/* Each writes the members after "kind". */
nav_status nav_write_graph_document(nav_writer *out, const nav_map *map, nav_scratch *scratch);
nav_status nav_write_mesh_document(nav_writer *out, const nav_map *map, nav_scratch *scratch);
nav_status nav_write_lattice_document(nav_writer *out, const nav_map *map, nav_scratch *scratch);
/* The member "area", unless it is 0. */
void nav_write_area(nav_writer *out, const nav_areas *areas, nav_area area);
