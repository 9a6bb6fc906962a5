#include "proto/tables.h"

#include "proto/filter.h"
#include "proto/shapes.h"

typedef struct {
    int type;
    nav_shapes goals, rooms;
    double order, turn_radius;
    bool compact;
    nav_filter filter;
} definition;

static const nav_member members[] = {
    {"type", &nav_enum_type, offsetof(definition, type), .required = true, .names = nav_table_type_names},
    {"goals", &nav_goals_type, offsetof(definition, goals)},
    {"order", &nav_whole_type, offsetof(definition, order), .min = 1, .max = 2},
    {"rooms", &nav_shapes_type, offsetof(definition, rooms)},
    {"compact", &nav_flag_type, offsetof(definition, compact)},
    {"turn_radius", &nav_number_type, offsetof(definition, turn_radius), .is_magnitude = true},
    {.group = nav_filter_members, .offset = offsetof(definition, filter)},
    {0},
};

static const char *first_field_member(const definition *given, const nav_table_spec *defaults)
{
    if (given->goals.count)
        return "goals";
    if (given->order != defaults->order)
        return "order";
    if (given->compact)
        return "compact";
    if (given->turn_radius > 0)
        return "turn_radius";
    return nav_filter_first_member(&given->filter);
}

static nav_status decode_into(nav_table_spec *spec, nav_bytes body, const nav_limits *limits, nav_error *error)
{
    nav_decoding in = {&spec->arena, limits, error};
    definition given = {.order = spec->order};
    json_t *value;
    NAV_TRY(nav_json_parse(&spec->arena, body, &value, error));
    NAV_TRY(nav_decode_object(&in, members, value, &given));
    const char *stray = given.type != NAV_CLUSTERS_TABLE && given.rooms.count ? "rooms" : NULL;
    if (given.type != NAV_FMM_TABLE && !stray)
        stray = first_field_member(&given, spec);
    if (stray)
        return NAV_FAIL_AT(error, stray, NAV_UNSUPPORTED, "has no meaning for a table of type %s",
                           nav_table_type_names[given.type]);
    spec->type = (nav_table_type)given.type;
    spec->goals = given.goals;
    spec->rooms = given.rooms;
    spec->order = (int)given.order;
    spec->turn_radius = given.turn_radius;
    spec->compact = given.compact;
    spec->filter = given.filter;
    return NAV_OK;
}

nav_status nav_table_spec_decode(nav_bytes body, const nav_limits *limits, nav_table_spec **spec, nav_error *error)
{
    *spec = nav_table_spec_create(NAV_FMM_TABLE);
    nav_status status = *spec ? decode_into(*spec, body, limits, error) : NAV_NO_MEMORY;
    if (status != NAV_OK) {
        nav_table_spec_release(*spec);
        *spec = NULL;
    }
    return status;
}
