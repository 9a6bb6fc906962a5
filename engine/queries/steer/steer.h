/*
 * The reactive racer: a player's controls for vehicles that drive down an FMM table. It keeps no state.
 *
 * Each vehicle plans a racing line (line.c). The guard (guard.c) then lets it have only such controls as leave it able
 * to stop, braking in a straight line, clear of the walls and of where the other vehicles would stop. In traffic it
 * also keeps a way on from there (exit.c).
 */
#pragma once

#include "engine/queries/query.h"

typedef struct {
    nav_point position;
    double heading; /* in radians, +x towards +y */
    double speed, radius, max_speed, accel, braking, turn_radius, grip;
} nav_vehicle;

typedef struct {
    const nav_vehicle *items;
    size_t count;
} nav_vehicles;

typedef struct {
    double pedal; /* from -1, the brake, to 1, the throttle */
    double steer; /* from -1 to 1 */
} nav_control;

typedef struct {
    nav_walker walker;
    double dt;
    nav_vehicles vehicles;
} nav_steer_query;

/* Needs no table. */
nav_status nav_steer_query_check(const nav_steer_query *query, const nav_map *map, nav_error *error);
/* One control for each vehicle. */
nav_status nav_steer(const nav_context *context, const nav_steer_query *query, nav_control **controls,
                     nav_error *error);
