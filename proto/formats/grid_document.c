/* Reads a grid from a JSON document. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/lattice.h"
#include "proto/values.h"

typedef struct {
    nav_lattice_document lattice;
    json_t *walls;
} grid_document;

static nav_status paint(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    nav_lattice_document *grid = context;
    for (int y = 0; y < size.y; y++) {
        size_t index = (size_t)corner.y + y;
        nav_status status =
            nav_rows_paint(&grid->reader, json_array_get(grid->rows, index), corner.x, size.x, canvas, y * NAV_TILE);
        NAV_TRY(nav_in_member(error, "rows", nav_in_item(error, index, status)));
    }
    return nav_scratch_spend(grid->reader.scratch, NAV_TILE_CELLS);
}

static nav_status add_walls(nav_upload *upload, const nav_decoding *in, json_t *walls)
{
    static const nav_member pair = {.type = &nav_cells_type, .min = 2, .max = 2};
    nav_error *error = upload->error;
    size_t count = json_array_size(walls);
    if (!json_is_array(walls))
        return NAV_FAIL(error, NAV_INVALID, "must be an array of pairs of cells");
    nav_edit *edits = nav_arena_alloc(in->arena, count, sizeof *edits);
    if (!edits)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        edits[i] = nav_edit_defaults(NAV_SET_WALL);
        NAV_TRY(nav_in_item(error, i, nav_cells_type.decode(in, &pair, json_array_get(walls, i), &edits[i].between)));
    }
    nav_map *walled;
    nav_box changed;
    nav_status status =
        nav_map_edit(upload->map, (nav_edits){edits, count}, upload->limits, upload->scratch, &walled, &changed, error);
    size_t index;
    if (status != NAV_OK && nav_take_edit_index(error, &index)) {
        error->pointer[0] = '\0'; /* the pair has no name here */
        return nav_in_item(error, index, status);
    }
    NAV_TRY(status);
    nav_map_release(upload->map);
    upload->map = walled;
    return NAV_OK;
}

/* The lattice over a world, whose first cell's corner is the low corner of the bounds. */
static nav_status cover_world(const nav_decoding *in, nav_lattice_document *grid, nav_box bounds)
{
    double across = nav_max(ceil((bounds.high.x - bounds.low.x) / grid->cell_size - 1e-9), 1);
    double down = nav_max(ceil((bounds.high.y - bounds.low.y) / grid->cell_size - 1e-9), 1);
    if (grid->origin.dimensions)
        return NAV_FAIL_AT(in->error, "origin", NAV_INVALID, "follows from the world's bounds, so leave it out");
    grid->size = (nav_place){.point = {across, down, 0}, .dimensions = 2};
    grid->origin.point = (nav_point){bounds.low.x + grid->cell_size / 2, bounds.low.y + grid->cell_size / 2, 0};
    return nav_in_member(in->error, "cell_size",
                         nav_limit_check(in->limits, NAV_LIMIT_CELLS, across * down, in->error));
}

static nav_status read_grid(nav_upload *upload, const nav_decoding *in, nav_lattice_document *grid, json_t *walls)
{
    const nav_shape *border = nav_world_border(&grid->world);
    if (border && !grid->rows && !grid->size.dimensions)
        NAV_TRY(cover_world(in, grid, border->bounds));
    nav_layout layout;
    NAV_TRY(nav_lattice_check(grid, 2, &layout));
    if (grid->rows)
        NAV_TRY(nav_in_member(in->error, "rows", nav_rows_measure(&grid->reader, grid->rows, &layout.size)));
    NAV_TRY(nav_grid_create(&layout, grid->rows ? paint : NULL, grid, &grid->reader.areas, in->limits, &upload->map,
                            in->error));
    NAV_TRY(walls ? nav_in_member(in->error, "walls", add_walls(upload, in, walls)) : NAV_OK);
    return nav_read_world(upload, in, &grid->world);
}

nav_status nav_read_grid_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"rows", &nav_json_type, offsetof(grid_document, lattice.rows)},
        {.group = nav_lattice_members, .offset = offsetof(grid_document, lattice)},
        {"walls", &nav_json_type, offsetof(grid_document, walls)},
        {0},
    };
    grid_document given = {nav_lattice_defaults(in, upload->scratch, 2)};
    NAV_TRY(nav_decode_object(in, members, document, &given));
    nav_status status = read_grid(upload, in, &given.lattice, given.walls);
    nav_chunk_release(given.lattice.reader.areas);
    return status;
}
