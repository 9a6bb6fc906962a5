/* Chains of arcs, which the racing line is chosen from. */
#pragma once

#include "engine/queries/steer/internal.h"

/* Of the usual search and of the thorough one; the chains that go on in that; the arcs that are offered to each. */
enum { NAV_ARCS = 10, NAV_MOST_ARCS = 20, NAV_WIDE_BEAM = 48, NAV_BENDS = 8 };

/* In radii of the vehicle: the gap that it likes to keep beside walls and other vehicles. */
#define NAV_COMFORT 1.0

typedef struct nav_chain {
    const struct nav_chain *from; /* without its last arc */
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
        float speed, cost;     /* at the end of an arc; of the ground under it */
    } legs[NAV_MOST_ARCS + 1]; /* the first is the start */
} nav_chain;

typedef struct nav_planner {
    nav_race *race;
    const nav_vehicle *vehicle;
    double arc, likeness, caution, accel, braking, grip;
    double lock, width; /* the most curvature; the least distance from a wall */
    nav_chain best_finished;
    size_t offered;
    nav_chain offers[NAV_WIDE_BEAM * NAV_BENDS], kept[NAV_MOST_ARCS * NAV_WIDE_BEAM];
} nav_planner;

/* Adds an arc to a chain as if nothing were in its way, on the ground and down the field that the chain ends on. */
void nav_chain_extend(nav_planner *plan, const nav_chain *from, int depth, double curvature);
/* Holds an offer against the map. False if it goes no further: it runs into something, or it has reached a goal. */
bool nav_chain_examine(nav_planner *plan, nav_chain *to, int depth);
/* Slows the chain so that it is no faster than `cap` after `depth` arcs. */
void nav_chain_brake(const nav_planner *plan, nav_chain *line, int depth, double cap);

static inline bool nav_chain_read_field(const nav_planner *plan, nav_chain *end)
{
    return nav_race_read_field(plan->race, end->at, end->heading, &end->remaining, &end->downhill);
}

static inline double nav_arc_seconds(const nav_planner *plan, double from_speed, double to_speed)
{
    return 2 * plan->arc / nav_max(from_speed + to_speed, 1e-3 * plan->vehicle->max_speed);
}
