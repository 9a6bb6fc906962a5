#include "proto/steer.h"

#include "proto/values.h"

/* Less is no vehicle in any game's units, and would let the squares of its figures round to 0. */
#define LEAST 1e-6

#define FIGURE(name, least)                                                                                          \
    {                                                                                                                \
#name, &nav_number_type, offsetof(nav_vehicle, name), .required = true, .min = (least), .is_magnitude = true \
    }

static const nav_member vehicle_members[] = {
    {"pos", &nav_flat_type, offsetof(nav_vehicle, position), .required = true},
    FIGURE(heading, -INFINITY),
    FIGURE(speed, 0),
    FIGURE(radius, LEAST),
    FIGURE(max_speed, 0),
    FIGURE(accel, 0),
    FIGURE(braking, LEAST),
    FIGURE(turn_radius, LEAST),
    FIGURE(grip, LEAST),
    {0},
};

static const nav_type vehicle_type = NAV_OBJECT_OF(nav_vehicle, vehicle_members);
const nav_type nav_vehicles_type = NAV_LIST_OF(vehicle_type);

nav_status nav_answer_steer(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_control *controls;
    NAV_TRY(nav_steer(context, &query->steer, &controls, error));
    nav_write_key(out, "controls");
    nav_write(out, "[");
    for (size_t i = 0; i < query->steer.vehicles.count; i++) {
        nav_write_separator(out);
        nav_write(out, "{\"throttle\":");
        nav_write_number(out, nav_max(controls[i].pedal, 0));
        nav_write_key(out, "brake");
        nav_write_number(out, nav_max(-controls[i].pedal, 0));
        nav_write_key(out, "steer");
        nav_write_number(out, controls[i].steer);
        nav_write(out, "}");
    }
    nav_write(out, "]");
    return NAV_OK;
}
