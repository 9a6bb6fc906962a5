/* The stretches that a way is made of: from a pose on to a state, from state to state, and on to a goal. */
#include "engine/tables/field/facing/facing.h"

/* Up to this many goals are each tried directly when they are near. Of more, only the one that has seeded the cell. */
enum { FEW_GOALS = 8 };
/* How many headings to either side a first leg may end on, and at how many distances. */
enum { SPREAD = 3, DISTANCES = 2, MOST_TARGETS = (2 * SPREAD + 1) * DISTANCES * 4 + 1 };

static nav_point in_world(const nav_facing_field *field, nav_point at)
{
    return nav_grid_to_world(field->grid, at.x, at.y);
}

double nav_facing_cost(const nav_facing_field *field, nav_view *view, const nav_curve *curve, double most)
{
    double cost = 0, length = 0, cell_size = field->grid->layout.cell_size;
    if (curve->length * view->min_cost > most || curve->length == INFINITY)
        return INFINITY;
    nav_point from = curve->start.at, to;
    for (nav_chords chords = {curve}; nav_chords_next(&chords, &to); from = to) {
        cost += nav_view_line_cost(view, in_world(field, from), in_world(field, to)) / cell_size;
        length += nav_distance(from, to);
        if (cost > most || cost == INFINITY)
            return INFINITY;
    }
    return length > 0 ? cost * curve->length / length : 0;
}

/* `rest` is the time from the leg's end. */
static void keep_if_quicker(const nav_facing_field *field, nav_view *view, nav_leg leg, double rest, nav_leg *best)
{
    leg.cost = nav_facing_cost(field, view, &leg.curve, best->time - rest);
    leg.time = leg.cost + rest;
    if (leg.time < best->time)
        *best = leg;
}

/* How far straight ahead the shape begins, if that is within `longest`; else infinite. */
static double distance_ahead(const nav_facing_field *field, const nav_shape *shape, nav_pose from, double longest)
{
    nav_point start = in_world(field, from.at);
    nav_point end = in_world(field, nav_pose_advance(from, (nav_curve_part){0, longest}, 1).at);
    if (!nav_shape_blocks(shape, start, end))
        return INFINITY;
    double clear = 0, inside = 1;
    for (int i = 0; i < 32; i++) {
        double middle = (clear + inside) / 2;
        *(nav_shape_blocks(shape, start, nav_between(start, end, middle)) ? &inside : &clear) = middle;
    }
    return inside * longest;
}

void nav_facing_try_goal(const nav_facing_field *field, nav_view *view, nav_pose from, uint32_t goal, double longest,
                         nav_leg *best)
{
    const nav_shape *shape = &field->plain.goals.items[goal];
    nav_point nearest = nav_grid_to_cells(field->grid, nav_field_goal_point(view, shape, in_world(field, from.at)));
    double distance = nav_distance(from.at, nearest);
    if (distance > longest || !nav_view_spend(view, 32 + shape->count))
        return;
    /* A pose that is on the goal but for rounding has arrived, and need not go round again. */
    nav_pose start = {from.at, distance < 1e-6 ? NAV_ANY_HEADING : from.heading};
    nav_leg leg = {nav_curve_between(start, (nav_pose){nearest, NAV_ANY_HEADING}, field->radius), .arrives = true,
                   .goal = goal};
    if (leg.curve.length <= longest)
        keep_if_quicker(field, view, leg, 0, best);
    if (shape->type == NAV_SHAPE_POINT || isnan(start.heading))
        return;
    nav_curve_part straight = {0, distance_ahead(field, shape, from, longest)};
    if (straight.length < INFINITY) {
        leg.curve = (nav_curve){from, nav_pose_advance(from, straight, 1), field->radius, straight.length, {straight}};
        keep_if_quicker(field, view, leg, 0, best);
    }
}

static uint32_t seeded_from(const nav_facing_field *field, nav_cell cell)
{
    const nav_field_seed *seed = nav_lattice_field_seed_at(&field->plain, (nav_site){{cell.x, cell.y}});
    return seed ? seed->goal : UINT32_MAX;
}

static nav_leg stay_at(const nav_facing_field *field, nav_pose pose)
{
    return (nav_leg){{pose, pose, field->radius}, .arrives = true, .goal = UINT32_MAX};
}

nav_leg nav_facing_leg_from(const nav_facing_field *field, nav_view *view, nav_state state)
{
    nav_label label = nav_facing_label(field, state);
    nav_leg leg = {.time = INFINITY};
    if (label >= NAV_UNREACHED)
        return leg;
    if ((label & NAV_MOVE_MASK) == NAV_TO_GOAL) {
        uint32_t goal = seeded_from(field, state.cell);
        if (goal == UINT32_MAX)
            return stay_at(field, nav_state_pose(state));
        nav_facing_try_goal(field, view, nav_state_pose(state), goal, NAV_LONGEST_APPROACH, &leg);
        return leg;
    }
    const nav_move *move = &field->moves[state.heading][label & NAV_MOVE_MASK];
    leg.next = (nav_state){{state.cell.x + move->step.x, state.cell.y + move->step.y},
                           (state.heading + move->turn + NAV_HEADINGS) % NAV_HEADINGS};
    leg.curve = move->curve;
    leg.curve.start = nav_state_pose(state);
    leg.curve.end = nav_state_pose(leg.next);
    leg.time = nav_label_time(label);
    leg.cost = leg.time - nav_label_time(nav_facing_label(field, leg.next));
    leg.time = leg.cost > 0 ? leg.time : INFINITY; /* so that no saved field, however damaged, leads in a circle */
    return leg;
}

typedef struct {
    nav_state state;
    double rest, least_time;
} target;

typedef struct {
    target items[MOST_TARGETS];
    size_t count;
} targets;

/* Keeps them in the order of the least time that each could give. */
static void add_target(const nav_facing_field *field, const nav_view *view, nav_point from, nav_state state,
                       targets *list)
{
    double rest = nav_label_time(nav_facing_label(field, state));
    if (!(rest < INFINITY))
        return;
    target added = {state, rest,
                    rest + view->min_cost * nav_distance(from, (nav_point){state.cell.x, state.cell.y, 0})};
    size_t place = list->count++;
    for (; place > 0 && list->items[place - 1].least_time > added.least_time; place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = added;
}

/* The heading nearest to the pose's; if that is free, the cell's best. */
static int middle_heading(const nav_facing_field *field, nav_cell cell, double heading)
{
    if (!isnan(heading))
        return (int)(lround(heading * (NAV_HEADINGS / (2 * M_PI))) + NAV_HEADINGS) % NAV_HEADINGS;
    nav_state best = {cell, 0};
    for (nav_state state = best; state.heading < NAV_HEADINGS; state.heading++)
        best = nav_facing_label(field, state) < nav_facing_label(field, best) ? state : best;
    return best.heading;
}

/* The states round where a turn to each near heading ends, and as much further on as a swerve on to a centre takes. */
static void list_targets(const nav_facing_field *field, const nav_view *view, nav_pose from, nav_cell cell,
                         targets *list)
{
    const double distances[DISTANCES] = {1, 1 + 2 * sqrt(0.5 * field->radius)};
    int middle = middle_heading(field, cell, from.heading), spread = isnan(from.heading) ? 1 : SPREAD;
    add_target(field, view, from.at, (nav_state){cell, middle}, list);
    for (int turn = -spread; turn <= spread; turn++) {
        int heading = (middle + turn + NAV_HEADINGS) % NAV_HEADINGS;
        nav_pose turned = {from.at, nav_state_pose((nav_state){.heading = heading}).heading};
        if (!isnan(from.heading)) {
            double angle = remainder(turned.heading - from.heading, 2 * M_PI);
            nav_curve_part arc = {angle > 0 ? 1 : -1, fabs(angle) * field->radius};
            turned = nav_pose_advance(from, arc, field->radius);
        }
        for (int i = 0; i < DISTANCES; i++) {
            nav_point aim = nav_pose_advance(turned, (nav_curve_part){0, distances[i]}, 1).at;
            for (int corner = 0; corner < 4; corner++) {
                nav_cell near = {(int32_t)floor(aim.x) + corner % 2, (int32_t)floor(aim.y) + corner / 2};
                add_target(field, view, from.at, (nav_state){near, heading}, list);
            }
        }
    }
}

nav_leg nav_facing_first_leg(const nav_facing_field *field, nav_view *view, nav_spot start, double heading)
{
    nav_pose from = {nav_grid_to_cells(field->grid, start.point), remainder(heading, 2 * M_PI)};
    nav_cell cell = nav_grid_cell(field->grid, start.node);
    nav_leg best = {.time = INFINITY};
    uint32_t seed = seeded_from(field, cell);
    if (seed == UINT32_MAX && nav_facing_label(field, (nav_state){cell, 0}) == NAV_TO_GOAL)
        return stay_at(field, from); /* a goal covers this cell */
    double longest = NAV_LONGEST_APPROACH + 3 * M_PI * field->radius;
    for (uint32_t goal = 0; field->plain.goals.count <= FEW_GOALS && goal < field->plain.goals.count; goal++)
        nav_facing_try_goal(field, view, from, goal, longest, &best);
    if (field->plain.goals.count > FEW_GOALS && seed != UINT32_MAX)
        nav_facing_try_goal(field, view, from, seed, longest, &best);

    targets list;
    list.count = 0;
    list_targets(field, view, from, cell, &list);
    for (const target *each = list.items; each < list.items + list.count && each->least_time < best.time; each++) {
        nav_leg leg = {nav_curve_between(from, nav_state_pose(each->state), field->radius), .next = each->state};
        if (nav_view_spend(view, 32))
            keep_if_quicker(field, view, leg, each->rest, &best);
    }
    return best;
}
