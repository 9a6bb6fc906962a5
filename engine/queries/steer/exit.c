/*
 * A vehicle has no reverse, so one that stops facing a wall, or wedged against another, stays there. An exit is the way
 * on from where a skid ends: a turn at full lock, as slight as will do, and then a straight down the field.
 */
#include "engine/queries/steer/internal.h"
#include "engine/tables/field/field.h"

#define TURN_STEP (M_PI / 12)
/* In radii: a little more than the racing line needs. */
#define EXIT_WIDTH 1.1

/* One that starts too near may keep its distance. */
static bool passes(nav_point from, nav_point to, nav_point centre, double radii)
{
    return nav_distance(nav_nearest_on_segment(centre, from, to), centre) >=
           nav_min(EXIT_WIDTH * radii, 0.9999 * nav_distance(from, centre));
}

/* A vehicle that is ahead and moving will be gone by then. */
static bool is_free(const nav_race *race, nav_point from, nav_point to)
{
    const nav_racer *racer = race->racer;
    for (size_t i = 0; i < race->near.count; i++) {
        const nav_racer *other = race->near.items[i];
        if ((!other->has_chosen || nav_is_at_rest(other->vehicle)) &&
            !passes(from, to, other->skid.end, racer->vehicle->radius + other->vehicle->radius))
            return false;
    }
    double length = nav_distance(from, to), needed = EXIT_WIDTH * racer->body;
    double least_stride = nav_max(racer->body / 2, length / 16);
    nav_view_spend(race->walls, race->near.count);
    for (double left = length; left > 0;) { /* from the far end, which is the likelier to be blocked */
        double room =
            nav_race_clearance(race, nav_between(from, to, left / length), needed + nav_min(left, 2 * needed)) - needed;
        if (room < 0)
            return false;
        left -= nav_max(room, least_stride);
    }
    return true;
}

static bool goes_on_straight(const nav_race *race, nav_stretch *exit, nav_point direction)
{
    nav_point from = exit->points[exit->count - 1], downhill;
    nav_point to = nav_ahead(from, direction, race->racer->vehicle->turn_radius * 0.75);
    double time;
    /* Past a finish line, and close to walls, the table may have no time. */
    if ((nav_race_read_field(race, to, NAV_ANY_HEADING, &time, &downhill) && time > 0 &&
         nav_dot(downhill, direction) < 0.7) ||
        !is_free(race, from, to))
        return false;
    exit->points[exit->count++] = to;
    return true;
}

static bool turns_out(const nav_race *race, const nav_skid *skid, int side, nav_stretch *exit)
{
    double sine = sin(TURN_STEP / 2), cosine = cos(TURN_STEP / 2);
    nav_point direction = skid->direction;
    for (exit->count = 1; exit->count < NAV_ROUTE_POINTS - 1;) {
        nav_point chord = nav_rotated(direction, cosine, side * sine), last = exit->points[exit->count - 1];
        exit->points[exit->count++] = nav_ahead(last, chord, 2 * race->racer->vehicle->turn_radius * sine);
        direction = nav_rotated(chord, cosine, side * sine);
        if (!is_free(race, last, exit->points[exit->count - 1]))
            return false;
        if (goes_on_straight(race, exit, direction))
            return true;
    }
    return false;
}

bool nav_race_find_exit(const nav_race *race, const nav_skid *skid, nav_stretch *exit)
{
    exit->points[0] = skid->end;
    exit->count = 1;
    if (goes_on_straight(race, exit, skid->direction))
        return true;
    double time;
    nav_point downhill = skid->direction;
    nav_race_read_field(race, skid->end, NAV_ANY_HEADING, &time, &downhill);
    int side = nav_cross(skid->direction, downhill) < 0 ? -1 : 1;
    return turns_out(race, skid, side, exit) ||
           (nav_dot(skid->direction, downhill) > 0.7 && turns_out(race, skid, -side, exit));
}

bool nav_race_has_run_off(const nav_race *race, const nav_skid *skid)
{
    return is_free(race, skid->end, nav_ahead(skid->end, skid->direction, race->racer->vehicle->turn_radius / 3));
}

bool nav_race_blocks_an_exit(const nav_race *race, const nav_skid *skid)
{
    const nav_racer *racer = race->racer;
    for (size_t i = 0; i < race->near.count; i++) {
        const nav_racer *other = race->near.items[i];
        double width = EXIT_WIDTH * (racer->vehicle->radius + other->vehicle->radius);
        double apart = nav_distance(skid->end, other->skid.end);
        if (apart < EXIT_WIDTH * width && apart < nav_distance(racer->skid.end, other->skid.end) - 1e-6 * width)
            return true;
        for (const nav_point *leg = other->exit.points; leg + 1 < other->exit.points + other->exit.count; leg++)
            if (nav_distance(nav_nearest_on_segment(skid->end, leg[0], leg[1]), skid->end) <
                nav_min(width, apart * 0.9999))
                return true;
    }
    return false;
}
