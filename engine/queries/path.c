/* The path query: locate the ends, choose a table or a search, and shape what comes back. */
#include "engine/queries/internal.h"
#include "engine/queries/polyline.h"

static nav_status choose_algorithm(nav_trip *trip, size_t goal_count, nav_error *error)
{
    const nav_path_query *query = trip->query;
    nav_view *view = trip->view;
    nav_algorithm *chosen = &trip->path->algorithm;
    *chosen = query->algorithm;
    if (*chosen == NAV_JPS && !nav_search_can_jump(view))
        return NAV_FAIL_AT(error, "algorithm", NAV_UNSUPPORTED,
                           "jps needs a grid of one cost, with 8 moves and no walls");
    if (*chosen == NAV_FLOYD_WARSHALL && view->filtered)
        return NAV_FAIL_AT(error, nav_filter_first_member(view->filter), NAV_UNSUPPORTED,
                           "the floyd_warshall table is for the map as it is; leave the algorithm to auto");
    if (*chosen != NAV_AUTO)
        return NAV_OK;
    bool unguided = nav_path_query_suits_table(query);
    /* Jumping lists every cell that would do as a goal, which pays only while they are few. */
    bool few_goals =
        query->stop_within * query->stop_within * (double)goal_count <= 64 * view->map->spacing * view->map->spacing;
    if (unguided && trip->context->all_pairs && !view->filtered)
        *chosen = NAV_FLOYD_WARSHALL;
    else if (unguided && few_goals && nav_search_can_jump(view))
        *chosen = NAV_JPS;
    else
        *chosen = NAV_ASTAR;
    return NAV_OK;
}

nav_status nav_trip_run(nav_trip *trip, const nav_spot *spots, size_t count, nav_error *error)
{
    nav_path *path = trip->path;
    NAV_TRY(choose_algorithm(trip, count, error));
    if (trip->start.node == NAV_NO_NODE) {
        path->reason = NAV_START_NOT_WALKABLE;
        return NAV_OK;
    }
    nav_goals goals;
    NAV_TRY(nav_goals_init(&goals, trip->view, trip->start.node, spots, count, trip->query->stop_within));
    path->reason = NAV_DISCONNECTED;
    if (!goals.hopeless)
        NAV_TRY(nav_trip_attempt(trip, &goals));
    if (!path->found && path->reason == NAV_DISCONNECTED && !goals.any_walkable)
        path->reason = NAV_GOAL_NOT_WALKABLE;
    return !path->found && trip->query->partial ? nav_trip_come_close(trip, &goals) : NAV_OK;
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

static nav_status shape_path(nav_trip *trip, const nav_spot *spots)
{
    nav_path *path = trip->path;
    if (trip->query->smooth != NAV_SMOOTH_NONE) {
        NAV_TRY(add_exact_ends(trip, spots));
        NAV_TRY(nav_polyline_smooth(trip->view, &path->points, trip->query->smooth));
        path->cost = nav_polyline_cost(trip->view, path->points);
    }
    /* Without positions an edge's length is its cost. */
    path->length = trip->view->map->dimensions ? nav_polyline_length(path->points) : path->cost;
    if (trip->query->waypoints == NAV_WAYPOINTS_ALL && trip->view->map->spacing > 0)
        NAV_TRY(nav_polyline_subdivide(trip->view, &path->points));
    return trip->view->status;
}

static nav_status locate_goals(nav_trip *trip, nav_spot **spots, nav_error *error)
{
    const nav_path_query *query = trip->query;
    if (query->to_any.items)
        return nav_view_locate_all(trip->view, query->to_any, "to_any", query->walker.snap, spots, error);
    return nav_in_member(error, "to", nav_view_locate(trip->view, &query->to, query->walker.snap, *spots, error));
}

nav_status nav_find_path(const nav_context *context, const nav_path_query *query, nav_path *path, nav_error *error)
{
    nav_view view;
    nav_trip trip = {.context = context, .query = query, .view = &view, .path = path};
    *path = (nav_path){.algorithm = NAV_FMM, .reason = NAV_START_NOT_WALKABLE, .goal = NAV_NO_GOAL};
    NAV_TRY(nav_path_query_check(query, context->map, error));
    if (query->descends)
        NAV_TRY(nav_open_field_view(context, &query->walker.filter, &view, error));
    else
        NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_in_member(error, "from", nav_view_locate(&view, &query->from, query->walker.snap, &trip.start, error)));

    nav_spot only, *spots = query->descends ? NULL : &only;
    if (spots) {
        NAV_TRY(locate_goals(&trip, &spots, error));
        NAV_TRY(nav_trip_run(&trip, spots, query->to_any.items ? query->to_any.count : 1, error));
    } else if (trip.start.node != NAV_NO_NODE) {
        NAV_TRY(nav_trip_descend(&trip, nav_field_of(context->field)));
    }
    return path->found ? shape_path(&trip, spots) : view.status;
}
