#include "proto/values.h"

#include <stdio.h>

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
    if (count < 2 || count > 3 || json_is_string(json_array_get(value, 0)))
        return NAV_FAIL(in->error, NAV_INVALID, "a point is numbers, [x,y] or [x,y,z]; in a URL, x,y");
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
const nav_type nav_choice_type = {decode_choice, sizeof(nav_choice), NAV_AS_SCALAR, NULL};
const nav_type nav_points_type = NAV_LIST_OF(nav_point_type);
const nav_type nav_places_type = NAV_LIST_OF(nav_place_type);
const nav_type nav_cells_type = {decode_cells, sizeof(nav_cells), NAV_NEEDS_POST, NULL};
const nav_type nav_flats_type = NAV_LIST_OF(nav_flat_type);
