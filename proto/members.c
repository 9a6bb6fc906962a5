#include "proto/members.h"

#include "engine/maps/areas.h"

#include <math.h>
#include <stdio.h>

static nav_status decode_number(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    double number = json_number_value(value);
    bool whole = member->type == &nav_whole_type;
    if (!json_is_number(value) || (whole && number != floor(number)))
        return NAV_FAIL(in->error, NAV_INVALID, "must be a %snumber", whole ? "whole " : "");
    if (number < member->min || (member->above_min && number == member->min))
        return NAV_FAIL(in->error, NAV_INVALID, "must be %s %.15g", member->above_min ? "above" : "at least",
                        member->min);
    if (member->max != 0 && number > member->max)
        return NAV_FAIL(in->error, NAV_INVALID, "must be at most %.15g", member->max);
    *(double *)out = number + 0.0; /* no negative zero */
    return member->is_magnitude ? nav_limit_check(in->limits, NAV_LIMIT_MAGNITUDE, fabs(number), in->error) : NAV_OK;
}

static nav_status decode_flag(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    *(bool *)out = json_is_true(value);
    return json_is_boolean(value) ? NAV_OK : NAV_FAIL(in->error, NAV_INVALID, "must be true or false");
}

typedef struct {
    char text[280];
    size_t length;
} name_list;

static void add_name(name_list *list, const char *name)
{
    if (list->length < sizeof list->text)
        list->length += (size_t)snprintf(list->text + list->length, sizeof list->text - list->length, "%s%s",
                                         list->length ? ", " : "", name);
}

static nav_status decode_enum(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    for (int i = 0; json_is_string(value) && member->names[i]; i++) {
        if (strcmp(member->names[i], json_string_value(value)) == 0) {
            memcpy(out, &i, sizeof i);
            return NAV_OK;
        }
    }
    name_list known = {0};
    for (int i = 0; member->names[i]; i++)
        add_name(&known, member->names[i]);
    return NAV_FAIL(in->error, NAV_INVALID, "must be one of %s", known.text);
}

static nav_status decode_text(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    if (!json_is_string(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be a string");
    if (json_string_length(value) > NAV_LONGEST_NAME)
        return NAV_FAIL(in->error, NAV_INVALID, "must be at most %d bytes long", NAV_LONGEST_NAME);
    *(const char **)out = json_string_value(value);
    return NAV_OK;
}

static nav_status decode_json(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    *(json_t **)out = value;
    return NAV_OK;
}

const nav_type nav_number_type = {decode_number, sizeof(double), NAV_AS_SCALAR, NULL};
const nav_type nav_whole_type = {decode_number, sizeof(double), NAV_AS_SCALAR, NULL};
const nav_type nav_flag_type = {decode_flag, sizeof(bool), NAV_AS_SCALAR, NULL};
const nav_type nav_enum_type = {decode_enum, sizeof(int), NAV_AS_TEXT, NULL};
const nav_type nav_text_type = {decode_text, sizeof(char *), NAV_AS_TEXT, NULL};
const nav_type nav_json_type = {decode_json, sizeof(json_t *), NAV_NEEDS_POST, NULL};

nav_status nav_decode_list(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    const nav_type *item = member->type->item;
    struct {
        char *items;
        size_t count;
    } list = {NULL, json_array_size(value)};
    if (!json_is_array(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be an array");
    if ((double)list.count < member->min || (member->max != 0 && (double)list.count > member->max))
        return NAV_FAIL(in->error, NAV_INVALID, "must have %s%.0f items", member->min == member->max ? "" : "at least ",
                        member->min);
    NAV_TRY(nav_limit_check(in->limits, NAV_LIMIT_POINTS, (double)list.count, in->error));
    list.items = nav_arena_zeroed(in->arena, list.count, item->size);
    if (!list.items)
        return NAV_NO_MEMORY;
    const nav_member each = {.type = item};
    for (size_t i = 0; i < list.count; i++)
        NAV_TRY(
            nav_in_item(in->error, i, item->decode(in, &each, json_array_get(value, i), list.items + i * item->size)));
    memcpy(out, &list, sizeof list);
    return NAV_OK;
}

const nav_member *nav_find_member(const nav_member *members, const char *name, size_t *offset)
{
    for (const nav_member *row = members; row->name || row->group; row++) {
        const nav_member *found = row->name ? row : nav_find_member(row->group, name, offset);
        if (found && (!row->name || (row->name[0] == name[0] && strcmp(row->name, name) == 0))) {
            *offset += row->offset;
            return found;
        }
    }
    return NULL;
}

static void list_members(const nav_member *members, name_list *list)
{
    for (const nav_member *row = members; row->name || row->group; row++) {
        if (!row->name)
            list_members(row->group, list);
        else
            add_name(list, row->name);
    }
}

nav_status nav_refuse_unknown(const nav_member *members, const char *name, nav_error *error)
{
    name_list known = {0};
    list_members(members, &known);
    return NAV_FAIL_AT(error, name, NAV_INVALID, "is unknown; %s%s", known.length ? "known are " : "none is taken here",
                       known.text);
}

static nav_status check_required(const nav_member *members, json_t *object, nav_error *error)
{
    for (const nav_member *row = members; row->name || row->group; row++) {
        if (row->required && !nav_json_member(object, row->name))
            return NAV_FAIL_AT(error, row->name, NAV_INVALID, "is missing");
        if (!row->name)
            NAV_TRY(check_required(row->group, object, error));
    }
    return NAV_OK;
}

nav_status nav_decode_object(const nav_decoding *in, const nav_member *members, json_t *value, void *out)
{
    if (!json_is_object(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be a JSON object");
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry)) {
        const char *name = json_object_iter_key(entry);
        json_t *given = json_object_iter_value(entry);
        if (json_is_null(given))
            continue;
        size_t offset = 0;
        const nav_member *member = nav_find_member(members, name, &offset);
        if (!member)
            return nav_refuse_unknown(members, name, in->error);
        NAV_TRY(nav_in_member(in->error, name, member->type->decode(in, member, given, (char *)out + offset)));
    }
    return check_required(members, value, in->error);
}

nav_status nav_decode_struct(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    return nav_decode_object(in, member->type->members, value, out);
}

nav_status nav_decode_tag(const nav_decoding *in, const char *name, const char *const *names, json_t *object, int *tag)
{
    if (!json_is_object(object))
        return NAV_FAIL(in->error, NAV_INVALID, "must be a JSON object");
    return nav_in_member(in->error, name,
                         decode_enum(in, &(nav_member){.names = names}, json_object_get(object, name), tag));
}
