/* Paths at any angle over a mesh or a quadtree, between exact points. */
#pragma once

#include "engine/maps/mesh/cones.h"
#include "engine/search/search.h"

/* A point of a path, and the leg that ends at it. */
typedef struct {
    nav_point at;
    double cost;
    const nav_overlay *link; /* if the leg is one */
    nav_node node;
    bool underfoot; /* it only marks a change of slope, and is no corner in the plan */
    bool slides;    /* it lies on a border between two costs, and may move between these ends */
    nav_point border[2];
} nav_waypoint;

/* In the scratch's arena. On a 3D mesh it lies on the ground all the way. */
typedef struct {
    nav_waypoint *items;
    size_t count; /* 0 if no way was found */
} nav_course;

/* A part of a polygon, all of which a path can reach in one more straight leg. Its costs take no account of slopes. */
typedef struct {
    nav_point from;      /* where that leg starts */
    double so_far, cost; /* up to there; and of a unit of the leg */
    nav_node node;
    nav_point_list *ring;
    bool starts_here; /* the path starts at `from`, or lands there, and that is in the polygon */
} nav_plot;

/* The part of a shadow's edge that crosses a plot, in the plan. False if there is none. */
bool nav_plot_crossing(const nav_mesh *mesh, const nav_plot *plot, nav_shadow_edge edge, nav_point ends[2]);
/* Whether a point of the plan is in a convex ring on the mesh. */
bool nav_ring_holds(const nav_mesh *mesh, const nav_point_list *ring, nav_point at);

/* May lower *bound, the cost past which no more plots are wanted. */
typedef nav_status nav_plot_visitor(void *context, const nav_plot *plot, double *bound);

typedef struct {
    nav_view *view;
    nav_spot start;
    const nav_spot *goals;
    size_t goal_count;
    nav_bounds bounds; /* but for depth */
    bool partial;      /* if no goal is reached, the course ends as near to one as it can */
    double *costs;     /* if set, it goes on to every goal, and leaves the costs here instead of a course */
    /* If set, it is shown all the ground: the cheapest first or, with goals, the likeliest to be `within` this of one.
     */
    nav_plot_visitor *on_plot;
    void *context;
    double within;
    double haste; /* added to the estimate's weight of 1: -1 is Dijkstra's order */

    nav_course course;
    uint32_t goal;
    nav_reason reason;
    size_t expanded;
} nav_ground_search;

/*
 * Polyanya (Cui, Harabor and Grastien): A* over the intervals of sides that can be seen from the corners. It is exact
 * on ground of one cost. Where costs change it tries points along the border, and then slides them to their best.
 * On a 3D mesh it finds the path that is shortest in the plan, and then measures that along the ground.
 */
nav_status nav_search_any_angle(nav_ground_search *search);
/* The search goes by that name on a mesh, but not over a quadtree's leaves, which only come close to the ground. */
bool nav_polyanya_suits(const nav_map *map);
bool nav_is_polyanya_exact(const nav_view *view);

/* Moves the points that slide to where the course bends as light would, and drops those it can do without. */
nav_status nav_course_refract(nav_view *view, nav_course *course);
/* Pulls a string tight through the polygons of a route, by the funnel algorithm. */
nav_status nav_course_through(nav_view *view, const nav_route *route, nav_spot start, nav_spot end, nav_course *course);

/* On a 3D mesh, adds a point at each change of slope and measures the legs. The course must have none yet. */
nav_status nav_course_drape(nav_view *view, nav_course *course);
/* Drops points that repeat the one before and, over one cost, corners that a straight line merely grazes. */
void nav_course_drop_idle_points(nav_course *course, double noise, bool one_cost);
void nav_course_keep_corners(nav_course *course);
/* Ends the course where it has cost this much, or before a link that would cost more. */
void nav_course_cut(nav_course *course, double cost);

double nav_course_cost(nav_course course);
double nav_course_length(nav_course course);
/* Drops the waypoints that a straight line can skip at no more cost. `furthest` looks past those that it cannot. */
nav_status nav_course_straighten(nav_view *view, nav_course *course, bool furthest);
