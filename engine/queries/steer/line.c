/*
 * The racing line: a beam search over chains of arcs from where the vehicle is. A chain costs the time that the vehicle
 * needs for it, braking for its bends and weighted by the ground, and the field prices the rest of the way.
 */
#include "engine/queries/steer/internal.h"
#include "engine/tables/field/field.h"

enum { ARCS = 10, MOST_ARCS = 20, WIDE_BEAM = 48, BENDS = 8 };

/* Plans leave this share of the brakes and of the grip for what they did not foresee. */
#define RESERVE 0.03
/* In radii of the vehicle: the gap that it likes to keep beside walls and other vehicles. */
#define COMFORT 1
/* In arcs: how much better than it looks an offer may turn out, and the cost of turning by two radians at once. */
#define OPTIMISM 0.1
#define WEAVING 1
/* Stands for the time from a place that the field does not reach, in arcs. */
#define LOST 1e4

typedef struct {
    int arcs;
    size_t beam;
    double turns;       /* how many turning radii it looks beyond where it could stop */
    double least_turn;  /* the least that such a radius counts as, in radii of the vehicle */
    double lock, width; /* as shares of the sharpest turn, and of the vehicle's body */
} effort;

/* The usual search leaves a margin, so that the thorough one can still find a way when a line has gone a little wrong.
 */
static const effort usual = {ARCS, 10, 4, 2, 0.92, 1.12}, thorough = {MOST_ARCS, WIDE_BEAM, 6, 0.5, 1, 1.04};

typedef struct chain {
    const struct chain *from; /* without its last arc */
    bool examined;
    bool lost; /* it has not met the field yet */
    int depth; /* its number of arcs */
    nav_point at, direction;
    double heading, half_turn, clearance;
    double time;      /* along the chain, in seconds */
    double traffic;   /* its worst meeting with another vehicle */
    double spent;     /* its cost, in the field's units */
    double remaining; /* the field's time from its end */
    nav_point downhill;
    double score;
    double first_cap; /* the most speed after the first arc that leaves room to brake for the rest */
    struct {
        float speed, cost; /* at the end of an arc; of the ground under it */
    } legs[MOST_ARCS + 1]; /* the first is the start */
} chain;

struct nav_planner {
    nav_race *race;
    const nav_vehicle *vehicle;
    double arc, accel, braking, grip;
    double lock, width; /* the most curvature; the least distance from a wall */
    chain best_finished;
    size_t offered;
    chain offers[WIDE_BEAM * BENDS], kept[MOST_ARCS * WIDE_BEAM];
};

typedef struct nav_planner planner;

planner *nav_planner_create(nav_scratch *scratch)
{
    return nav_arena_alloc(&scratch->arena, 1, sizeof(planner));
}

bool nav_race_read_field(const nav_race *race, nav_point at, double heading, double *time, nav_point *downhill)
{
    nav_spot spot = race->field->map->kind->locate(race->field, at);
    if (nav_field_sample(race->table, race->field, spot, heading, time, downhill))
        return true;
    if (isnan(heading) || !nav_field_sample(race->table, race->field, spot, NAV_ANY_HEADING, time, downhill))
        return false;
    *time += 2 * M_PI * race->racer->vehicle->turn_radius * race->field->min_cost;
    return true;
}

static bool read_field(const planner *plan, chain *end)
{
    return nav_race_read_field(plan->race, end->at, end->heading, &end->remaining, &end->downhill);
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
        line->first_cap = nav_min(line->first_cap, sqrt(cap * cap + gain * (depth - 1)));
    double was = line->legs[depth].speed;
    for (int i = depth; i > 0 && cap < was; i--) {
        double earlier = line->legs[i - 1].speed, earlier_cap = sqrt(cap * cap + gain);
        double delay =
            seconds_for(plan, i > 1 ? nav_min(earlier, earlier_cap) : earlier, cap) - seconds_for(plan, earlier, was);
        line->time += delay;
        line->spent += delay * plan->vehicle->max_speed * line->legs[i].cost;
        line->legs[i].speed = (float)cap;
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
    double allowed = nav_min(plan->width, from->clearance * 0.999);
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

static nav_point expected_at(const nav_racer *other, double time)
{
    const nav_stretch *line = &other->line;
    if (line->count < 2)
        return nav_ahead(other->vehicle->position, other->direction, other->vehicle->speed * time);
    size_t leg = 1;
    while (leg + 1 < line->count && other->line_times[leg] < time)
        leg++;
    double start = other->line_times[leg - 1];
    return nav_between(line->points[leg - 1], line->points[leg], (time - start) / (other->line_times[leg] - start));
}

/* In arcs. Where another vehicle will be is the more doubtful, the further it has to go. */
static double traffic_penalty(const planner *plan, const chain *from, const chain *to)
{
    const nav_point zero = {0, 0, 0};
    const nav_vehicle *own = plan->vehicle;
    double penalty = 0;
    for (size_t i = 0; i < plan->race->watched.count; i++) {
        const nav_racer *other = plan->race->watched.items[i];
        nav_point before = nav_minus(from->at, expected_at(other, from->time));
        nav_point after = nav_minus(to->at, expected_at(other, to->time));
        double gap =
            nav_distance(nav_nearest_on_segment(zero, before, after), zero) - own->radius - other->vehicle->radius;
        double doubt = other->vehicle->speed * to->time / (ARCS * plan->arc / 3);
        penalty = nav_max(penalty, 4 * nav_min(crowding(gap, own->radius), 1.5) / (1 + doubt * doubt));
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
    double to_regain = short_by * short_by / (2 * plan->accel);
    double to_turn_back =
        1.5 * speed * speed / plan->braking + vehicle->max_speed * vehicle->max_speed / (2 * plan->accel) - to_regain;
    return to_regain + 1.5 * askew * sqrt(askew) / nav_most_curvature(vehicle, speed) +
           0.25 * askew * askew * to_turn_back;
}

/* Adds an arc to a chain as if nothing were in its way, on the ground and down the field that the chain ends on. */
static void offer(planner *plan, const chain *from, int depth, double curvature)
{
    const nav_vehicle *vehicle = plan->vehicle;
    chain *to = &plan->offers[plan->offered++];
    memcpy(to, from, offsetof(chain, legs) + (depth + 1) * sizeof *from->legs);
    double half_turn = curvature * plan->arc / 2, squared = half_turn * half_turn;
    double shrink = 1 - squared / 6 * (1 - squared / 20), sine = shrink * half_turn, cosine = sqrt(1 - sine * sine);
    nav_point chord = nav_rotated(from->direction, cosine, sine);
    to->from = from;
    to->examined = false;
    to->depth++;
    to->half_turn = half_turn;
    to->at = nav_ahead(from->at, chord, plan->arc * shrink);
    to->direction = nav_rotated(chord, cosine, sine);
    to->heading += 2 * half_turn;
    double cap = nav_min(vehicle->max_speed, sqrt(plan->grip / nav_max(fabs(curvature), 1e-100)));
    brake_for(plan, to, depth, cap);
    double speed = to->legs[depth].speed, next = nav_min(cap, sqrt(speed * speed + 2 * plan->accel * plan->arc));
    to->legs[depth + 1].speed = (float)next;
    to->first_cap = depth == 0 ? cap : to->first_cap;
    double rest = seconds_for(plan, speed, next) * vehicle->max_speed + still_to_lose(plan, to, next) -
                  nav_dot(from->downhill, nav_minus(to->at, from->at));
    to->score = to->spent + from->remaining + from->legs[depth].cost * (rest - OPTIMISM * plan->arc);
}

/* Holds an offer against the map. False if it goes no further: it runs into something, or it has reached a goal. */
static bool examine(planner *plan, chain *to, int depth)
{
    const chain *from = to->from;
    to->examined = true;
    double penalty = wall_penalty(plan, from, to), cost = from->legs[depth].cost,
           share = share_to_goal(plan, from, to, cost);
    if (share > 1) {
        if (isinf(penalty))
            return false;
        double along = nav_view_line_cost(plan->race->ground, from->at, to->at);
        if (isinf(along) && !from->lost)
            return false;
        cost = isinf(along) ? cost : along / nav_distance(from->at, to->at);
    }
    double seconds = seconds_for(plan, to->legs[depth].speed, to->legs[depth + 1].speed) * nav_min(share, 1);
    to->legs[depth + 1].cost = (float)cost;
    to->time += seconds;
    to->traffic = nav_max(from->traffic, traffic_penalty(plan, from, to));
    penalty = nav_min(penalty, 4) + to->traffic - from->traffic + WEAVING * to->half_turn * to->half_turn;
    to->score = to->spent += cost * (seconds * plan->vehicle->max_speed + penalty * plan->arc);
    if (share <= 1) {
        if (to->score < plan->best_finished.score)
            plan->best_finished = *to;
        return false;
    }
    if (read_field(plan, to)) {
        to->lost = false;
    } else {
        to->remaining = from->remaining + cost * plan->arc;
        to->downhill = from->downhill;
    }
    to->score += to->remaining + cost * still_to_lose(plan, to, to->legs[depth + 1].speed);
    return true;
}

static void offer_bends(planner *plan, const chain *from, int depth)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double slowest = sqrt(nav_max(vehicle->speed * vehicle->speed - 2 * vehicle->braking * plan->arc * depth, 0));
    double sharpest = nav_min(nav_most_curvature(vehicle, slowest), nav_min(plan->lock, M_PI / 3 / plan->arc));
    double speed = nav_min(from->legs[depth].speed, vehicle->max_speed);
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
    double turned = (a->heading - b->heading) * 1.5 * plan->arc, near = plan->arc * 0.08 * nav_min(depth + 1, 8);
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
        if (alike == count && next->examined)
            beam[count++] = *next;
        else if (alike == count && examine(plan, next, depth))
            nav_heap_push(heap, next->score, index);
    }
    return count;
}

static double arc_length(const planner *plan, const effort *how)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double to_stop = vehicle->speed * vehicle->speed / (2 * plan->braking);
    double to_turn = how->turns * nav_max(vehicle->turn_radius, how->least_turn * vehicle->radius);
    return nav_max((to_stop + to_turn) / how->arcs,
                   nav_max(vehicle->speed * plan->race->dt, plan->race->walls->map->spacing / 2));
}

/* False if the best chain runs into something, and so stops short, or is not yet going the field's way at its end. */
static bool search(planner *plan, const chain *start, const effort *how, chain *best)
{
    const nav_vehicle *vehicle = plan->vehicle;
    int arcs = how->arcs;
    plan->arc = arc_length(plan, how);
    plan->lock = how->lock / vehicle->turn_radius;
    plan->width = how->width * plan->race->racer->body;
    const chain *beam = start;
    chain *next = plan->kept;
    plan->best_finished.score = INFINITY;
    for (size_t count = 1; beam->depth < arcs && beam->spent < plan->best_finished.score; beam = next, next += count) {
        plan->offered = 0;
        for (size_t i = 0; i < count; i++)
            offer_bends(plan, &beam[i], beam->depth);
        count = choose_beam(plan, next, how->beam, beam->depth);
        if (count == 0)
            break;
    }
    bool finishes = plan->best_finished.score < (beam->depth < arcs ? INFINITY : beam->score);
    *best = finishes ? plan->best_finished : *beam;
    if (!finishes && beam->depth < arcs)
        brake_for(plan, best, beam->depth, 0);
    return finishes || (beam->depth == arcs && nav_dot(best->direction, best->downhill) > 0);
}

/* The others expect it to follow its line, but no faster than it is going now: it may not be listening. */
static double publish(const planner *plan, const chain *line)
{
    nav_racer *racer = plan->race->racer;
    double first_curvature = 0, seconds_an_arc = plan->arc / nav_max(plan->vehicle->speed, 1e-100);
    racer->line.count = line->depth < NAV_ROUTE_POINTS ? (size_t)line->depth + 1 : NAV_ROUTE_POINTS;
    for (const chain *part = line; part; part = part->from) {
        if (part->depth < NAV_ROUTE_POINTS)
            racer->line.points[part->depth] = part->at;
        first_curvature = part->depth == 1 ? 2 * part->half_turn / plan->arc : first_curvature;
    }
    for (size_t i = 1; i < racer->line.count; i++)
        racer->line_times[i] = racer->line_times[i - 1] +
                               nav_max(seconds_for(plan, line->legs[i - 1].speed, line->legs[i].speed), seconds_an_arc);
    return first_curvature;
}

static nav_control follow(const planner *plan, const chain *line, double curvature)
{
    const nav_vehicle *vehicle = plan->vehicle;
    double dt = plan->race->dt, left = nav_max(plan->arc - vehicle->speed * dt, 0);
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
static bool is_between_laps(const nav_race *race, const chain *start)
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
    planner *plan = race->planner;
    plan->race = race;
    plan->vehicle = vehicle;
    plan->accel = nav_max(vehicle->accel, 1e-3 * vehicle->braking); /* one that only coasts still steers */
    plan->braking = vehicle->braking * (1 - RESERVE);
    plan->grip = vehicle->grip * (1 - RESERVE);
    chain start = {.at = vehicle->position, .direction = race->racer->direction, .heading = vehicle->heading}, best;
    double probe = vehicle->radius / 8;
    double cost = nav_view_line_cost(race->ground, start.at, nav_ahead(start.at, start.direction, probe)) / probe;
    start.legs[0].cost = (float)(cost > 0 && cost < INFINITY ? cost : race->ground->min_cost);
    start.legs[0].speed = (float)vehicle->speed;
    start.clearance =
        nav_race_clearance(race, start.at, race->racer->body * (1 + COMFORT) + arc_length(plan, &usual) / 2);
    start.lost = !read_field(plan, &start) || is_between_laps(race, &start);
    start.remaining = start.lost ? LOST * arc_length(plan, &usual) * start.legs[0].cost : start.remaining;
    if (vehicle->max_speed == 0 || start.remaining == 0)
        return halt;
    if (!search(plan, &start, &usual, &best))
        search(plan, &start, &thorough, &best);
    if (best.depth == 0 || best.lost)
        return halt;
    nav_control control = follow(plan, &best, publish(plan, &best));
    if (nav_dot(start.direction, start.downhill) < -0.5) /* going the wrong way, it is not likely to be one of ours */
        race->racer->line.count = 0;
    return control;
}
