/* Everywhere that can be reached within a cost. */
#include "engine/queries/internal.h"

typedef struct {
    nav_view *view;
    nav_reach *reach;
    size_t most;
} listing;

static bool add_reached(void *context, nav_node node, double cost)
{
    listing *list = context;
    if (!NAV_ARENA_PUSH(&list->view->scratch->arena, list->reach, (nav_reached){cost, node}))
        nav_view_fail(list->view, NAV_NO_MEMORY);
    return list->reach->count > list->most;
}

nav_status nav_find_reach(const nav_context *context, const nav_reach_query *query, nav_reach *reach, nav_error *error)
{
    nav_view view;
    nav_spot start;
    *reach = (nav_reach){0};
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_in_member(error, "from", nav_view_locate(&view, &query->from, query->walker.snap, &start, error)));
    if (start.node == NAV_NO_NODE)
        return NAV_OK;
    listing list = {&view, reach, context->limits->most[NAV_LIMIT_MATRIX]};
    nav_search search = nav_search_defaults(&view, &start.node);
    search.bounds.cost = query->max_cost;
    search.on_visit = add_reached;
    search.context = &list;
    NAV_TRY(nav_search_best_first(&search));
    return nav_in_member(error, "max_cost",
                         nav_limit_check(context->limits, NAV_LIMIT_MATRIX, (double)reach->count, error));
}
