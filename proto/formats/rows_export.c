#include "proto/formats/rows.h"

#include "proto/formats/internal.h"

#include <stdlib.h>

static const char symbols[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ~!$%&*+-/:;<=>?@^_|";

static int by_terrain(const void *left, const void *right)
{
    const nav_meaning *a = left, *b = right;
    if (a->blocked != b->blocked)
        return a->blocked - b->blocked;
    if (a->terrain.area != b->terrain.area)
        return a->terrain.area - b->terrain.area;
    return nav_compare_numbers(&a->terrain.cost, &b->terrain.cost);
}

/* A blocked cell keeps its terrain for when it opens again, so an export must keep it too. */
static bool needs_entry(const nav_rows_writer *rows, const nav_meaning *cell)
{
    return cell->terrain.area || (cell->terrain.cost != 1 && (cell->blocked || !rows->as_numbers));
}

static nav_meaning meaning_of(const nav_tile *tile, unsigned cell)
{
    return (nav_meaning){.terrain = *nav_tile_terrain(tile, cell), .blocked = !nav_tile_is_open(tile, cell)};
}

static nav_status list_tile(nav_rows_writer *rows, const nav_tile *tile)
{
    if (!tile || (tile->terrain_count == 1 && tile->terrains->cost == 1 && !tile->terrains->area))
        return NAV_OK;
    bool seen[NAV_TILE_CELLS][2] = {0};
    for (unsigned cell = 0; cell < NAV_TILE_CELLS; cell++) {
        nav_meaning meant = meaning_of(tile, cell);
        bool *was_seen = &seen[nav_tile_terrain(tile, cell) - tile->terrains][meant.blocked];
        if (!*was_seen && needs_entry(rows, &meant) && !NAV_PUSH(&rows->listed, meant))
            return NAV_NO_MEMORY;
        *was_seen = true;
    }
    return NAV_OK;
}

static void sort_and_merge(nav_rows_writer *rows)
{
    size_t kept = 0;
    if (rows->listed.count)
        qsort(rows->listed.items, rows->listed.count, sizeof(nav_meaning), by_terrain);
    for (size_t i = 0; i < rows->listed.count; i++)
        if (kept == 0 || by_terrain(&rows->listed.items[kept - 1], &rows->listed.items[i]) != 0)
            rows->listed.items[kept++] = rows->listed.items[i];
    rows->listed.count = kept;
}

static nav_status list_terrains(const nav_chunks *tiles, nav_rows_writer *rows)
{
    rows->listed.count = 0;
    for (uint32_t index = 0; index < tiles->count; index++) {
        NAV_TRY(list_tile(rows, nav_chunks_get(tiles, index)));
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
        const nav_terrain *terrain = &rows->listed.items[i].terrain;
        nav_write_separator(out);
        if (rows->as_numbers)
            nav_write_format(out, "\"-%zu\":{\"cost\":", i + 1);
        else
            nav_write_format(out, "\"%c\":{\"cost\":", symbols[i]);
        nav_write_number(out, terrain->cost);
        nav_write_area(out, areas, terrain->area);
        nav_write(out, rows->listed.items[i].blocked ? ",\"blocked\":true}" : "}");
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
        const nav_meaning meant = meaning_of(tile, cell), *entry = NULL;
        if (needs_entry(rows, &meant))
            entry = bsearch(&meant, rows->listed.items, rows->listed.count, sizeof meant, by_terrain);
        if (rows->as_numbers) {
            nav_write_separator(out);
            nav_write_number(out, entry           ? -1.0 - (double)(entry - rows->listed.items)
                                  : meant.blocked ? INFINITY
                                                  : meant.terrain.cost);
        } else {
            nav_write_bytes(out, entry ? &symbols[entry - rows->listed.items] : meant.blocked ? "#" : ".", 1);
        }
    }
}

void nav_rows_end_row(const nav_rows_writer *rows)
{
    nav_write(rows->out, rows->as_numbers ? "]" : "\"");
}
