/* Everywhere that can be reached within a cost. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"

#include <stdlib.h>

typedef struct {
    nav_view *view;
    nav_reach *reach;
    size_t most;
    nav_node limit; /* of the map's own nodes */
    double radius;
} listing;

static bool add_reached(void *context, nav_node node, double cost)
{
    listing *list = context;
    if (node < list->limit && list->view->status == NAV_OK &&
        !NAV_ARENA_PUSH(&list->view->scratch->arena, list->reach,
                        (nav_reached){cost, node, nav_map_position(list->view->map, node)}))
        nav_view_fail(list->view, NAV_NO_MEMORY);
    return list->reach->count > list->most;
}

static double add_candidate(void *context, nav_node node, double distance)
{
    add_reached(context, node, INFINITY);
    return ((const listing *)context)->radius;
}

/* Each polygon by its centre. The start's own is there in any case, if need be by the start itself. */
static nav_status reach_over_ground(listing *list, nav_spot start, double max_cost)
{
    nav_view *view = list->view;
    nav_reach *reach = list->reach;
    list->radius = view->min_cost > 0 ? nav_cost_allowance(max_cost) / view->min_cost : INFINITY;
    view->map->kind->visit_near(view, start.point, list->radius, add_candidate, list);
    nav_spot *centres = nav_arena_alloc(&view->scratch->arena, reach->count, sizeof *centres);
    double *costs = nav_arena_alloc(&view->scratch->arena, reach->count, sizeof *costs);
    NAV_TRY(centres && costs ? view->status : NAV_NO_MEMORY);
    for (size_t i = 0; i < reach->count; i++)
        centres[i] = (nav_spot){reach->items[i].node, reach->items[i].point};
    nav_bounds bounds = {nav_cost_to_search(view, max_cost), INFINITY, INFINITY};
    NAV_TRY(nav_search_any_angle(&(nav_ground_search){view, start, centres, reach->count, bounds, .costs = costs}));
    size_t kept = 0;
    for (size_t i = 0; i < reach->count; i++) {
        if (costs[i] <= nav_cost_allowance(max_cost))
            reach->items[kept++] = (nav_reached){costs[i], centres[i].node, centres[i].point};
        else if (centres[i].node == start.node)
            reach->items[kept++] = (nav_reached){0, start.node, start.point};
    }
    reach->count = kept;
    if (kept > 1)
        qsort(reach->items, kept, sizeof *reach->items, nav_compare_numbers);
    return NAV_OK;
}

static nav_status flood(listing *list, nav_spot start, double max_cost)
{
    nav_view joined, *own = list->view;
    NAV_TRY(nav_graph_join_start(&list->view, &start, &joined));
    nav_search search = nav_search_defaults(list->view, &start.node);
    search.bounds.cost = max_cost;
    search.on_visit = add_reached;
    search.context = list;
    nav_status status = nav_search_best_first(&search);
    list->view = own;
    return status;
}

nav_status nav_find_reach(const nav_context *context, const nav_reach_query *query, nav_reach *reach, nav_error *error)
{
    nav_view view;
    nav_spot start;
    *reach = (nav_reach){0};
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_locate_end(&view, &query->from, "from", query->walker.snap, &start, error));
    if (start.node == NAV_NO_NODE)
        return NAV_OK;
    listing list = {&view, reach, context->limits->most[NAV_LIMIT_MATRIX], context->map->node_limit};
    NAV_TRY((nav_mesh_of(context->map) ? reach_over_ground : flood)(&list, start, query->max_cost));
    return nav_in_member(error, "max_cost",
                         nav_limit_check(context->limits, NAV_LIMIT_MATRIX, (double)reach->count, error));
}
