#include "proto/shapes.h"

#include "engine/geometry/regions.h"

static const nav_member circle_members[] = {
    {"center", &nav_point_type, offsetof(nav_circle, centre), .required = true},
    {"radius", &nav_number_type, offsetof(nav_circle, radius), .required = true, .above_min = true,
     .is_magnitude = true},
    {0},
};

static const nav_type circle_type = NAV_OBJECT_OF(nav_circle, circle_members);

static nav_status make_shape(const nav_decoding *in, nav_shape_type type, const nav_point *points, size_t count,
                             double radius, int dimensions, nav_shape *shape)
{
    nav_point *kept = nav_arena_alloc(in->arena, count, sizeof *kept);
    if (!kept)
        return NAV_NO_MEMORY;
    *shape = (dimensions == 3 ? nav_solid_make : nav_shape_make)(type, memcpy(kept, points, count * sizeof *kept),
                                                                 count, radius);
    return NAV_OK;
}

/* Points that repeat the one before, as a closed ring's last does its first, are dropped. */
static nav_status polygon_of(const nav_decoding *in, nav_points points, nav_shape *shape)
{
    size_t kept = 0;
    for (size_t i = 0; i < points.count; i++)
        if (!nav_same_point(points.items[i], points.items[(i + 1) % points.count]))
            points.items[kept++] = points.items[i];
    *shape = nav_shape_make(NAV_SHAPE_POLYGON, points.items, kept, 0);
    return nav_ring_check(points.items, kept, in->error);
}

static nav_status box_of(const nav_decoding *in, nav_points corners, nav_shape *shape)
{
    nav_point low = corners.items[0], high = corners.items[1];
    if (low.x > high.x || low.y > high.y)
        return NAV_FAIL(in->error, NAV_INVALID, "the low corner comes first: [[x0,y0],[x1,y1]], x0 <= x1, y0 <= y1");
    return make_shape(in, NAV_SHAPE_BOX, (nav_point[]){low, {high.x, low.y, 0}, high, {low.x, high.y, 0}}, 4, 0, 2,
                      shape);
}

static nav_status decode_polygon(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_points points;
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &nav_flats_type, .min = 3}, value, &points));
    return polygon_of(in, points, out);
}

static nav_status decode_box(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_points corners;
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &nav_flats_type, .min = 2, .max = 2}, value, &corners));
    return box_of(in, corners, out);
}

static nav_status decode_any_box(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    if (json_array_size(json_array_get(value, 0)) != 3)
        return decode_box(in, member, value, out);
    nav_places corners;
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &nav_points_type, .min = 2, .max = 2}, value, &corners));
    nav_point low = corners.items[0].point, high = corners.items[1].point;
    if (corners.items[1].dimensions != 3)
        return nav_in_item(in->error, 1,
                           NAV_FAIL(in->error, NAV_INVALID, "must be three numbers, as the low corner is"));
    if (low.x > high.x || low.y > high.y || low.z > high.z)
        return NAV_FAIL(in->error, NAV_INVALID, "the low corner comes first: x0 <= x1, y0 <= y1, z0 <= z1");
    return make_shape(in, NAV_SHAPE_BOX, (nav_point[]){low, high}, 2, 0, 3, out);
}

static const nav_type any_box_type = {decode_any_box, sizeof(nav_shape), NAV_NEEDS_POST, NULL};
const nav_type nav_polygon_type = {decode_polygon, sizeof(nav_shape), NAV_NEEDS_POST, NULL};
const nav_type nav_box_type = {decode_box, sizeof(nav_shape), NAV_NEEDS_POST, NULL};

const nav_member nav_drawing_members[] = {
    {"polygon", &nav_polygon_type, offsetof(nav_drawing, polygon)},
    {"box", &any_box_type, offsetof(nav_drawing, box)},
    {"segment", &nav_flats_type, offsetof(nav_drawing, segment), .min = 2, .max = 2},
    {"circle", &circle_type, offsetof(nav_drawing, circle)},
    {"heights", &nav_flat_type, offsetof(nav_drawing, heights)},
    {0},
};

nav_drawing nav_drawing_defaults(void)
{
    return (nav_drawing){.heights = {-INFINITY, INFINITY, 0}};
}

nav_status nav_drawing_to_shape(const nav_decoding *in, const nav_drawing *drawn, bool required, nav_shape *shape)
{
    int given =
        (drawn->polygon.count > 0) + (drawn->box.count > 0) + (drawn->segment.count > 0) + (drawn->circle.radius > 0);
    if (given > 1 || (given == 0 && required))
        return NAV_FAIL(in->error, NAV_INVALID, "a shape has one of \"polygon\", \"box\", \"segment\" and \"circle\"");
    if (drawn->heights.x > drawn->heights.y)
        return NAV_FAIL_AT(in->error, "heights", NAV_INVALID, "the low one comes first");
    *shape = drawn->polygon.count ? drawn->polygon : drawn->box;
    if (drawn->segment.count)
        *shape = nav_shape_make(NAV_SHAPE_SEGMENT, drawn->segment.items, 2, 0);
    if (drawn->circle.radius > 0)
        NAV_TRY(make_shape(in, NAV_SHAPE_CIRCLE, &drawn->circle.centre.point, 1, drawn->circle.radius,
                           drawn->circle.centre.dimensions, shape));
    shape->low_height = drawn->heights.x;
    shape->high_height = drawn->heights.y;
    return NAV_OK;
}

static nav_status decode_shape(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_drawing drawn = nav_drawing_defaults();
    if (!json_is_object(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be a shape, such as {\"box\":[[1,1],[2,2]]}");
    NAV_TRY(nav_decode_object(in, nav_drawing_members, value, &drawn));
    return nav_drawing_to_shape(in, &drawn, true, out);
}

static nav_status decode_goal(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_place place;
    if (json_is_object(value))
        return decode_shape(in, member, value, out);
    NAV_TRY(nav_point_type.decode(in, member, value, &place));
    return make_shape(in, NAV_SHAPE_POINT, &place.point, 1, 0, place.dimensions, out);
}

const nav_type nav_shape_object_type = {decode_shape, sizeof(nav_shape), NAV_NEEDS_POST, NULL};
static const nav_type goal_type = {decode_goal, sizeof(nav_shape), NAV_NEEDS_POST, NULL};
const nav_type nav_shapes_type = NAV_LIST_OF(nav_shape_object_type);
const nav_type nav_goals_type = NAV_LIST_OF(goal_type);
