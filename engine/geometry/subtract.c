/* Takes many regions out of a convex polygon. GEOS's overlays are most of the cost, so one that is clear of the rest
 * skips the union, and if it also lies inside, it is simply made a hole. */
#include "engine/geometry/geos.h"

/* Boxes are compared in pairs, which among more than these costs more than it saves. */
enum { MOST_COMPARED = 256 };

static bool is_well_inside(nav_rect box, nav_points ring)
{
    nav_point corners[4];
    nav_rect_corners(box, corners);
    double turn = nav_ring_area(ring.items, ring.count);
    for (size_t i = 0; i < ring.count; i++) {
        nav_point from = ring.items[i], side = nav_minus(ring.items[(i + 1) % ring.count], from);
        for (int corner = 0; corner < 4; corner++)
            if (nav_cross(side, nav_minus(corners[corner], from)) * turn <= 0)
                return false;
    }
    return true;
}

/* Orders the regions as holes, then other polygons that are clear of the rest, then the rest. */
static void sort_out(nav_workshop *shop, nav_points ring, const nav_region **regions, size_t count, double margin,
                     size_t *holes, size_t *lone)
{
    nav_rect boxes[MOST_COMPARED];
    for (size_t i = 0; i < count; i++)
        if (!GEOSGeom_getExtent_r(shop->geos, regions[i], &boxes[i].left, &boxes[i].bottom, &boxes[i].right,
                                  &boxes[i].top))
            return;
    for (size_t i = 0; i < count; i++) {
        const nav_region *region = regions[i];
        nav_rect reach = nav_rect_grown(boxes[i], margin);
        bool is_lone = GEOSGeomTypeId_r(shop->geos, region) == GEOS_POLYGON;
        for (size_t other = 0; is_lone && other < count; other++)
            is_lone = other == i || !nav_rects_touch(reach, boxes[other]);
        if (!is_lone)
            continue;
        regions[i] = regions[*lone];
        regions[(*lone)++] = region;
        if (GEOSGetNumInteriorRings_r(shop->geos, region) == 0 && is_well_inside(reach, ring)) {
            regions[*lone - 1] = regions[*holes];
            regions[(*holes)++] = region;
        }
    }
}

/* Part `index` of a polygon and its holes (as rings), or of a region and some polygons beside it. */
static const GEOSGeometry *part_of(nav_workshop *shop, bool rings, const nav_region *base, size_t own,
                                   const nav_region *const *added, size_t index)
{
    if (!rings)
        return index < own ? GEOSGetGeometryN_r(shop->geos, base, (int)index) : added[index - own];
    if (index > 0 && index < own)
        return GEOSGetInteriorRingN_r(shop->geos, base, (int)index - 1);
    return GEOSGetExteriorRing_r(shop->geos, index == 0 ? base : added[index - own]);
}

/* Adds polygons that touch nothing to `base`: as its holes, or else as more parts, for which it may be NULL. */
static const nav_region *assemble(nav_workshop *shop, bool as_holes, const nav_region *base,
                                  const nav_region *const *added, size_t count)
{
    size_t own = !base      ? 0
                 : as_holes ? 1 + (size_t)GEOSGetNumInteriorRings_r(shop->geos, base)
                            : (size_t)GEOSGetNumGeometries_r(shop->geos, base);
    const GEOSGeometry **parts = nav_alloc(own + count, sizeof(GEOSGeometry *));
    if (!parts) {
        shop->status = NAV_NO_MEMORY;
        return NULL;
    }
    for (size_t i = 0; i < own + count; i++)
        parts[i] = part_of(shop, as_holes, base, own, added, i);
    const nav_region *made =
        nav_workshop_assemble(shop, as_holes ? GEOS_POLYGON : GEOS_MULTIPOLYGON, parts, own + count);
    nav_free(parts);
    return made;
}

/* The first `lone` of the regions touch no other. */
static const nav_region *minus_all(nav_workshop *shop, const nav_region *from, const nav_region *const *regions,
                                   size_t lone, size_t count)
{
    const nav_region *all = lone < count ? nav_region_union(shop, regions + lone, count - lone) : NULL;
    if (lone > 0 && shop->status == NAV_OK)
        all = assemble(shop, false, all, regions, lone);
    return count > 0 ? nav_region_minus(shop, from, all) : from;
}

const nav_region *nav_convex_minus(nav_workshop *shop, nav_points ring, const nav_region **regions, size_t count,
                                   double margin)
{
    const nav_region *left = nav_region_of_ring(shop, ring.items, ring.count);
    size_t holes = 0, lone = 0;
    if (left && count <= MOST_COMPARED)
        sort_out(shop, ring, regions, count, margin, &holes, &lone);
    left = minus_all(shop, left, regions + holes, lone - holes, count - holes);
    if (left && holes > 0 && GEOSGeomTypeId_r(shop->geos, left) == GEOS_POLYGON)
        return assemble(shop, true, left, regions, holes);
    return minus_all(shop, left, regions, holes, holes);
}
