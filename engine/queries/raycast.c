#include "engine/queries/internal.h"

nav_status nav_cast_ray(const nav_context *context, const nav_ray_query *query, nav_ray *ray, nav_error *error)
{
    nav_view view;
    nav_spot from, to;
    NAV_TRY(nav_require_sight(context->map, "raycast", error));
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_locate_end(&view, &query->from, "from", query->walker.snap, &from, error));
    NAV_TRY(nav_locate_end(&view, &query->to, "to", query->walker.snap, &to, error));
    *ray = (nav_ray){.hit.point = from.point};
    if (from.node != NAV_NO_NODE)
        ray->clear = context->map->kind->line_cost(&view, from.point, to.point, &ray->hit) < INFINITY;
    return view.status;
}
