/* A picture as a grid: dark pixels block, and greys may cost more than white. */
#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"
#include "proto/png.h"
#include "proto/values.h"

enum { WHITE = UINT16_MAX };

typedef struct {
    uint16_t red, green, blue, alpha;
} pixel;

typedef struct {
    double threshold, max_cost;
    nav_layout layout;
    nav_scratch *scratch;
    uint16_t *luminance; /* by row, then column */
} picture;

const nav_member nav_png_options[] = {
    {"threshold", &nav_number_type, offsetof(picture, threshold), .max = 1},
    {"max_cost", &nav_number_type, offsetof(picture, max_cost), .min = 1, .is_magnitude = true},
    {"cell_size", &nav_number_type, offsetof(picture, layout.cell_size), .above_min = true, .is_magnitude = true},
    {"origin", &nav_flat_type, offsetof(picture, layout.origin)},
    {0},
};

/* The weights of Rec. 709, in whole numbers so that a grey keeps its value. */
static uint16_t luminance_over_white(pixel colour)
{
    uint32_t own = (2126U * colour.red + 7152U * colour.green + 722U * colour.blue + 5000) / 10000;
    return (uint16_t)(WHITE - ((WHITE - own) * colour.alpha + WHITE / 2) / WHITE);
}

static nav_status decode_rows(picture *image, spng_ctx *png, bool interlaced, pixel *row, nav_error *error)
{
    size_t width = (size_t)image->layout.width;
    int result = spng_decode_image(png, NULL, 0, SPNG_FMT_RGBA16, SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    struct spng_row_info next;
    while (result == SPNG_OK && (result = spng_get_row_info(png, &next)) == SPNG_OK) {
        uint16_t *kept = image->luminance + next.row_num * width;
        for (size_t x = 0; interlaced && x < width; x++) /* a pass fills in only some of a row */
            row[x] = (pixel){kept[x], kept[x], kept[x], WHITE};
        result = spng_decode_row(png, row, width * sizeof *row);
        for (size_t x = 0; x < width; x++)
            kept[x] = luminance_over_white(row[x]);
        NAV_TRY(nav_scratch_spend(image->scratch, width));
    }
    return nav_png_status(result, error);
}

static nav_status paint(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    const picture *image = context;
    double slope = image->threshold < 1 ? (image->max_cost - 1) / (1 - image->threshold) : 0;
    for (int y = 0; y < size.y; y++) {
        const uint16_t *row = image->luminance + (size_t)(corner.y + y) * image->layout.width + corner.x;
        for (int x = 0; x < size.x; x++) {
            double light = (double)row[x] / WHITE;
            if (light >= image->threshold) {
                canvas->open[y] |= 1ULL << x;
                canvas->cost[y * NAV_TILE + x] = nav_min(1 + slope * (1 - light), image->max_cost);
            }
        }
    }
    return nav_scratch_spend(image->scratch, NAV_TILE_CELLS);
}

static nav_status read_picture(nav_upload *upload, picture *image, spng_ctx *png)
{
    struct spng_ihdr header;
    NAV_TRY(nav_png_status(spng_set_png_buffer(png, upload->body.bytes, upload->body.size), upload->error));
    NAV_TRY(nav_png_status(spng_get_ihdr(png, &header), upload->error));
    image->layout.width = (int32_t)header.width;
    image->layout.height = (int32_t)header.height;
    NAV_TRY(nav_grid_check_layout(&image->layout, upload->limits, upload->error));
    image->luminance = nav_alloc_zeroed((size_t)header.width * header.height, sizeof *image->luminance);
    pixel *row = nav_arena_zeroed(&upload->scratch->arena, header.width, sizeof *row);
    if (!image->luminance || !row)
        return NAV_NO_MEMORY;
    NAV_TRY(decode_rows(image, png, header.interlace_method != 0, row, upload->error));
    return nav_grid_create(&image->layout, paint, image, NULL, upload->limits, &upload->map, upload->error);
}

nav_status nav_read_png(nav_upload *upload)
{
    picture image = {
        .threshold = 0.5, .max_cost = 1, .layout = {.cell_size = 1, .moves = 8}, .scratch = upload->scratch};
    NAV_TRY(nav_read_options(upload, nav_png_options, &image));
    if (!nav_body_starts(upload, "\x89PNG"))
        return NAV_FAIL(upload->error, NAV_MALFORMED, "the body is not a PNG file; send one with curl -T FILE");
    if (!nav_body_starts(upload, "\x89PNG\r\n\x1A\n"))
        return NAV_FAIL(upload->error, NAV_MALFORMED,
                        "the PNG file was sent as text, which damages it; use curl -T FILE, not curl -d");
    spng_ctx *png = nav_png_create(0);
    nav_status status = png ? read_picture(upload, &image, png) : NAV_NO_MEMORY;
    spng_ctx_free(png);
    nav_free(image.luminance);
    return status;
}
