/* The queries that choose where a character goes: anywhere nearby, out of sight, or far from danger. See query.h. */
#pragma once

#include "engine/queries/query.h"

typedef struct {
    nav_walker walker;
    nav_place from;
    double radius, count, seed;
} nav_random_query;

/* Empty if the start is not walkable. A spot's node is NAV_NO_NODE if it is off a graph's network. */
typedef struct {
    nav_spot *items;
    size_t count;
} nav_random_spots;

nav_status nav_find_random(const nav_context *context, const nav_random_query *query, nav_random_spots *spots,
                           nav_error *error);

typedef struct {
    nav_path_query path; /* with no goal, and no bound but on cost */
    nav_places threats;
} nav_escape_query;

nav_status nav_find_cover(const nav_context *context, const nav_escape_query *query, nav_path *path, nav_error *error);
nav_status nav_find_refuge(const nav_context *context, const nav_escape_query *query, nav_path *path, nav_error *error);
