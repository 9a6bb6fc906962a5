/* A graph through a view: which nodes and arcs a query may use, and at what cost. */
#include "engine/maps/graph/internal.h"

#include <stdlib.h>

typedef struct {
    nav_node *avoided; /* sorted */
    size_t avoided_count;
    nav_arc_buffer arcs;
    nav_view ground; /* of its world, if it has one */
} graph_view;

static nav_status add_avoided(const nav_graph *graph, const nav_avoided *avoided, graph_view *state, nav_error *error)
{
    if (avoided->node)
        return nav_graph_require(graph, avoided->node, "node", &state->avoided[state->avoided_count++], error);
    if (graph->map.dimensions == 0)
        return NAV_FAIL(error, NAV_UNSUPPORTED, "this graph's nodes have no positions; avoid {\"node\":id}");
    return NAV_OK;
}

nav_status nav_graph_open_view(nav_view *view, nav_error *error)
{
    const nav_avoid_list *avoid = &view->filter->avoid;

    graph_view *state = nav_arena_zeroed(&view->scratch->arena, 1, sizeof *state);
    if (!state)
        return NAV_NO_MEMORY;
    view->state = state;
    const nav_mesh *ground = ((const nav_graph *)view->map)->ground;
    if (ground)
        NAV_TRY(nav_view_open(&state->ground, &ground->map, NULL, view->scratch, error));
    if (avoid->count == 0)
        return NAV_OK;
    state->avoided = nav_arena_alloc(&view->scratch->arena, avoid->count, sizeof *state->avoided);
    if (!state->avoided)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < avoid->count; i++) {
        nav_status status = add_avoided((const nav_graph *)view->map, &avoid->items[i], state, error);
        NAV_TRY(nav_in_member(error, "avoid", nav_in_item(error, i, status)));
    }
    qsort(state->avoided, state->avoided_count, sizeof *state->avoided, nav_compare_nodes);
    return NAV_OK;
}

nav_view *nav_graph_ground_view(nav_view *view)
{
    return &((graph_view *)view->state)->ground;
}

static bool avoids(nav_view *view, nav_node from, nav_node to)
{
    const nav_map *map = view->map;
    const nav_avoid_list *avoid = &view->filter->avoid;
    const graph_view *state = view->state;
    if (state->avoided_count && bsearch(&to, state->avoided, state->avoided_count, sizeof to, nav_compare_nodes))
        return true;
    for (size_t i = 0; state->avoided_count < avoid->count && i < avoid->count; i++) {
        const nav_avoided *item = &avoid->items[i];
        if (!item->node && (!nav_view_spend(view, item->shape.count) ||
                            nav_graph_is_blocked(map, &item->shape, map->kind->ground_position(map, from),
                                                 map->kind->ground_position(map, to))))
            return true;
    }
    return false;
}

bool nav_graph_is_walkable(nav_view *view, nav_node node)
{
    return nav_graph_at((const nav_graph *)view->map, node)->enabled && !avoids(view, node, node);
}

nav_arcs nav_graph_view_arcs(nav_view *view, nav_node index)
{
    const nav_graph *graph = (const nav_graph *)view->map;
    const nav_graph_node *node = nav_graph_at(graph, index);
    nav_arcs all = nav_graph_arcs(node, view->backward);
    if (!view->filtered && !node->has_disabled_arcs && graph->map.node_count == graph->nodes.count)
        return all;
    graph_view *state = view->state;
    if (!nav_view_reserve_arcs(view, &state->arcs, all.count))
        return (nav_arcs){NULL, 0};
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        nav_arc arc = all.items[i];
        double factor = view->area_factors ? view->area_factors[arc.area] : 1;
        if (!nav_graph_arc_is_open(graph, &arc) || isinf(factor) || (view->narrowed && avoids(view, index, arc.to)))
            continue;
        arc.cost *= factor;
        state->arcs.items[count++] = arc;
    }
    return (nav_arcs){state->arcs.items, count};
}
