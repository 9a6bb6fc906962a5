/* What a draft's obstacles leave open, between any two points. */
#include "engine/maps/graph/internal.h"

bool nav_graph_is_blocked(const nav_map *map, const nav_shape *shape, nav_point from, nav_point to)
{
    double radius = map->world.agent_radius;
    return radius > 0 && map->dimensions == 2 ? nav_shape_is_near(shape, radius, from, to)
                                              : nav_shape_blocks(shape, from, to);
}

/* The ground lags behind the draft's world until somebody needs it. The draft's state is how many changes it has seen.
 */
static nav_status update_ground(nav_draft *draft)
{
    nav_graph *graph = (nav_graph *)draft->map;
    if (!draft->state && !(draft->state = nav_arena_zeroed(&draft->scratch->arena, 1, sizeof(size_t))))
        return NAV_NO_MEMORY;
    size_t *seen = draft->state;
    if (graph->ground && *seen == draft->touched.count)
        return NAV_OK;
    nav_draft unseen = *draft;
    if (*seen > 0) {
        unseen.touched.items += *seen;
        unseen.touched.count -= *seen;
    }
    const nav_mesh *old = graph->ground;
    NAV_TRY(nav_mesh_follow_world(old, &unseen, &graph->ground));
    nav_map_release((const nav_map *)old);
    graph->map.kind = &nav_world_graph_kind;
    *seen = draft->touched.count;
    return NAV_OK;
}

nav_status nav_lookout_init(nav_lookout *lookout, nav_draft *draft)
{
    *lookout = (nav_lookout){.draft = draft, .finder.world = &draft->map->world};
    if (!draft->map->world.border)
        return NAV_OK;
    NAV_TRY(update_ground(draft));
    return nav_view_open(&lookout->ground, &((const nav_graph *)draft->map)->ground->map, NULL, draft->scratch,
                         draft->error);
}

nav_status nav_lookout_finish(nav_lookout *lookout, nav_status status)
{
    nav_finder_finish(&lookout->finder);
    return lookout->status != NAV_OK          ? lookout->status
           : lookout->ground.status != NAV_OK ? lookout->ground.status
                                              : status;
}

bool nav_lookout_is_clear(nav_lookout *lookout, nav_point from, nav_point to)
{
    const nav_graph *graph = (const nav_graph *)lookout->draft->map;
    nav_view *ground = &lookout->ground;
    if (ground->map) {
        nav_spot start = nav_graph_find_on_ground(ground, from), end = nav_graph_find_on_ground(ground, to);
        return start.node != NAV_NO_NODE && end.node != NAV_NO_NODE &&
               nav_view_line_cost(ground, start.point, end.point) < INFINITY;
    }
    from = nav_turn_up(nav_graph_up(graph), from);
    to = nav_turn_up(nav_graph_up(graph), to);
    if (lookout->status == NAV_OK)
        lookout->status = nav_finder_find(&lookout->finder, nav_rect_between(from, to));
    if (lookout->status == NAV_OK)
        lookout->status = nav_scratch_spend(lookout->draft->scratch, 16 + 16 * lookout->finder.found.count);
    for (size_t i = 0; lookout->status == NAV_OK && i < lookout->finder.found.count; i++)
        if (nav_graph_is_blocked(&graph->map, &lookout->finder.found.items[i]->shape, from, to))
            return false;
    return lookout->status == NAV_OK;
}
