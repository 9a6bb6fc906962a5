#include "proto/picture/raster.h"

#include "proto/png.h"

nav_status nav_raster_init(nav_raster *raster, nav_box frame, int width, int height, nav_scratch *scratch)
{
    size_t count = (size_t)width * height;
    nav_point scale = {width / (frame.high.x - frame.low.x), height / (frame.high.y - frame.low.y), 0};
    *raster =
        (nav_raster){width, height, frame, scale, nav_arena_alloc(&scratch->arena, count, sizeof(nav_colour)), scratch};
    if (!raster->pixels)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        raster->pixels[i] = NAV_BLOCKED_COLOUR;
    return nav_scratch_spend(scratch, count);
}

nav_status nav_raster_line(nav_raster *raster, nav_point a, nav_point b, nav_pen pen)
{
    a = nav_raster_place(raster, a);
    b = nav_raster_place(raster, b);
    double reach = pen.width / 2 + 0.5, rise = b.y - a.y;
    int top = (int)nav_clamp(ceil(nav_min(a.y, b.y) - reach), 0, raster->height);
    int bottom = (int)nav_clamp(floor(nav_max(a.y, b.y) + reach), -1, raster->height - 1);
    size_t effort = 1;
    for (int y = top; y <= bottom; y++, effort++) {
        /* The stretch of the line that is within reach of this row. */
        double first = nav_between(a, b, rise != 0 ? nav_clamp((y - reach - a.y) / rise, 0, 1) : 0).x;
        double last = nav_between(a, b, rise != 0 ? nav_clamp((y + reach - a.y) / rise, 0, 1) : 1).x;
        int right = (int)nav_clamp(floor(nav_max(first, last) + reach), -1, raster->width - 1);
        for (int x = (int)nav_clamp(ceil(nav_min(first, last) - reach), 0, raster->width); x <= right; x++, effort++) {
            nav_point at = {x, y, 0};
            double cover = nav_clamp(reach - nav_distance(at, nav_nearest_on_segment(at, a, b)), 0, 1);
            nav_colour *pixel = &raster->pixels[(size_t)y * raster->width + x];
            *pixel = nav_mix(*pixel, pen.colour, cover * pen.opacity);
        }
    }
    return nav_scratch_spend(raster->scratch, effort);
}

static int append(spng_ctx *png, void *out, void *bytes, size_t size)
{
    nav_write_bytes(out, bytes, size);
    return SPNG_OK;
}

static nav_status encode(const nav_raster *raster, spng_ctx *png, nav_writer *out, nav_error *error)
{
    size_t row_size = (size_t)raster->width * 3;
    uint8_t *row = nav_arena_alloc(&raster->scratch->arena, row_size, 1);
    if (!row)
        return NAV_NO_MEMORY;
    spng_set_png_stream(png, append, out);
    spng_set_ihdr(png,
                  &(struct spng_ihdr){(uint32_t)raster->width, (uint32_t)raster->height, 8, SPNG_COLOR_TYPE_TRUECOLOR});
    /* The viewer waits for these pictures, so speed counts for more than size. */
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    int result = spng_encode_image(png, NULL, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (const nav_colour *pixel = raster->pixels; result == SPNG_OK;) {
        for (uint8_t *byte = row; byte < row + row_size; pixel++)
            for (int shift = 16; shift >= 0; shift -= 8)
                *byte++ = (uint8_t)(*pixel >> shift);
        result = spng_encode_row(png, row, row_size);
        NAV_TRY(nav_scratch_spend(raster->scratch, row_size));
    }
    NAV_TRY(nav_png_status(result, error));
    return nav_writer_status(out);
}

nav_status nav_raster_write_png(const nav_raster *raster, nav_writer *out, nav_error *error)
{
    spng_ctx *png = nav_png_create(SPNG_CTX_ENCODER);
    nav_status status = png ? encode(raster, png, out, error) : NAV_NO_MEMORY;
    spng_ctx_free(png);
    return status;
}
