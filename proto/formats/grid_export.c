/* Writes a grid as a JSON document: rows of symbols while there are enough of those, else rows of numbers. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"

#include <stdlib.h>

static const char symbols[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ~!$%&*+-/:;<=>?@^_|";

/* The terrains that need an entry in the legend, sorted. As numbers they are -1, -2 and so on, which no cost is. */
typedef struct {
    NAV_ARRAY(nav_terrain) listed;
    bool as_numbers;
} legend;

static int by_terrain(const void *left, const void *right)
{
    const nav_terrain *a = left, *b = right;
    return a->area != b->area ? a->area - b->area : (a->cost > b->cost) - (a->cost < b->cost);
}

static bool needs_entry(const legend *key, const nav_terrain *terrain)
{
    return terrain->area || (terrain->cost != 1 && !key->as_numbers);
}

static void sort_and_merge(legend *key)
{
    size_t kept = 0;
    if (key->listed.count)
        qsort(key->listed.items, key->listed.count, sizeof(nav_terrain), by_terrain);
    for (size_t i = 0; i < key->listed.count; i++)
        if (kept == 0 || by_terrain(&key->listed.items[kept - 1], &key->listed.items[i]) != 0)
            key->listed.items[kept++] = key->listed.items[i];
    key->listed.count = kept;
}

static nav_status list_terrains(const nav_grid *grid, legend *key)
{
    key->listed.count = 0;
    for (uint32_t index = 0; index < grid->tiles.count; index++) {
        const nav_tile *tile = nav_chunks_get(nav_grid_ground(grid), index);
        for (size_t i = 0; tile && i < tile->terrain_count; i++)
            if (needs_entry(key, &tile->terrains[i]) && !NAV_PUSH(&key->listed, tile->terrains[i]))
                return NAV_NO_MEMORY;
        if (!key->as_numbers || index + 1 == grid->tiles.count)
            sort_and_merge(key);
        if (!key->as_numbers && key->listed.count >= sizeof symbols) {
            key->as_numbers = true;
            return list_terrains(grid, key);
        }
    }
    return NAV_OK;
}

static void write_legend(nav_writer *out, const nav_grid *grid, const legend *key)
{
    nav_write(out, ",\"legend\":{");
    for (size_t i = 0; i < key->listed.count; i++) {
        const nav_terrain *terrain = &key->listed.items[i];
        nav_write_separator(out);
        if (key->as_numbers)
            nav_write_format(out, "\"-%zu\":{\"cost\":", i + 1);
        else
            nav_write_format(out, "\"%c\":{\"cost\":", symbols[i]);
        nav_write_number(out, terrain->cost);
        if (terrain->area) {
            nav_write_key(out, "area");
            nav_write_string(out, nav_areas_name(grid->map.areas, terrain->area));
        }
        nav_write(out, "}");
    }
    nav_write(out, "}");
}

static void write_cell(nav_writer *out, const nav_grid *grid, const legend *key, int x, int y)
{
    const nav_tile *tile = nav_chunks_get(nav_grid_ground(grid), nav_grid_tile_index(grid, x, y));
    const nav_terrain *terrain = nav_tile_terrain(tile, nav_cell_in_tile(x, y)), *entry = NULL;
    bool open = nav_bit(tile->open, x, y);
    if (open && key->listed.count && needs_entry(key, terrain))
        entry = bsearch(terrain, key->listed.items, key->listed.count, sizeof *terrain, by_terrain);
    if (key->as_numbers) {
        nav_write_separator(out);
        nav_write_number(out, entry ? -1.0 - (double)(entry - key->listed.items) : open ? terrain->cost : INFINITY);
    } else {
        nav_write_bytes(out, entry ? &symbols[entry - key->listed.items] : open ? "." : "#", 1);
    }
}

static void write_walls(nav_writer *out, const nav_grid *grid)
{
    nav_write(out, ",\"walls\":[");
    for (uint32_t index = 0; index < grid->tiles.count; index++) {
        const nav_tile *tile = nav_chunks_get(nav_grid_ground(grid), index);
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

static nav_status write_rows(nav_writer *out, const nav_grid *grid, legend *key, nav_scratch *scratch)
{
    NAV_TRY(list_terrains(grid, key));
    write_legend(out, grid, key);
    nav_write(out, ",\"rows\":[");
    for (int y = 0; y < grid->layout.height && !out->failed; y++) {
        NAV_TRY(nav_scratch_spend(scratch, (size_t)grid->layout.width));
        nav_write_separator(out);
        nav_write(out, key->as_numbers ? "[" : "\"");
        for (int x = 0; x < grid->layout.width; x++)
            write_cell(out, grid, key, x, y);
        nav_write(out, key->as_numbers ? "]" : "\"");
    }
    nav_write(out, "]");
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
    legend key = {0};
    nav_status status = write_rows(out, grid, &key, scratch);
    nav_free(key.listed.items);
    if (grid->has_walls)
        write_walls(out, grid);
    return status;
}
