/*
 * The racing line: a beam search over chains of arcs from where the vehicle is. A chain costs the time that the vehicle
 * needs for it, braking for its bends and weighted by the ground, and the field prices the rest of the way.
 */
#include "engine/queries/steer/internal.h"
#include "engine/tables/field/field.h"

enum { ARCS = 10, BEAM = 10, WIDE_BEAM = 64, BENDS = 8 };

/* Plans leave this share of the brakes and of the grip for what they did not foresee. */
#define RESERVE 0.08
/* In radii of the vehicle: the gap that it likes to keep beside walls and other vehicles. */
#define COMFORT 0.75
/* In arcs: how much better than it looks an offer may turn out, and the cost of turning by two radians at once. */
#define OPTIMISM 0.1
#define WEAVING 0.3
/* Stands for the time from a place that the field does not reach, in arcs. */
#define LOST 1e4

typedef struct chain {
    const struct chain *from; /* the chain without its last arc, until that has been examined */
    nav_point at, direction;
    double heading, half_turn, clearance;
    double first_curvature;
    double time;      /* along the chain, in seconds */
    double spent;     /* the cost of the chain, in the field's units */
    double remaining; /* the field's time from its end */
    nav_point downhill;
    double score;
    float speeds[ARCS + 1]; /* at the start, and after each arc */
    float costs[ARCS + 1];  /* of the ground under the arc that ends there */
    float first_cap;        /* the most speed after the first arc that leaves room to brake for the rest */
} chain;

struct nav_planner {
    nav_race *race;
    const nav_vehicle *vehicle;
    double arc, accel, braking, grip;
    chain best_finished;
    size_t offered;
    chain beams[2][WIDE_BEAM], offers[WIDE_BEAM * BENDS];
};

typedef struct nav_planner planner;

planner *nav_planner_create(nav_scratch *scratch)
{
    return nav_arena_alloc(&scratch->arena, 1, sizeof(planner));
}

static bool read_field(const planner *plan, chain *end)
{
    const nav_race *race = plan->race;
    nav_spot spot = race->field->map->kind->locate(race->field, end->at);
    if (nav_field_sample(race->table, race->field, spot, end->heading, &end->remaining, &end->downhill))
        return true;
    if (!nav_field_sample(race->table, race->field, spot, NAV_ANY_HEADING, &end->remaining, &end->downhill))
        return false;
    end->remaining += 2 * M_PI * plan->vehicle->turn_radius * race->field->min_cost;
    return true;
}

static double seconds_for(const planner *plan, double from_speed, double to_speed)
{
    return 2 * plan->arc / nav_max(from_speed + to_speed, 1e-3 * plan->vehicle->max_speed);
}

/* Slows the chain so that it is no faster than `cap` after `depth` arcs. */
static void brake_for(const planner *plan, chain *line, int depth, double cap)
{
    double gain = 2 * plan->braking * plan->arc;
    if (depth > 0)
        line->first_cap = (float)nav_min(line->first_cap, sqrt(cap * cap + gain * (depth - 1)));
    double was = line->speeds[depth];
    for (int i = depth; i > 0 && cap < was; i--) {
        double earlier = line->speeds[i - 1], earlier_cap = sqrt(cap * cap + gain);
        double delay =
            seconds_for(plan, i > 1 ? nav_min(earlier, earlier_cap) : earlier, cap) - seconds_for(plan, earlier, was);
        line->time += delay;
        line->spent += delay * plan->vehicle->max_speed * line->costs[i];
        line->speeds[i] = (float)cap;
        was = earlier;
        cap = earlier_cap;
    }
}

/* From 0 at a comfortable gap to 1 at none, and on. */
static double crowding(double gap, double radius)
{
    double short_by = nav_max(1 - gap / (COMFORT * radius), 0);
    return short_by * short_by;
}

/* In arcs. Infinite if the arc runs into a wall; one that starts too near to a wall may lead away from it. */
static double wall_penalty(const planner *plan, const chain *from, chain *to)
{
    double body = plan->race->racer->body, comfortable = body * (1 + COMFORT);
    double within = sqrt(comfortable * comfortable + plan->arc * plan->arc / 4);
    double allowed = nav_min(1.05 * body, from->clearance * 0.999);
    to->clearance = nav_race_clearance(plan->race, to->at, within);
    double least = to->clearance, ends = nav_min(from->clearance, to->clearance);
    if (least <= allowed)
        return INFINITY;
    if (ends < within * 0.999) {
        int pieces = (int)nav_clamp(plan->arc / body, 2, 8);
        nav_point outward = {to->at.y - from->at.y, from->at.x - to->at.x, 0};
        for (int i = 1; i < pieces && least > allowed; i++) {
            double share = (double)i / pieces;
            nav_point between =
                nav_ahead(nav_between(from->at, to->at, share), outward, to->half_turn * share * (1 - share));
            least = nav_min(least, nav_race_clearance(plan->race, between, nav_min(least, comfortable)));
        }
    }
    return least <= allowed ? INFINITY : 1.5 * crowding(least - body, body);
}

/* In arcs. The others are taken to keep their speed and heading, which is the less likely the further ahead. */
static double traffic_penalty(const planner *plan, const chain *from, const chain *to)
{
    const nav_point zero = {0, 0, 0};
    const nav_vehicle *own = plan->vehicle;
    double penalty = 0;
    for (size_t i = 0; i < plan->race->watched.count; i++) {
        const nav_racer *other = plan->race->watched.items[i];
        const nav_vehicle *its = other->vehicle;
        nav_point before = nav_minus(from->at, nav_ahead(its->position, other->direction, its->speed * from->time));
        nav_point after = nav_minus(to->at, nav_ahead(its->position, other->direction, its->speed * to->time));
        double gap = nav_distance(nav_nearest_on_segment(zero, before, after), zero) - own->radius - its->radius;
        double doubt = its->speed * to->time / (ARCS * plan->arc / 3);
        penalty += (gap < 0.1 * own->radius ? 4 : 1) * crowding(gap, own->radius) / (1 + doubt * doubt);
    }
    return penalty;
}

/* The share of an arc after which it has reached a goal; above 1 if it does not. */
static double share_to_goal(const planner *plan, const chain *from, const chain *to, double cost)
{
    const nav_shapes *goals = &plan->race->table->spec->goals;
    if (from->remaining > 1.5 * plan->arc * cost || !nav_view_spend(plan->race->walls, goals->count))
        return 2;
    for (size_t i = 0; i < goals->count; i++)
        if (nav_shape_is_near(&goals->items[i], plan->vehicle->radius / 4, from->at, to->at))
            return nav_min(from->remaining / (plan->arc * cost), 1);
    return 2;
}

/* What the field cannot know: the time to get back up to speed, and to turn its way. */
static double still_to_lose(const planner *plan, const chain *line, double speed)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double short_by = nav_max(vehicle->max_speed - speed, 0), askew = 1 - nav_dot(line->direction, line->downhill);
    askew = nav_same_point(line->downhill, (nav_point){0, 0, 0}) ? 0 : nav_max(askew, 0);
    return short_by * short_by / (2 * plan->accel) + askew * sqrt(askew) * 0.7 / nav_most_curvature(vehicle, speed);
}

/* Adds an arc to a chain as if nothing were in its way, on the ground and down the field that the chain ends on. */
static void offer(planner *plan, const chain *from, int depth, double curvature)
{
    const nav_vehicle *vehicle = plan->vehicle;
    chain *to = &plan->offers[plan->offered++];
    *to = *from;
    double half_turn = curvature * plan->arc / 2, squared = half_turn * half_turn;
    double shrink = 1 - squared / 6 * (1 - squared / 20), sine = shrink * half_turn, cosine = sqrt(1 - sine * sine);
    nav_point chord = nav_rotated(from->direction, cosine, sine);
    to->from = from;
    to->half_turn = half_turn;
    to->at = nav_ahead(from->at, chord, plan->arc * shrink);
    to->direction = nav_rotated(chord, cosine, sine);
    to->heading += 2 * half_turn;
    double cap = nav_min(vehicle->max_speed, sqrt(plan->grip / nav_max(fabs(curvature), 1e-100)));
    brake_for(plan, to, depth, cap);
    double speed = to->speeds[depth], next = nav_min(cap, sqrt(speed * speed + 2 * plan->accel * plan->arc));
    to->speeds[depth + 1] = (float)next;
    if (depth == 0) {
        to->first_curvature = curvature;
        to->first_cap = (float)cap;
    }
    double rest = seconds_for(plan, speed, next) * vehicle->max_speed + still_to_lose(plan, to, next) -
                  nav_dot(from->downhill, nav_minus(to->at, from->at));
    to->score = to->spent + from->remaining + from->costs[depth] * (rest - OPTIMISM * plan->arc);
}

/* Holds an offer against the map. False if it goes no further: it runs into something, or it has reached a goal. */
static bool examine(planner *plan, chain *to, int depth)
{
    const chain *from = to->from;
    to->from = NULL;
    double penalty = wall_penalty(plan, from, to), cost = from->costs[depth],
           share = share_to_goal(plan, from, to, cost);
    if (share > 1) {
        if (isinf(penalty))
            return false;
        double along = nav_view_line_cost(plan->race->ground, from->at, to->at);
        if (isinf(along) && from->remaining < LOST * plan->arc * from->costs[0])
            return false;
        cost = isinf(along) ? cost : along / nav_distance(from->at, to->at);
    }
    double seconds = seconds_for(plan, to->speeds[depth], to->speeds[depth + 1]) * nav_min(share, 1);
    to->costs[depth + 1] = (float)cost;
    to->time += seconds;
    penalty = nav_min(penalty, 4) + traffic_penalty(plan, from, to) + WEAVING * to->half_turn * to->half_turn;
    to->score = to->spent += cost * (seconds * plan->vehicle->max_speed + penalty * plan->arc);
    if (share <= 1) {
        if (to->score < plan->best_finished.score)
            plan->best_finished = *to;
        return false;
    }
    if (!read_field(plan, to)) {
        to->remaining = from->remaining + cost * plan->arc;
        to->downhill = from->downhill;
    }
    to->score += to->remaining + cost * still_to_lose(plan, to, to->speeds[depth + 1]);
    return true;
}

static void offer_bends(planner *plan, const chain *from, int depth)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double slowest = sqrt(nav_max(vehicle->speed * vehicle->speed - 2 * vehicle->braking * plan->arc * depth, 0));
    double sharpest = nav_min(nav_most_curvature(vehicle, slowest), M_PI / 3 / plan->arc);
    double speed = nav_min(from->speeds[depth], vehicle->max_speed);
    double flat_out = nav_min(plan->grip / nav_max(speed * speed, 1e-100), sharpest);
    double askew = atan2(nav_cross(from->direction, from->downhill), nav_dot(from->direction, from->downhill));
    double gentle = flat_out < 0.7 * sharpest ? flat_out : flat_out / 3, middling = sqrt(gentle * sharpest);
    offer(plan, from, depth, 0);
    offer(plan, from, depth, nav_clamp(0.7 * askew / plan->arc, -flat_out, flat_out));
    for (int side = -1; side <= 1; side += 2) {
        offer(plan, from, depth, side * gentle);
        if (sharpest > 2 * gentle)
            offer(plan, from, depth, side * middling);
        offer(plan, from, depth, side * sharpest);
    }
}

static bool are_alike(const planner *plan, const chain *a, const chain *b, int depth)
{
    nav_point apart = nav_minus(a->at, b->at);
    double turned = (a->heading - b->heading) * 1.5 * plan->arc, near = plan->arc * 0.06 * (depth + 1);
    return nav_dot(apart, apart) + turned * turned < near * near;
}

/*
 * The best offers go on, but not those that end much as a better one does: a wide line may pay only later. An offer is
 * examined only when its turn comes, and then waits again with its true score.
 */
static size_t choose_beam(planner *plan, chain *beam, size_t width, int depth)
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
        chain *next = &plan->offers[index];
        size_t alike = 0;
        while (alike < count && !are_alike(plan, &beam[alike], next, depth))
            alike++;
        if (alike == count && !next->from)
            beam[count++] = *next;
        else if (alike == count && examine(plan, next, depth))
            nav_heap_push(heap, next->score, index);
    }
    return count;
}

/* False if every chain runs into something; the best is then one that stops in time. */
static bool search(planner *plan, const chain *start, size_t width, chain *best)
{
    const chain *beam = start;
    plan->best_finished.score = INFINITY;
    int depth = 0;
    for (size_t count = 1; depth < ARCS && beam->spent < plan->best_finished.score; beam = plan->beams[depth++ % 2]) {
        plan->offered = 0;
        for (size_t i = 0; i < count; i++)
            offer_bends(plan, &beam[i], depth);
        count = choose_beam(plan, plan->beams[depth % 2], width, depth);
        if (count == 0)
            break;
    }
    *best = *beam;
    if (plan->best_finished.score < (depth < ARCS ? INFINITY : best->score)) {
        *best = plan->best_finished;
        return true;
    }
    if (depth < ARCS)
        brake_for(plan, best, depth, 0);
    return depth == ARCS;
}

static nav_control follow(const planner *plan, const chain *line)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double dt = plan->race->dt, left = nav_max(plan->arc - vehicle->speed * dt, 0);
    double target = nav_min(sqrt((double)line->first_cap * line->first_cap + 2 * plan->braking * left),
                            sqrt(vehicle->grip / nav_max(fabs(line->first_curvature), 1e-100)));
    double change = (target - vehicle->speed) / dt;
    double pedal = nav_clamp(change / (change > 0 ? plan->accel : vehicle->braking), -1, 1);
    pedal = target >= vehicle->max_speed ? 1 : pedal;
    double speed = nav_clamp(target, vehicle->speed - vehicle->braking * dt, vehicle->speed + vehicle->accel * dt);
    return (nav_control){
        pedal,
        nav_clamp(line->first_curvature / nav_most_curvature(vehicle, nav_min(speed, vehicle->max_speed)), -1, 1)};
}

nav_control nav_race_plan(nav_race *race)
{
    const nav_control halt = {-1, 0};
    const nav_vehicle *vehicle = race->racer->vehicle;
    planner *plan = race->planner;
    plan->race = race;
    plan->vehicle = vehicle;
    plan->accel = nav_max(vehicle->accel, 1e-3 * vehicle->braking); /* one that only coasts still steers */
    plan->braking = vehicle->braking * (1 - RESERVE);
    plan->grip = vehicle->grip * (1 - RESERVE);
    /* Far enough to stop, and then to turn round. */
    double horizon = vehicle->speed * vehicle->speed / (2 * plan->braking) + 4 * vehicle->turn_radius;
    plan->arc = nav_max(nav_max(horizon / ARCS, 1.5 * vehicle->radius),
                        nav_max(vehicle->speed * race->dt, race->walls->map->spacing));

    chain start = {.at = vehicle->position, .direction = race->racer->direction, .heading = vehicle->heading}, best;
    double probe = vehicle->radius / 8;
    double cost = nav_view_line_cost(race->ground, start.at, nav_ahead(start.at, start.direction, probe)) / probe;
    start.costs[0] = (float)(cost > 0 && cost < INFINITY ? cost : race->ground->min_cost);
    start.speeds[0] = (float)vehicle->speed;
    start.clearance = nav_race_clearance(race, start.at, race->racer->body * (1 + COMFORT) + plan->arc / 2);
    bool lost = !read_field(plan, &start);
    start.remaining = lost ? 2 * LOST * plan->arc * start.costs[0] : start.remaining;
    if (vehicle->max_speed == 0 || start.remaining == 0)
        return halt;
    if (!search(plan, &start, BEAM, &best))
        search(plan, &start, WIDE_BEAM, &best);
    return best.time == 0 || (lost && best.remaining > start.remaining) ? halt : follow(plan, &best);
}
