#include "proto/answers.h"

static const char *const reasons[] = {
    [NAV_START_NOT_WALKABLE] = "start_not_walkable",
    [NAV_GOAL_NOT_WALKABLE] = "goal_not_walkable",
    [NAV_DISCONNECTED] = "disconnected",
    [NAV_MAX_COST] = "max_cost",
    [NAV_MAX_DEPTH] = "max_depth",
    [NAV_MAX_EXPANSIONS] = "max_expansions",
};

static void write_node(nav_writer *out, const nav_map *map, nav_node node)
{
    if (node == NAV_NO_NODE)
        nav_write(out, "null");
    else
        nav_write_string(out, map->kind->node_id(map, node));
}

static void write_nodes(nav_writer *out, const nav_map *map, const nav_node *nodes, size_t count)
{
    nav_write(out, "[");
    for (size_t i = 0; i < count; i++) {
        nav_write_separator(out);
        write_node(out, map, nodes[i]);
    }
    nav_write(out, "]");
}

static void write_numbers(nav_writer *out, const double *numbers, size_t count)
{
    nav_write(out, "[");
    for (size_t i = 0; i < count; i++) {
        nav_write_separator(out);
        nav_write_number(out, numbers[i]);
    }
    nav_write(out, "]");
}

static void write_links(nav_writer *out, nav_course course)
{
    nav_write(out, ",\"links\":[");
    for (size_t i = 1; i < course.count; i++) {
        if (!course.items[i].link)
            continue;
        nav_write_separator(out);
        nav_write(out, "{\"id\":");
        nav_write_string(out, nav_overlay_id(course.items[i].link));
        nav_write_key(out, "index");
        nav_write_count(out, i - 1);
        nav_write(out, "}");
    }
    nav_write(out, "]");
}

static void write_found_path(nav_writer *out, const nav_map *map, const nav_path_query *query, const nav_path *path)
{
    nav_write_key(out, "cost");
    nav_write_number(out, path->cost);
    nav_write_key(out, "length");
    nav_write_number(out, path->length);
    if (query->to_any.items) {
        nav_write_key(out, "goal");
        nav_write_count(out, path->goal);
    }
    if (map->kind->node_id && query->waypoints != NAV_WAYPOINTS_NONE) {
        nav_write_key(out, "nodes");
        write_nodes(out, map, path->nodes, path->node_count);
    }
    if (path->points.count && query->waypoints != NAV_WAYPOINTS_NONE) {
        nav_write_key(out, "path");
        nav_write_points(out, path->points, map->dimensions);
    }
    if (map->kind->apply[NAV_ADD_LINK])
        write_links(out, path->course);
}

static void write_path(nav_writer *out, const nav_map *map, const nav_path_query *query, const nav_path *path)
{
    nav_write_key(out, "status");
    nav_write(out, !path->found ? "\"unreachable\"" : path->reason ? "\"partial\"" : "\"ok\"");
    if (path->reason) {
        nav_write_key(out, "reason");
        nav_write_string(out, reasons[path->reason]);
    }
    if (path->found)
        write_found_path(out, map, query, path);
    nav_write_key(out, "algorithm");
    nav_write_string(out, nav_algorithm_names[path->algorithm]);
    nav_write_key(out, "expanded");
    nav_write_count(out, path->expanded);
}

nav_status nav_answer_path(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_path path;
    NAV_TRY(nav_find_path(context, &query->path, &path, error));
    write_path(out, context->map, &query->path, &path);
    return NAV_OK;
}

nav_status nav_answer_hide(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_path path;
    NAV_TRY(nav_find_cover(context, &query->escape, &path, error));
    write_path(out, context->map, &query->escape.path, &path);
    return NAV_OK;
}

nav_status nav_answer_flee(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_path path;
    NAV_TRY(nav_find_refuge(context, &query->escape, &path, error));
    write_path(out, context->map, &query->escape.path, &path);
    return NAV_OK;
}

nav_status nav_answer_random(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    const nav_map *map = context->map;
    nav_random_spots spots;
    NAV_TRY(nav_find_random(context, &query->random, &spots, error));
    nav_write_key(out, "status");
    nav_write(out, spots.count ? "\"ok\"" : "\"unreachable\",\"reason\":\"start_not_walkable\"");
    nav_write(out, ",\"points\":[");
    for (size_t i = 0; i < spots.count; i++) {
        nav_write_separator(out);
        nav_write_point(out, spots.items[i].point, map->dimensions);
    }
    nav_write(out, map->kind->node_id ? "],\"nodes\":[" : "");
    for (size_t i = 0; map->kind->node_id && i < spots.count; i++) {
        nav_write_separator(out);
        write_node(out, map, spots.items[i].node);
    }
    nav_write(out, "]");
    return NAV_OK;
}

nav_status nav_answer_matrix(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_matrix matrix;
    size_t rows = query->matrix.from.count, columns = query->matrix.to.count;
    NAV_TRY(nav_find_matrix(context, &query->matrix, &matrix, error));
    for (int hops = 0; hops <= query->matrix.next; hops++) {
        nav_write_key(out, hops ? "next" : "costs");
        nav_write(out, "[");
        for (size_t row = 0; row < rows; row++) {
            NAV_TRY(nav_scratch_spend(context->scratch, columns));
            nav_write_separator(out);
            if (hops)
                write_nodes(out, context->map, matrix.next + row * columns, columns);
            else
                write_numbers(out, matrix.costs + row * columns, columns);
        }
        nav_write(out, "]");
    }
    return NAV_OK;
}

nav_status nav_answer_flow(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_flow flow;
    NAV_TRY(nav_find_flow(context, &query->flow, &flow, error));
    nav_write_key(out, "times");
    write_numbers(out, flow.times, query->flow.points.count);
    nav_write_key(out, "directions");
    nav_write(out, "[");
    for (size_t i = 0; i < query->flow.points.count; i++) {
        nav_write_separator(out);
        if (flow.times[i] == INFINITY)
            nav_write(out, "null");
        else
            nav_write_point(out, flow.directions[i], context->map->dimensions);
    }
    nav_write(out, "]");
    return NAV_OK;
}

nav_status nav_answer_nearest(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_nearest nearest;
    NAV_TRY(nav_find_nearest(context, &query->nearest, &nearest, error));
    nav_write_key(out, "status");
    nav_write(out, nearest.spot.node == NAV_NO_NODE ? "\"none\"" : "\"ok\"");
    if (nearest.spot.node == NAV_NO_NODE)
        return NAV_OK;
    nav_write_key(out, "point");
    nav_write_point(out, nearest.spot.point, context->map->dimensions);
    nav_write_key(out, "distance");
    nav_write_number(out, nearest.distance);
    if (context->map->kind->node_id) {
        nav_write_key(out, "node");
        write_node(out, context->map, nearest.spot.node);
    }
    return NAV_OK;
}

nav_status nav_answer_raycast(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_ray ray;
    NAV_TRY(nav_cast_ray(context, &query->ray, &ray, error));
    nav_write_key(out, "clear");
    nav_write(out, ray.clear ? "true" : "false");
    if (!ray.clear) {
        nav_write_key(out, "hit");
        nav_write_point(out, ray.hit.point, context->map->dimensions);
        nav_write_key(out, "normal");
        nav_write_point(out, ray.hit.normal, context->map->dimensions);
    }
    return NAV_OK;
}

nav_status nav_answer_reach(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    const nav_map *map = context->map;
    nav_reach reach;
    NAV_TRY(nav_find_reach(context, &query->reach, &reach, error));
    nav_write_key(out, map->kind->node_id ? "nodes" : "points");
    nav_write(out, "[");
    for (size_t i = 0; i < reach.count; i++) {
        nav_write_separator(out);
        if (map->kind->node_id)
            write_node(out, map, reach.items[i].node);
        else
            nav_write_point(out, reach.items[i].point, map->dimensions);
    }
    nav_write(out, "],\"costs\":[");
    for (size_t i = 0; i < reach.count; i++) {
        nav_write_separator(out);
        nav_write_number(out, reach.items[i].cost);
    }
    nav_write(out, "]");
    return NAV_OK;
}

nav_status nav_answer_follow(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    static const char *const names[] = {[NAV_MOVING] = "moving", [NAV_AT_END] = "arrived", [NAV_BLOCKED] = "blocked"};
    nav_following following;
    NAV_TRY(nav_follow_path(context, &query->follow, &following, error));
    nav_write_key(out, "status");
    nav_write_string(out, names[following.progress]);
    nav_write_key(out, "pos");
    nav_write_point(out, following.position, context->map->dimensions);
    nav_write_key(out, "path");
    nav_write_points(out, following.path, context->map->dimensions);
    if (following.link) {
        nav_write_key(out, "link");
        nav_write_string(out, nav_overlay_id(following.link));
    }
    return NAV_OK;
}

static nav_status answer_avoiding(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error)
{
    nav_context own_context = *context;
    nav_query own_query = *query;
    nav_map *obstructed;
    NAV_TRY(nav_context_obstruct(&own_context, &own_query.walker.filter, &obstructed, error));
    nav_status status = query->type->answer(&own_context, &own_query, out, error);
    nav_map_release(obstructed);
    return status;
}

nav_status nav_query_answer(const nav_context *context, const nav_query *query, uint64_t version, nav_writer *out,
                            nav_error *error)
{
    if (query->walker.snap > 0 && context->map->dimensions == 0)
        return NAV_FAIL_AT(error, "snap", NAV_UNSUPPORTED, "needs positions, and this graph's nodes have none");
    size_t start = out->size;
    nav_write(out, "{\"version\":");
    nav_write_count(out, version);
    bool avoids = query->walker.filter.avoid.count && !query->table; /* a table has seen to what it avoids */
    nav_status status = (avoids ? answer_avoiding : query->type->answer)(context, query, out, error);
    nav_write(out, "}");
    status = status == NAV_OK ? nav_writer_status(out) : status;
    if (status != NAV_OK) {
        out->size = start;
        out->failed = false;
    }
    return status;
}
