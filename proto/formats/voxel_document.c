/* Reads a voxel map from a JSON document. */
#include "engine/maps/voxel/voxel.h"
#include "proto/formats/lattice.h"

typedef struct {
    nav_lattice_document lattice;
    nav_canvas *canvas;
} voxel_document;

static nav_status read_brick(void *context, nav_voxel corner, nav_voxel size, const nav_tile **brick, nav_error *error)
{
    nav_lattice_document *given = &((voxel_document *)context)->lattice;
    nav_canvas *canvas = ((voxel_document *)context)->canvas;
    nav_brick_clear(canvas, size);
    for (int z = corner.z; z < corner.z + size.z; z++) {
        for (int y = corner.y; y < corner.y + size.y; y++) {
            json_t *row = json_array_get(json_array_get(given->rows, (size_t)z), (size_t)y);
            nav_status status =
                nav_rows_paint(&given->reader, row, corner.x, size.x, canvas, nav_voxel_in_brick(0, y, z));
            NAV_TRY(
                nav_in_member(error, "layers", nav_in_item(error, (size_t)z, nav_in_item(error, (size_t)y, status))));
        }
    }
    NAV_TRY(nav_scratch_spend(given->reader.scratch, NAV_TILE_CELLS));
    *brick = nav_brick_pack(canvas);
    return *brick ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status measure_layers(const nav_lattice_document *given, nav_voxel *size, nav_error *error)
{
    size_t depth = json_array_size(given->rows);
    if (depth == 0)
        return NAV_FAIL(error, NAV_INVALID, "must be an array of at least one layer, which is an array of rows");
    for (size_t z = 0; z < depth; z++) {
        nav_voxel layer;
        NAV_TRY(nav_in_item(error, z, nav_rows_measure(&given->reader, json_array_get(given->rows, z), &layer)));
        if (z > 0 && (layer.x != size->x || layer.y != size->y))
            return nav_in_item(error, z,
                               NAV_FAIL(error, NAV_INVALID, "is %d by %d cells, but the first layer is %d by %d",
                                        layer.x, layer.y, size->x, size->y));
        *size = (nav_voxel){layer.x, layer.y, (int32_t)nav_min((double)depth, INT32_MAX)};
    }
    return NAV_OK;
}

static nav_status read_voxels(nav_upload *upload, const nav_decoding *in, voxel_document *voxels)
{
    nav_lattice_document *given = &voxels->lattice;
    if (nav_world_border(&given->world))
        return NAV_FAIL_AT(in->error, "world", NAV_UNSUPPORTED,
                           "a voxel map's size is its border; give only obstacles and regions");
    nav_layout layout;
    NAV_TRY(nav_lattice_check(given, 3, &layout));
    if (given->rows)
        NAV_TRY(nav_in_member(in->error, "layers", measure_layers(given, &layout.size, in->error)));
    voxels->canvas = nav_arena_alloc(in->arena, 1, sizeof *voxels->canvas);
    if (!voxels->canvas)
        return NAV_NO_MEMORY;
    NAV_TRY(nav_voxels_create(&layout, given->rows ? read_brick : NULL, voxels, &given->reader.areas, in->limits,
                              &upload->map, in->error));
    return nav_read_world(upload, in, &given->world);
}

nav_status nav_read_voxel_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"layers", &nav_json_type, offsetof(voxel_document, lattice.rows)},
        {.group = nav_lattice_members, .offset = offsetof(voxel_document, lattice)},
        {0},
    };
    voxel_document given = {nav_lattice_defaults(in, upload->scratch, 3)};
    NAV_TRY(nav_decode_object(in, members, document, &given));
    nav_status status = read_voxels(upload, in, &given);
    nav_chunk_release(given.lattice.reader.areas);
    return status;
}
