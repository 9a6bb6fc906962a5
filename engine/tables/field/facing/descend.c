/* Reads a field with facing: the time and direction at a pose, and a path that the vehicle can drive. */
#include "engine/tables/field/facing/facing.h"

typedef struct {
    nav_leg *items;
    size_t count;
} route;

bool nav_facing_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                       nav_point *direction)
{
    const nav_facing_field *field = state;
    nav_leg leg = nav_facing_first_leg(field, view, spot, heading);
    nav_point from = leg.curve.start.at;
    *time = leg.time * field->grid->layout.cell_size;
    /* Towards where the way is half a radius on: the heading itself would tell nothing of the turn to make. */
    double ahead = field->radius / 2 + 0.5;
    while (leg.time < INFINITY && !leg.arrives && leg.curve.length < ahead) {
        ahead -= leg.curve.length;
        leg = nav_facing_leg_from(field, view, leg.next);
    }
    if (leg.time == INFINITY)
        return false;
    *direction =
        nav_unit(nav_minus(ahead < leg.curve.length ? nav_curve_at(&leg.curve, ahead).at : leg.curve.end.at, from));
    return true;
}

/* One curve from the start of leg `first` to the end of leg `last`, if it is clear and no dearer. */
static bool try_shortcut(const nav_facing_field *field, nav_view *view, route legs, size_t first, size_t last,
                         nav_pose from, nav_curve *shortcut)
{
    const nav_leg *end = &legs.items[last];
    double old_cost = legs.items[first].time - end->time + end->cost;
    nav_pose to = {end->curve.end.at, end->arrives ? NAV_ANY_HEADING : end->curve.end.heading};
    nav_curve curve = nav_curve_between(from, to, field->radius);
    /* Labels are rounded, and a straight run of them must still become one line. */
    if (nav_facing_cost(field, view, &curve, old_cost * (1 + 1e-4) + legs.items[first].time * 4e-6) == INFINITY)
        return false;
    *shortcut = curve;
    return true;
}

/* The last leg that one curve can replace, of those found by doubling the reach and then halving it. */
static size_t cut_short(const nav_facing_field *field, nav_view *view, route legs, size_t first, nav_pose from,
                        nav_curve *curve)
{
    size_t reached = first, missed = legs.count;
    *curve = legs.items[first].curve;
    if (first == 0 && legs.count > 1 && try_shortcut(field, view, legs, first, legs.count - 1, from, curve))
        return legs.count - 1;
    /* A curve can fail for ending on an awkward heading, and a longer one still do. */
    for (size_t span = 1, last = first, misses = 0; last < legs.count - 1 && misses < 3; span *= 2) {
        last = first + span < legs.count ? first + span : legs.count - 1;
        bool pays = try_shortcut(field, view, legs, first, last, from, curve);
        missed = pays ? legs.count : misses == 0 ? last : missed;
        misses = pays ? 0 : misses + 1;
        reached = pays ? last : reached;
    }
    while (missed - reached > 1) {
        size_t middle = (reached + missed) / 2;
        *(try_shortcut(field, view, legs, first, middle, from, curve) ? &reached : &missed) = middle;
    }
    return reached;
}

static nav_status add_curve(const nav_facing_field *field, nav_view *view, const nav_curve *curve, nav_points *path)
{
    nav_point at;
    for (nav_chords chords = {curve}; curve->length > 1e-6 && nav_chords_next(&chords, &at);)
        if (!NAV_ARENA_PUSH(&view->scratch->arena, path, nav_grid_to_world(field->grid, at.x, at.y)))
            return NAV_NO_MEMORY;
    return view->status;
}

nav_status nav_facing_descend(const void *state, nav_view *view, nav_spot start, double heading, nav_descent *descent)
{
    const nav_facing_field *field = state;
    nav_arena *arena = &view->scratch->arena;
    route legs = {0};
    for (nav_leg leg = nav_facing_first_leg(field, view, start, heading);;
         leg = nav_facing_leg_from(field, view, leg.next)) {
        if (leg.time == INFINITY || !nav_view_spend(view, 8))
            return view->status;
        if (!NAV_ARENA_PUSH(arena, &legs, leg))
            return NAV_NO_MEMORY;
        if (leg.arrives)
            break;
    }
    descent->goal = legs.items[legs.count - 1].goal;
    if (!NAV_ARENA_PUSH(arena, &descent->points, start.point))
        return NAV_NO_MEMORY;
    for (size_t first = 0; first < legs.count; first++) {
        nav_pose from = legs.items[first].curve.start;
        nav_curve curve;
        from.heading = first == 0 && isnan(heading) ? heading : from.heading;
        first = cut_short(field, view, legs, first, from, &curve);
        NAV_TRY(add_curve(field, view, &curve, &descent->points));
    }
    return NAV_OK;
}
