/* What the queries share. */
#pragma once

#include "engine/queries/query.h"
#include "engine/tables/field/field.h"

/* Distances that differ by less than this share are equal. */
#define NAV_SAME_DISTANCE 1e-12

/* One path query on its way to an answer. */
typedef struct {
    const nav_context *context;
    const nav_path_query *query;
    nav_view *view;
    nav_spot start;
    nav_path *path;
    const nav_map *graph; /* while the view is one with joined points: the graph that they are joined to */
} nav_trip;

typedef struct {
    const nav_spot *items;
    size_t count;
} nav_spots;

bool nav_joins_points(const nav_map *map);
/* `member` names the place in an error; for one place it may be NULL. A list of spots is in the scratch's arena. */
nav_status nav_locate_end(nav_view *view, const nav_place *place, const char *member, double snap, nav_spot *spot,
                          nav_error *error);
nav_status nav_locate_ends(nav_view *view, nav_places places, const char *member, double snap, nav_spot **spots,
                           nav_error *error);

/* Answers from `trip->start` to the given spots, with the view and the query's other options. */
nav_status nav_trip_run(nav_trip *trip, const nav_spot *spots, size_t count, nav_error *error);

/* Smooths and measures a path that has been found. `spots` are its goals, or NULL. */
nav_status nav_trip_shape(nav_trip *trip, const nav_spot *spots);

/* Sets up the search that an algorithm stands for. `thorough` keeps it from skipping what cannot lead to a goal. */
nav_status nav_trip_prepare(nav_trip *trip, const nav_goals *goals, nav_algorithm algorithm, bool thorough,
                            nav_search *search);
nav_status nav_trip_search(nav_search *search, nav_algorithm algorithm);
/* Makes the route the trip's path. */
nav_status nav_trip_take_route(nav_trip *trip, const nav_route *route);
/* Looks for a path to the goals by the trip's algorithm, and leaves that or a reason in the trip's path. */
nav_status nav_trip_attempt(nav_trip *trip, const nav_goals *goals);
/* An attempt by the Floyd-Warshall table. */
nav_status nav_trip_follow_hops(nav_trip *trip, const nav_goals *goals);
/* By Fast Marching: down the context's table, or down a field that is marched from the goals for this trip alone. */
nav_status nav_trip_descend(nav_trip *trip, nav_error *error);
nav_status nav_trip_march(nav_trip *trip, const nav_goals *goals);
/* The same on a mesh, where it leaves the path a course or a reason. */
nav_status nav_trip_march_over_ground(nav_trip *trip, const nav_spot *goals, size_t count);
/* After a failed attempt: the path to the reachable place nearest to a goal. */
nav_status nav_trip_come_close(nav_trip *trip, const nav_goals *goals);

bool nav_trip_can_use_index(const nav_trip *trip, size_t goal_count);
/* An attempt by the index. */
nav_status nav_trip_consult_index(nav_trip *trip, const nav_goals *goals);
/* The same for exact spots, if the trip's algorithm is an index with a hierarchy; else it does nothing. */
nav_status nav_trip_try_hierarchy(nav_trip *trip, const nav_spot *spots, size_t count);

/* Whether the trip can reach all that the view says is connected to its start. */
bool nav_trip_is_unhindered(const nav_trip *trip);
/* The connected places that are nearest to any of the goals, if they are within the radius. */
nav_status nav_trip_find_stand_ins(nav_trip *trip, const nav_spot *goals, size_t count, double radius,
                                   nav_spots *stand_ins);

nav_status nav_trip_over_ground(nav_trip *trip, const nav_spot *goals, size_t count);
/* Whether the trip's algorithm finds the shortest way over polygons, and not just a corridor of them. */
bool nav_trip_goes_at_any_angle(const nav_trip *trip);
/* Each leaves a course or a reason in the trip's path. */
nav_status nav_trip_go_to(nav_trip *trip, const nav_spot *goals, size_t count, nav_bounds bounds);
/* How far a search of a mesh must go to find the ways within max_cost. */
double nav_cost_to_search(const nav_view *view, double max_cost);
nav_status nav_trip_go_near(nav_trip *trip, const nav_spot *goals, size_t count);
/* Smooths the path's course if that is asked for, and makes it the path's points and nodes. */
nav_status nav_trip_take_course(nav_trip *trip);

/* The same for a path of a graph's nodes, whose course has the cost of each arc. */
nav_status nav_trip_take_arcs(nav_trip *trip);

/* A view for a query on an FMM table, whose own filter applies. The query may only repeat it. */
nav_status nav_open_field_view(const nav_context *context, const nav_filter *filter, nav_view *view, nav_error *error);
nav_status nav_require_facing(const nav_table *table, const char *member, nav_error *error);
nav_status nav_require_positions(const nav_map *map, const char *what, nav_error *error);
nav_status nav_require_sight(const nav_map *map, const char *what, nav_error *error);
