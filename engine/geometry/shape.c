#include "engine/geometry/shape.h"

nav_shape nav_shape_make(nav_shape_type type, const nav_point *points, size_t count, double radius)
{
    nav_shape shape = {type, points, count, radius, -INFINITY, INFINITY, nav_box_empty()};
    for (size_t i = 0; i < count; i++) {
        nav_box_include(&shape.bounds, (nav_point){points[i].x - radius, points[i].y - radius, 0});
        nav_box_include(&shape.bounds, (nav_point){points[i].x + radius, points[i].y + radius, 0});
    }
    return shape;
}

bool nav_shape_equal(const nav_shape *a, const nav_shape *b)
{
    bool equal = a->type == b->type && a->solid == b->solid && a->count == b->count && a->radius == b->radius &&
                 a->low_height == b->low_height && a->high_height == b->high_height;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = nav_same_point(a->points[i], b->points[i]);
    return equal;
}

static nav_point corner_after(const nav_shape *shape, size_t i)
{
    return shape->points[i + 1 < shape->count ? i + 1 : 0];
}

/* Positive if c lies to the left of the line from a to b. */
static double side(nav_point a, nav_point b, nav_point c)
{
    return nav_cross(nav_minus(b, a), nav_minus(c, a));
}

/* By the even-odd rule. On the outline either answer may come. */
static bool encloses(const nav_shape *shape, nav_point point)
{
    bool inside = false;
    for (size_t i = 0; shape->count > 2 && i < shape->count; i++) {
        nav_point a = shape->points[i], b = corner_after(shape, i);
        if ((a.y > point.y) != (b.y > point.y) && (side(a, b, point) > 0) == (b.y > a.y))
            inside = !inside;
    }
    return inside;
}

static nav_point nearest_on_outline(const nav_shape *shape, nav_point point)
{
    nav_point nearest = shape->points[0];
    double least = INFINITY;
    for (size_t i = 0; i < shape->count; i++) {
        nav_point candidate = nav_nearest_on_segment(point, shape->points[i], corner_after(shape, i));
        nav_point apart = nav_minus(candidate, point);
        if (nav_dot(apart, apart) < least) {
            least = nav_dot(apart, apart);
            nearest = candidate;
        }
    }
    return nearest;
}

nav_point nav_shape_nearest(const nav_shape *shape, nav_point point)
{
    if (shape->type == NAV_SHAPE_BOX)
        return nav_box_nearest(shape->bounds, point);
    if (shape->type == NAV_SHAPE_CIRCLE) {
        double distance = nav_distance(shape->points[0], point);
        return distance <= shape->radius ? point : nav_between(shape->points[0], point, shape->radius / distance);
    }
    return encloses(shape, point) ? point : nearest_on_outline(shape, point);
}

/* The rounding error of arithmetic on coordinates of this size. */
static double noise(nav_point point)
{
    return 1e-12 + 1e-14 * (fabs(point.x) + fabs(point.y));
}

static bool bounds_meet(nav_box a, nav_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

bool nav_shape_holds(const nav_shape *shape, nav_point point)
{
    return bounds_meet(shape->bounds, (nav_box){point, point}) &&
           nav_distance(nav_shape_nearest(shape, point), point) <= noise(point);
}

/* Narrows [*enter, *leave] to where start + t * change lies between low and high. */
static bool clip(double start, double change, double low, double high, double *enter, double *leave)
{
    if (change == 0)
        return start >= low && start <= high;
    double first = (low - start) / change, second = (high - start) / change;
    *enter = nav_max(*enter, nav_min(first, second));
    *leave = nav_min(*leave, nav_max(first, second));
    return *enter <= *leave;
}

static nav_box inside_of(nav_box box)
{
    double margin = noise(box.low) + noise(box.high);
    return (nav_box){{box.low.x + margin, box.low.y + margin, 0}, {box.high.x - margin, box.high.y - margin, 0}};
}

/* NAV_COVERS if one side is within the radius of all the box's corners, and so of all of it. */
static nav_overlap outline_overlap(const nav_shape *shape, double radius, nav_box box)
{
    const nav_point corners[4] = {box.low, {box.high.x, box.low.y, 0}, box.high, {box.low.x, box.high.y, 0}};
    nav_box reach = {{box.low.x - radius, box.low.y - radius, 0}, {box.high.x + radius, box.high.y + radius, 0}};
    nav_overlap found = NAV_APART;
    for (size_t i = 0; i < shape->count; i++) {
        nav_point a = shape->points[i], b = corner_after(shape, i);
        double enter = 0, leave = 1;
        if (!clip(a.x, b.x - a.x, reach.low.x, reach.high.x, &enter, &leave) ||
            !clip(a.y, b.y - a.y, reach.low.y, reach.high.y, &enter, &leave))
            continue;
        if (radius == 0)
            return NAV_OVERLAPS;
        int near_corners = 0;
        for (int corner = 0; corner < 4; corner++)
            near_corners += nav_distance(nav_nearest_on_segment(corners[corner], a, b), corners[corner]) <= radius;
        if (near_corners == 4)
            return NAV_COVERS;
        if (near_corners > 0 || nav_distance(nav_box_nearest(box, a), a) <= radius ||
            nav_distance(nav_box_nearest(box, b), b) <= radius ||
            (clip(a.x, b.x - a.x, box.low.x, box.high.x, &enter, &leave) &&
             clip(a.y, b.y - a.y, box.low.y, box.high.y, &enter, &leave)))
            found = NAV_OVERLAPS;
    }
    return found;
}

nav_overlap nav_shape_overlap_grown(const nav_shape *shape, double radius, nav_box box)
{
    nav_box inside = inside_of(box);
    /* A wall that runs exactly between two cells belongs to the second, as a point there does. Else it would block
     * nothing. */
    if (shape->count > 1 && shape->bounds.low.x == shape->bounds.high.x)
        inside.low.x -= 2 * (inside.low.x - box.low.x);
    else if (shape->count > 1 && shape->bounds.low.y == shape->bounds.high.y)
        inside.low.y -= 2 * (inside.low.y - box.low.y);
    nav_box reach = {{inside.low.x - radius, inside.low.y - radius, 0},
                     {inside.high.x + radius, inside.high.y + radius, 0}};
    if (!bounds_meet(shape->bounds, reach))
        return NAV_APART;
    nav_overlap outline = outline_overlap(shape, radius + shape->radius, inside);
    if (outline == NAV_OVERLAPS && radius > 0 && outline_overlap(shape, 0, inside) == NAV_APART &&
        encloses(shape, inside.low))
        return NAV_COVERS;
    return outline == NAV_APART && encloses(shape, inside.low) ? NAV_COVERS : outline;
}

nav_overlap nav_outside_overlap(const nav_shape *polygon, double radius, nav_box box)
{
    nav_box inside = inside_of(box);
    if (!encloses(polygon, inside.low) && outline_overlap(polygon, 0, inside) == NAV_APART)
        return NAV_COVERS;
    return outline_overlap(polygon, radius, inside);
}

static bool near_segment(nav_point point, nav_point a, nav_point b)
{
    return nav_distance(nav_nearest_on_segment(point, a, b), point) <= noise(point);
}

static bool cross(nav_point a, nav_point b, nav_point c, nav_point d)
{
    return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

static bool touch(nav_point a, nav_point b, nav_point c, nav_point d)
{
    return near_segment(a, c, d) || near_segment(b, c, d) || near_segment(c, a, b) || near_segment(d, a, b);
}

static bool strictly_inside(const nav_shape *shape, nav_point point)
{
    return encloses(shape, point) && nav_distance(nearest_on_outline(shape, point), point) > noise(point);
}

/* A walk that crosses no side outright changes between inside and outside only at vertices that lie on it. */
static bool enters_polygon(const nav_shape *shape, nav_point a, nav_point b)
{
    for (size_t i = 0; i < shape->count; i++) {
        nav_point c = shape->points[i], d = corner_after(shape, i);
        if (cross(a, b, c, d) && !touch(a, b, c, d))
            return true;
    }
    for (nav_point from = a;;) {
        nav_point to = b;
        for (size_t i = 0; i < shape->count; i++) {
            nav_point vertex = shape->points[i];
            double left = nav_distance(vertex, b);
            if (left < nav_distance(from, b) && left > nav_distance(to, b) && near_segment(vertex, a, b))
                to = vertex;
        }
        if (strictly_inside(shape, nav_between(from, to, 0.5)))
            return true;
        if (nav_same_point(to, b))
            return false;
        from = to;
    }
}

bool nav_shape_blocks(const nav_shape *shape, nav_point a, nav_point b)
{
    double enter = 0, leave = 1;
    if (!clip(a.z, b.z - a.z, shape->low_height, shape->high_height, &enter, &leave))
        return false;
    nav_point from = nav_between(a, b, enter), to = nav_between(a, b, leave);
    from.z = to.z = 0;
    nav_box swept = {from, from};
    nav_box_include(&swept, to);
    if (!bounds_meet(shape->bounds, swept))
        return false;
    nav_point first = shape->points[0];
    if (shape->type == NAV_SHAPE_CIRCLE)
        return nav_distance(nav_nearest_on_segment(first, from, to), first) < shape->radius;
    if (shape->count > 2)
        return enters_polygon(shape, from, to);
    return cross(from, to, first, corner_after(shape, 0)) || touch(from, to, first, corner_after(shape, 0));
}

bool nav_shape_is_near(const nav_shape *shape, double radius, nav_point a, nav_point b)
{
    double least = radius + shape->radius - noise(a);
    for (size_t i = 0; i < shape->count; i++) {
        nav_point c = shape->points[i], d = corner_after(shape, i);
        if (cross(a, b, c, d) || nav_distance(nav_nearest_on_segment(c, a, b), c) < least ||
            nav_distance(nav_nearest_on_segment(a, c, d), a) < least ||
            nav_distance(nav_nearest_on_segment(b, c, d), b) < least)
            return true;
    }
    return encloses(shape, a);
}
