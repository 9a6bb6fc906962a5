/*
 * Keeps vehicles off the walls and off each other. Braking in a straight line is the same manoeuvre from one tick to
 * the next, so a vehicle whose skid was clear in the last tick still has that one to fall back on. The vehicles choose
 * in turn, each against the skids that the others have chosen or can fall back on.
 */
#include "engine/queries/steer/internal.h"

#include <float.h>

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
                                              widest + nav_clamp(length - along, least_stride / 4, 4 * least_stride));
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

/* All that are near are behind it, and have yet to choose. */
static bool leads(const nav_race *race)
{
    for (size_t i = 0; i < race->near.count; i++)
        if (race->near.items[i]->has_chosen || !nav_is_behind(race->near.items[i], race->racer))
            return false;
    return true;
}

/* Whether a clear skid also leaves a way on, for the vehicle and for those ahead of it. */
static bool keeps_exits(const nav_race *race, const nav_skid *skid, bool on_line, nav_stretch *exit)
{
    const nav_racer *racer = race->racer;
    if (leads(race) && nav_race_has_run_off(race, skid))
        return true;
    if (nav_race_blocks_an_exit(race, skid))
        return false;
    if (nav_race_find_exit(race, skid, exit))
        return true;
    *exit = racer->line; /* which, at a crawl, is an exit itself */
    return on_line && racer->line_leads_on &&
           nav_distance(racer->vehicle->position, skid->end) < racer->vehicle->turn_radius / 8;
}

static bool all_at_rest(const nav_race *race)
{
    bool resting = nav_is_at_rest(race->racer->vehicle);
    for (size_t i = 0; i < race->near.count; i++) {
        const nav_racer *other = race->near.items[i];
        resting &= nav_is_at_rest(other->vehicle) &&
                   nav_distance(other->skid.end, other->vehicle->position) <= 2 * other->vehicle->speed * race->dt;
    }
    return resting;
}

/* Whether holding the wheel so would get it some way past the vehicles that stand around it. */
static bool can_edge_out(const nav_race *race, double steer)
{
    enum { STEPS = 8 };
    const nav_racer *racer = race->racer;
    const nav_vehicle *own = racer->vehicle;
    double step = nav_min(own->turn_radius, 2 * own->radius) / STEPS, turn = steer * step / own->turn_radius;
    double needed = racer->body * padding(own, 0);
    nav_point at = own->position;
    for (int i = 0; i < STEPS && nav_view_spend(race->walls, race->near.count); i++) {
        double heading = own->heading + (i + 0.5) * turn;
        at = nav_ahead(at, (nav_point){cos(heading), sin(heading), 0}, step);
        if (nav_race_clearance(race, at, 2 * needed) < needed)
            return false;
        for (size_t j = 0; j < race->near.count; j++) {
            const nav_vehicle *other = race->near.items[j]->vehicle;
            if (nav_distance(at, other->position) < (own->radius + other->radius) * padding(own, 0))
                return false;
        }
    }
    return true;
}

static nav_control settle(nav_racer *racer, nav_control control, nav_skid skid)
{
    racer->skid = skid;
    racer->has_chosen = true;
    racer->exit.count = nav_is_at_rest(racer->vehicle) ? 0 : racer->exit.count; /* it may be parked */
    return control;
}

nav_control nav_race_guard(nav_race *race, nav_control wanted)
{
    /* How far to ease the pedal towards the brake and to turn the wheel, the mildest first. */
    static const nav_control changes[] = {
        {0, 0},    {0.5, 0}, {1, 0},  {2, 0}, {0, 0.3}, {0, -0.3}, {1, 0.3}, {1, -0.3}, {2, 0.4},
        {2, -0.4}, {0, 1},   {0, -1}, {0, 2}, {0, -2},  {2, 1},    {2, -1},  {2, 2},    {2, -2},
    };
    nav_racer *racer = race->racer;
    const nav_vehicle *vehicle = racer->vehicle;
    nav_control best = {-1, 0};
    double most_room = -INFINITY;
    bool standstill = wanted.pedal > 0 && all_at_rest(race);
    for (size_t i = 0; i <= NAV_COUNT(changes); i++) {
        nav_control tried = {-1, 0};
        if (i < NAV_COUNT(changes))
            tried = (nav_control){nav_max(wanted.pedal - changes[i].pedal, -1),
                                  nav_clamp(wanted.steer + changes[i].steer, -1, 1)};
        nav_skid skid = nav_skid_after(vehicle, tried, race->dt);
        double enough = nav_min(most_room + 1e-6 * vehicle->radius, -DBL_MIN), room = room_for(race, &skid, enough);
        bool may_wait = tried.pedal > 0 || !standstill;
        if (room == 0 && may_wait && keeps_exits(race, &skid, tried.steer == wanted.steer, &racer->exit))
            return settle(racer, tried, skid);
        /* Failing that, it slows down as near to its line as it safely can. If all wait for all, it edges on. */
        if (room == 0 && standstill && tried.pedal > 0 && !can_edge_out(race, tried.steer))
            continue;
        if (room > enough && (most_room < 0 || (standstill ? tried.pedal > 0 && best.pedal <= 0
                                                           : tried.pedal == -1 && best.pedal > -1))) {
            best = tried;
            most_room = room;
        }
    }
    racer->exit = racer->line;
    return settle(racer, best, nav_skid_after(vehicle, best, race->dt));
}
