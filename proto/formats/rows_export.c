#include "proto/formats/rows.h"

#include "proto/formats/internal.h"

#include <stdlib.h>

static const char symbols[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ~!$%&*+-/:;<=>?@^_|";

static int by_terrain(const void *left, const void *right)
{
    const nav_terrain *a = left, *b = right;
    return a->area != b->area ? a->area - b->area : (a->cost > b->cost) - (a->cost < b->cost);
}

static bool needs_entry(const nav_rows_writer *rows, const nav_terrain *terrain)
{
    return terrain->area || (terrain->cost != 1 && !rows->as_numbers);
}

static void sort_and_merge(nav_rows_writer *rows)
{
    size_t kept = 0;
    if (rows->listed.count)
        qsort(rows->listed.items, rows->listed.count, sizeof(nav_terrain), by_terrain);
    for (size_t i = 0; i < rows->listed.count; i++)
        if (kept == 0 || by_terrain(&rows->listed.items[kept - 1], &rows->listed.items[i]) != 0)
            rows->listed.items[kept++] = rows->listed.items[i];
    rows->listed.count = kept;
}

static nav_status list_terrains(const nav_chunks *tiles, nav_rows_writer *rows)
{
    rows->listed.count = 0;
    for (uint32_t index = 0; index < tiles->count; index++) {
        const nav_tile *tile = nav_chunks_get(tiles, index);
        for (size_t i = 0; tile && i < tile->terrain_count; i++)
            if (needs_entry(rows, &tile->terrains[i]) && !NAV_PUSH(&rows->listed, tile->terrains[i]))
                return NAV_NO_MEMORY;
        if (!rows->as_numbers || index + 1 == tiles->count)
            sort_and_merge(rows);
        if (!rows->as_numbers && rows->listed.count >= sizeof symbols) {
            rows->as_numbers = true;
            return list_terrains(tiles, rows);
        }
    }
    return NAV_OK;
}

nav_status nav_rows_write_legend(nav_rows_writer *rows, const nav_chunks *tiles, const nav_areas *areas)
{
    nav_writer *out = rows->out;
    NAV_TRY(list_terrains(tiles, rows));
    nav_write(out, ",\"legend\":{");
    for (size_t i = 0; i < rows->listed.count; i++) {
        const nav_terrain *terrain = &rows->listed.items[i];
        nav_write_separator(out);
        if (rows->as_numbers)
            nav_write_format(out, "\"-%zu\":{\"cost\":", i + 1);
        else
            nav_write_format(out, "\"%c\":{\"cost\":", symbols[i]);
        nav_write_number(out, terrain->cost);
        nav_write_area(out, areas, terrain->area);
        nav_write(out, "}");
    }
    nav_write(out, "}");
    return NAV_OK;
}

void nav_rows_begin_row(const nav_rows_writer *rows)
{
    nav_write_separator(rows->out);
    nav_write(rows->out, rows->as_numbers ? "[" : "\"");
}

void nav_rows_write_cells(const nav_rows_writer *rows, const nav_tile *tile, unsigned first, unsigned count)
{
    nav_writer *out = rows->out;
    for (unsigned cell = first; cell < first + count; cell++) {
        const nav_terrain *terrain = nav_tile_terrain(tile, cell), *entry = NULL;
        bool open = nav_tile_is_open(tile, cell);
        if (open && rows->listed.count && needs_entry(rows, terrain))
            entry = bsearch(terrain, rows->listed.items, rows->listed.count, sizeof *terrain, by_terrain);
        if (rows->as_numbers) {
            nav_write_separator(out);
            nav_write_number(out, entry  ? -1.0 - (double)(entry - rows->listed.items)
                                  : open ? terrain->cost
                                         : INFINITY);
        } else {
            nav_write_bytes(out, entry ? &symbols[entry - rows->listed.items] : open ? "." : "#", 1);
        }
    }
}

void nav_rows_end_row(const nav_rows_writer *rows)
{
    nav_write(rows->out, rows->as_numbers ? "]" : "\"");
}
