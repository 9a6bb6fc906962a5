/* A* over a map of junctions: from those in sight of the start, to those in sight of a goal. */
#include "engine/search/steps.h"
#include "engine/tables/index/junction_map.h"

typedef struct {
    const nav_junctions *junctions;
    nav_estimate straight; /* on the map itself */
    nav_bearing bearing;
    nav_sightings *exits; /* by goal */
    size_t goal_count;
    double *onward; /* by junction: the cost from there straight to a goal */
    double best;
    nav_node last; /* the junction that the best way leaves the network at */
} searching;

static double guess(const void *context, nav_node node, double unused)
{
    const searching *run = context;
    if (node == run->junctions->count)
        return 0;
    return nav_max(nav_estimate_at(&run->straight, run->junctions->kind->position(run->junctions, node)),
                   nav_bearing_guess(&run->bearing, node));
}

static bool try_exit(void *context, nav_node node, double cost)
{
    searching *run = context;
    if (nav_cheaper(cost + run->onward[node], run->best)) {
        run->best = cost + run->onward[node];
        run->last = node;
    }
    return run->best < INFINITY && !nav_cheaper(cost + guess(run, node, 0), run->best);
}

/* A goal that is cut off gets none, or the search would go everywhere for it. */
static nav_status find_exits(searching *run, nav_view *view, nav_spot start, const nav_spot *goals, bool *any)
{
    run->exits = nav_arena_zeroed(&view->scratch->arena, run->goal_count, sizeof *run->exits);
    if (!run->exits)
        return NAV_NO_MEMORY;
    for (size_t goal = 0; goal < run->goal_count; goal++) {
        nav_sightings *exits = &run->exits[goal];
        if (goals[goal].node != NAV_NO_NODE && view->map->kind->connected(view, start.node, goals[goal].node))
            NAV_TRY(run->junctions->kind->entries(run->junctions, view, goals[goal], exits));
        for (size_t i = 0; i < exits->count; i++)
            nav_bearing_add(&run->bearing, exits->items[i].to, exits->items[i].cost);
        *any |= exits->count > 0;
    }
    return view->status;
}

static void set_onward(searching *run, bool open)
{
    for (const nav_sightings *exits = run->exits; exits < run->exits + run->goal_count; exits++) {
        for (size_t i = 0; i < exits->count; i++) {
            double *onward = &run->onward[exits->items[i].to];
            *onward = open ? nav_min(*onward, exits->items[i].cost) : INFINITY;
        }
    }
}

static uint32_t goal_after(const searching *run, nav_node junction)
{
    for (uint32_t goal = 0;; goal++)
        for (size_t i = 0; i < run->exits[goal].count; i++)
            if (run->exits[goal].items[i].to == junction && run->exits[goal].items[i].cost == run->onward[junction])
                return goal;
}

static nav_status search_from(searching *run, nav_view *network, nav_way *way)
{
    nav_search search = nav_search_defaults(network, &run->junctions->count);
    search.estimate.guide = guess;
    search.estimate.guide_context = search.context = run;
    search.on_visit = try_exit;
    NAV_TRY(nav_search_best_first(&search));
    way->expanded = search.expanded;
    if (run->last == NAV_NO_NODE)
        return NAV_OK;
    NAV_TRY(nav_search_trace(&search, run->last));
    way->route = (nav_route){search.route.nodes + 1, search.route.count - 1, run->best, goal_after(run, run->last)};
    return NAV_OK;
}

nav_status nav_junction_map_search(const nav_junction_map *own, const nav_beacons *beacons, nav_view *view,
                                   nav_spot start, const nav_spot *goals, size_t goal_count, nav_way *way)
{
    searching run = {own->junctions, .goal_count = goal_count, .best = way->route.cost, .last = NAV_NO_NODE};
    nav_estimate_init(&run.straight, view, &(nav_goals){goals, goal_count}, view->map->metric, view->min_cost, true);
    nav_bearing_init(&run.bearing, beacons);
    bool any_exit = false;
    NAV_TRY(find_exits(&run, view, start, goals, &any_exit));
    if (!any_exit)
        return NAV_OK;
    nav_sightings entries = {0};
    NAV_TRY(own->junctions->kind->entries(own->junctions, view, start, &entries));
    run.onward = nav_scratch_infinities(view->scratch, own->map.node_limit);
    if (!run.onward)
        return NAV_NO_MEMORY;
    nav_view network = nav_junction_map_view(own, view->scratch);
    network.state = &(nav_arcs){entries.items, entries.count};
    set_onward(&run, true);
    nav_status status = search_from(&run, &network, way);
    set_onward(&run, false);
    return status;
}
