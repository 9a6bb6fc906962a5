/* The grid maps of the Moving AI benchmarks: a header of type, height and width, the word "map", and the rows. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"
#include "proto/formats/lines.h"

enum { UNKNOWN, OPEN, BLOCKED };

static const uint8_t symbols[256] = {
    ['.'] = OPEN, ['G'] = OPEN, ['S'] = OPEN, ['@'] = BLOCKED, ['O'] = BLOCKED, ['T'] = BLOCKED, ['W'] = BLOCKED,
};

static nav_status read_header(nav_lines *lines, const nav_limits *limits, nav_layout *layout)
{
    double width = 0, height = 0;
    while (nav_lines_next(lines)) {
        nav_bytes word = nav_lines_word(lines);
        if (nav_word_is(word, "map") && width > 0 && height > 0) {
            NAV_TRY(nav_on_line(lines, nav_limit_check(limits, NAV_LIMIT_CELLS, width * height, lines->error)));
            *layout = (nav_layout){.width = (int32_t)width, .height = (int32_t)height, .cell_size = 1, .moves = 8};
            return nav_lines_end(lines);
        }
        if (nav_word_is(word, "width"))
            NAV_TRY(nav_lines_number(lines, "the width", 1, true, &width));
        else if (nav_word_is(word, "height"))
            NAV_TRY(nav_lines_number(lines, "the height", 1, true, &height));
        else if (!nav_word_is(word, "type") || !nav_word_is(nav_lines_word(lines), "octile"))
            break;
        NAV_TRY(nav_lines_end(lines));
    }
    return NAV_FAIL_ON_LINE(
        lines, NAV_MALFORMED,
        "the file must begin with the lines \"type octile\", \"height H\", \"width W\" and \"map\"");
}

static nav_status check_row(const nav_lines *lines, int32_t width)
{
    nav_bytes row = lines->line;
    for (size_t x = 0; x < row.size; x++)
        if (symbols[(unsigned char)row.bytes[x]] == UNKNOWN)
            return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "column %zu has \"%.1s\", which is none of . G S @ O T W",
                                    x + 1, row.bytes + x);
    if (row.size != (size_t)width)
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "this row has %zu cells, but the width is %d", row.size, width);
    return NAV_OK;
}

static nav_status paint(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    const char *const *rows = context;
    for (int y = 0; y < size.y; y++)
        for (int x = 0; x < size.x; x++)
            canvas->open[y] |= (uint64_t)(symbols[(unsigned char)rows[corner.y + y][corner.x + x]] == OPEN) << x;
    return NAV_OK;
}

nav_status nav_read_movingai(nav_upload *upload)
{
    nav_lines lines;
    nav_layout layout = {0};
    NAV_TRY(nav_lines_open(&lines, upload->body, upload->error));
    NAV_TRY(read_header(&lines, upload->limits, &layout));
    struct {
        const char **items;
        size_t count;
    } rows = {0};
    while (nav_lines_next(&lines)) {
        if (rows.count == (size_t)layout.height)
            return NAV_FAIL_ON_LINE(&lines, NAV_MALFORMED, "there are more rows than the height, %d", layout.height);
        NAV_TRY(check_row(&lines, layout.width));
        if (!NAV_ARENA_PUSH(&upload->scratch->arena, &rows, lines.line.bytes))
            return NAV_NO_MEMORY;
    }
    if (rows.count < (size_t)layout.height)
        return NAV_FAIL_ON_LINE(&lines, NAV_MALFORMED, "the file ends after %zu rows, but the height is %d", rows.count,
                                layout.height);
    return nav_grid_create(&layout, paint, rows.items, NULL, upload->limits, &upload->map, upload->error);
}
