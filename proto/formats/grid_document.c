/* Reads a grid from a JSON document. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"
#include "proto/formats/rows.h"
#include "proto/values.h"

#include <stdlib.h>

typedef struct {
    json_t *rows, *walls;
    nav_cell size;
    nav_point origin;
    double cell_size, moves;
    nav_world_document world;
    nav_rows_reader reader;
} grid_document;

static nav_status paint(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    grid_document *grid = context;
    for (int y = 0; y < size.y; y++) {
        size_t index = (size_t)corner.y + y;
        nav_status status =
            nav_rows_paint(&grid->reader, json_array_get(grid->rows, index), corner.x, size.x, canvas, y * NAV_TILE);
        NAV_TRY(nav_in_member(error, "rows", nav_in_item(error, index, status)));
    }
    return nav_scratch_spend(grid->reader.scratch, NAV_TILE_CELLS);
}

static nav_status add_walls(nav_upload *upload, const grid_document *grid)
{
    static const nav_member pair = {.type = &nav_cells_type, .min = 2, .max = 2};
    nav_error *error = upload->error;
    size_t count = json_array_size(grid->walls);
    if (!json_is_array(grid->walls))
        return NAV_FAIL(error, NAV_INVALID, "must be an array of pairs of cells");
    nav_edit *edits = nav_arena_alloc(grid->reader.in->arena, count, sizeof *edits);
    if (!edits)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        edits[i] = nav_edit_defaults(NAV_SET_WALL);
        NAV_TRY(nav_in_item(
            error, i,
            nav_cells_type.decode(grid->reader.in, &pair, json_array_get(grid->walls, i), &edits[i].between)));
    }
    nav_map *walled;
    nav_box changed;
    nav_status status =
        nav_map_edit(upload->map, (nav_edits){edits, count}, upload->limits, upload->scratch, &walled, &changed, error);
    if (status == NAV_INVALID) { /* the pointer is into a list of edits that the client never wrote */
        size_t index = strtoul(error->pointer + strlen("/edits/"), NULL, 10);
        error->pointer[0] = '\0';
        return nav_in_item(error, index, status);
    }
    NAV_TRY(status);
    nav_map_release(upload->map);
    upload->map = walled;
    return NAV_OK;
}

/* The lattice over a world, whose first cell's corner is the low corner of the bounds. */
static nav_status cover_world(grid_document *grid, nav_box bounds)
{
    double across = nav_max(ceil((bounds.high.x - bounds.low.x) / grid->cell_size - 1e-9), 1);
    double down = nav_max(ceil((bounds.high.y - bounds.low.y) / grid->cell_size - 1e-9), 1);
    if (!isnan(grid->origin.x))
        return NAV_FAIL_AT(grid->reader.in->error, "origin", NAV_INVALID,
                           "follows from the world's bounds, so leave it out");
    NAV_TRY(nav_in_member(
        grid->reader.in->error, "cell_size",
        nav_limit_check(grid->reader.in->limits, NAV_LIMIT_CELLS, across * down, grid->reader.in->error)));
    grid->size = (nav_cell){(int32_t)across, (int32_t)down};
    grid->origin = (nav_point){bounds.low.x + grid->cell_size / 2, bounds.low.y + grid->cell_size / 2, 0};
    return NAV_OK;
}

static nav_status read_grid(nav_upload *upload, grid_document *grid)
{
    nav_error *error = upload->error;
    if (nav_world_border(&grid->world) && !grid->rows && grid->size.x == INT32_MIN)
        NAV_TRY(cover_world(grid, nav_world_border(&grid->world)->bounds));
    grid->origin = isnan(grid->origin.x) ? (nav_point){0, 0, 0} : grid->origin;
    bool sized = grid->size.x != INT32_MIN;
    if (sized == (grid->rows != NULL))
        return NAV_FAIL_AT(error, "rows", NAV_INVALID,
                           "a grid has one of \"rows\", \"size\" and a \"world\" with bounds");
    if (sized && (grid->size.x < 1 || grid->size.y < 1))
        return NAV_FAIL_AT(error, "size", NAV_INVALID, "must be at least [1,1]");
    if (grid->moves != 4 && grid->moves != 8)
        return NAV_FAIL_AT(error, "moves", NAV_INVALID, "must be 4 or 8");
    NAV_TRY(nav_in_member(error, "legend", nav_rows_read_legend(&grid->reader)));
    if (!sized)
        NAV_TRY(nav_in_member(error, "rows", nav_rows_measure(&grid->reader, grid->rows, &grid->size)));
    nav_layout layout = {.size = {grid->size.x, grid->size.y}, grid->origin, grid->cell_size, (int)grid->moves};
    NAV_TRY(
        nav_grid_create(&layout, sized ? NULL : paint, grid, &grid->reader.areas, upload->limits, &upload->map, error));
    NAV_TRY(grid->walls ? nav_in_member(error, "walls", add_walls(upload, grid)) : NAV_OK);
    return nav_read_world(upload, grid->reader.in, &grid->world);
}

nav_status nav_read_grid_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"rows", &nav_json_type, offsetof(grid_document, rows)},
        {"size", &nav_cell_type, offsetof(grid_document, size)},
        {"legend", &nav_json_type, offsetof(grid_document, reader.legend)},
        {"origin", &nav_flat_type, offsetof(grid_document, origin)},
        {"cell_size", &nav_number_type, offsetof(grid_document, cell_size), .above_min = true, .is_magnitude = true},
        {"moves", &nav_whole_type, offsetof(grid_document, moves)},
        {"walls", &nav_json_type, offsetof(grid_document, walls)},
        {"world", &nav_world_type, offsetof(grid_document, world)},
        {0},
    };
    grid_document grid = {.size.x = INT32_MIN,
                          .origin.x = NAN,
                          .cell_size = 1,
                          .moves = 8,
                          .reader = {.in = in, .scratch = upload->scratch}};
    NAV_TRY(nav_decode_object(in, members, document, &grid));
    nav_status status = read_grid(upload, &grid);
    nav_chunk_release(grid.reader.areas);
    return status;
}
