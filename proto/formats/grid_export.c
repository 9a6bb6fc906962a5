/* Writes a grid as a JSON document. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"
#include "proto/formats/rows.h"

static void write_walls(nav_writer *out, const nav_grid *grid)
{
    nav_write(out, ",\"walls\":[");
    for (uint32_t index = 0; index < grid->tiles.count; index++) {
        const nav_tile *tile = nav_chunks_get(nav_ground_tiles(grid), index);
        for (uint32_t cell = 0; tile && tile->has_walls && cell < NAV_TILE_CELLS; cell++) {
            nav_cell at = nav_grid_cell(grid, index * NAV_TILE_CELLS + cell);
            for (int south = 0; south < 2; south++) {
                if (nav_bit(south ? tile->south_walls : tile->east_walls, at.x, at.y)) {
                    nav_write_separator(out);
                    nav_write_format(out, "[[%d,%d],[%d,%d]]", at.x, at.y, at.x + !south, at.y + south);
                }
            }
        }
    }
    nav_write(out, "]");
}

static nav_status write_rows(nav_rows_writer *rows, const nav_grid *grid, nav_scratch *scratch)
{
    NAV_TRY(nav_rows_write_legend(rows, nav_ground_tiles(grid), grid->map.areas));
    nav_write(rows->out, ",\"rows\":[");
    for (int y = 0; y < grid->layout.height && !rows->out->failed; y++) {
        NAV_TRY(nav_scratch_spend(scratch, (size_t)grid->layout.width));
        nav_rows_begin_row(rows);
        for (int x = 0; x < grid->layout.width; x += NAV_TILE)
            nav_rows_write_cells(rows, nav_chunks_get(nav_ground_tiles(grid), nav_grid_tile_index(grid, x, y)),
                                 nav_cell_in_tile(x, y), (unsigned)nav_grid_tile_size(grid, (nav_cell){x, y}).x);
        nav_rows_end_row(rows);
    }
    nav_write(rows->out, "]");
    return NAV_OK;
}

nav_status nav_write_grid_document(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    const nav_grid *grid = nav_grid_of(map);
    nav_write_key(out, "origin");
    nav_write_point(out, grid->layout.origin, 2);
    nav_write_key(out, "cell_size");
    nav_write_number(out, grid->layout.cell_size);
    nav_write_key(out, "moves");
    nav_write_count(out, (uint64_t)grid->layout.moves);
    nav_rows_writer rows = {.out = out};
    nav_status status = write_rows(&rows, grid, scratch);
    nav_free(rows.listed.items);
    if (grid->has_walls)
        write_walls(out, grid);
    return status;
}
