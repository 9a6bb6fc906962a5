/* What the queries share. */
#pragma once

#include "engine/queries/query.h"
#include "engine/tables/field/field.h"

/* One path query on its way to an answer. */
typedef struct {
    const nav_context *context;
    const nav_path_query *query;
    nav_view *view;
    nav_spot start;
    nav_path *path;
} nav_trip;

/* Answers from `trip->start` to the given spots, with the view and the query's other options. */
nav_status nav_trip_run(nav_trip *trip, const nav_spot *spots, size_t count, nav_error *error);

/* Sets up the search that an algorithm stands for. `thorough` keeps it from skipping what cannot lead to a goal. */
nav_status nav_trip_prepare(nav_trip *trip, const nav_goals *goals, nav_algorithm algorithm, bool thorough,
                            nav_search *search);
nav_status nav_trip_search(nav_search *search, nav_algorithm algorithm);
/* Makes the route the trip's path. */
nav_status nav_trip_take_route(nav_trip *trip, const nav_route *route);
/* Looks for a path to the goals by the trip's algorithm, and leaves that or a reason in the trip's path. */
nav_status nav_trip_attempt(nav_trip *trip, const nav_goals *goals);
nav_status nav_trip_descend(nav_trip *trip, const nav_field *field);
/* After a failed attempt: the path to the reachable place nearest to a goal. */
nav_status nav_trip_come_close(nav_trip *trip, const nav_goals *goals);

/* A view for a query on an FMM table, whose own filter applies. The query may only repeat it. */
nav_status nav_open_field_view(const nav_context *context, const nav_filter *filter, nav_view *view, nav_error *error);
nav_status nav_require_positions(const nav_map *map, const char *what, nav_error *error);
nav_status nav_require_sight(const nav_map *map, const char *what, nav_error *error);
