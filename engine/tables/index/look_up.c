/* Ways and costs between spots, from an index that has junctions. */
#include "engine/tables/index/climb.h"
#include "engine/tables/index/internal.h"

typedef struct {
    const nav_index *index;
    nav_view *view;
    nav_sightings entries;
} asking;

/* Climbs from all the spots that are walkable at once, and tags each with its place among them. */
static nav_status climb_from(asking *ask, const nav_spot *spots, size_t count, nav_climb *climb)
{
    const nav_junctions *junctions = ask->index->junctions;
    NAV_TRY(nav_climb_begin(climb));
    for (uint32_t i = 0; i < count; i++) {
        ask->entries.count = 0;
        if (spots[i].node != NAV_NO_NODE)
            NAV_TRY(junctions->kind->entries(junctions, ask->view, spots[i], &ask->entries));
        if (ask->entries.count)
            NAV_TRY(nav_climb_enter(climb, (nav_arcs){ask->entries.items, ask->entries.count}, i));
    }
    return nav_climb_run(climb);
}

static double direct_cost(const asking *ask, nav_spot from, nav_spot to)
{
    const nav_junctions *junctions = ask->index->junctions;
    bool walkable = from.node != NAV_NO_NODE && to.node != NAV_NO_NODE;
    return walkable ? junctions->kind->direct_cost(junctions, ask->view, from, to) : INFINITY;
}

/* Replaces way->route if it finds a cheaper one. */
static nav_status climb_and_meet(asking *ask, nav_spot start, const nav_spot *goals, size_t goal_count, nav_way *way)
{
    nav_scratch *scratch = ask->view->scratch;
    nav_climb up = {&ask->index->hierarchy, scratch, false}, down = {up.hierarchy, scratch, true};
    NAV_TRY(climb_from(ask, &start, 1, &up));
    NAV_TRY(climb_from(ask, goals, goal_count, &down));
    way->expanded = up.count + down.count;
    nav_meeting meeting;
    NAV_TRY(nav_climbs_meet(&up, &down, &meeting));
    return nav_cheaper(meeting.cost, way->route.cost) ? nav_climbs_trace(&up, &down, meeting, &way->route) : NAV_OK;
}

nav_status nav_index_find_way(const nav_table *table, nav_view *view, nav_spot start, const nav_spot *goals,
                              size_t goal_count, nav_way *way)
{
    const nav_index *index = (const nav_index *)table;
    const nav_junctions *junctions = index->junctions;
    asking ask = {index, view};
    nav_route *route = &way->route;
    *way = (nav_way){.route.cost = INFINITY};
    for (uint32_t goal = 0; goal < goal_count && nav_view_spend(view, 1); goal++) {
        double cost = direct_cost(&ask, start, goals[goal]);
        if (cost < route->cost)
            *route = (nav_route){.cost = cost, .goal = goal};
    }
    NAV_TRY(view->status);
    if (route->cost == INFINITY || goal_count > 1 || !junctions->direct_is_best)
        NAV_TRY(index->form == NAV_HIERARCHY ? climb_and_meet(&ask, start, goals, goal_count, way)
                                             : nav_junction_map_search(&index->junction_map, &index->beacons, view,
                                                                       start, goals, goal_count, way));
    return route->cost < INFINITY ? junctions->kind->spell(junctions, view, start, goals[route->goal], way) : NAV_OK;
}

/* The climbs of the shorter side are summarised, and each of the other's meets them all. */
nav_status nav_index_fill_matrix(const nav_table *table, nav_view *view, nav_matrix_side from, nav_matrix_side to,
                                 double *costs)
{
    asking ask = {(const nav_index *)table, view};
    bool keeps_goals = to.count <= from.count;
    nav_matrix_side few = keeps_goals ? to : from, many = keeps_goals ? from : to;
    nav_arcs *summaries = nav_arena_alloc(&view->scratch->arena, few.count, sizeof *summaries);
    double *met = nav_arena_alloc(&view->scratch->arena, few.count, sizeof *met);
    if (!summaries || !met)
        return NAV_NO_MEMORY;
    nav_climb climb = {&ask.index->hierarchy, view->scratch, keeps_goals};
    for (size_t i = 0; i < few.count; i++) {
        NAV_TRY(climb_from(&ask, &few.spots[i], 1, &climb));
        NAV_TRY(nav_climb_summarise(&climb, &summaries[i]));
    }
    climb.backward = !keeps_goals;
    for (size_t j = 0; j < many.count; j++) {
        NAV_TRY(climb_from(&ask, &many.spots[j], 1, &climb));
        NAV_TRY(nav_climb_meet_each(&climb, summaries, few.count, met));
        for (size_t i = 0; i < few.count && nav_view_spend(view, 1); i++)
            costs[i * few.stride + j * many.stride] =
                nav_min(met[i], keeps_goals ? direct_cost(&ask, many.spots[j], few.spots[i])
                                            : direct_cost(&ask, few.spots[i], many.spots[j]));
    }
    return view->status;
}
