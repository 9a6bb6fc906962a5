/* Pixels that show a rectangle of the ground plane, with its second axis running down. */
#pragma once

#include "engine/base/scratch.h"
#include "proto/picture/colours.h"
#include "proto/writer.h"

typedef struct {
    int width, height;
    nav_box frame;
    nav_point scale; /* pixels for a unit */
    nav_colour *pixels;
    nav_scratch *scratch;
} nav_raster;

/* In the scratch's arena, and all the colour of what is blocked. */
nav_status nav_raster_init(nav_raster *raster, nav_box frame, int width, int height, nav_scratch *scratch);

/* Pixel (x, y) has its centre at (x, y). */
static inline nav_point nav_raster_place(const nav_raster *raster, nav_point point)
{
    return (nav_point){(point.x - raster->frame.low.x) * raster->scale.x - 0.5,
                       (point.y - raster->frame.low.y) * raster->scale.y - 0.5, 0};
}

static inline nav_point nav_raster_point(const nav_raster *raster, double x, double y)
{
    return (nav_point){raster->frame.low.x + (x + 0.5) / raster->scale.x,
                       raster->frame.low.y + (y + 0.5) / raster->scale.y, 0};
}

typedef struct {
    nav_colour colour;
    double width, opacity; /* the width is in pixels */
} nav_pen;

/* Between points of the ground plane, with round ends: from a point to itself it is a dot. */
nav_status nav_raster_line(nav_raster *raster, nav_point a, nav_point b, nav_pen pen);
nav_status nav_raster_write_png(const nav_raster *raster, nav_writer *out, nav_error *error);
