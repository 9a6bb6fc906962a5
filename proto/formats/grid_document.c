/* Reads a grid from a JSON document. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"
#include "proto/values.h"

#include <stdlib.h>

/* What a symbol or a number stands for. A symbol's key is its UTF-8 bytes as a number. */
typedef struct {
    double key;
    nav_terrain terrain;
    bool blocked;
} meaning;

typedef struct {
    meaning *items;
    size_t count;
} meanings;

typedef struct {
    json_t *rows, *legend, *walls;
    nav_cell size;
    nav_point origin;
    double cell_size, moves;
    nav_world_document world;

    const nav_decoding *in;
    nav_scratch *scratch;
    const nav_areas *areas;
    meanings symbols, numbers;
    const char *cursors[NAV_TILE]; /* how far each text row of the current band has been read */
} grid_document;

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

static const meaning *look_up(meanings list, double key)
{
    return list.count ? bsearch(&key, list.items, list.count, sizeof *list.items, nav_compare_numbers) : NULL;
}

static nav_status read_terrain(grid_document *grid, json_t *value, meaning *meant)
{
    static const nav_member members[] = {
        {"cost", &nav_number_type, offsetof(nav_edit, cost), .above_min = true, .is_magnitude = true},
        {"area", &nav_text_type, offsetof(nav_edit, area)},
        {"blocked", &nav_choice_type, offsetof(nav_edit, blocked)},
        {0},
    };
    nav_edit given = {.cost = 1};
    if (json_is_number(value))
        NAV_TRY(nav_number_type.decode(grid->in, &members[0], value, &given.cost));
    else
        NAV_TRY(nav_decode_object(grid->in, members, value, &given));
    *meant = (meaning){.terrain.cost = given.cost, .blocked = given.blocked == NAV_YES};
    return nav_areas_intern(&grid->areas, given.area, &meant->terrain.area, grid->in->error);
}

/* A key such as "3" is a symbol and a number. */
static nav_status read_legend_entry(grid_document *grid, const char *key, json_t *value)
{
    meaning meant;
    NAV_TRY(read_terrain(grid, value, &meant));
    NAV_TRY(nav_scratch_spend(grid->scratch, nav_areas_count(grid->areas)));
    bool is_number = nav_text_to_number((nav_bytes){key, strlen(key)}, &meant.key);
    bool is_symbol = strlen(key) == symbol_size(key);
    if (!is_number && !is_symbol)
        return NAV_FAIL(grid->in->error, NAV_INVALID, "a legend's key is one character or a number");
    if (is_number && !NAV_ARENA_PUSH(grid->in->arena, &grid->numbers, meant))
        return NAV_NO_MEMORY;
    meant.key = symbol_key(key);
    return !is_symbol || NAV_ARENA_PUSH(grid->in->arena, &grid->symbols, meant) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status read_legend(grid_document *grid)
{
    json_t *legend = grid->legend;
    if (legend && !json_is_object(legend))
        return NAV_FAIL(grid->in->error, NAV_INVALID, "must be an object of terrains by symbol");
    for (void *entry = json_object_iter(legend); entry; entry = json_object_iter_next(legend, entry)) {
        const char *key = json_object_iter_key(entry);
        if (!json_is_null(json_object_iter_value(entry)))
            NAV_TRY(nav_in_member(grid->in->error, key, read_legend_entry(grid, key, json_object_iter_value(entry))));
    }
    if (grid->symbols.count)
        qsort(grid->symbols.items, grid->symbols.count, sizeof(meaning), nav_compare_numbers);
    if (grid->numbers.count)
        qsort(grid->numbers.items, grid->numbers.count, sizeof(meaning), nav_compare_numbers);
    return NAV_OK;
}

static nav_status read_symbol(const grid_document *grid, const char *symbol, int x, meaning *meant)
{
    const meaning *listed = look_up(grid->symbols, symbol_key(symbol));
    *meant = listed ? *listed : (meaning){.terrain.cost = 1, .blocked = *symbol == '#'};
    if (listed || *symbol == '.' || *symbol == '#')
        return NAV_OK;
    return NAV_FAIL(grid->in->error, NAV_INVALID, "the symbol \"%.*s\" at x = %d is not in the legend",
                    (int)symbol_size(symbol), symbol, x);
}

static nav_status read_number(const grid_document *grid, json_t *value, meaning *meant)
{
    static const nav_member cost = {.type = &nav_number_type, .above_min = true, .is_magnitude = true};
    const meaning *listed = json_is_number(value) ? look_up(grid->numbers, json_number_value(value)) : NULL;
    *meant = listed ? *listed : (meaning){.terrain.cost = 1, .blocked = json_is_null(value)};
    if (listed || meant->blocked)
        return NAV_OK;
    if (json_is_number(value) && json_number_value(value) == 0)
        return NAV_FAIL(grid->in->error, NAV_INVALID,
                        "0 means a wall to some and a floor to others; say which, as in "
                        "\"legend\":{\"0\":{\"blocked\":true}} or \"legend\":{\"0\":1}");
    return nav_number_type.decode(grid->in, &cost, value, &meant->terrain.cost);
}

static nav_status paint_row(grid_document *grid, json_t *row, int left, int width, int y, nav_canvas *canvas)
{
    const char **cursor = &grid->cursors[y];
    if (left == 0)
        *cursor = json_string_value(row);
    for (int x = 0; x < width; x++) {
        meaning meant;
        if (*cursor) {
            NAV_TRY(read_symbol(grid, *cursor, left + x, &meant));
            *cursor += symbol_size(*cursor);
        } else {
            NAV_TRY(nav_in_item(grid->in->error, (size_t)left + x,
                                read_number(grid, json_array_get(row, (size_t)left + x), &meant)));
        }
        canvas->open[y] |= (uint64_t)!meant.blocked << x;
        canvas->cost[y * NAV_TILE + x] = meant.terrain.cost;
        canvas->area[y * NAV_TILE + x] = meant.terrain.area;
    }
    return NAV_OK;
}

static nav_status paint(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    grid_document *grid = context;
    for (int y = 0; y < size.y; y++) {
        size_t index = (size_t)corner.y + y;
        nav_status status = paint_row(grid, json_array_get(grid->rows, index), corner.x, size.x, y, canvas);
        NAV_TRY(nav_in_member(error, "rows", nav_in_item(error, index, status)));
    }
    return nav_scratch_spend(grid->scratch, NAV_TILE_CELLS);
}

static nav_status measure_rows(grid_document *grid)
{
    nav_error *error = grid->in->error;
    size_t width = 0, height = json_array_size(grid->rows);
    if (height == 0)
        return NAV_FAIL(error, NAV_INVALID, "must be an array of at least one row");
    for (size_t y = 0; y < height; y++) {
        json_t *row = json_array_get(grid->rows, y);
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
    NAV_TRY(nav_limit_check(grid->in->limits, NAV_LIMIT_CELLS, (double)width * (double)height, error));
    grid->size = (nav_cell){(int32_t)width, (int32_t)height};
    return NAV_OK;
}

static nav_status add_walls(nav_upload *upload, const grid_document *grid)
{
    static const nav_member pair = {.type = &nav_cells_type, .min = 2, .max = 2};
    nav_error *error = upload->error;
    size_t count = json_array_size(grid->walls);
    if (!json_is_array(grid->walls))
        return NAV_FAIL(error, NAV_INVALID, "must be an array of pairs of cells");
    nav_edit *edits = nav_arena_alloc(grid->in->arena, count, sizeof *edits);
    if (!edits)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        edits[i] = nav_edit_defaults(NAV_SET_WALL);
        NAV_TRY(
            nav_in_item(error, i, nav_decode_list(grid->in, &pair, json_array_get(grid->walls, i), &edits[i].between)));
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
        return NAV_FAIL_AT(grid->in->error, "origin", NAV_INVALID, "follows from the world's bounds, so leave it out");
    NAV_TRY(nav_in_member(grid->in->error, "cell_size",
                          nav_limit_check(grid->in->limits, NAV_LIMIT_CELLS, across * down, grid->in->error)));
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
    NAV_TRY(nav_in_member(error, "legend", read_legend(grid)));
    if (!sized)
        NAV_TRY(nav_in_member(error, "rows", measure_rows(grid)));
    nav_grid_layout layout = {grid->size.x, grid->size.y, grid->origin, grid->cell_size, (int)grid->moves};
    NAV_TRY(nav_grid_create(&layout, sized ? NULL : paint, grid, &grid->areas, upload->limits, &upload->map, error));
    NAV_TRY(grid->walls ? nav_in_member(error, "walls", add_walls(upload, grid)) : NAV_OK);
    return nav_read_world(upload, grid->in, &grid->world);
}

nav_status nav_read_grid_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"rows", &nav_json_type, offsetof(grid_document, rows)},
        {"size", &nav_cell_type, offsetof(grid_document, size)},
        {"legend", &nav_json_type, offsetof(grid_document, legend)},
        {"origin", &nav_flat_type, offsetof(grid_document, origin)},
        {"cell_size", &nav_number_type, offsetof(grid_document, cell_size), .above_min = true, .is_magnitude = true},
        {"moves", &nav_whole_type, offsetof(grid_document, moves)},
        {"walls", &nav_json_type, offsetof(grid_document, walls)},
        {"world", &nav_world_type, offsetof(grid_document, world)},
        {0},
    };
    grid_document grid = {
        .size.x = INT32_MIN, .origin.x = NAN, .cell_size = 1, .moves = 8, .in = in, .scratch = upload->scratch};
    NAV_TRY(nav_decode_object(in, members, document, &grid));
    nav_status status = read_grid(upload, &grid);
    nav_chunk_release(grid.areas);
    return status;
}
