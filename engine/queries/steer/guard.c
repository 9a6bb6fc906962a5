/*
 * Keeps vehicles off the walls and off each other. Braking in a straight line is the same manoeuvre from one tick to
 * the next, so a vehicle whose skid was clear in the last tick still has that one to fall back on. The vehicles choose
 * in turn, each against the skids that the others have chosen or can fall back on.
 */
#include "engine/queries/steer/internal.h"

/* As shares of a body's radius: the room to spare at rest, and what top speed adds for a game that moves otherwise. */
#define SPARE_AT_REST 0.03
#define SPARE_AT_SPEED 0.25

enum { MOST_SAMPLES = 48, MOMENTS = 12 };

static double padding(const nav_vehicle *vehicle, double speed)
{
    return 1 + SPARE_AT_REST +
           SPARE_AT_SPEED * (speed > vehicle->max_speed ? 1
                             : speed > 0                ? speed * speed / (vehicle->max_speed * vehicle->max_speed)
                                                        : 0);
}

double nav_skid_reach(const nav_vehicle *vehicle, double dt)
{
    double speed = nav_max(vehicle->speed, nav_min(vehicle->speed + vehicle->accel * dt, vehicle->max_speed));
    return speed * dt + speed * speed / (2 * vehicle->braking) + 2 * vehicle->turn_radius +
           vehicle->radius * padding(vehicle, speed);
}

nav_skid nav_skid_after(const nav_vehicle *vehicle, nav_control control, double dt)
{
    double change = control.pedal * (control.pedal > 0 ? vehicle->accel : vehicle->braking) * dt;
    double speed = nav_clamp(vehicle->speed + change, 0, vehicle->max_speed);
    double heading = vehicle->heading + control.steer * nav_most_curvature(vehicle, speed) * speed * dt;
    nav_point direction = {cos(heading), sin(heading), 0}, start = nav_ahead(vehicle->position, direction, speed * dt);
    /* A game that brakes in ticks follows the smooth curve of a vehicle that is half a tick's braking slower. */
    speed = nav_max(speed - vehicle->braking * dt / 2, 0);
    return (nav_skid){start, nav_ahead(start, direction, speed * speed / (2 * vehicle->braking)), direction, speed};
}

/* The least room to spare beside the walls, if that is below 0. */
static double room_at_walls(const nav_race *race, const nav_skid *skid)
{
    const nav_racer *racer = race->racer;
    const nav_vehicle *vehicle = racer->vehicle;
    double length = skid->speed * skid->speed / (2 * vehicle->braking), room = 0;
    double step = nav_distance(vehicle->position, skid->start), widest = racer->body * padding(vehicle, skid->speed);
    double least_stride = nav_max(racer->body / 4, (step + length) / MOST_SAMPLES);
    for (double along = nav_min(least_stride - step, 0);; along = nav_min(along, length)) {
        double needed = racer->body * padding(vehicle, sqrt(2 * vehicle->braking * (length - nav_max(along, 0))));
        double clearance = nav_race_clearance(race, nav_ahead(skid->start, skid->direction, along),
                                              widest + nav_min(length - along, 4 * least_stride));
        room = nav_min(room, clearance - needed);
        if (clearance == 0) /* it is the worse, the more speed is left */
            return room - (length - along);
        if (along == length)
            return room;
        along += nav_max(clearance - needed, nav_min(least_stride, clearance + racer->body));
    }
}

static nav_point skid_point(const nav_vehicle *vehicle, const nav_skid *skid, double time, double *radius)
{
    time = nav_min(time, skid->speed / vehicle->braking);
    double speed = skid->speed - vehicle->braking * time;
    *radius = vehicle->radius * padding(vehicle, speed);
    return nav_ahead(skid->start, skid->direction, (skid->speed + speed) / 2 * time);
}

/* The same beside another vehicle, from halfway through this tick until both have stopped. */
static double room_beside(const nav_vehicle *own, const nav_skid *skid, const nav_racer *other)
{
    const nav_point zero = {0, 0, 0};
    double duration = nav_max(skid->speed / own->braking, other->skid.speed / other->vehicle->braking), room = 0;
    nav_point before =
        nav_between(nav_minus(own->position, other->vehicle->position), nav_minus(skid->start, other->skid.start), 0.5);
    for (int moment = 0; moment <= MOMENTS; moment++) {
        double time = duration * moment / MOMENTS, own_radius, other_radius;
        nav_point apart = nav_minus(skid_point(own, skid, time, &own_radius),
                                    skid_point(other->vehicle, &other->skid, time, &other_radius));
        room =
            nav_min(room, nav_distance(nav_nearest_on_segment(zero, before, apart), zero) - own_radius - other_radius);
        before = apart;
    }
    return room;
}

/* 0 for a skid that is clear, else below. It stops counting once that is no more than `enough`. */
static double room_for(const nav_race *race, const nav_skid *skid, double enough)
{
    double room = 0;
    for (size_t i = 0; i < race->near.count && room > enough && nav_view_spend(race->walls, 2 * MOMENTS); i++)
        room += room_beside(race->racer->vehicle, skid, race->near.items[i]);
    return room > enough ? room + room_at_walls(race, skid) : room;
}

enum { LEAVES_EXITS = 1, HAS_EXIT = 2 };

static int freedom_after(const nav_race *race, const nav_skid *skid, nav_exit *exit)
{
    return (nav_race_find_exit(race, skid, exit) ? HAS_EXIT : 0) |
           (nav_race_blocks_an_exit(race, skid) ? 0 : LEAVES_EXITS);
}

nav_control nav_race_guard(nav_race *race, nav_control wanted)
{
    /* How far to ease the pedal towards the brake and to turn the wheel, the mildest first. */
    static const nav_control changes[] = {
        {0, 0},   {0, 0.3},  {0, -0.3}, {0.5, 0},  {1, 0}, {0, 0.7}, {0, -0.7}, {1, 0.3}, {1, -0.3}, {2, 0},
        {1, 0.7}, {1, -0.7}, {2, 0.4},  {2, -0.4}, {0, 2}, {0, -2},  {2, 1},    {2, -1},  {2, 2},    {2, -2},
    };
    nav_racer *racer = race->racer;
    const nav_vehicle *vehicle = racer->vehicle;
    nav_control best = {-1, 0};
    nav_skid fallback = racer->skid;
    double most_room = -INFINITY;
    int most_freedom = -1, fallback_freedom = -1;
    for (size_t i = 0; i <= NAV_COUNT(changes); i++) {
        nav_control tried = {-1, 0};
        if (i < NAV_COUNT(changes))
            tried = (nav_control){nav_max(wanted.pedal - changes[i].pedal, -1),
                                  nav_clamp(wanted.steer + changes[i].steer, -1, 1)};
        nav_skid skid = nav_skid_after(vehicle, tried, race->dt);
        double enough = most_room + (most_room == 0 ? -1e-9 : 1e-6) * vehicle->radius,
               room = room_for(race, &skid, enough);
        if (room <= enough && (room < 0 || most_room == 0))
            continue;
        nav_exit exit = {0};
        int freedom = room == 0 ? freedom_after(race, &skid, &exit) : -1;
        /* At a crawl the racing line is an exit itself. */
        if (i == 0 && room == 0 && wanted.pedal > -1 &&
            nav_distance(vehicle->position, skid.end) < vehicle->turn_radius / 8)
            freedom |= HAS_EXIT;
        if (room < 0 || freedom > most_freedom) {
            best = tried;
            most_room = room;
            most_freedom = freedom;
            racer->skid = skid;
            racer->exit = exit;
        }
        if (room == 0 && freedom < (HAS_EXIT | LEAVES_EXITS) && fallback_freedom < 0)
            fallback_freedom = freedom_after(race, &fallback, &exit);
        if (room == 0 && freedom >= fallback_freedom)
            break;
    }
    racer->exit.count = vehicle->speed > 0 ? racer->exit.count : 0; /* it may be parked */
    racer->has_chosen = true;
    return best;
}
