#include "engine/geometry/geos.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST_CUT = 48 };

static void note_message(const char *message, void *context)
{
    nav_workshop *shop = context;
    snprintf(shop->message, sizeof shop->message, "%s", message);
}

void nav_workshop_init(nav_workshop *shop)
{
    *shop = (nav_workshop){0};
}

/* Many workshops are never used, and need no context. */
static bool is_open(nav_workshop *shop)
{
    if (!shop->geos && shop->status == NAV_OK) {
        shop->geos = GEOS_init_r();
        GEOSContext_setErrorMessageHandler_r(shop->geos, note_message, shop);
    }
    return shop->status == NAV_OK;
}

nav_status nav_workshop_clear(nav_workshop *shop)
{
    while (shop->made.count > 0)
        GEOSGeom_destroy_r(shop->geos, shop->made.items[--shop->made.count]);
    return shop->status;
}

nav_status nav_workshop_finish(nav_workshop *shop, nav_error *error)
{
    nav_workshop_clear(shop);
    nav_free(shop->made.items);
    if (shop->geos)
        GEOS_finish_r(shop->geos);
    if (shop->status == NAV_INVALID)
        return NAV_FAIL(error, NAV_INVALID, "the polygons could not be worked on: %s", shop->message);
    return shop->status;
}

static void fail(nav_workshop *shop, nav_status status)
{
    if (shop->status == NAV_OK)
        shop->status = strstr(shop->message, "bad_alloc") ? NAV_NO_MEMORY : status;
}

const nav_region *nav_workshop_keep(nav_workshop *shop, GEOSGeometry *made)
{
    if (made && NAV_PUSH(&shop->made, made))
        return made;
    fail(shop, made ? NAV_NO_MEMORY : NAV_INVALID);
    if (made)
        GEOSGeom_destroy_r(shop->geos, made);
    return NULL;
}

/* GEOS's tests of sides fail where products underflow, and its overlays then leak. */
static double without_dust(double coordinate)
{
    return fabs(coordinate) < 1e-100 ? 0 : coordinate;
}

static GEOSCoordSequence *sequence_of(nav_workshop *shop, const nav_point *points, size_t count, bool closed)
{
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(shop->geos, (unsigned)(count + closed), 2);
    for (size_t i = 0; sequence && i < count + closed; i++)
        GEOSCoordSeq_setXY_r(shop->geos, sequence, (unsigned)i, without_dust(points[i < count ? i : 0].x),
                             without_dust(points[i < count ? i : 0].y));
    return sequence;
}

const nav_region *nav_region_of_ring(nav_workshop *shop, const nav_point *ring, size_t count)
{
    if (!is_open(shop))
        return NULL;
    GEOSCoordSequence *sequence = count > 0 ? sequence_of(shop, ring, count, true) : NULL;
    GEOSGeometry *outline = sequence ? GEOSGeom_createLinearRing_r(shop->geos, sequence) : NULL;
    return nav_workshop_keep(shop, outline ? GEOSGeom_createPolygon_r(shop->geos, outline, NULL, 0) : NULL);
}

const nav_region *nav_region_of_rect(nav_workshop *shop, nav_rect rect)
{
    nav_point ring[4];
    nav_rect_corners(rect, ring);
    return nav_region_of_ring(shop, ring, 4);
}

nav_status nav_ring_check(const nav_point *ring, size_t count, nav_error *error)
{
    if (count < 3)
        return NAV_FAIL(error, NAV_INVALID, "a polygon needs at least 3 different points");
    if (nav_ring_is_convex(ring, count))
        return NAV_OK;
    nav_workshop shop;
    nav_workshop_init(&shop);
    const nav_region *region = nav_region_of_ring(&shop, ring, count);
    char *reason = NULL;
    GEOSGeometry *place = NULL;
    bool valid = !region || GEOSisValidDetail_r(shop.geos, region, 0, &reason, &place) == 1;
    nav_point at = ring[0];
    if (place && nav_workshop_keep(&shop, place)) {
        GEOSGeomGetX_r(shop.geos, place, &at.x);
        GEOSGeomGetY_r(shop.geos, place, &at.y);
    }
    if (reason)
        GEOSFree_r(shop.geos, reason);
    NAV_TRY(nav_workshop_finish(&shop, error));
    return valid ? NAV_OK
                 : NAV_FAIL(error, NAV_INVALID, "the polygon crosses or touches itself at [%.10g,%.10g]", at.x, at.y);
}

const nav_region *nav_workshop_assemble(nav_workshop *shop, int type, const GEOSGeometry *const *parts, size_t count)
{
    GEOSGeometry **copies = nav_alloc(count, sizeof(GEOSGeometry *)), *made = NULL;
    size_t copied = 0;
    while (copies && copied < count && (copies[copied] = GEOSGeom_clone_r(shop->geos, parts[copied])))
        copied++;
    if (copies && copied == count) {
        made = type == GEOS_POLYGON ? GEOSGeom_createPolygon_r(shop->geos, copies[0], copies + 1, (unsigned)count - 1)
                                    : GEOSGeom_createCollection_r(shop->geos, type, copies, (unsigned)count);
    } else {
        fail(shop, NAV_NO_MEMORY);
        while (copied > 0)
            GEOSGeom_destroy_r(shop->geos, copies[--copied]);
    }
    nav_free(copies);
    return nav_workshop_keep(shop, made);
}

const nav_region *nav_region_union(nav_workshop *shop, const nav_region *const *regions, size_t count)
{
    if (!is_open(shop) || count == 1)
        return shop->status == NAV_OK ? regions[0] : NULL;
    const nav_region *all = nav_workshop_assemble(shop, GEOS_GEOMETRYCOLLECTION, regions, count);
    return all ? nav_workshop_keep(shop, GEOSUnaryUnion_r(shop->geos, all)) : NULL;
}

const nav_region *nav_region_minus(nav_workshop *shop, const nav_region *a, const nav_region *b)
{
    return is_open(shop) ? nav_workshop_keep(shop, GEOSDifference_r(shop->geos, a, b)) : NULL;
}

const nav_region *nav_region_common(nav_workshop *shop, const nav_region *a, const nav_region *b)
{
    return is_open(shop) ? nav_workshop_keep(shop, GEOSIntersection_r(shop->geos, a, b)) : NULL;
}

static void append_points(nav_workshop *shop, const GEOSGeometry *line, unsigned count, nav_point_list *points)
{
    const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(shop->geos, line);
    for (unsigned i = 0; i < count; i++) {
        nav_point point = {0, 0, 0};
        GEOSCoordSeq_getXY_r(shop->geos, sequence, i, &point.x, &point.y);
        if (!NAV_PUSH(points, point))
            fail(shop, NAV_NO_MEMORY);
    }
}

/* Where holes touch or line up, GEOS 3.11 may throw, or join them wrongly. The area gives the second away. */
static bool try_triangulation(nav_workshop *shop, const GEOSGeometry *polygon, nav_point_list *corners)
{
    GEOSGeometry *made = GEOSConstrainedDelaunayTriangulation_r(shop->geos, polygon);
    const nav_region *triangles = made ? nav_workshop_keep(shop, made) : NULL;
    double wanted = 0, covered = 0;
    if (!triangles || !GEOSArea_r(shop->geos, polygon, &wanted) || !GEOSArea_r(shop->geos, triangles, &covered))
        return false;
    double outline = 0;
    GEOSLength_r(shop->geos, polygon, &outline);
    if (fabs(wanted - covered) > 1e-13 * outline * outline)
        return false;
    for (int i = 0; i < GEOSGetNumGeometries_r(shop->geos, triangles); i++)
        append_points(shop, GEOSGetExteriorRing_r(shop->geos, GEOSGetGeometryN_r(shop->geos, triangles, i)), 3,
                      corners);
    return true;
}

static void triangulate(nav_workshop *shop, const GEOSGeometry *region, int depth, nav_point_list *corners);

/* Cuts through a hole, which leaves each half with fewer. */
static void triangulate_halves(nav_workshop *shop, const GEOSGeometry *polygon, int depth, nav_point_list *corners)
{
    int holes = GEOSGetNumInteriorRings_r(shop->geos, polygon);
    const GEOSGeometry *crossed = holes > 0 ? GEOSGetInteriorRingN_r(shop->geos, polygon, holes / 2) : polygon;
    nav_box all = {0}, part = {0};
    GEOSGeom_getExtent_r(shop->geos, polygon, &all.low.x, &all.low.y, &all.high.x, &all.high.y);
    GEOSGeom_getExtent_r(shop->geos, crossed, &part.low.x, &part.low.y, &part.high.x, &part.high.y);
    nav_point cut = nav_between(part.low, part.high, 0.4871),
              size = nav_minus(all.high, all.low); /* off any line of symmetry */
    for (int second = 0; second < 2; second++) {
        nav_box half = {nav_minus(all.low, size), nav_between(all.low, all.high, 2)};
        nav_point *moved = second ? &half.low : &half.high;
        *(size.x > size.y ? &moved->x : &moved->y) = size.x > size.y ? cut.x : cut.y;
        triangulate(shop, nav_region_common(shop, polygon, nav_region_of_rect(shop, nav_rect_of(half))), depth + 1,
                    corners);
    }
}

static void triangulate(nav_workshop *shop, const GEOSGeometry *region, int depth, nav_point_list *corners)
{
    if (!is_open(shop) || GEOSisEmpty_r(shop->geos, region))
        return;
    int type = GEOSGeomTypeId_r(shop->geos, region);
    if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
        for (int i = 0; i < GEOSGetNumGeometries_r(shop->geos, region); i++)
            triangulate(shop, GEOSGetGeometryN_r(shop->geos, region, i), depth, corners);
    } else if (type == GEOS_POLYGON && !try_triangulation(shop, region, corners)) {
        if (depth == DEEPEST_CUT)
            fail(shop, NAV_INVALID);
        triangulate_halves(shop, region, depth, corners);
    }
}

void nav_region_triangulate(nav_workshop *shop, const nav_region *region, nav_point_list *corners)
{
    triangulate(shop, region, 0, corners);
}

void nav_voronoi_edges(nav_workshop *shop, nav_points sites, nav_point_list *ends)
{
    if (sites.count < 2 || !is_open(shop))
        return;
    GEOSCoordSequence *sequence = sequence_of(shop, sites.items, sites.count, false);
    const nav_region *line =
        nav_workshop_keep(shop, sequence ? GEOSGeom_createLineString_r(shop->geos, sequence) : NULL);
    const nav_region *edges = line ? nav_workshop_keep(shop, GEOSVoronoiDiagram_r(shop->geos, line, NULL, 0, 1)) : NULL;
    for (int i = 0; edges && i < GEOSGetNumGeometries_r(shop->geos, edges); i++) {
        const GEOSGeometry *edge = GEOSGetGeometryN_r(shop->geos, edges, i);
        if (GEOSGeomTypeId_r(shop->geos, edge) == GEOS_LINESTRING && GEOSGeomGetNumPoints_r(shop->geos, edge) == 2)
            append_points(shop, edge, 2, ends);
    }
}
