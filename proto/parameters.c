/* URL parameters as the JSON that they stand for, so that GET and POST share one decoder. */
#include "proto/members.h"

#include <string.h>

typedef struct {
    const nav_decoding *in;
    const nav_member *members;
    nav_parameters parameters;
    json_t *object;
} converting;

/* What does not parse stays text, for the member's decoder to refuse in its own words. */
static json_t *scalar(nav_bytes text)
{
    double number;
    if (nav_text_to_number(text, &number))
        return json_real(number);
    if ((text.size == 4 && memcmp(text.bytes, "true", 4) == 0) ||
        (text.size == 5 && memcmp(text.bytes, "false", 5) == 0))
        return json_boolean(text.size == 4);
    return json_stringn(text.bytes, text.size);
}

static json_t *place(nav_bytes text)
{
    if (!memchr(text.bytes, ',', text.size))
        return json_stringn(text.bytes, text.size);
    json_t *point = json_array();
    for (const char *start = text.bytes, *end = start; *end; start = end + 1) {
        end = strchrnul(start, ',');
        if (json_array_append_new(point, scalar((nav_bytes){start, (size_t)(end - start)})) != 0)
            return NULL;
    }
    return point;
}

static nav_status add_parameter(converting *run, const nav_parameter *parameter)
{
    nav_error *error = run->in->error;
    size_t offset = 0;
    const nav_member *member = nav_find_member(run->members, parameter->name, &offset);
    if (!member)
        return nav_refuse_unknown(run->members, parameter->name, error);
    const nav_type *item = member->type->item;
    nav_parameter_style style = item ? item->style : member->type->style;
    if (style == NAV_NEEDS_POST)
        return NAV_FAIL_AT(error, member->name, NAV_INVALID, "holds objects, so it goes in the JSON body of a POST");
    nav_bytes text = parameter->value;
    json_t *value = style == NAV_AS_PLACE    ? place(text)
                    : style == NAV_AS_SCALAR ? scalar(text)
                                             : json_stringn(text.bytes, text.size);
    if (!value || strlen(text.bytes) != text.size)
        return NAV_FAIL_AT(error, member->name, NAV_MALFORMED, "is not UTF-8 text");
    json_t *earlier = json_object_get(run->object, member->name);
    if (earlier && !(item && json_is_array(earlier)))
        return NAV_FAIL_AT(error, member->name, NAV_INVALID, "is given twice");
    if (!earlier) {
        earlier = item ? json_array() : value;
        json_object_set_new_nocheck(run->object, member->name, earlier);
    }
    if (item)
        json_array_append_new(earlier, value);
    return NAV_OK;
}

static nav_status convert(void *context)
{
    converting *run = context;
    run->object = run->object ? run->object : json_object();
    for (size_t i = 0; json_is_object(run->object) && i < run->parameters.count; i++)
        NAV_TRY(add_parameter(run, &run->parameters.items[i]));
    return NAV_OK;
}

nav_status nav_parameters_to_json(const nav_decoding *in, const nav_member *members, nav_parameters parameters,
                                  json_t **object)
{
    if (*object && parameters.count == 0)
        return NAV_OK;
    converting run = {in, members, parameters, *object};
    NAV_TRY(nav_json_build(in->arena, convert, &run));
    *object = run.object;
    return NAV_OK;
}
