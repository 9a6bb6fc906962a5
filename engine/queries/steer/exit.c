/*
 * A vehicle has no reverse, so one that stops facing a wall, or wedged against another, stays there. An exit is the way
 * on from where a skid ends: a turn at full lock, as slight as will do, and then a straight.
 */
#include "engine/queries/steer/internal.h"

#define TURN_STEP (M_PI / 12)
/* In radii: a little more than the racing line needs. */
#define EXIT_WIDTH 1.1

static bool passes(nav_point from, nav_point to, nav_point centre, double radii)
{
    return nav_distance(nav_nearest_on_segment(centre, from, to), centre) >= EXIT_WIDTH * radii;
}

/* A vehicle that is ahead and moving will be gone by then. */
static bool is_free(const nav_race *race, nav_point from, nav_point to)
{
    const nav_racer *racer = race->racer;
    for (size_t i = 0; i < race->near.count; i++) {
        const nav_racer *other = race->near.items[i];
        if ((!other->has_chosen || other->vehicle->speed == 0) &&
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

bool nav_race_find_exit(const nav_race *race, const nav_skid *skid, nav_exit *exit)
{
    double radius = race->racer->vehicle->turn_radius, sine = sin(TURN_STEP / 2), cosine = cos(TURN_STEP / 2);
    struct {
        nav_exit so_far;
        nav_point direction;
        bool open;
    } turns[2];
    *exit = (nav_exit){{skid->end, nav_ahead(skid->end, skid->direction, radius)}, 2};
    if (is_free(race, exit->points[0], exit->points[1]))
        return true;
    for (int side = 0; side < 2; side++) {
        turns[side].so_far = (nav_exit){{skid->end}, 1};
        turns[side].direction = skid->direction;
        turns[side].open = true;
    }
    for (size_t attempt = 0; attempt < 2 * (NAV_COUNT(exit->points) - 2); attempt++) {
        nav_exit *way = &turns[attempt % 2].so_far;
        nav_point *direction = &turns[attempt % 2].direction, last = way->points[way->count - 1];
        nav_point chord = nav_rotated(*direction, cosine, attempt % 2 ? sine : -sine);
        nav_point next = nav_ahead(last, chord, 2 * radius * sine);
        turns[attempt % 2].open = turns[attempt % 2].open && is_free(race, last, next);
        if (!turns[attempt % 2].open)
            continue;
        *direction = nav_rotated(chord, cosine, attempt % 2 ? sine : -sine);
        way->points[way->count++] = next;
        nav_point end = nav_ahead(next, *direction, 0.75 * radius);
        if (is_free(race, next, end)) {
            *exit = *way;
            exit->points[exit->count++] = end;
            return true;
        }
    }
    exit->count = 0;
    return false;
}

bool nav_race_blocks_an_exit(const nav_race *race, const nav_skid *skid)
{
    for (size_t i = 0; i < race->near.count; i++) {
        const nav_racer *other = race->near.items[i];
        for (size_t leg = 1; leg < other->exit.count; leg++)
            if (!passes(other->exit.points[leg - 1], other->exit.points[leg], skid->end,
                        race->racer->vehicle->radius + other->vehicle->radius))
                return true;
    }
    return false;
}
