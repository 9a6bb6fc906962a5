#include "proto/formats/rows.h"

#include "proto/values.h"

#include <stdlib.h>

static size_t symbol_size(const char *text)
{
    unsigned char first = (unsigned char)*text;
    return first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
}

static double symbol_key(const char *text)
{
    uint32_t key = 0;
    for (size_t i = 0; i < symbol_size(text); i++)
        key = key << 8 | (unsigned char)text[i];
    return key;
}

static const nav_meaning *look_up(nav_meanings list, double key)
{
    return list.count ? bsearch(&key, list.items, list.count, sizeof *list.items, nav_compare_numbers) : NULL;
}

static nav_status read_terrain(nav_rows_reader *reader, json_t *value, nav_meaning *meant)
{
    static const nav_member members[] = {
        {"cost", &nav_number_type, offsetof(nav_edit, cost), .above_min = true, .is_magnitude = true},
        {"area", &nav_text_type, offsetof(nav_edit, area)},
        {"blocked", &nav_choice_type, offsetof(nav_edit, blocked)},
        {0},
    };
    nav_edit given = {.cost = 1};
    if (json_is_number(value))
        NAV_TRY(nav_number_type.decode(reader->in, &members[0], value, &given.cost));
    else
        NAV_TRY(nav_decode_object(reader->in, members, value, &given));
    *meant = (nav_meaning){.terrain.cost = given.cost, .blocked = given.blocked == NAV_YES};
    return nav_areas_intern(&reader->areas, given.area, &meant->terrain.area, reader->in->error);
}

/* A key such as "3" is a symbol and a number. */
static nav_status read_legend_entry(nav_rows_reader *reader, const char *key, json_t *value)
{
    nav_meaning meant;
    NAV_TRY(read_terrain(reader, value, &meant));
    NAV_TRY(nav_scratch_spend(reader->scratch, nav_areas_count(reader->areas)));
    bool is_number = nav_text_to_number((nav_bytes){key, strlen(key)}, &meant.key);
    bool is_symbol = strlen(key) == symbol_size(key);
    if (!is_number && !is_symbol)
        return NAV_FAIL(reader->in->error, NAV_INVALID, "a legend's key is one character or a number");
    if (is_number && !NAV_ARENA_PUSH(reader->in->arena, &reader->numbers, meant))
        return NAV_NO_MEMORY;
    meant.key = symbol_key(key);
    return !is_symbol || NAV_ARENA_PUSH(reader->in->arena, &reader->symbols, meant) ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_rows_read_legend(nav_rows_reader *reader)
{
    json_t *legend = reader->legend;
    if (legend && !json_is_object(legend))
        return NAV_FAIL(reader->in->error, NAV_INVALID, "must be an object of terrains by symbol");
    for (void *entry = json_object_iter(legend); entry; entry = json_object_iter_next(legend, entry)) {
        const char *key = json_object_iter_key(entry);
        if (!json_is_null(json_object_iter_value(entry)))
            NAV_TRY(
                nav_in_member(reader->in->error, key, read_legend_entry(reader, key, json_object_iter_value(entry))));
    }
    if (reader->symbols.count)
        qsort(reader->symbols.items, reader->symbols.count, sizeof(nav_meaning), nav_compare_numbers);
    if (reader->numbers.count)
        qsort(reader->numbers.items, reader->numbers.count, sizeof(nav_meaning), nav_compare_numbers);
    return NAV_OK;
}

static nav_status read_symbol(const nav_rows_reader *reader, const char *symbol, int x, nav_meaning *meant)
{
    const nav_meaning *listed = look_up(reader->symbols, symbol_key(symbol));
    *meant = listed ? *listed : (nav_meaning){.terrain.cost = 1, .blocked = *symbol == '#'};
    if (listed || *symbol == '.' || *symbol == '#')
        return NAV_OK;
    return NAV_FAIL(reader->in->error, NAV_INVALID, "the symbol \"%.*s\" at x = %d is not in the legend",
                    (int)symbol_size(symbol), symbol, x);
}

static nav_status read_number(const nav_rows_reader *reader, json_t *value, nav_meaning *meant)
{
    static const nav_member cost = {.type = &nav_number_type, .above_min = true, .is_magnitude = true};
    const nav_meaning *listed = json_is_number(value) ? look_up(reader->numbers, json_number_value(value)) : NULL;
    *meant = listed ? *listed : (nav_meaning){.terrain.cost = 1, .blocked = json_is_null(value)};
    if (listed || meant->blocked)
        return NAV_OK;
    if (json_is_number(value) && json_number_value(value) == 0)
        return NAV_FAIL(reader->in->error, NAV_INVALID,
                        "0 means a wall to some and a floor to others; say which, as in "
                        "\"legend\":{\"0\":{\"blocked\":true}} or \"legend\":{\"0\":1}");
    return nav_number_type.decode(reader->in, &cost, value, &meant->terrain.cost);
}

nav_status nav_rows_paint(nav_rows_reader *reader, json_t *row, int left, int width, nav_canvas *canvas, unsigned first)
{
    const char **cursor = &reader->cursors[first / NAV_BRICK];
    if (left == 0)
        *cursor = json_string_value(row);
    for (int x = 0; x < width; x++) {
        nav_meaning meant;
        if (*cursor) {
            NAV_TRY(read_symbol(reader, *cursor, left + x, &meant));
            *cursor += symbol_size(*cursor);
        } else {
            NAV_TRY(nav_in_item(reader->in->error, (size_t)left + x,
                                read_number(reader, json_array_get(row, (size_t)left + x), &meant)));
        }
        nav_canvas_set(canvas, first + x, !meant.blocked, meant.terrain);
    }
    return NAV_OK;
}

nav_status nav_rows_measure(const nav_rows_reader *reader, json_t *rows, nav_voxel *size)
{
    nav_error *error = reader->in->error;
    size_t width = 0, height = json_array_size(rows);
    if (height == 0)
        return NAV_FAIL(error, NAV_INVALID, "must be an array of at least one row");
    for (size_t y = 0; y < height; y++) {
        json_t *row = json_array_get(rows, y);
        size_t cells = json_array_size(row);
        for (const char *symbol = json_string_value(row); symbol && *symbol; symbol += symbol_size(symbol))
            cells++;
        width = y == 0 ? cells : width;
        if (cells == 0)
            return nav_in_item(
                error, y,
                NAV_FAIL(error, NAV_INVALID, "a row is a string of symbols or an array of numbers, and not empty"));
        if (cells != width)
            return nav_in_item(error, y,
                               NAV_FAIL(error, NAV_INVALID, "has %zu cells, but the first row has %zu", cells, width));
    }
    NAV_TRY(nav_limit_check(reader->in->limits, NAV_LIMIT_CELLS, (double)width * (double)height, error));
    *size = (nav_voxel){(int32_t)width, (int32_t)height, 1};
    return NAV_OK;
}
