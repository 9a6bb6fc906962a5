/* What the racer's files share. */
#pragma once

#include "engine/queries/steer/steer.h"

enum { NAV_ROUTE_POINTS = 16, NAV_MOST_WATCHED = 8 };

/* From where a vehicle is after this tick's controls, to where it would stop by braking in a straight line. */
typedef struct {
    nav_point start, end, direction;
    double speed;
} nav_skid;

typedef struct {
    nav_point points[NAV_ROUTE_POINTS];
    size_t count; /* 0 if there is none */
} nav_stretch;

typedef struct {
    const nav_vehicle *vehicle;
    nav_point direction;
    double body;   /* how far its centre keeps from the map's walls */
    nav_skid skid; /* until it has chosen: that of braking at once */
    bool has_chosen;
    nav_stretch exit;
    nav_stretch line;   /* where the others expect it to drive; without one, straight on */
    bool line_leads_on; /* and does not end at something in the way */
    double line_times[NAV_ROUTE_POINTS];
} nav_racer;

typedef struct {
    const nav_table *table;
    nav_view *field;  /* the table's own */
    nav_view *ground; /* the same without an agent_radius: what the line may cross, and at what cost */
    nav_view *walls;  /* the map as it is: what a vehicle can hit */
    double dt;
    nav_racer *racer; /* whose turn it is */
    struct {
        const nav_racer *items[NAV_MOST_WATCHED]; /* the nearest that are not behind it */
        size_t count;
    } watched;
    NAV_ARRAY(const nav_racer *) near; /* all whose reach meets its own */
    struct nav_planner *planner;
} nav_race;

/* The functions that take a race leave their failures in its views. */

/* In the scratch's arena. NULL when memory runs out. */
struct nav_planner *nav_planner_create(nav_scratch *scratch);
/* The controls that follow the best line. It leaves that line with the racer. */
nav_control nav_race_plan(nav_race *race);

/* How far from where it is a vehicle's body can get by the end of its skid and exit, whatever it does now. */
double nav_skid_reach(const nav_vehicle *vehicle, double dt);
nav_skid nav_skid_after(const nav_vehicle *vehicle, nav_control control, double dt);
/* The safe controls that are nearest to those wanted, or the least harmful. It leaves their skid with the racer. */
nav_control nav_race_guard(nav_race *race, nav_control wanted);

bool nav_race_find_exit(const nav_race *race, const nav_skid *skid, nav_stretch *exit);
/* Room beyond the skid, so that turning in cannot swing it into a wall. It will do for a leader's exit. */
bool nav_race_has_run_off(const nav_race *race, const nav_skid *skid);
/* Of a vehicle that has chosen. */
bool nav_race_blocks_an_exit(const nav_race *race, const nav_skid *skid);

/* False where the table has no time. With facing, a heading from which there is no way costs a full circle. */
bool nav_race_read_field(const nav_race *race, nav_point at, double heading, double *time, nav_point *downhill);

static inline nav_point nav_rotated(nav_point vector, double cosine, double sine)
{
    return (nav_point){vector.x * cosine - vector.y * sine, vector.y * cosine + vector.x * sine, 0};
}

static inline nav_point nav_ahead(nav_point from, nav_point direction, double distance)
{
    return (nav_point){from.x + direction.x * distance, from.y + direction.y * distance, 0};
}

/* Rounded controls, and a game's own physics, leave a vehicle that has stopped with a little speed. */
static inline bool nav_is_at_rest(const nav_vehicle *vehicle)
{
    return vehicle->speed <= 1e-3 * vehicle->max_speed;
}

static inline bool nav_is_behind(const nav_racer *other, const nav_racer *racer)
{
    nav_point apart = nav_minus(other->vehicle->position, racer->vehicle->position);
    return nav_dot(apart, racer->direction) < -racer->vehicle->radius;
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
