/* What a query needs of the map or the table that it is asked of. */
#include "engine/queries/internal.h"

nav_status nav_require_positions(const nav_map *map, const char *what, nav_error *error)
{
    if (map->dimensions == 0)
        return NAV_FAIL(error, NAV_UNSUPPORTED, "%s needs positions, and this graph's nodes have none", what);
    return NAV_OK;
}

nav_status nav_require_sight(const nav_map *map, const char *what, nav_error *error)
{
    if (!map->kind->line_cost)
        return NAV_FAIL(error, NAV_UNSUPPORTED, "%s needs to know what is in sight, which this %s does not", what,
                        map->kind->noun);
    return NAV_OK;
}

nav_status nav_require_facing(const nav_table *table, const char *member, nav_error *error)
{
    if (table->spec->turn_radius == 0)
        return NAV_FAIL_AT(error, member, NAV_UNSUPPORTED, "the table has no facing; PUT one with a turn_radius");
    return NAV_OK;
}

nav_status nav_open_field_view(const nav_context *context, const nav_filter *filter, nav_view *view, nav_error *error)
{
    NAV_TRY(nav_field_open_view(context->field, context->scratch, view));
    const char *member = nav_view_first_difference(view, &context->field->spec->filter, filter);
    NAV_TRY(view->status);
    if (member)
        return NAV_FAIL_AT(error, member, NAV_UNSUPPORTED, "the table was built without this; PUT one that has it");
    return nav_view_set_snap_height(view, filter, error);
}

/* The shapes become obstacles of a passing version, and the filter keeps the rest. */
nav_status nav_context_obstruct(nav_context *context, nav_filter *filter, nav_map **obstructed, nav_error *error)
{
    *obstructed = NULL;
    nav_shapes shapes;
    NAV_TRY(nav_filter_take_shapes(filter, context->map, &context->scratch->arena, &shapes, error));
    if (shapes.count == 0)
        return NAV_OK;
    NAV_TRY(nav_map_obstruct(context->map, shapes, context->limits, context->scratch, obstructed, error));
    context->unobstructed = context->map;
    context->map = *obstructed;
    context->all_pairs = context->index = NULL;
    return NAV_OK;
}
