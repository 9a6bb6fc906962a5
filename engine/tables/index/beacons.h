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
} nav_beacons;

/* It starts all zeros, and is finished in any case. */
nav_status nav_beacons_build(nav_beacons *beacons, nav_view *view, bool two_way, const nav_build *build);
void nav_beacons_finish(nav_beacons *beacons);
size_t nav_beacons_bytes(const nav_map *map);
void nav_beacons_save(const nav_beacons *beacons, nav_sink *sink);
nav_status nav_beacons_load(nav_beacons *beacons, nav_view *view, nav_source *source);
/* Raises an estimate of the way to any of the goals. */
nav_status nav_beacons_guide(const nav_beacons *beacons, nav_view *view, nav_goal_nodes goals, nav_estimate *estimate);
