/* What a chain of arcs costs: its time at the speeds that its bends allow, and its nearness to walls and traffic. */
#include "engine/queries/steer/chain.h"

/* In arcs: how much better than it looks an offer may turn out, and the cost of turning by two radians at once. */
#define OPTIMISM 0.1
#define WEAVING 1.0
/* What passing beside a goal costs, for each unit that it misses by. */
#define MISSING 8.0

void nav_chain_brake(const nav_planner *plan, nav_chain *line, int depth, double cap)
{
    double gain = 2 * plan->braking * plan->arc;
    if (depth > 0)
        line->first_cap = nav_min(line->first_cap, sqrt(cap * cap + gain * (depth - 1)));
    double was = line->legs[depth].speed;
    for (int i = depth; i > 0 && cap < was; i--) {
        double earlier = line->legs[i - 1].speed, earlier_cap = sqrt(cap * cap + gain);
        double delay = nav_arc_seconds(plan, i > 1 ? nav_min(earlier, earlier_cap) : earlier, cap) -
                       nav_arc_seconds(plan, earlier, was);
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
    double short_by = nav_max(1 - gap / (NAV_COMFORT * radius), 0);
    return short_by * short_by;
}

/* In arcs. Infinite if the arc runs into a wall; one that starts too near to a wall may lead away from it. */
static double wall_penalty(const nav_planner *plan, const nav_chain *from, nav_chain *to)
{
    double body = plan->race->racer->body, comfortable = body * (1 + NAV_COMFORT);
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
    return least <= allowed ? INFINITY : plan->caution * crowding(least - body, body);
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
static double traffic_penalty(const nav_planner *plan, const nav_chain *from, const nav_chain *to)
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
        double doubt = other->vehicle->speed * to->time / (NAV_ARCS * plan->arc / 3);
        penalty = nav_max(penalty, 4 * nav_min(crowding(gap, own->radius), 1.5) / (1 + doubt * doubt));
    }
    return penalty;
}

/* How near an arc comes to a goal, roughly: 0 if it reaches one, and infinite if it is more than two radii off. */
static double miss_of(const nav_planner *plan, const nav_chain *from, const nav_chain *to, double cost)
{
    const nav_shapes *goals = &plan->race->table->spec->goals;
    double radius = plan->vehicle->radius;
    if (from->remaining > (1.5 * plan->arc + 2 * radius) * cost || !nav_view_spend(plan->race->walls, 8 * goals->count))
        return INFINITY;
    for (int quarters = 1; quarters <= 8; quarters++)
        for (size_t i = 0; i < goals->count; i++)
            if (nav_shape_is_near(&goals->items[i], radius * quarters / 4, from->at, to->at))
                return quarters > 1 ? radius * quarters / 4 : 0;
    return INFINITY;
}

/* What the field cannot know: the time to get back up to speed, and to turn its way. */
static double still_to_lose(const nav_planner *plan, const nav_chain *line, double speed)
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

void nav_chain_extend(nav_planner *plan, const nav_chain *from, int depth, double curvature)
{
    const nav_vehicle *vehicle = plan->vehicle;
    nav_chain *to = &plan->offers[plan->offered++];
    memcpy(to, from, offsetof(nav_chain, legs) + (depth + 1) * sizeof *from->legs);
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
    nav_chain_brake(plan, to, depth, cap);
    double speed = to->legs[depth].speed, next = nav_min(cap, sqrt(speed * speed + 2 * plan->accel * plan->arc));
    to->legs[depth + 1].speed = (float)next;
    to->first_cap = depth == 0 ? cap : to->first_cap;
    double rest = nav_arc_seconds(plan, speed, next) * vehicle->max_speed + still_to_lose(plan, to, next) -
                  nav_dot(from->downhill, nav_minus(to->at, from->at));
    to->score = to->spent + from->remaining + from->legs[depth].cost * (rest - OPTIMISM * plan->arc);
}

bool nav_chain_examine(nav_planner *plan, nav_chain *to, int depth)
{
    const nav_chain *from = to->from;
    to->examined = true;
    double penalty = wall_penalty(plan, from, to), cost = from->legs[depth].cost;
    double miss = miss_of(plan, from, to, cost);
    double share = miss > 0 ? 1 : nav_min(from->remaining / (plan->arc * cost), 1);
    if (miss > 0) {
        if (isinf(penalty))
            return false;
        double along = nav_view_line_cost(plan->race->ground, from->at, to->at);
        if (isinf(along) && !from->lost)
            return false;
        cost = isinf(along) ? cost : along / nav_distance(from->at, to->at);
    }
    double seconds = nav_arc_seconds(plan, to->legs[depth].speed, to->legs[depth + 1].speed) * share;
    to->legs[depth + 1].cost = (float)cost;
    to->time += seconds;
    to->traffic = nav_max(from->traffic, traffic_penalty(plan, from, to));
    penalty =
        nav_min(penalty, 3 * plan->caution) + to->traffic - from->traffic + WEAVING * to->half_turn * to->half_turn;
    to->score = to->spent += cost * (seconds * plan->vehicle->max_speed + penalty * plan->arc);
    /* The few bends on offer seldom hit a point. A near miss counts too, at a price, and later ticks mend it. */
    if (to->score + cost * MISSING * miss < plan->best_finished.score) {
        plan->best_finished = *to;
        plan->best_finished.score += cost * MISSING * miss;
    }
    if (miss == 0)
        return false;
    if (nav_chain_read_field(plan, to)) {
        to->lost = false;
    } else {
        to->remaining = from->remaining + cost * plan->arc;
        to->downhill = from->downhill;
    }
    to->score += to->remaining + cost * still_to_lose(plan, to, to->legs[depth + 1].speed);
    return true;
}
