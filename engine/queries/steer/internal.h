/* What the racer's files share. */
#pragma once

#include "engine/queries/steer/steer.h"

/* Where a vehicle is after this tick's controls, from where it is to be able to brake in a straight line. */
typedef struct {
    nav_point start, end, direction;
    double speed;
} nav_skid;

typedef struct {
    nav_point points[10];
    size_t count; /* 0 if there is none */
} nav_exit;

typedef struct {
    const nav_vehicle *vehicle;
    nav_point direction;
    double body;   /* how far its centre keeps from the map's walls */
    nav_skid skid; /* until its turn has come: that of braking at once */
    nav_exit exit;
    bool has_chosen;
} nav_racer;

typedef struct {
    const nav_table *table;
    nav_view *field;  /* the table's own */
    nav_view *ground; /* the same without an agent_radius: what the line may cross, and at what cost */
    nav_view *walls;  /* the map as it is: what a vehicle can hit */
    double dt;
    nav_racer *racer; /* whose turn it is */
    struct {
        const nav_racer *items[16]; /* the nearest */
        size_t count;
    } watched;
    NAV_ARRAY(const nav_racer *) near; /* all that it could touch before both have stopped */
    struct nav_planner *planner;
} nav_race;

/* In the scratch's arena. NULL when memory runs out. */
struct nav_planner *nav_planner_create(nav_scratch *scratch);
/* The controls that follow the best line. Failures are left in the views. */
nav_control nav_race_plan(nav_race *race);

/* How far from where it is a vehicle's body can get by the end of its skid and exit, whatever it does now. */
double nav_skid_reach(const nav_vehicle *vehicle, double dt);
nav_skid nav_skid_after(const nav_vehicle *vehicle, nav_control control, double dt);
/* The safe controls that are nearest to those wanted, or the least harmful. It leaves their skid with the racer. */
nav_control nav_race_guard(nav_race *race, nav_control wanted);

bool nav_race_find_exit(const nav_race *race, const nav_skid *skid, nav_exit *exit);
/* Of a vehicle that has chosen. */
bool nav_race_blocks_an_exit(const nav_race *race, const nav_skid *skid);

static inline nav_point nav_rotated(nav_point vector, double cosine, double sine)
{
    return (nav_point){vector.x * cosine - vector.y * sine, vector.y * cosine + vector.x * sine, 0};
}

static inline nav_point nav_ahead(nav_point from, nav_point direction, double distance)
{
    return (nav_point){from.x + direction.x * distance, from.y + direction.y * distance, 0};
}

/* Of the sharpest turn at a speed. */
static inline double nav_most_curvature(const nav_vehicle *vehicle, double speed)
{
    return speed * speed > vehicle->grip * vehicle->turn_radius ? vehicle->grip / (speed * speed)
                                                                : 1 / vehicle->turn_radius;
}

static inline double nav_race_clearance(const nav_race *race, nav_point point, double within)
{
    return race->walls->map->kind->clearance(race->walls, point, within);
}
