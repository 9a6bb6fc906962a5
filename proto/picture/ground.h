/* The part of a picture that is filled in pixel by pixel: terrain, and a field's colours and contours over it. */
#pragma once

#include "engine/tables/table.h"
#include "proto/picture/raster.h"
#include "proto/picture/sketch.h"

typedef struct {
    nav_raster raster;
    nav_sketch sketch;
    double level;           /* the slice of voxels at this height; or the highest floor at or below it */
    const nav_table *field; /* NULL for none */
    nav_view *view;         /* the field's */
    float *heights;         /* by pixel, of the floor that shows; NULL unless floors can overlap */
    float *times;           /* by pixel; infinite where there is none */
    nav_point *arrows;      /* the field's direction at the middle of each square of NAV_ARROW_GAP pixels */
} nav_plate;

enum { NAV_ARROW_GAP = 28 };

/* Fills in the last three members, in the raster's scratch. `whole` is the map's extent, which sets the colours' scale.
 */
nav_status nav_paint_ground(nav_plate *plate, nav_box whole);

static inline nav_point *nav_plate_arrow(const nav_plate *plate, int x, int y)
{
    return &plate->arrows[y / NAV_ARROW_GAP * (plate->raster.width / NAV_ARROW_GAP + 1) + x / NAV_ARROW_GAP];
}
