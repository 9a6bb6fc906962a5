/* Times and directions from an FMM table. */
#include "engine/queries/internal.h"

nav_status nav_find_flow(const nav_context *context, const nav_flow_query *query, nav_flow *flow, nav_error *error)
{
    nav_view view;
    nav_spot *spots;
    NAV_TRY(nav_open_field_view(context, &query->walker.filter, &view, error));
    const double *headings = query->headings.items;
    if (headings)
        NAV_TRY(nav_require_facing(context->field, "headings", error));
    if (headings && query->headings.count != query->points.count)
        return NAV_FAIL_AT(error, "headings", NAV_INVALID, "needs one for each of the %zu points", query->points.count);
    NAV_TRY(nav_locate_ends(&view, query->points, "points", query->walker.snap, &spots, error));
    flow->times = nav_arena_alloc(&context->scratch->arena, query->points.count, sizeof *flow->times);
    flow->directions = nav_arena_alloc(&context->scratch->arena, query->points.count, sizeof *flow->directions);
    if (!flow->times || !flow->directions)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < query->points.count && nav_view_spend(&view, 8); i++)
        if (!nav_field_sample(context->field, &view, spots[i], headings ? headings[i] : NAV_ANY_HEADING,
                              &flow->times[i], &flow->directions[i]))
            flow->times[i] = INFINITY;
    return view.status;
}
