/*
 * Work on areas of the plane, by GEOS. A workshop owns every region made in it until it is finished. After a failure
 * its calls do nothing and give NULL, so a run of them needs one check of `status` at its end. One thread at a time.
 */
#pragma once

#include "engine/geometry/rect.h"
#include "engine/geometry/ring.h"
#include "engine/geometry/shape.h"

typedef struct GEOSGeom_t nav_region;

typedef struct {
    struct GEOSContextHandle_HS *geos;
    NAV_ARRAY(nav_region *) made;
    nav_status status;
    char message[160];
} nav_workshop;

void nav_workshop_init(nav_workshop *shop);
/* Ends the regions made so far, and returns its status. */
nav_status nav_workshop_clear(nav_workshop *shop);
/* Returns its status, and describes a failure. */
nav_status nav_workshop_finish(nav_workshop *shop, nav_error *error);

/* NAV_INVALID, with the place, if the ring crosses or touches itself, or has no area. */
nav_status nav_ring_check(const nav_point *ring, size_t count, nav_error *error);

const nav_region *nav_region_of_ring(nav_workshop *shop, const nav_point *ring, size_t count);
const nav_region *nav_region_of_rect(nav_workshop *shop, nav_rect rect);
/*
 * A polygon that holds all that is within `radius` of the shape. Its straight sides are exact, and its arcs bulge by
 * under 1%. A shape without an inside is grown by `thinnest` at least.
 */
const nav_region *nav_region_around(nav_workshop *shop, const nav_shape *shape, double radius, double thinnest);
/* What is inside a ring and at least `radius` from it. */
const nav_region *nav_region_within(nav_workshop *shop, const nav_point *ring, size_t count, double radius);

const nav_region *nav_region_union(nav_workshop *shop, const nav_region *const *regions, size_t count);
const nav_region *nav_region_minus(nav_workshop *shop, const nav_region *a, const nav_region *b);
const nav_region *nav_region_common(nav_workshop *shop, const nav_region *a, const nav_region *b);
/* A convex ring without the regions, which this reorders. Things nearer than the margin count as touching. */
const nav_region *nav_convex_minus(nav_workshop *shop, nav_points ring, const nav_region **regions, size_t count,
                                   double margin);

/* Appends three corners for each triangle of a constrained Delaunay triangulation, in either winding. */
void nav_region_triangulate(nav_workshop *shop, const nav_region *region, nav_point_list *corners);
/* Appends two ends for each edge of the points' Voronoi diagram. */
void nav_voronoi_edges(nav_workshop *shop, nav_points sites, nav_point_list *ends);
