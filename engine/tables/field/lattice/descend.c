/* Reads a field: the time and direction at a point, and the path that the directions lead along. */
#include "engine/tables/field/lattice/internal.h"

/* In cells: how far a path keeps from the edges of the cells that it crosses, and how far a simpler one may stray. */
#define CORNER_MARGIN 0.01
#define TOLERANCE 0.1

/* The goal that a cell has its time from by a straight line, or UINT32_MAX. */
static uint32_t seeded_from(const nav_lattice_field *field, nav_view *view, nav_site site, float time)
{
    const nav_field_seed *seed = time <= field->latest_seed ? nav_lattice_field_seed_at(field, site) : NULL;
    if (!seed)
        return UINT32_MAX;
    nav_point centre = nav_lattice_centre(&field->lattice, site);
    nav_point goal = nav_field_goal_point(view, &field->goals.items[seed->goal], centre);
    return nav_lattice_straight_time(&field->lattice, view, site, goal) == time ? seed->goal : UINT32_MAX;
}

static inline double time_beside(const nav_lattice_field *field, nav_view *view, nav_site site, int axis, int side)
{
    return nav_lattice_has_wall(&field->lattice, view, site, axis, side)
               ? INFINITY
               : nav_lattice_field_read(field, nav_site_step(site, axis, side));
}

/* How fast the time falls along one axis. It is 0 unless that leads to an earlier neighbour. */
static inline double fall(const nav_lattice_field *field, nav_view *view, nav_site site, float time, double cost,
                          int axis)
{
    double before = time_beside(field, view, site, axis, -1), after = time_beside(field, view, site, axis, 1);
    double earlier = nav_min(before, after), later = nav_max(before, after), drop = time - earlier;
    if (drop <= 0)
        return 0;
    /* Where the field is smooth, both sides together give the truer slope. */
    if (later > time && fabs(later - time - drop) < 0.2 * cost)
        drop = (later - earlier) / 2;
    return before < after ? -drop : drop;
}

/* Two ways round a corner are both downhill, but the way between them runs into it: the steeper one is taken. */
static void keep_off_corner(const nav_lattice *lattice, nav_view *view, nav_site site, double *slope, int a, int b)
{
    if (slope[a] == 0 || slope[b] == 0)
        return;
    int side_a = slope[a] > 0 ? 1 : -1, side_b = slope[b] > 0 ? 1 : -1;
    nav_site past_a = nav_site_step(site, a, side_a), past_b = nav_site_step(site, b, side_b);
    if (nav_lattice_cost(lattice, view, nav_site_step(past_a, b, side_b)) == INFINITY ||
        nav_lattice_has_wall(lattice, view, past_a, b, side_b) ||
        nav_lattice_has_wall(lattice, view, past_b, a, side_a))
        slope[fabs(slope[a]) < fabs(slope[b]) ? a : b] = 0;
}

static nav_point downhill(const nav_lattice_field *field, nav_view *view, nav_site site, float time, double cost)
{
    const nav_lattice *lattice = &field->lattice;
    double slope[3] = {fall(field, view, site, time, cost, 0), fall(field, view, site, time, cost, 1), 0};
    keep_off_corner(lattice, view, site, slope, 0, 1);
    if (lattice->axes == 3) {
        slope[2] = fall(field, view, site, time, cost, 2);
        keep_off_corner(lattice, view, site, slope, 0, 2);
        keep_off_corner(lattice, view, site, slope, 1, 2);
    }
    return nav_unit((nav_point){slope[0], slope[1], slope[2]});
}

/* From a point in a seeded cell: straight to the goal, or by way of the cell's centre if something is in the way. */
static bool goes_straight(const nav_lattice_field *field, nav_view *view, nav_site site, nav_point from, uint32_t goal,
                          nav_point *end)
{
    nav_point centre = nav_lattice_centre(&field->lattice, site);
    *end = nav_field_goal_point(view, &field->goals.items[goal], from);
    double even_cost = nav_distance(from, *end) * nav_lattice_cost(&field->lattice, view, site);
    if (nav_same_point(from, centre) || nav_view_line_cost(view, from, *end) <= even_cost * (1 + 1e-9))
        return true;
    *end = nav_field_goal_point(view, &field->goals.items[goal], centre);
    return false;
}

bool nav_lattice_field_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                              nav_point *direction)
{
    const nav_lattice_field *field = state;
    const nav_lattice *lattice = &field->lattice;
    nav_site site = nav_lattice_site(lattice, spot.node);
    float held = nav_lattice_field_read(field, site);
    if (held == INFINITY)
        return false;
    nav_point centre = nav_lattice_centre(lattice, site), end;
    double cost = nav_lattice_cost(lattice, view, site);
    uint32_t goal = seeded_from(field, view, site, held);
    if (goal != UINT32_MAX) {
        nav_point turn = goes_straight(field, view, site, spot.point, goal, &end) ? end : centre;
        *time = cost * (nav_distance(spot.point, turn) + nav_distance(turn, end));
        *direction = nav_unit(nav_minus(turn, spot.point));
        return true;
    }
    *direction = downhill(field, view, site, held, cost);
    *time = nav_max(held * lattice->cell_size - cost * nav_dot(*direction, nav_minus(spot.point, centre)), 0);
    return true;
}

/* Carries a point, in cell coordinates, along the direction into the next cell. */
static nav_point cross_cell(nav_site *site, nav_point from, nav_point direction)
{
    double at[3] = {from.x - site->x, from.y - site->y, from.z - site->z}, inside = 0.5 - CORNER_MARGIN;
    const double rate[3] = {direction.x, direction.y, direction.z};
    double soonest = INFINITY;
    int crossed = 0;
    for (int axis = 0; axis < 3; axis++) {
        double distance = rate[axis] != 0 ? (copysign(0.5, rate[axis]) - at[axis]) / rate[axis] : INFINITY;
        crossed = distance < soonest ? axis : crossed;
        soonest = nav_min(soonest, distance);
    }
    for (int axis = 0; axis < 3; axis++)
        at[axis] = site->along[axis] + (axis == crossed ? copysign(0.5, rate[axis])
                                                        : nav_clamp(at[axis] + soonest * rate[axis], -inside, inside));
    *site = nav_site_step(*site, crossed, rate[crossed] > 0 ? 1 : -1);
    return (nav_point){at[0], at[1], at[2]};
}

static nav_status add_point(nav_view *view, nav_points *path, nav_point point)
{
    if (path->count > 0 && nav_same_point(path->items[path->count - 1], point))
        return NAV_OK;
    return NAV_ARENA_PUSH(&view->scratch->arena, path, point) ? nav_scratch_spend(view->scratch, 8) : NAV_NO_MEMORY;
}

/* Each step leaves its cell through an open side, for an earlier one: so it ends, and never crosses a wall. */
nav_status nav_lattice_field_descend(const void *state, nav_view *view, nav_spot start, double heading,
                                     nav_descent *descent)
{
    const nav_lattice_field *field = state;
    const nav_lattice *lattice = &field->lattice;
    nav_site site = nav_lattice_site(lattice, start.node);
    nav_points *path = &descent->points;
    *descent = (nav_descent){.tolerance = TOLERANCE * lattice->cell_size, .goal = UINT32_MAX};
    if (nav_lattice_field_read(field, site) == INFINITY)
        return NAV_OK;
    nav_point at = nav_lattice_to_cells(lattice, start.point), here = start.point, end;
    NAV_TRY(add_point(view, path, here));
    for (float time; (time = nav_lattice_field_read(field, site)),
                     (descent->goal = seeded_from(field, view, site, time)) == UINT32_MAX;) {
        nav_point direction = downhill(field, view, site, time, nav_lattice_cost(lattice, view, site));
        if (nav_dot(direction, direction) == 0)
            return view->status; /* a goal covers this cell */
        at = cross_cell(&site, at, direction);
        here = nav_lattice_to_world(lattice, at);
        NAV_TRY(add_point(view, path, here));
    }
    if (!goes_straight(field, view, site, here, descent->goal, &end))
        NAV_TRY(add_point(view, path, nav_lattice_centre(lattice, site)));
    NAV_TRY(add_point(view, path, end));
    return view->status;
}
