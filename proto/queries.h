/* Queries as clients write and read them. A new query is a row in queries.c, its members, and its answer. */
#pragma once

#include "engine/queries/behaviour.h"
#include "engine/queries/steer/steer.h"
#include "proto/members.h"
#include "proto/picture/picture.h"

enum { NAV_DEFAULT_TIMEOUT_MS = 5000, NAV_LONGEST_TIMEOUT_MS = 3600000 };

typedef struct nav_query_type nav_query_type;

typedef struct {
    const nav_query_type *type;
    double timeout_ms, min_version;
    bool stale;
    const char *table; /* the FMM table that it names */
    const char *label; /* a batch's own members land here */
    union {
        nav_walker walker; /* what each of the others begins with */
        nav_path_query path;
        nav_matrix_query matrix;
        nav_flow_query flow;
        nav_nearest_query nearest;
        nav_ray_query ray;
        nav_reach_query reach;
        nav_follow_query follow;
        nav_random_query random;
        nav_escape_query escape;
        nav_steer_query steer;
        nav_picture_query picture;
    };
} nav_query;

/* The table that a query cannot do without. */
typedef struct {
    bool any;
    nav_table_type type;
    const char *name; /* NULL if any of that type will do */
} nav_table_need;

struct nav_query_type {
    const char *name;
    const nav_member *members;
    void (*set_defaults)(nav_query *query);
    /* Writes the answer's members, after its version. */
    nav_status (*answer)(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
    bool is_download; /* `answer` writes the whole reply */
};

/* What queries and downloads share. The members go into a nav_query. */
extern const nav_member nav_freshness_members[];
extern const char *const nav_smoothing_names[];

/* A whole map or field, asked for as a query is: see downloads.c. */
extern const nav_query_type nav_export_download, nav_times_download, nav_geometry_download, nav_image_download;

/* Ends in a row of zeros. */
extern const nav_query_type nav_query_types[];

/* NULL if there is none of that name. */
const nav_query_type *nav_query_type_named(const char *name);
/* By the object's member "query". */
nav_status nav_query_type_decode(const nav_decoding *in, json_t *object, const nav_query_type **type);
/* In a batch the object also has "map" and "query". */
nav_status nav_query_decode(const nav_decoding *in, const nav_query_type *type, json_t *object, bool in_batch,
                            nav_query *query);
nav_table_need nav_query_need(const nav_query *query);
/* Refuses what can be refused without the table, so that nobody waits for an error. */
nav_status nav_query_check(const nav_query *query, const nav_map *map, nav_error *error);
bool nav_query_could_use_all_pairs(const nav_query *query);
/* Appends the whole answer; after a failure, nothing. */
nav_status nav_query_answer(const nav_context *context, const nav_query *query, uint64_t version, nav_writer *out,
                            nav_error *error);
