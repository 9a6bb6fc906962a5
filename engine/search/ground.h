/* Paths at any angle over a mesh or a quadtree, between exact points. */
#pragma once

#include "engine/maps/mesh/cones.h"
#include "engine/search/search.h"

/* A point of a path, and the leg that ends at it. */
typedef struct {
    nav_point at;
    double cost;
    const nav_overlay *link; /* if the leg is one */
    nav_node node;           /* on a graph */
    bool slides;             /* it lies on a border between two costs, and may move between these ends */
    nav_point border[2];
} nav_waypoint;

/* In the scratch's arena. */
typedef struct {
    nav_waypoint *items;
    size_t count; /* 0 if no way was found */
} nav_course;

typedef struct {
    nav_view *view;
    nav_spot start;
    const nav_spot *goals;
    size_t goal_count;
    nav_bounds bounds; /* but for depth */
    bool partial;      /* if no goal is reached, the course ends as near to one as it can */
    double *costs;     /* if set, it goes on to every goal, and leaves the costs here instead of a course */

    nav_course course;
    uint32_t goal;
    nav_reason reason;
    size_t expanded;
} nav_ground_search;

/*
 * Polyanya (Cui, Harabor and Grastien): A* over the intervals of sides that can be seen from the corners. It is exact
 * on ground of one cost. Where costs change it tries points along the border, and then slides them to their best.
 */
nav_status nav_search_any_angle(nav_ground_search *search);
/* Moves the points that slide to where the course bends as light would, and drops those it can do without. */
nav_status nav_course_refract(nav_view *view, nav_course *course);
/* Pulls a string tight through the polygons of a route, by the funnel algorithm. */
nav_status nav_course_through(nav_view *view, const nav_route *route, nav_point start, nav_point end,
                              nav_course *course);

double nav_course_cost(nav_course course);
/* Drops the waypoints that a straight line can skip at no more cost. `furthest` looks past those that it cannot. */
nav_status nav_course_straighten(nav_view *view, nav_course *course, bool furthest);
