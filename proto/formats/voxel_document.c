/* A voxel map as a JSON document. */
#include "engine/maps/voxel/voxel.h"
#include "proto/formats/internal.h"
#include "proto/formats/rows.h"
#include "proto/values.h"

typedef struct {
    json_t *layers;
    nav_place size, origin;
    double cell_size, moves;
    nav_world_document world;
    nav_rows_reader reader;
    nav_canvas *canvas;
} voxel_document;

static nav_status read_brick(void *context, nav_voxel corner, nav_voxel size, const nav_tile **brick, nav_error *error)
{
    voxel_document *given = context;
    nav_brick_clear(given->canvas, size);
    for (int z = corner.z; z < corner.z + size.z; z++) {
        for (int y = corner.y; y < corner.y + size.y; y++) {
            json_t *row = json_array_get(json_array_get(given->layers, (size_t)z), (size_t)y);
            nav_status status =
                nav_rows_paint(&given->reader, row, corner.x, size.x, given->canvas, nav_voxel_in_brick(0, y, z));
            NAV_TRY(
                nav_in_member(error, "layers", nav_in_item(error, (size_t)z, nav_in_item(error, (size_t)y, status))));
        }
    }
    NAV_TRY(nav_scratch_spend(given->reader.scratch, NAV_TILE_CELLS));
    *brick = nav_brick_pack(given->canvas);
    return *brick ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status measure_layers(const voxel_document *given, nav_voxel *size, nav_error *error)
{
    size_t depth = json_array_size(given->layers);
    if (depth == 0)
        return NAV_FAIL(error, NAV_INVALID, "must be an array of at least one layer, which is an array of rows");
    for (size_t z = 0; z < depth; z++) {
        nav_cell layer;
        NAV_TRY(nav_in_item(error, z, nav_rows_measure(&given->reader, json_array_get(given->layers, z), &layer)));
        if (z > 0 && (layer.x != size->x || layer.y != size->y))
            return nav_in_item(error, z,
                               NAV_FAIL(error, NAV_INVALID, "is %d by %d cells, but the first layer is %d by %d",
                                        layer.x, layer.y, size->x, size->y));
        *size = (nav_voxel){layer.x, layer.y, (int32_t)nav_min((double)depth, INT32_MAX)};
    }
    return NAV_OK;
}

static nav_status read_size(nav_place given, const nav_limits *limits, nav_voxel *size, nav_error *error)
{
    nav_point at = given.point;
    if (nav_min(at.x, nav_min(at.y, at.z)) < 1 || at.x != floor(at.x) || at.y != floor(at.y) || at.z != floor(at.z))
        return NAV_FAIL(error, NAV_INVALID, "must be three whole numbers, [w,h,d], each at least 1");
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_CELLS, at.x * at.y * at.z, error));
    *size = (nav_voxel){(int32_t)at.x, (int32_t)at.y, (int32_t)at.z};
    return NAV_OK;
}

static nav_status read_voxels(nav_upload *upload, voxel_document *given)
{
    nav_error *error = upload->error;
    if (!given->size.dimensions == !given->layers)
        return NAV_FAIL_AT(error, "layers", NAV_INVALID, "a voxel map has one of \"layers\" and \"size\"");
    if (given->origin.dimensions == 2)
        return NAV_FAIL_AT(error, "origin", NAV_INVALID, "must be three numbers, [x,y,z]");
    if (given->moves != 6 && given->moves != 26)
        return NAV_FAIL_AT(error, "moves", NAV_INVALID, "must be 6 or 26");
    if (nav_world_border(&given->world))
        return NAV_FAIL_AT(error, "world", NAV_UNSUPPORTED,
                           "a voxel map's size is its border; give only obstacles and regions");
    nav_layout layout = {.origin = given->origin.point, .cell_size = given->cell_size, .moves = (int)given->moves};
    NAV_TRY(nav_in_member(error, "legend", nav_rows_read_legend(&given->reader)));
    if (given->layers)
        NAV_TRY(nav_in_member(error, "layers", measure_layers(given, &layout.size, error)));
    else
        NAV_TRY(nav_in_member(error, "size", read_size(given->size, upload->limits, &layout.size, error)));
    given->canvas = nav_arena_alloc(&upload->scratch->arena, 1, sizeof *given->canvas);
    if (!given->canvas)
        return NAV_NO_MEMORY;
    NAV_TRY(nav_voxels_create(&layout, given->layers ? read_brick : NULL, given, &given->reader.areas, upload->limits,
                              &upload->map, error));
    return nav_read_world(upload, given->reader.in, &given->world);
}

nav_status nav_read_voxel_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"layers", &nav_json_type, offsetof(voxel_document, layers)},
        {"size", &nav_point_type, offsetof(voxel_document, size)},
        {"legend", &nav_json_type, offsetof(voxel_document, reader.legend)},
        {"origin", &nav_point_type, offsetof(voxel_document, origin)},
        {"cell_size", &nav_number_type, offsetof(voxel_document, cell_size), .above_min = true, .is_magnitude = true},
        {"moves", &nav_whole_type, offsetof(voxel_document, moves)},
        {"world", &nav_world_type, offsetof(voxel_document, world)},
        {0},
    };
    voxel_document given = {.cell_size = 1, .moves = 26, .reader = {.in = in, .scratch = upload->scratch}};
    NAV_TRY(nav_decode_object(in, members, document, &given));
    nav_status status = read_voxels(upload, &given);
    nav_chunk_release(given.reader.areas);
    return status;
}

static nav_status write_layers(nav_rows_writer *rows, const nav_voxels *voxels, nav_scratch *scratch)
{
    const nav_chunks *ground = nav_ground_tiles(voxels);
    nav_voxel size = voxels->layout.size;
    NAV_TRY(nav_rows_write_legend(rows, ground, voxels->map.areas));
    nav_write(rows->out, ",\"layers\":[");
    for (int z = 0; z < size.z; z++) {
        nav_write(rows->out, z ? ",[" : "[");
        for (int y = 0; y < size.y && !rows->out->failed; y++) {
            NAV_TRY(nav_scratch_spend(scratch, (size_t)size.x));
            nav_rows_begin_row(rows);
            for (int x = 0; x < size.x; x += NAV_BRICK)
                nav_rows_write_cells(rows, nav_chunks_get(ground, nav_brick_index(voxels, x, y, z)),
                                     nav_voxel_in_brick(x, y, z),
                                     (unsigned)nav_tile_size(voxels, (nav_voxel){x, y, z}).x);
            nav_rows_end_row(rows);
        }
        nav_write(rows->out, "]");
    }
    nav_write(rows->out, "]");
    return NAV_OK;
}

static bool is_empty_space(const nav_voxels *voxels)
{
    const nav_chunks *ground = nav_ground_tiles(voxels);
    double open = 0;
    for (uint32_t index = 0; index < ground->count; index++) {
        const nav_tile *brick = nav_chunks_get(ground, index);
        if (brick && brick->terrain_count == 1 && brick->terrains->cost == 1 && !brick->terrains->area)
            open += brick->open_count;
    }
    return open == (double)voxels->layout.size.x * voxels->layout.size.y * voxels->layout.size.z;
}

nav_status nav_write_voxel_document(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    const nav_voxels *voxels = nav_voxels_of(map);
    nav_write_key(out, "origin");
    nav_write_point(out, voxels->layout.origin, 3);
    nav_write_key(out, "cell_size");
    nav_write_number(out, voxels->layout.cell_size);
    nav_write_key(out, "moves");
    nav_write_count(out, (uint64_t)voxels->layout.moves);
    if (is_empty_space(voxels)) {
        nav_voxel size = voxels->layout.size;
        nav_write_format(out, ",\"size\":[%d,%d,%d]", size.x, size.y, size.z);
        return NAV_OK;
    }
    nav_rows_writer rows = {.out = out};
    nav_status status = write_layers(&rows, voxels, scratch);
    nav_free(rows.listed.items);
    return status;
}
