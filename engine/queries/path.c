/* The path query: locate the ends, and choose a table or a search. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"

static nav_status choose_algorithm(nav_trip *trip, size_t goal_count, nav_error *error)
{
    const nav_path_query *query = trip->query;
    nav_view *view = trip->view;
    nav_algorithm *chosen = &trip->path->algorithm;
    *chosen = query->algorithm;
    if (*chosen == NAV_JPS && !nav_search_can_jump(view))
        return NAV_FAIL_AT(error, "algorithm", NAV_UNSUPPORTED,
                           "jps needs a grid of one cost, with 8 moves and no walls");
    if (*chosen == NAV_FLOYD_WARSHALL && (view->filtered || !trip->context->all_pairs))
        return NAV_FAIL_AT(error, view->filtered ? nav_filter_first_member(view->filter) : "avoid", NAV_UNSUPPORTED,
                           "the floyd_warshall table is for the map as it is; leave the algorithm to auto");
    if (*chosen == NAV_POLYANYA && !view->one_cost)
        return NAV_FAIL_AT(error, "algorithm", NAV_UNSUPPORTED,
                           "polyanya needs a mesh of one cost; leave the algorithm to auto");
    if (*chosen != NAV_AUTO)
        return NAV_OK;
    bool unguided = nav_path_query_suits_table(query);
    /* Jumping lists every cell that would do as a goal, which pays only while they are few. */
    bool few_goals =
        query->stop_within * query->stop_within * (double)goal_count <= 64 * view->map->spacing * view->map->spacing;
    if (unguided && trip->context->all_pairs && !view->filtered)
        *chosen = NAV_FLOYD_WARSHALL;
    else if ((few_goals || nav_mesh_of(view->map)) && nav_trip_can_use_index(trip, goal_count))
        *chosen = NAV_INDEX;
    else if (nav_mesh_of(view->map) && query->heuristic == NAV_HEURISTIC_AUTO && query->bounds.depth == INFINITY)
        *chosen = nav_is_polyanya_exact(view) ? NAV_POLYANYA : NAV_ANY_ANGLE;
    else if (unguided && few_goals && nav_search_can_jump(view))
        *chosen = NAV_JPS;
    else
        *chosen = NAV_ASTAR;
    return NAV_OK;
}

static nav_status run_trip(nav_trip *trip, const nav_spot *spots, size_t count, nav_error *error)
{
    nav_path *path = trip->path;
    NAV_TRY(choose_algorithm(trip, count, error));
    if (trip->start.node == NAV_NO_NODE) {
        path->reason = NAV_START_NOT_WALKABLE;
        return NAV_OK;
    }
    if (nav_mesh_of(trip->view->map))
        return nav_trip_over_ground(trip, spots, count);
    /* A way that is found needs no proof that its ends are connected, which on a graph may take a search. */
    NAV_TRY(trip->query->stop_within == 0 ? nav_trip_try_hierarchy(trip, spots, count) : NAV_OK);
    if (path->found)
        return NAV_OK;
    nav_goals goals;
    NAV_TRY(nav_goals_init(&goals, trip->view, trip->start.node, spots, count, trip->query->stop_within));
    path->reason = NAV_DISCONNECTED;
    if (!goals.hopeless)
        NAV_TRY(nav_trip_attempt(trip, &goals));
    if (!path->found && path->reason == NAV_DISCONNECTED && !goals.any_walkable)
        path->reason = NAV_GOAL_NOT_WALKABLE;
    return !path->found && trip->query->partial ? nav_trip_come_close(trip, &goals) : NAV_OK;
}

static nav_status run_in_world(nav_trip *trip, const nav_spot *spots, size_t count, nav_error *error)
{
    nav_trip own = *trip;
    nav_view joined;
    nav_spot *goals = nav_arena_alloc(&trip->view->scratch->arena, count, sizeof *goals);
    if (!goals)
        return NAV_NO_MEMORY;
    bool off_network = own.start.node == NAV_OFF_NETWORK;
    for (size_t i = 0; i < count; i++) {
        goals[i] = spots[i];
        off_network |= goals[i].node == NAV_OFF_NETWORK;
    }
    if (off_network) {
        NAV_TRY(nav_graph_join(trip->view, &own.start, goals, count, &joined));
        own.view = &joined;
        own.graph = trip->view->map;
    }
    NAV_TRY(run_trip(&own, goals, count, error));
    return own.path->found ? nav_trip_take_arcs(&own) : own.view->status;
}

nav_status nav_trip_run(nav_trip *trip, const nav_spot *spots, size_t count, nav_error *error)
{
    return (nav_joins_points(trip->view->map) ? run_in_world : run_trip)(trip, spots, count, error);
}

static nav_status locate_goals(nav_trip *trip, nav_spot **spots, nav_error *error)
{
    const nav_path_query *query = trip->query;
    if (query->to_any.items)
        return nav_locate_ends(trip->view, query->to_any, "to_any", query->walker.snap, spots, error);
    return nav_locate_end(trip->view, &query->to, "to", query->walker.snap, *spots, error);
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
    NAV_TRY(nav_locate_end(&view, &query->from, "from", query->walker.snap, &trip.start, error));

    nav_spot only, *spots = query->descends ? NULL : &only;
    if (spots) {
        NAV_TRY(locate_goals(&trip, &spots, error));
        NAV_TRY(nav_trip_run(&trip, spots, query->to_any.items ? query->to_any.count : 1, error));
    } else {
        NAV_TRY(nav_trip_descend(&trip, error));
    }
    return path->found ? nav_trip_shape(&trip, spots) : view.status;
}
