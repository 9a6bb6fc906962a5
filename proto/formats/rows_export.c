#include "proto/formats/rows.h"

#include <stdlib.h>

static const char symbols[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ~!$%&*+-/:;<=>?@^_|";

static int by_terrain(const void *left, const void *right)
{
    const nav_terrain *a = left, *b = right;
    return a->area != b->area ? a->area - b->area : (a->cost > b->cost) - (a->cost < b->cost);
}

static bool needs_entry(const nav_rows_writer *key, const nav_terrain *terrain)
{
    return terrain->area || (terrain->cost != 1 && !key->as_numbers);
}

static void sort_and_merge(nav_rows_writer *key)
{
    size_t kept = 0;
    if (key->listed.count)
        qsort(key->listed.items, key->listed.count, sizeof(nav_terrain), by_terrain);
    for (size_t i = 0; i < key->listed.count; i++)
        if (kept == 0 || by_terrain(&key->listed.items[kept - 1], &key->listed.items[i]) != 0)
            key->listed.items[kept++] = key->listed.items[i];
    key->listed.count = kept;
}

static nav_status list_terrains(const nav_chunks *tiles, nav_rows_writer *key)
{
    key->listed.count = 0;
    for (uint32_t index = 0; index < tiles->count; index++) {
        const nav_tile *tile = nav_chunks_get(tiles, index);
        for (size_t i = 0; tile && i < tile->terrain_count; i++)
            if (needs_entry(key, &tile->terrains[i]) && !NAV_PUSH(&key->listed, tile->terrains[i]))
                return NAV_NO_MEMORY;
        if (!key->as_numbers || index + 1 == tiles->count)
            sort_and_merge(key);
        if (!key->as_numbers && key->listed.count >= sizeof symbols) {
            key->as_numbers = true;
            return list_terrains(tiles, key);
        }
    }
    return NAV_OK;
}

nav_status nav_rows_write_legend(nav_rows_writer *key, const nav_chunks *tiles, const nav_areas *areas)
{
    nav_writer *out = key->out;
    NAV_TRY(list_terrains(tiles, key));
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
            nav_write_string(out, nav_areas_name(areas, terrain->area));
        }
        nav_write(out, "}");
    }
    nav_write(out, "}");
    return NAV_OK;
}

void nav_rows_begin_row(const nav_rows_writer *key)
{
    nav_write_separator(key->out);
    nav_write(key->out, key->as_numbers ? "[" : "\"");
}

void nav_rows_write_cells(const nav_rows_writer *key, const nav_tile *tile, unsigned first, unsigned count)
{
    nav_writer *out = key->out;
    for (unsigned cell = first; cell < first + count; cell++) {
        const nav_terrain *terrain = nav_tile_terrain(tile, cell), *entry = NULL;
        bool open = nav_tile_is_open(tile, cell);
        if (open && key->listed.count && needs_entry(key, terrain))
            entry = bsearch(terrain, key->listed.items, key->listed.count, sizeof *terrain, by_terrain);
        if (key->as_numbers) {
            nav_write_separator(out);
            nav_write_number(out, entry ? -1.0 - (double)(entry - key->listed.items) : open ? terrain->cost : INFINITY);
        } else {
            nav_write_bytes(out, entry ? &symbols[entry - key->listed.items] : open ? "." : "#", 1);
        }
    }
}

void nav_rows_end_row(const nav_rows_writer *key)
{
    nav_write(key->out, key->as_numbers ? "]" : "\"");
}
