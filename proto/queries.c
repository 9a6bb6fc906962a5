#include "proto/queries.h"

#include "proto/answers.h"
#include "proto/filter.h"
#include "proto/steer.h"
#include "proto/values.h"

#include <float.h>
#include <time.h>

#define AT(member) offsetof(nav_query, member)

const nav_member nav_freshness_members[] = {
    {"timeout_ms", &nav_number_type, AT(timeout_ms), .max = NAV_LONGEST_TIMEOUT_MS},
    {"min_version", &nav_whole_type, AT(min_version)},
    {"stale", &nav_flag_type, AT(stale)},
    {0},
};

static nav_status decode_snap_height(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    double *height = out;
    NAV_TRY(nav_number_type.decode(in, member, value, height));
    *height = nav_max(*height, DBL_MIN); /* a filter's 0 stands for the default */
    return NAV_OK;
}

static const nav_type snap_height_type = {decode_snap_height, sizeof(double), NAV_AS_SCALAR, NULL};

static const nav_member walker_members[] = {
    {"snap", &nav_number_type, offsetof(nav_walker, snap)},
    {"snap_height", &snap_height_type, offsetof(nav_walker, filter.snap_height)},
    {.group = nav_filter_members, .offset = offsetof(nav_walker, filter)},
    {0},
};

#define SHARED_MEMBERS(query)                                                                \
    {.group = walker_members, .offset = AT(query.walker)}, {.group = nav_freshness_members}, \
    {                                                                                        \
        0                                                                                    \
    }

static const char *const heuristics[] = {"auto", "zero", "euclidean", "manhattan", "octile", "cluster", NULL};
const char *const nav_smoothing_names[] = {"none", "next", "full", NULL};
static const char *const waypoints[] = {"corners", "all", "none", NULL};

static const nav_member path_members[] = {
    {"from", &nav_place_type, AT(path.from), .required = true},
    {"to", &nav_place_type, AT(path.to)},
    {"to_any", &nav_places_type, AT(path.to_any)},
    {"table", &nav_text_type, AT(table)},
    {"algorithm", &nav_enum_type, AT(path.algorithm), .names = nav_algorithm_names},
    {"heuristic", &nav_enum_type, AT(path.heuristic), .names = heuristics},
    {"weight", &nav_number_type, AT(path.weight), .min = 1, .is_magnitude = true},
    {"bias", &nav_point_type, AT(path.bias)},
    {"smooth", &nav_enum_type, AT(path.smooth), .names = nav_smoothing_names},
    {"waypoints", &nav_enum_type, AT(path.waypoints), .names = waypoints},
    {"stop_within", &nav_number_type, AT(path.stop_within), .is_magnitude = true},
    {"partial", &nav_flag_type, AT(path.partial)},
    {"max_cost", &nav_number_type, AT(path.bounds.cost)},
    {"max_depth", &nav_whole_type, AT(path.bounds.depth)},
    {"max_expansions", &nav_whole_type, AT(path.bounds.expansions)},
    {"heading", &nav_number_type, AT(path.heading), .min = -INFINITY, .is_magnitude = true},
    SHARED_MEMBERS(path),
};

static const nav_member matrix_members[] = {
    {"from", &nav_places_type, AT(matrix.from), .required = true},
    {"to", &nav_places_type, AT(matrix.to), .required = true},
    {"next", &nav_flag_type, AT(matrix.next)},
    SHARED_MEMBERS(matrix),
};

static nav_status decode_heading(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member heading = {.type = &nav_number_type, .min = -INFINITY, .is_magnitude = true};
    return nav_number_type.decode(in, &heading, value, out);
}

static const nav_type heading_type = {decode_heading, sizeof(double), NAV_AS_SCALAR, NULL};
static const nav_type headings_type = NAV_LIST_OF(heading_type);

static const nav_member flow_members[] = {
    {"table", &nav_text_type, AT(table), .required = true},
    {"points", &nav_points_type, AT(flow.points), .required = true},
    {"headings", &headings_type, AT(flow.headings)},
    SHARED_MEMBERS(flow),
};

static const nav_member nearest_members[] = {
    {"point", &nav_point_type, AT(nearest.point), .required = true},
    {"max_distance", &nav_number_type, AT(nearest.max_distance)},
    {"reachable_from", &nav_place_type, AT(nearest.reachable_from)},
    SHARED_MEMBERS(nearest),
};

static const nav_member raycast_members[] = {
    {"from", &nav_place_type, AT(ray.from), .required = true},
    {"to", &nav_place_type, AT(ray.to), .required = true},
    SHARED_MEMBERS(ray),
};

static const nav_member reach_members[] = {
    {"from", &nav_place_type, AT(reach.from), .required = true},
    {"max_cost", &nav_number_type, AT(reach.max_cost), .required = true},
    SHARED_MEMBERS(reach),
};

static const nav_member follow_members[] = {
    {"pos", &nav_place_type, AT(follow.position), .required = true},
    {"path", &nav_places_type, AT(follow.path), .required = true},
    {"distance", &nav_number_type, AT(follow.distance)},
    SHARED_MEMBERS(follow),
};

static const nav_member random_members[] = {
    {"from", &nav_place_type, AT(random.from), .required = true},
    {"radius", &nav_number_type, AT(random.radius), .required = true},
    {"count", &nav_whole_type, AT(random.count), .min = 1},
    {"seed", &nav_whole_type, AT(random.seed), .min = -INFINITY},
    SHARED_MEMBERS(random),
};

static const nav_member escape_members[] = {
    {"from", &nav_place_type, AT(escape.path.from), .required = true},
    {"threats", &nav_places_type, AT(escape.threats), .required = true},
    {"max_cost", &nav_number_type, AT(escape.path.bounds.cost)},
    {"smooth", &nav_enum_type, AT(escape.path.smooth), .names = nav_smoothing_names},
    {"waypoints", &nav_enum_type, AT(escape.path.waypoints), .names = waypoints},
    SHARED_MEMBERS(escape.path),
};

static const nav_member steer_members[] = {
    {"table", &nav_text_type, AT(table), .required = true},
    {"dt", &nav_number_type, AT(steer.dt), .required = true, .min = 1e-6, .is_magnitude = true},
    {"vehicles", &nav_vehicles_type, AT(steer.vehicles), .required = true},
    SHARED_MEMBERS(steer),
};

/* Without a seed each query draws other points, also within one batch. */
static void set_random_defaults(nav_query *query)
{
    static atomic_uint asked;
    query->random.count = 1;
    query->random.seed = (double)time(NULL) * 0x1p20 + atomic_fetch_add_explicit(&asked, 1, memory_order_relaxed);
}

static void set_escape_defaults(nav_query *query)
{
    query->escape.path = nav_path_query_defaults();
}

static void set_path_defaults(nav_query *query)
{
    query->path = nav_path_query_defaults();
}

static void set_nearest_defaults(nav_query *query)
{
    query->nearest = nav_nearest_query_defaults();
}

const nav_query_type nav_query_types[] = {
    {"path", path_members, set_path_defaults, nav_answer_path},
    {"matrix", matrix_members, NULL, nav_answer_matrix},
    {"flow", flow_members, NULL, nav_answer_flow},
    {"nearest", nearest_members, set_nearest_defaults, nav_answer_nearest},
    {"raycast", raycast_members, NULL, nav_answer_raycast},
    {"reach", reach_members, NULL, nav_answer_reach},
    {"random", random_members, set_random_defaults, nav_answer_random},
    {"hide", escape_members, set_escape_defaults, nav_answer_hide},
    {"flee", escape_members, set_escape_defaults, nav_answer_flee},
    {"follow", follow_members, NULL, nav_answer_follow},
    {"steer", steer_members, NULL, nav_answer_steer},
    {0},
};

const nav_query_type *nav_query_type_named(const char *name)
{
    for (const nav_query_type *type = nav_query_types; type->name; type++)
        if (strcmp(type->name, name) == 0)
            return type;
    return NULL;
}

nav_status nav_query_type_decode(const nav_decoding *in, json_t *object, const nav_query_type **type)
{
    const char *names[NAV_COUNT(nav_query_types)];
    for (size_t i = 0; i < NAV_COUNT(names); i++)
        names[i] = nav_query_types[i].name;
    int index;
    NAV_TRY(nav_decode_tag(in, "query", names, object, &index));
    *type = &nav_query_types[index];
    return NAV_OK;
}

static bool is_path(const nav_query *query)
{
    return query->type->members == path_members;
}

nav_status nav_query_decode(const nav_decoding *in, const nav_query_type *type, json_t *object, bool in_batch,
                            nav_query *query)
{
    const nav_member batch_members[] = {
        {"map", &nav_text_type, AT(label)},
        {"query", &nav_text_type, AT(label)},
        {.group = type->members},
        {0},
    };
    memset(query, 0, sizeof *query);
    query->type = type;
    query->timeout_ms = NAV_DEFAULT_TIMEOUT_MS;
    if (type->set_defaults)
        type->set_defaults(query);
    NAV_TRY(nav_decode_object(in, in_batch ? batch_members : type->members, object, query));
    if (is_path(query))
        query->path.descends = query->table != NULL;
    return NAV_OK;
}

nav_table_need nav_query_need(const nav_query *query)
{
    bool has_path = is_path(query) || (query->type == &nav_image_download && !query->table);
    if (has_path && query->path.algorithm == NAV_FLOYD_WARSHALL)
        return (nav_table_need){true, NAV_FLOYD_WARSHALL_TABLE, NULL};
    if (is_path(query) && query->path.heuristic == NAV_HEURISTIC_CLUSTER)
        return (nav_table_need){true, NAV_CLUSTERS_TABLE, NULL};
    return (nav_table_need){query->table != NULL, NAV_FMM_TABLE, query->table};
}

nav_status nav_query_check(const nav_query *query, const nav_map *map, nav_error *error)
{
    if (is_path(query))
        return nav_path_query_check(&query->path, map, error);
    if (query->type->members == steer_members)
        return nav_steer_query_check(&query->steer, map, error);
    if (query->table && !query->type->is_download && !nav_field_suits(map))
        return NAV_FAIL(error, NAV_UNSUPPORTED, "%s does not work on a %s", query->type->name, map->kind->noun);
    return NAV_OK;
}

bool nav_query_could_use_all_pairs(const nav_query *query)
{
    if (is_path(query))
        return query->path.algorithm == NAV_FLOYD_WARSHALL ||
               (nav_path_query_suits_table(&query->path) && !nav_filter_first_member(&query->path.walker.filter));
    return query->type->members == matrix_members && !nav_filter_first_member(&query->matrix.walker.filter);
}
