/* Writes a grid or a voxel map as a JSON document. */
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

static nav_status write_layer(const nav_rows_writer *rows, const nav_tile_map *map, int z, nav_scratch *scratch)
{
    nav_write(rows->out, z > 0 ? ",[" : "[");
    for (int y = 0; y < map->layout.height && !rows->out->failed; y++) {
        NAV_TRY(nav_scratch_spend(scratch, (size_t)map->layout.width));
        nav_rows_begin_row(rows);
        for (nav_voxel at = {0, y, z}; at.x < map->layout.width; at.x += 1 << map->shift)
            nav_rows_write_cells(rows, nav_chunks_get(nav_ground_tiles(map), nav_tile_index(map, at)),
                                 nav_cell_node(map, at) % NAV_TILE_CELLS, (unsigned)nav_tile_size(map, at).x);
        nav_rows_end_row(rows);
    }
    nav_write(rows->out, "]");
    return NAV_OK;
}

static nav_status write_cells(nav_rows_writer *rows, const nav_tile_map *map, nav_scratch *scratch)
{
    bool has_layers = map->map.dimensions == 3;
    NAV_TRY(nav_rows_write_legend(rows, nav_ground_tiles(map), map->map.areas));
    nav_write(rows->out, has_layers ? ",\"layers\":[" : ",\"rows\":");
    for (int z = 0; z < map->layout.depth; z++)
        NAV_TRY(write_layer(rows, map, z, scratch));
    nav_write(rows->out, has_layers ? "]" : "");
    return NAV_OK;
}

static bool is_empty_space(const nav_tile_map *map)
{
    const nav_chunks *ground = nav_ground_tiles(map);
    double open = 0;
    for (uint32_t index = 0; index < ground->count; index++) {
        const nav_tile *brick = nav_chunks_get(ground, index);
        if (brick && brick->terrain_count == 1 && brick->terrains->cost == 1 && !brick->terrains->area)
            open += brick->open_count;
    }
    return open == (double)map->layout.width * map->layout.height * map->layout.depth;
}

nav_status nav_write_lattice_document(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    const nav_tile_map *lattice = nav_tile_map_of(map);
    const nav_layout *layout = &lattice->layout;
    nav_write_key(out, "origin");
    nav_write_point(out, layout->origin, map->dimensions);
    nav_write_key(out, "cell_size");
    nav_write_number(out, layout->cell_size);
    nav_write_key(out, "moves");
    nav_write_count(out, (uint64_t)layout->moves);
    if (map->dimensions == 3 && is_empty_space(lattice)) {
        nav_write_format(out, ",\"size\":[%d,%d,%d]", layout->width, layout->height, layout->depth);
        return NAV_OK;
    }
    nav_rows_writer rows = {.out = out};
    nav_status status = write_cells(&rows, lattice, scratch);
    nav_free(rows.listed.items);
    if (lattice->has_walls)
        write_walls(out, lattice);
    return status;
}
