/*
 * Grows shapes by an agent's radius. GEOS's own buffer draws chords inside each arc, which would let a path come too
 * near, so the arcs here are drawn by their tangents.
 */
#include "engine/geometry/geos.h"

#include <float.h>

#define ARC_STEP (M_PI / 12)

typedef struct {
    nav_workshop *shop;
    double radius;
    nav_point_list ring;
    NAV_ARRAY(const nav_region *) pieces;
} growing;

static void add(growing *run, nav_point point)
{
    if (!NAV_PUSH(&run->ring, point))
        run->shop->status = NAV_NO_MEMORY;
}

static nav_point stepped(nav_point point, nav_point direction, double distance)
{
    return (nav_point){point.x + direction.x * distance, point.y + direction.y * distance, 0};
}

/* To the right of the way from a to b, which may be so short that its square is 0. */
static nav_point normal(nav_point a, nav_point b)
{
    double longer = nav_max(nav_max(fabs(b.x - a.x), fabs(b.y - a.y)), DBL_TRUE_MIN);
    return nav_unit((nav_point){(b.y - a.y) / longer, (a.x - b.x) / longer, 0});
}

/* Where the tangents meet, counter-clockwise from the one with this normal. */
static void add_arc(growing *run, nav_point centre, nav_point first, double angle, double longest_step)
{
    int steps = (int)ceil(angle / longest_step - 1e-9);
    for (int i = 0; i < steps; i++) {
        double turned = angle * (i + 0.5) / steps, c = cos(turned), s = sin(turned);
        add(run, stepped(centre, (nav_point){first.x * c - first.y * s, first.x * s + first.y * c, 0},
                         run->radius / cos(angle / steps / 2)));
    }
}

static const nav_region *close_ring(growing *run)
{
    const nav_region *region = nav_region_of_ring(run->shop, run->ring.items, run->ring.count);
    run->ring.count = 0;
    return region;
}

static void add_piece(growing *run, const nav_region *piece)
{
    if (!NAV_PUSH(&run->pieces, piece))
        run->shop->status = NAV_NO_MEMORY;
}

static const nav_region *finish(growing *run, const nav_region *result)
{
    nav_free(run->ring.items);
    nav_free(run->pieces.items);
    return result;
}

static nav_point corner_at(const nav_point *ring, size_t count, bool reversed, size_t index)
{
    return ring[reversed ? count - 1 - index % count : index % count];
}

/* A band on the right of each side, and a wedge where two of those part. */
static const nav_region *band_beside(growing *run, const nav_point *ring, size_t count, bool reversed)
{
    for (size_t i = 0; i < count; i++) {
        nav_point a = corner_at(ring, count, reversed, i), b = corner_at(ring, count, reversed, i + 1);
        nav_point out = normal(a, b), next = normal(b, corner_at(ring, count, reversed, i + 2));
        add(run, a);
        add(run, stepped(a, out, run->radius));
        add(run, stepped(b, out, run->radius));
        double angle = atan2(nav_cross(out, next), nav_dot(out, next));
        if (angle > 1e-9)
            add_arc(run, b, out, angle, ARC_STEP);
        if (angle > 0)
            add(run, stepped(b, next, run->radius));
        add(run, b);
        add_piece(run, close_ring(run));
    }
    return nav_region_union(run->shop, run->pieces.items, run->pieces.count);
}

static const nav_region *around_convex(growing *run, const nav_point *ring, size_t count, double longest_step)
{
    bool reversed = nav_ring_area(ring, count) < 0;
    if (count == 1)
        add_arc(run, ring[0], (nav_point){1, 0, 0}, 2 * M_PI, longest_step);
    for (size_t i = 0; count > 1 && i < count; i++) {
        nav_point corner = corner_at(ring, count, reversed, i + 1),
                  out = normal(corner_at(ring, count, reversed, i), corner);
        nav_point next = normal(corner, corner_at(ring, count, reversed, i + 2));
        add_arc(run, corner, out, fabs(atan2(nav_cross(out, next), nav_dot(out, next))), longest_step);
    }
    return close_ring(run);
}

const nav_region *nav_region_around(nav_workshop *shop, const nav_shape *shape, double radius, double thinnest)
{
    growing run = {.shop = shop, .radius = radius + shape->radius};
    double area = nav_ring_area(shape->points, shape->count);
    if (area == 0) { /* a circle, a segment, or a box with no width */
        nav_point ends[2] = {shape->points[0], shape->points[shape->count / 2]};
        bool thin = run.radius < thinnest;
        run.radius = nav_max(run.radius, thinnest);
        return finish(&run,
                      around_convex(&run, ends, nav_same_point(ends[0], ends[1]) ? 1 : 2, thin ? M_PI / 2 : ARC_STEP));
    }
    if (radius == 0)
        return nav_region_of_ring(shop, shape->points, shape->count);
    run.radius = nav_max(radius, thinnest);
    if (nav_ring_is_convex(shape->points, shape->count))
        return finish(&run, around_convex(&run, shape->points, shape->count, ARC_STEP));
    add_piece(&run, nav_region_of_ring(shop, shape->points, shape->count));
    return finish(&run, band_beside(&run, shape->points, shape->count, area < 0));
}

const nav_region *nav_region_within(nav_workshop *shop, const nav_point *ring, size_t count, double radius)
{
    const nav_region *inside = nav_region_of_ring(shop, ring, count);
    growing run = {.shop = shop, .radius = radius};
    if (radius == 0)
        return inside;
    return finish(&run, nav_region_minus(shop, inside, band_beside(&run, ring, count, nav_ring_area(ring, count) > 0)));
}
