#include "proto/formats/csv_rows.h"

#include <string.h>

static void *resize(void *block, size_t size)
{
    return nav_resize(block, 1, size);
}

void nav_csv_start(nav_csv *csv, nav_lines lines, char delimiter)
{
    nav_csv_finish(csv);
    csv->lines = lines;
    csv_init(&csv->parser, 0);
    csv_set_delim(&csv->parser, (unsigned char)delimiter);
    csv_set_realloc_func(&csv->parser, resize);
    csv_set_free_func(&csv->parser, nav_free);
}

void nav_csv_finish(nav_csv *csv)
{
    csv_free(&csv->parser);
    nav_free(csv->text.items);
    nav_free(csv->starts.items);
    *csv = (nav_csv){0};
}

static void on_field(void *bytes, size_t size, void *context)
{
    nav_csv *csv = context;
    const char *start = bytes;
    while (size > 0 && (start[size - 1] == ' ' || start[size - 1] == '\x1A'))
        size--;
    for (; size > 0 && *start == ' '; size--)
        start++;
    if (!NAV_PUSH(&csv->starts, csv->text.count) || !NAV_RESERVE(&csv->text, csv->text.count + size + 1)) {
        csv->ran_out = true;
        return;
    }
    if (size > 0)
        memcpy(csv->text.items + csv->text.count, start, size);
    csv->text.count += size;
    csv->text.items[csv->text.count++] = '\0';
}

static void on_row(int terminator, void *context)
{
    nav_csv *csv = context;
    csv->complete = csv->text.count > csv->starts.count;
    if (!csv->complete)
        csv->text.count = csv->starts.count = 0;
}

nav_status nav_csv_next(nav_csv *csv, bool *found)
{
    csv->text.count = csv->starts.count = 0;
    csv->complete = false;
    size_t first_line = csv->lines.number + 1;
    while (!csv->complete && !csv->ran_out && csv->lines.rest.size > 0) {
        nav_bytes line = nav_lines_take(&csv->lines);
        /* libcsv grows its buffer by a fixed step, which would take quadratic time over a long field. */
        csv_set_blk_size(&csv->parser, csv_get_buffer_size(&csv->parser) + line.size + 1);
        csv->ran_out |= csv_parse(&csv->parser, line.bytes, line.size, on_field, on_row, csv) != line.size ||
                        csv_parse(&csv->parser, "\n", 1, on_field, on_row, csv) != 1;
    }
    *found = csv->complete;
    if (!csv->complete) /* every line was given its ending, so only an open quote can leave a field behind */
        csv_fini(&csv->parser, on_field, NULL, csv);
    if (csv->ran_out)
        return NAV_NO_MEMORY;
    if (csv->complete || csv->starts.count == 0)
        return NAV_OK;
    csv->lines.number = first_line;
    return NAV_FAIL_ON_LINE(&csv->lines, NAV_MALFORMED, "a quotation mark is opened and never closed");
}

nav_bytes nav_csv_field(const nav_csv *csv, size_t column)
{
    if (column >= csv->starts.count)
        return (nav_bytes){"", 0};
    size_t start = csv->starts.items[column];
    size_t end = column + 1 < csv->starts.count ? csv->starts.items[column + 1] : csv->text.count;
    return (nav_bytes){csv->text.items + start, end - start - 1};
}
