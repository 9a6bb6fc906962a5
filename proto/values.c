#include "proto/values.h"

#include "engine/geometry/regions.h"

#include <stdio.h>
#include <stdlib.h>

bool nav_is_name(const char *text)
{
    size_t length = 0;
    for (char c; (c = text[length]); length++) {
        bool alphanumeric = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!alphanumeric && (length == 0 || (c != '.' && c != '_' && c != '-')))
            return false;
    }
    return length >= 1 && length <= 128;
}

static nav_status decode_id(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    const char **id = out;
    double number = json_number_value(value);
    if (json_is_integer(value) || (json_is_real(value) && number == floor(number) && fabs(number) <= 0x1p53)) {
        char text[24];
        int length =
            snprintf(text, sizeof text, "%lld", json_is_integer(value) ? json_integer_value(value) : (long long)number);
        *id = nav_arena_text(in->arena, text, (size_t)length);
        return *id ? NAV_OK : NAV_NO_MEMORY;
    }
    if (!json_is_string(value) || json_string_length(value) == 0 || strchr(json_string_value(value), ','))
        return NAV_FAIL(in->error, NAV_INVALID,
                        "an id is a whole number, or a string that is not empty and has no comma");
    return nav_text_type.decode(in, member, value, out);
}

static nav_status decode_point(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member coordinate = {.type = &nav_number_type, .min = -INFINITY, .is_magnitude = true};
    size_t count = json_array_size(value);
    double at[3] = {0, 0, 0};
    if (count < 2 || count > 3)
        return NAV_FAIL(in->error, NAV_INVALID, "a point is [x,y] or [x,y,z]; in a URL, x,y");
    for (size_t i = 0; i < count; i++)
        NAV_TRY(nav_in_item(in->error, i, nav_number_type.decode(in, &coordinate, json_array_get(value, i), &at[i])));
    *(nav_place *)out = (nav_place){.point = {at[0], at[1], at[2]}, .dimensions = (int)count};
    return NAV_OK;
}

static nav_status decode_place(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    if (json_is_string(value) || json_is_number(value))
        return decode_id(in, member, value, &((nav_place *)out)->id);
    return decode_point(in, member, value, out);
}

static nav_status decode_flat(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_place place;
    if (json_array_size(value) != 2)
        return NAV_FAIL(in->error, NAV_INVALID, "must be two numbers, [x,y]");
    NAV_TRY(decode_point(in, member, value, &place));
    *(nav_point *)out = place.point;
    return NAV_OK;
}

static int32_t to_index(double coordinate)
{
    return (int32_t)nav_clamp(coordinate, -INT32_MAX, INT32_MAX);
}

static nav_status require_whole(nav_place place, int dimensions, nav_error *error)
{
    nav_point at = place.point;
    if (place.dimensions != dimensions || at.x != floor(at.x) || at.y != floor(at.y) || at.z != floor(at.z))
        return NAV_FAIL(error, NAV_INVALID, "must be %s whole numbers", dimensions == 2 ? "two" : "three");
    return NAV_OK;
}

static nav_status decode_cell(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_place place = {.dimensions = 2};
    NAV_TRY(decode_flat(in, member, value, &place.point));
    *(nav_cell *)out = (nav_cell){to_index(place.point.x), to_index(place.point.y)};
    return require_whole(place, 2, in->error);
}

static nav_status decode_cells(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_places places;
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &nav_points_type, .min = member->min, .max = member->max}, value,
                            &places));
    int dimensions = places.count ? places.items[0].dimensions : 2;
    nav_cell *cells = nav_arena_alloc(in->arena, places.count, sizeof *cells);
    int32_t *z = nav_arena_alloc(in->arena, places.count, sizeof *z);
    if (!cells || !z)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < places.count; i++) {
        NAV_TRY(nav_in_item(in->error, i, require_whole(places.items[i], dimensions, in->error)));
        cells[i] = (nav_cell){to_index(places.items[i].point.x), to_index(places.items[i].point.y)};
        z[i] = to_index(places.items[i].point.z);
    }
    *(nav_cells *)out = (nav_cells){cells, places.count, dimensions == 3 ? z : NULL};
    return NAV_OK;
}

static nav_status decode_choice(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    bool flag;
    NAV_TRY(nav_flag_type.decode(in, member, value, &flag));
    *(nav_choice *)out = flag ? NAV_YES : NAV_NO;
    return NAV_OK;
}

const nav_type nav_id_type = {decode_id, sizeof(char *), NAV_AS_TEXT, NULL};
const nav_type nav_point_type = {decode_point, sizeof(nav_place), NAV_AS_PLACE, NULL};
const nav_type nav_place_type = {decode_place, sizeof(nav_place), NAV_AS_PLACE, NULL};
const nav_type nav_flat_type = {decode_flat, sizeof(nav_point), NAV_AS_PLACE, NULL};
const nav_type nav_cell_type = {decode_cell, sizeof(nav_cell), NAV_AS_PLACE, NULL};
const nav_type nav_choice_type = {decode_choice, sizeof(nav_choice), NAV_AS_SCALAR, NULL};
const nav_type nav_points_type = NAV_LIST_OF(nav_point_type);
const nav_type nav_places_type = NAV_LIST_OF(nav_place_type);
const nav_type nav_cells_type = {decode_cells, sizeof(nav_cells), NAV_NEEDS_POST, NULL};
static const nav_type outline_type = NAV_LIST_OF(nav_flat_type);

static nav_status decode_circle(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member members[] = {
        {"center", &nav_point_type, offsetof(nav_circle, centre), .required = true},
        {"radius", &nav_number_type, offsetof(nav_circle, radius), .required = true, .above_min = true,
         .is_magnitude = true},
        {0},
    };
    return nav_decode_object(in, members, value, out);
}

static const nav_type circle_type = {decode_circle, sizeof(nav_circle), NAV_NEEDS_POST, NULL};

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
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &outline_type, .min = 3}, value, &points));
    return polygon_of(in, points, out);
}

static nav_status decode_box(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_points corners;
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &outline_type, .min = 2, .max = 2}, value, &corners));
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
    {"segment", &outline_type, offsetof(nav_drawing, segment), .min = 2, .max = 2},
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
    NAV_TRY(nav_decode_object(in, nav_drawing_members, value, &drawn));
    return nav_drawing_to_shape(in, &drawn, true, out);
}

static nav_status decode_goal(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_place place;
    if (json_is_object(value))
        return decode_shape(in, member, value, out);
    NAV_TRY(decode_point(in, member, value, &place));
    return make_shape(in, NAV_SHAPE_POINT, &place.point, 1, 0, place.dimensions, out);
}

static nav_status decode_avoided(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member members[] = {{"node", &nav_id_type, offsetof(nav_avoided, node), .required = true}, {0}};
    for (const nav_member *drawn = nav_drawing_members; drawn->name; drawn++)
        if (json_is_null(json_object_get(value, drawn->name)))
            json_object_del(value, drawn->name);
    if (json_is_null(json_object_get(value, "node")))
        json_object_del(value, "node");
    if (json_object_get(value, "node"))
        return nav_decode_object(in, members, value, out);
    return decode_shape(in, member, value, &((nav_avoided *)out)->shape);
}

/* Of names, or of structs that begin with one. Sorted, two filters can be compared whatever order they came in. */
static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static nav_status decode_forbidden(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    nav_names *names = out;
    NAV_TRY(nav_decode_list(in, member, value, names));
    qsort((void *)names->items, names->count, sizeof *names->items, by_name);
    return NAV_OK;
}

static nav_status decode_area_costs(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member factor = {.type = &nav_number_type, .above_min = true, .is_magnitude = true};
    if (!json_is_object(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be an object of factors by area, such as {\"water\":5}");
    NAV_TRY(nav_limit_check(in->limits, NAV_LIMIT_POINTS, (double)json_object_size(value), in->error));
    nav_area_cost *costs = nav_arena_alloc(in->arena, json_object_size(value), sizeof *costs);
    if (!costs)
        return NAV_NO_MEMORY;
    size_t count = 0;
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry)) {
        json_t *given = json_object_iter_value(entry);
        if (json_is_null(given))
            continue;
        nav_area_cost *cost = &costs[count++];
        cost->area = json_object_iter_key(entry);
        NAV_TRY(nav_in_member(in->error, cost->area, nav_number_type.decode(in, &factor, given, &cost->factor)));
    }
    qsort(costs, count, sizeof *costs, by_name);
    *(nav_area_costs *)out = (nav_area_costs){costs, count};
    return NAV_OK;
}

static const nav_type shape_type = {decode_shape, sizeof(nav_shape), NAV_NEEDS_POST, NULL};
static const nav_type goal_type = {decode_goal, sizeof(nav_shape), NAV_NEEDS_POST, NULL};
static const nav_type avoided_type = {decode_avoided, sizeof(nav_avoided), NAV_NEEDS_POST, NULL};
static const nav_type area_costs_type = {decode_area_costs, sizeof(nav_area_costs), NAV_NEEDS_POST, NULL};
static const nav_type names_type = {decode_forbidden, sizeof(nav_names), NAV_NEEDS_POST, &nav_text_type};
static const nav_type avoid_type = NAV_LIST_OF(avoided_type);
const nav_type nav_shapes_type = NAV_LIST_OF(shape_type);
const nav_type nav_goals_type = NAV_LIST_OF(goal_type);

const nav_member nav_filter_members[] = {
    {"area_costs", &area_costs_type, offsetof(nav_filter, area_costs)},
    {"forbid", &names_type, offsetof(nav_filter, forbid)},
    {"avoid", &avoid_type, offsetof(nav_filter, avoid)},
    {"agent_radius", &nav_number_type, offsetof(nav_filter, agent_radius), .is_magnitude = true},
    {0},
};
