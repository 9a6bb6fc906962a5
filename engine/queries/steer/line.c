/*
 * The racing line: a beam search over chains of arcs from where the vehicle is. A chain costs the time that the vehicle
 * needs for it, braking for its bends and weighted by the ground, and the field prices the rest of the way.
 */
#include "engine/queries/steer/chain.h"

/* Plans leave this share of the brakes and of the grip for what they did not foresee. */
#define RESERVE 0.03
/* Stands for the time from a place that the field does not reach, in arcs. */
#define LOST 1e4

typedef struct {
    int arcs;
    size_t beam;
    double turns;       /* how many turning radii it looks beyond where it could stop */
    double least_turn;  /* the least that such a radius counts as, in radii of the vehicle */
    double likeness;    /* how near two chains end to count as one, in arcs for each arc of theirs */
    double caution;     /* what brushing a wall costs, in arcs */
    double lock, width; /* as shares of the sharpest turn, and of the vehicle's body */
} effort;

/* The usual search leaves a margin, in which the thorough one can find a way when a line has gone a little wrong. */
static const effort usual = {NAV_ARCS, 10, 4, 2, 0.08, 1.5, 0.92, 1.12},
                    thorough = {NAV_MOST_ARCS, NAV_WIDE_BEAM, 6, 0.5, 0.05, 12, 1, 1.04};

nav_planner *nav_planner_create(nav_scratch *scratch)
{
    return nav_arena_alloc(&scratch->arena, 1, sizeof(nav_planner));
}

static void offer_bends(nav_planner *plan, const nav_chain *from, int depth)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double slowest = sqrt(nav_max(vehicle->speed * vehicle->speed - 2 * vehicle->braking * plan->arc * depth, 0));
    double sharpest = nav_min(nav_most_curvature(vehicle, slowest), nav_min(plan->lock, M_PI / 3 / plan->arc));
    double speed = nav_min(from->legs[depth].speed, vehicle->max_speed);
    double flat_out = nav_min(plan->grip / nav_max(speed * speed, 1e-100), sharpest);
    double askew = atan2(nav_cross(from->direction, from->downhill), nav_dot(from->direction, from->downhill));
    double gentle = flat_out < 0.7 * sharpest ? flat_out : flat_out / 3, middling = sqrt(gentle * sharpest);
    nav_chain_extend(plan, from, depth, 0);
    nav_chain_extend(plan, from, depth, nav_clamp(0.7 * askew / plan->arc, -flat_out, flat_out));
    for (int side = -1; side <= 1; side += 2) {
        nav_chain_extend(plan, from, depth, side * gentle);
        if (sharpest > 2 * gentle)
            nav_chain_extend(plan, from, depth, side * middling);
        nav_chain_extend(plan, from, depth, side * sharpest);
    }
}

static bool are_alike(const nav_planner *plan, const nav_chain *a, const nav_chain *b, int depth)
{
    nav_point apart = nav_minus(a->at, b->at);
    double turned = (a->heading - b->heading) * 1.5 * plan->arc,
           near = plan->arc * plan->likeness * nav_min(depth + 1, 8);
    return nav_dot(apart, apart) + turned * turned < near * near;
}

/*
 * The best offers go on, but not those that end much as a better one does: a wide line may pay only later. An offer is
 * examined only when its turn comes, and then waits again with its true score.
 */
static size_t choose_beam(nav_planner *plan, nav_chain *beam, size_t width, int depth)
{
    nav_view *view = plan->race->walls;
    nav_heap *heap = &view->scratch->heap;
    size_t count = heap->count = 0;
    if (!NAV_RESERVE(heap, plan->offered + 4)) {
        nav_view_fail(view, NAV_NO_MEMORY);
        return 0;
    }
    for (uint32_t i = 0; i < plan->offered; i++)
        nav_heap_push(heap, plan->offers[i].score, i);
    while (heap->count && count < width && nav_view_spend(view, 32)) {
        uint32_t index = nav_heap_pop(heap).node;
        nav_chain *next = &plan->offers[index];
        size_t alike = 0;
        while (alike < count && !are_alike(plan, &beam[alike], next, depth))
            alike++;
        if (alike == count && next->examined)
            beam[count++] = *next;
        else if (alike == count && nav_chain_examine(plan, next, depth))
            nav_heap_push(heap, next->score, index);
    }
    return count;
}

static double arc_length(const nav_planner *plan, const effort *how)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double to_stop = vehicle->speed * vehicle->speed / (2 * plan->braking);
    double to_turn = how->turns * nav_max(vehicle->turn_radius, how->least_turn * vehicle->radius);
    return nav_max((to_stop + to_turn) / how->arcs,
                   nav_max(vehicle->speed * plan->race->dt, plan->race->walls->map->spacing / 2));
}

/* Else the guard would find a wall behind the goal in its way, and swerve off the line at the last moment. */
static void leave_room_to_stop(const nav_planner *plan, nav_chain *line)
{
    nav_view *walls = plan->race->walls;
    double speed = line->legs[line->depth].speed, spare = plan->vehicle->turn_radius + 2 * plan->vehicle->radius;
    nav_hit hit;
    nav_point end = nav_ahead(line->at, line->direction, speed * speed / (2 * plan->braking) + spare);
    if (!isinf(walls->map->kind->line_cost(walls, line->at, end, &hit)))
        return;
    double room = nav_max(nav_distance(line->at, hit.point) - spare, plan->vehicle->radius);
    nav_chain_brake(plan, line, line->depth, sqrt(2 * plan->braking * room));
}

/* False if the best chain runs into something, and so stops short, or is not yet going the field's way at its end. */
static bool search(nav_planner *plan, const nav_chain *start, const effort *how, nav_chain *best)
{
    const nav_vehicle *vehicle = plan->vehicle;
    int arcs = how->arcs;
    plan->arc = arc_length(plan, how);
    plan->likeness = how->likeness;
    plan->caution = how->caution;
    plan->lock = how->lock / vehicle->turn_radius;
    plan->width = how->width * plan->race->racer->body;
    const nav_chain *beam = start, *furthest = NULL; /* down the field */
    nav_chain *next = plan->kept;
    plan->best_finished.score = INFINITY;
    for (size_t count = 1; beam->depth < arcs && beam->spent < plan->best_finished.score; beam = next, next += count) {
        plan->offered = 0;
        for (size_t i = 0; i < count; i++)
            offer_bends(plan, &beam[i], beam->depth);
        count = choose_beam(plan, next, how->beam, beam->depth);
        if (count == 0)
            break;
        for (size_t i = 0; i < count; i++)
            furthest = !furthest || next[i].remaining < furthest->remaining ? &next[i] : furthest;
    }
    bool finishes = plan->best_finished.score < (beam->depth < arcs ? INFINITY : beam->score);
    bool stops = !finishes && beam->depth < arcs;
    /* The chain that lasts longest may just head for the widest space, and away from a bend that it nearly got round.
     */
    *best = finishes ? plan->best_finished : stops && furthest ? *furthest : *beam;
    if (finishes)
        leave_room_to_stop(plan, best);
    if (stops)
        nav_chain_brake(plan, best, best->depth, 0);
    return finishes || (beam->depth == arcs && nav_dot(best->direction, best->downhill) > 0);
}

/* The others expect it to follow its line, but no faster than it is going now: it may not be listening. */
static double publish(const nav_planner *plan, const nav_chain *line)
{
    nav_racer *racer = plan->race->racer;
    double first_curvature = 0, seconds_an_arc = plan->arc / nav_max(plan->vehicle->speed, 1e-100);
    racer->line.count = line->depth < NAV_ROUTE_POINTS ? (size_t)line->depth + 1 : NAV_ROUTE_POINTS;
    for (const nav_chain *part = line; part; part = part->from) {
        if (part->depth < NAV_ROUTE_POINTS)
            racer->line.points[part->depth] = part->at;
        first_curvature = part->depth == 1 ? 2 * part->half_turn / plan->arc : first_curvature;
    }
    for (size_t i = 1; i < racer->line.count; i++)
        racer->line_times[i] =
            racer->line_times[i - 1] +
            nav_max(nav_arc_seconds(plan, line->legs[i - 1].speed, line->legs[i].speed), seconds_an_arc);
    return first_curvature;
}

static nav_control follow(const nav_planner *plan, const nav_chain *line, double curvature)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double dt = plan->race->dt, left = nav_max(plan->arc - vehicle->speed * dt, 0);
    /* In a bend, braking that is put off to the end of the first arc is put off again each tick, and it runs wide. */
    left = fabs(curvature) > nav_most_curvature(vehicle, vehicle->speed) / 2 ? 0 : left;
    double target = nav_min(sqrt(line->first_cap * line->first_cap + 2 * plan->braking * left),
                            sqrt(vehicle->grip / nav_max(fabs(curvature), 1e-100)));
    double change = (target - vehicle->speed) / dt;
    double pedal = nav_clamp(change / (change > 0 ? plan->accel : vehicle->braking), -1, 1);
    pedal = target >= vehicle->max_speed ? 1 : pedal;
    double speed = nav_clamp(target, vehicle->speed - vehicle->braking * dt, vehicle->speed + vehicle->accel * dt);
    return (nav_control){pedal,
                         nav_clamp(curvature / nav_most_curvature(vehicle, nav_min(speed, vehicle->max_speed)), -1, 1)};
}

/* Over a circuit's finish, and short of the avoided line behind it, the field points back. The next lap lies ahead. */
static bool is_between_laps(const nav_race *race, const nav_chain *start)
{
    double room = 2 * race->racer->vehicle->radius + race->field->filter->agent_radius;
    nav_point ahead = nav_ahead(start->at, start->direction, room);
    return start->remaining <= room * start->legs[0].cost && nav_dot(start->direction, start->downhill) <= 0 &&
           isinf(nav_view_line_cost(race->ground, start->at, ahead)) &&
           !isinf(nav_view_line_cost(race->walls, start->at, ahead));
}

nav_control nav_race_plan(nav_race *race)
{
    const nav_control halt = {-1, 0};
    const nav_vehicle *vehicle = race->racer->vehicle;
    nav_planner *plan = race->planner;
    plan->race = race;
    plan->vehicle = vehicle;
    plan->accel = nav_max(vehicle->accel, 1e-3 * vehicle->braking); /* one that only coasts still steers */
    plan->braking = vehicle->braking * (1 - RESERVE);
    plan->grip = vehicle->grip * (1 - RESERVE);
    nav_chain start = {.at = vehicle->position, .direction = race->racer->direction, .heading = vehicle->heading}, best;
    double probe = vehicle->radius / 8;
    double cost = nav_view_line_cost(race->ground, start.at, nav_ahead(start.at, start.direction, probe)) / probe;
    start.legs[0].cost = (float)(cost > 0 && cost < INFINITY ? cost : race->ground->min_cost);
    start.legs[0].speed = (float)vehicle->speed;
    start.clearance =
        nav_race_clearance(race, start.at, race->racer->body * (1 + NAV_COMFORT) + arc_length(plan, &usual) / 2);
    start.lost = !nav_chain_read_field(plan, &start) || is_between_laps(race, &start);
    start.remaining = start.lost ? LOST * arc_length(plan, &usual) * start.legs[0].cost : start.remaining;
    if (vehicle->max_speed == 0 || start.remaining == 0)
        return halt;
    race->racer->line_leads_on = search(plan, &start, &usual, &best) || search(plan, &start, &thorough, &best);
    if (best.depth == 0 || best.lost)
        return halt;
    nav_control control = follow(plan, &best, publish(plan, &best));
    if (nav_dot(start.direction, start.downhill) < -0.5) /* going the wrong way, it is not likely to be one of ours */
        race->racer->line.count = 0;
    return control;
}
