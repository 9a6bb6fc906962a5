/*
 * The questions that a game asks. Each has a struct of options, which starts from its _defaults, and a function that
 * answers it. Answers live in the scratch's arena until that is reset.
 */
#pragma once

#include "engine/search/ground.h"
#include "engine/tables/field/field.h"

/* What a query is answered from. The tables are right for `map`; each is NULL if there is none. */
typedef struct {
    const nav_map *map;
    const nav_table *field, *all_pairs, *clusters, *index;
    const nav_limits *limits;
    nav_scratch *scratch;
    const nav_map *unobstructed; /* if nav_context_obstruct has replaced `map`: the one that it was */
} nav_context;

/* The options of every query that walks the map. */
typedef struct {
    nav_filter filter;
    double snap;
} nav_walker;

/*
 * Call it before any query that has a filter. Where the map cannot avoid shapes as it is, this points the context at a
 * passing version and takes them out of the filter; the caller releases *obstructed, which is otherwise NULL.
 */
nav_status nav_context_obstruct(nav_context *context, nav_filter *filter, nav_map **obstructed, nav_error *error);
nav_status nav_places_connected(nav_view *view, const nav_place *from, const nav_place *to, bool *connected,
                                nav_error *error);

typedef enum {
    NAV_AUTO,
    NAV_FLOYD_WARSHALL,
    NAV_FMM,
    NAV_ASTAR,
    NAV_DIJKSTRA,
    NAV_BFS,
    NAV_DFS,
    NAV_GREEDY,
    NAV_IDA_STAR,
    NAV_JPS,
    NAV_POLYANYA,
    NAV_ALGORITHM_COUNT,
    NAV_ANY_ANGLE, /* what `auto` uses on a quadtree, or over several costs; it cannot be asked for */
    NAV_INDEX,     /* nor can this */
} nav_algorithm;

typedef enum {
    NAV_HEURISTIC_AUTO,
    NAV_HEURISTIC_ZERO,
    NAV_HEURISTIC_EUCLIDEAN,
    NAV_HEURISTIC_MANHATTAN,
    NAV_HEURISTIC_OCTILE,
    NAV_HEURISTIC_CLUSTER
} nav_heuristic;

typedef enum { NAV_SMOOTH_NONE, NAV_SMOOTH_NEXT, NAV_SMOOTH_FULL } nav_smoothing;
typedef enum { NAV_WAYPOINTS_CORNERS, NAV_WAYPOINTS_ALL, NAV_WAYPOINTS_NONE } nav_waypoints;

/* By nav_algorithm, ending in NULL. */
extern const char *const nav_algorithm_names[];

typedef struct {
    nav_walker walker;
    nav_place from, to;
    nav_places to_any;
    bool descends;  /* follows context->field instead of going to a place */
    double heading; /* or NAV_ANY_HEADING */
    nav_algorithm algorithm;
    nav_heuristic heuristic;
    double weight;
    nav_place bias;
    nav_smoothing smooth;
    nav_waypoints waypoints;
    double stop_within;
    bool partial;
    nav_bounds bounds;
    double cut_at; /* a path between exact points ends where it has cost this much */
} nav_path_query;

typedef struct {
    bool found; /* with a reason too, the path is partial */
    nav_reason reason;
    nav_algorithm algorithm;
    double cost, length;
    nav_points points; /* empty on a map without positions */
    const nav_node *nodes;
    size_t node_count; /* 0 unless the map's nodes have ids */
    nav_course course; /* the same points with their legs, on a mesh, a quadtree or a graph with a world */
    uint32_t goal;
    size_t expanded;
} nav_path;

nav_path_query nav_path_query_defaults(void);
/* Refuses options that do not go together, or with this kind of map. It needs none of the tables. */
nav_status nav_path_query_check(const nav_path_query *query, const nav_map *map, nav_error *error);
/* Whether `auto` would use a Floyd-Warshall table or an index, if the filter turns out to change nothing. */
bool nav_path_query_suits_table(const nav_path_query *query);
nav_status nav_find_path(const nav_context *context, const nav_path_query *query, nav_path *path, nav_error *error);

typedef struct {
    nav_walker walker;
    nav_places from, to;
    bool next;
} nav_matrix_query;

/* Row by row. */
typedef struct {
    double *costs;  /* infinite where there is no way */
    nav_node *next; /* NAV_NO_NODE where there is none; NULL unless asked for */
} nav_matrix;

nav_status nav_find_matrix(const nav_context *context, const nav_matrix_query *query, nav_matrix *matrix,
                           nav_error *error);

typedef struct {
    const double *items; /* NULL if none are given */
    size_t count;
} nav_headings;

typedef struct {
    nav_walker walker;
    nav_places points;
    nav_headings headings;
} nav_flow_query;

typedef struct {
    double *times; /* infinite where no goal can be reached */
    nav_point *directions;
} nav_flow;

nav_status nav_find_flow(const nav_context *context, const nav_flow_query *query, nav_flow *flow, nav_error *error);

typedef struct {
    nav_walker walker;
    nav_place point, reachable_from;
    double max_distance;
} nav_nearest_query;

typedef struct {
    nav_spot spot; /* its node is NAV_NO_NODE if there is none */
    double distance;
} nav_nearest;

nav_nearest_query nav_nearest_query_defaults(void);
nav_status nav_find_nearest(const nav_context *context, const nav_nearest_query *query, nav_nearest *nearest,
                            nav_error *error);

typedef struct {
    nav_walker walker;
    nav_place from, to;
} nav_ray_query;

typedef struct {
    bool clear;
    nav_hit hit; /* the normal is zero if the ray starts inside something */
} nav_ray;

nav_status nav_cast_ray(const nav_context *context, const nav_ray_query *query, nav_ray *ray, nav_error *error);

typedef struct {
    nav_walker walker;
    nav_place from;
    double max_cost;
} nav_reach_query;

typedef struct {
    double cost;
    nav_node node;
    nav_point point;
} nav_reached;

/* The cheapest first. */
typedef struct {
    nav_reached *items;
    size_t count;
} nav_reach;

nav_status nav_find_reach(const nav_context *context, const nav_reach_query *query, nav_reach *reach, nav_error *error);

typedef struct {
    nav_walker walker;
    nav_place position;
    nav_places path;
    double distance;
} nav_follow_query;

typedef enum { NAV_MOVING, NAV_AT_END, NAV_BLOCKED } nav_progress;

typedef struct {
    nav_progress progress;
    nav_point position;
    nav_points path;         /* the waypoints still ahead */
    const nav_overlay *link; /* that it has halted at, or NULL */
} nav_following;

nav_status nav_follow_path(const nav_context *context, const nav_follow_query *query, nav_following *following,
                           nav_error *error);
