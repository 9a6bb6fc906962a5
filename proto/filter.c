#include "proto/filter.h"

#include "proto/shapes.h"

static nav_status decode_avoided(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member members[] = {{"node", &nav_id_type, offsetof(nav_avoided, node), .required = true}, {0}};
    if (nav_json_member(value, "node"))
        return nav_decode_object(in, members, value, out);
    return nav_shape_object_type.decode(in, member, value, &((nav_avoided *)out)->shape);
}

/* In a URL it is read as a place is, so that a list with commas comes as an array and is not taken for one name. */
static nav_status decode_area(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    if (json_is_array(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be the name of one area; in a URL, repeat forbid= for each");
    return nav_text_type.decode(in, member, value, out);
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
    *(nav_area_costs *)out = (nav_area_costs){costs, count};
    return NAV_OK;
}

static const nav_type avoided_type = {decode_avoided, sizeof(nav_avoided), NAV_NEEDS_POST, NULL};
static const nav_type area_costs_type = {decode_area_costs, sizeof(nav_area_costs), NAV_NEEDS_POST, NULL};
static const nav_type area_type = {decode_area, sizeof(char *), NAV_AS_PLACE, NULL};
static const nav_type names_type = NAV_LIST_OF(area_type);
static const nav_type avoid_type = NAV_LIST_OF(avoided_type);

const nav_member nav_filter_members[] = {
    {"area_costs", &area_costs_type, offsetof(nav_filter, area_costs)},
    {"forbid", &names_type, offsetof(nav_filter, forbid)},
    {"avoid", &avoid_type, offsetof(nav_filter, avoid)},
    {"agent_radius", &nav_number_type, offsetof(nav_filter, agent_radius), .is_magnitude = true},
    {0},
};
