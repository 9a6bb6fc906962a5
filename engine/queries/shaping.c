/* From what a search or a table has found to the points of an answer. */
#include "engine/queries/internal.h"
#include "engine/queries/polyline.h"

nav_status nav_trip_take_route(nav_trip *trip, const nav_route *route)
{
    const nav_map *map = trip->view->map;
    nav_path *path = trip->path;
    path->found = true;
    path->cost = route->cost;
    path->goal = route->goal;
    path->nodes = route->nodes;
    path->node_count = map->kind->node_id ? route->count : 0;
    if (map->dimensions == 0)
        return NAV_OK;
    path->points =
        (nav_points){nav_arena_alloc(&trip->view->scratch->arena, route->count, sizeof(nav_point)), route->count};
    if (!path->points.items)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < route->count; i++)
        path->points.items[i] = nav_map_position(map, route->nodes[i]);
    if (map->spacing > 0)
        nav_polyline_keep_turns(&path->points);
    return NAV_OK;
}

nav_status nav_trip_take_course(nav_trip *trip)
{
    nav_path *path = trip->path;
    nav_arena *arena = &trip->view->scratch->arena;
    const nav_map *map = trip->view->map;
    nav_course_cut(&path->course, trip->query->cut_at);
    if (trip->query->smooth != NAV_SMOOTH_NONE)
        NAV_TRY(nav_course_straighten(trip->view, &path->course, trip->query->smooth == NAV_SMOOTH_FULL));
    path->length = nav_course_length(path->course);
    if (trip->query->waypoints != NAV_WAYPOINTS_ALL)
        nav_course_keep_corners(&path->course);
    nav_point *points = nav_arena_alloc(arena, path->course.count, sizeof *points);
    nav_node *nodes = nav_arena_alloc(arena, path->course.count, sizeof *nodes);
    if (!points || !nodes)
        return NAV_NO_MEMORY;
    path->found = true;
    path->cost = nav_course_cost(path->course);
    path->points = (nav_points){points, 0};
    path->nodes = nodes;
    path->node_count = 0;
    for (const nav_waypoint *each = path->course.items; each < path->course.items + path->course.count; each++) {
        if (map->kind->node_id && map->kind->node_id(map, each->node))
            nodes[path->node_count++] = each->node;
        /* A point that is joined to a node in the same place is not listed twice. */
        if (!trip->graph || path->points.count == 0 || !nav_same_point(points[path->points.count - 1], each->at))
            points[path->points.count++] = each->at;
    }
    return NAV_OK;
}

nav_status nav_trip_take_arcs(nav_trip *trip)
{
    nav_path *path = trip->path;
    nav_waypoint *points = nav_arena_zeroed(&trip->view->scratch->arena, path->node_count, sizeof *points);
    if (!points)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < path->node_count; i++) {
        nav_arcs arcs = i > 0 ? nav_view_arcs(trip->view, path->nodes[i - 1]) : (nav_arcs){NULL, 0};
        points[i] = (nav_waypoint){.at = path->points.items[i], .node = path->nodes[i]};
        for (size_t j = 0; j < arcs.count; j++)
            points[i].cost = arcs.items[j].to == path->nodes[i] ? arcs.items[j].cost : points[i].cost;
    }
    path->course = (nav_course){points, path->node_count};
    return nav_trip_take_course(trip);
}

/* A search on a grid runs between cell centres, but a smoothed path between the exact points. */
static nav_status add_exact_ends(nav_trip *trip, const nav_spot *spots)
{
    nav_path *path = trip->path;
    nav_point *points = nav_arena_alloc(&trip->view->scratch->arena, path->points.count + 2, sizeof *points);
    if (!points)
        return NAV_NO_MEMORY;
    size_t count = 0;
    if (!nav_same_point(trip->start.point, path->points.items[0]))
        points[count++] = trip->start.point;
    memcpy(points + count, path->points.items, path->points.count * sizeof *points);
    count += path->points.count;
    const nav_spot *goal = spots && path->reason == NAV_NO_REASON ? &spots[path->goal] : NULL;
    if (goal && goal->node != NAV_NO_NODE && !nav_same_point(goal->point, points[count - 1]) &&
        nav_same_point(nav_map_position(trip->view->map, goal->node), points[count - 1]))
        points[count++] = goal->point;
    path->points = (nav_points){points, nav_same_point(points[0], points[count - 1]) ? 1 : count};
    return NAV_OK;
}

nav_status nav_trip_shape(nav_trip *trip, const nav_spot *spots)
{
    nav_path *path = trip->path;
    if (trip->query->smooth != NAV_SMOOTH_NONE && path->course.count == 0) {
        NAV_TRY(add_exact_ends(trip, spots));
        NAV_TRY(nav_polyline_smooth(trip->view, &path->points, trip->query->smooth));
        path->cost = nav_polyline_cost(trip->view, path->points);
    }
    /* Without positions an edge's length is its cost. */
    if (path->course.count == 0)
        path->length = trip->view->map->dimensions ? nav_polyline_length(path->points) : path->cost;
    if (trip->query->waypoints == NAV_WAYPOINTS_ALL && trip->view->map->spacing > 0)
        NAV_TRY(nav_polyline_subdivide(trip->view, &path->points));
    return trip->view->status;
}
