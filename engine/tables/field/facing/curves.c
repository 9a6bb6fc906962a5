#include "engine/tables/field/facing/curves.h"

#define NOISE 1e-9

/* From 0 up to a whole turn. Rounding must not make a whole turn of none. */
static double swept(double angle)
{
    angle -= 2 * M_PI * floor(angle / (2 * M_PI));
    return angle < NOISE || angle > 2 * M_PI - NOISE ? 0 : angle;
}

static nav_point to_the_left(nav_pose pose, double distance)
{
    return (nav_point){-distance * sin(pose.heading), distance * cos(pose.heading), 0};
}

static nav_point centre_of(nav_point at, nav_point left, int turn)
{
    return (nav_point){at.x + turn * left.x, at.y + turn * left.y, 0};
}

static void keep_if_shorter(nav_curve *best, nav_curve_part first, nav_curve_part second, nav_curve_part third)
{
    double length = first.length + second.length + third.length;
    if (length < best->length - NOISE)
        *best = (nav_curve){best->start, best->end, best->radius, length, {first, second, third}};
}

/* An arc, the tangent between two circles, and an arc. A free end is a circle of no size, with a turn of 0. */
static void try_tangent(nav_curve *best, nav_point apart, int first_turn, int last_turn)
{
    double radius = best->radius, aside = (last_turn - first_turn) * radius;
    double squared = nav_dot(apart, apart) - aside * aside;
    if (squared < -NOISE)
        return;
    double straight = sqrt(nav_max(squared, 0));
    double heading = nav_dot(apart, apart) < NOISE * NOISE && first_turn
                         ? best->start.heading
                         : atan2(straight * apart.y - aside * apart.x, straight * apart.x + aside * apart.y);
    double first = first_turn ? radius * swept(first_turn * (heading - best->start.heading)) : 0;
    double last = last_turn ? radius * swept(last_turn * (best->end.heading - heading)) : 0;
    keep_if_shorter(best, (nav_curve_part){first_turn, first}, (nav_curve_part){0, straight},
                    (nav_curve_part){last_turn, last});
}

/* To a point inside the other turning circle: away from it first, then round. `apart` runs from this turn's centre. */
static void try_two_arcs(nav_curve *best, nav_point apart, int turn)
{
    double radius = best->radius, distance = sqrt(nav_dot(apart, apart));
    if (distance < radius || distance > 3 * radius)
        return;
    double bearing = atan2(apart.y, apart.x);
    double spread = acos(nav_min((3 * radius * radius + distance * distance) / (4 * radius * distance), 1));
    for (int side = -1; side <= 1; side += 2) {
        double between = bearing + side * spread;
        double around = atan2(apart.y - 2 * radius * sin(between), apart.x - 2 * radius * cos(between));
        keep_if_shorter(best, (nav_curve_part){turn, radius * swept(turn * (between - best->start.heading) + M_PI / 2)},
                        (nav_curve_part){0, 0},
                        (nav_curve_part){-turn, radius * swept(-turn * (around - between - M_PI))});
    }
}

nav_curve nav_curve_between(nav_pose start, nav_pose end, double radius)
{
    nav_curve best = {start, end, radius, INFINITY};
    int start_turns = !isnan(start.heading), end_turns = !isnan(end.heading);
    nav_point start_left = start_turns ? to_the_left(start, radius) : (nav_point){0};
    nav_point end_left = end_turns ? to_the_left(end, radius) : (nav_point){0};
    for (int first = -start_turns; first <= start_turns; first += 2) {
        for (int last = -end_turns; last <= end_turns; last += 2) {
            nav_point apart = nav_minus(centre_of(end.at, end_left, last), centre_of(start.at, start_left, first));
            try_tangent(&best, apart, first, last);
            if (first && !last)
                try_two_arcs(&best, apart, first);
        }
    }
    if (!start_turns && end_turns)
        best.start.heading = end.heading - best.parts[2].turn * best.parts[2].length / radius;
    else if (!start_turns)
        best.start.heading = atan2(end.at.y - start.at.y, end.at.x - start.at.x);
    return best;
}

nav_pose nav_pose_advance(nav_pose pose, nav_curve_part part, double radius)
{
    double turned = part.turn * part.length / radius, middle = pose.heading + turned / 2;
    double chord = part.turn ? 2 * radius * sin(part.length / radius / 2) : part.length;
    return (nav_pose){{pose.at.x + chord * cos(middle), pose.at.y + chord * sin(middle), 0}, pose.heading + turned};
}

nav_pose nav_curve_at(const nav_curve *curve, double distance)
{
    nav_pose pose = curve->start;
    for (const nav_curve_part *part = curve->parts; part < curve->parts + NAV_CURVE_PARTS && distance > 0; part++) {
        if (part->length > 0)
            pose = nav_pose_advance(pose, (nav_curve_part){part->turn, nav_min(part->length, distance)}, curve->radius);
        distance -= part->length;
    }
    return pose;
}

bool nav_chords_next(nav_chords *chords, nav_point *point)
{
    enum { DONE = NAV_CURVE_PARTS + 1 };
    const double negligible = 1e-4;
    const nav_curve *curve = chords->curve;
    while (chords->part < NAV_CURVE_PARTS) {
        nav_curve_part part = curve->parts[chords->part];
        double longest = nav_min(0.1 * curve->radius, sqrt(0.08 * curve->radius));
        int count = part.length < negligible ? 0 : part.turn ? (int)ceil(part.length / longest) : 1;
        if (chords->chord == count) {
            *chords = (nav_chords){curve, chords->part + 1, 0, chords->before + part.length};
            continue;
        }
        double distance = chords->before + part.length * ++chords->chord / count;
        if (distance > curve->length - negligible)
            break;
        *point = nav_curve_at(curve, distance).at;
        return true;
    }
    bool more = chords->part != DONE;
    chords->part = DONE;
    *point = curve->end.at;
    return more;
}
