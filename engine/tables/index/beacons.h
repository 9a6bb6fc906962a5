/*
 * The costs between every node and a few far-flung beacons (the landmarks of Goldberg and Harrelson). By the triangle
 * inequality they give A* an estimate that knows of detours and dear ground. They serve where a hierarchy cannot.
 */
#pragma once

#include "engine/search/estimate.h"
#include "engine/tables/table.h"

enum { NAV_BEACONS = 16 };

/* Whole units. Each arc was rounded down before it was added, so no rounding can make an estimate too high. */
typedef struct {
    int32_t units[NAV_BEACONS];
} nav_readings;

typedef struct {
    double unit;
    bool two_way; /* if not, half the readings are of the way to a beacon, and half, negated, of the way from one */
    uint32_t count;
    uint32_t *place_of; /* by walkable node */
    nav_readings *readings;
    void *block; /* holds the readings, each on a cache line */
    size_t bytes;
} nav_beacons;

/* It starts all zeros, and is finished in any case. */
nav_status nav_beacons_build(nav_beacons *beacons, nav_view *view, bool two_way, const nav_build *build);
void nav_beacons_finish(nav_beacons *beacons);
void nav_beacons_save(const nav_beacons *beacons, nav_sink *sink);
nav_status nav_beacons_load(nav_beacons *beacons, nav_view *view, nav_source *source);
/* Raises an estimate of the way to any of the goals. */
nav_status nav_beacons_guide(const nav_beacons *beacons, nav_view *view, nav_goal_nodes goals, nav_estimate *estimate);

/* Where the goals of a search lie, as the beacons see them. */
typedef struct {
    const nav_beacons *beacons;
    nav_readings low, high;
} nav_bearing;

void nav_bearing_init(nav_bearing *bearing, const nav_beacons *beacons);
/* Adds a goal that lies `onward` beyond a node. */
void nav_bearing_add(nav_bearing *bearing, nav_node node, double onward);
/* No way from the node to a goal costs less. */
double nav_bearing_guess(const nav_bearing *bearing, nav_node node);
