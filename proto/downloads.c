/* Exports, pictures, outlines and whole fields: asked for as queries are, and given longer. */
#include "engine/tables/field/field.h"
#include "proto/formats/formats.h"
#include "proto/queries.h"
#include "proto/values.h"

#include <stdio.h>

#define AT(member) offsetof(nav_query, member)

enum { DOWNLOAD_TIMEOUT_MS = 120000 };

static const nav_member image_members[] = {
    {"table", &nav_text_type, AT(table)},
    {"from", &nav_place_type, AT(picture.path.from)},
    {"to", &nav_place_type, AT(picture.path.to)},
    {"algorithm", &nav_enum_type, AT(picture.path.algorithm), .names = nav_algorithm_names},
    {"smooth", &nav_enum_type, AT(picture.path.smooth), .names = nav_smoothing_names},
    {"snap", &nav_number_type, AT(picture.path.walker.snap)},
    {"bounds", &nav_flats_type, AT(picture.bounds), .min = 2, .max = 2},
    {"width", &nav_whole_type, AT(picture.width), .min = 1, .max = NAV_LARGEST_PICTURE},
    {"level", &nav_number_type, AT(picture.level), .min = -INFINITY},
    {"plain", &nav_flag_type, AT(picture.plain)},
    {.group = nav_freshness_members},
    {0},
};

static void set_download_defaults(nav_query *query)
{
    query->timeout_ms = DOWNLOAD_TIMEOUT_MS;
}

static void set_image_defaults(nav_query *query)
{
    set_download_defaults(query);
    query->picture = (nav_picture_query){nav_path_query_defaults(), .level = NAN};
}

static nav_status answer_export(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    return nav_write_document(out, context->map, context->scratch);
}

/* An FMM table's times as a NumPy file of float32. */
static nav_status answer_times(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    const nav_table *table = context->field;
    nav_scratch *scratch = context->scratch;
    /* Format 1.0: the magic, the header's length, and a header padded with spaces to a multiple of 64 bytes. */
    enum { PREAMBLE = 10, HEADER = 128 - PREAMBLE };
    nav_field_extent extent = nav_field_extent_of(table);
    if (extent.width == 0)
        return NAV_FAIL(error, NAV_UNSUPPORTED, "a %s has no cells to list times for; ask flow for points",
                        table->map->kind->noun);
    nav_view view;
    NAV_TRY(nav_field_open_view(table, scratch, &view));
    char header[HEADER], depth[16] = "";
    if (table->map->dimensions == 3)
        snprintf(depth, sizeof depth, "%d, ", extent.depth);
    snprintf(header, sizeof header, "{'descr': '<f4', 'fortran_order': False, 'shape': (%s%d, %d), }", depth,
             extent.height, extent.width);
    size_t row_size = (size_t)extent.width * sizeof(float);
    float *row = nav_arena_alloc(&scratch->arena, 1, row_size);
    if (!row || !nav_writer_reserve(out, PREAMBLE + HEADER + 1 + row_size * extent.height * extent.depth))
        return NAV_NO_MEMORY;
    nav_write_bytes(out, (const uint8_t[PREAMBLE]){0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER, 0}, PREAMBLE);
    nav_write_format(out, "%-*s\n", HEADER - 1, header);
    for (int z = 0; z < extent.depth; z++) {
        for (int y = 0; y < extent.height && nav_view_spend(&view, (size_t)extent.width); y++) {
            nav_field_read_row(table, &view, y, z, row);
            nav_write_bytes(out, row, row_size);
        }
    }
    NAV_TRY(view.status);
    return nav_writer_status(out);
}

static nav_status answer_geometry(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    return nav_write_geometry(out, context->map, context->scratch);
}

static nav_status answer_image(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    return nav_write_picture(out, context, &query->picture, error);
}

const nav_query_type nav_image_download = {"image.png", image_members, set_image_defaults, answer_image, true};
const nav_query_type nav_geometry_download = {"geometry", nav_freshness_members, set_download_defaults,
                                              answer_geometry};
const nav_query_type nav_export_download = {"export", nav_freshness_members, set_download_defaults, answer_export,
                                            true};
const nav_query_type nav_times_download = {"times.npy", nav_freshness_members, set_download_defaults, answer_times,
                                           true};
