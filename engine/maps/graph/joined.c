#include "engine/maps/graph/joined.h"

#include <stdlib.h>

typedef struct {
    nav_point at;
    nav_arcs seen; /* the start's lead to goals too */
} terminal;

typedef struct {
    nav_node node, goal;
    double cost;
} last_leg;

typedef struct {
    nav_map map;
    nav_view *inner;
    terminal *terminals;
    struct {
        last_leg *items; /* sorted by node */
        size_t count;
    } last_legs;
    nav_arc_buffer arcs;
} joined_graph;

nav_status nav_graph_locate_exactly(nav_view *view, const nav_place *place, double snap, nav_spot *spot,
                                    nav_error *error)
{
    if (place->id)
        return nav_view_locate(view, place, snap, spot, error);
    NAV_TRY(nav_view_locate(nav_graph_ground_view(view), place, snap, spot, error));
    spot->node = spot->node == NAV_NO_NODE ? NAV_NO_NODE : NAV_OFF_NETWORK;
    return NAV_OK;
}

static const terminal *terminal_at(const nav_map *map, nav_node node)
{
    const joined_graph *graph = (const joined_graph *)map;
    uint32_t own = graph->inner->map->node_limit;
    return node >= own ? &graph->terminals[node - own] : NULL;
}

static nav_point position(const nav_map *map, nav_node node)
{
    const terminal *added = terminal_at(map, node);
    return added ? added->at : nav_map_position(((const joined_graph *)map)->inner->map, node);
}

/* An added node has no id. */
static const char *node_id(const nav_map *map, nav_node node)
{
    const nav_map *inner = ((const joined_graph *)map)->inner->map;
    return terminal_at(map, node) ? NULL : inner->kind->node_id(inner, node);
}

static nav_arcs arcs(nav_view *view, nav_node node)
{
    joined_graph *graph = (joined_graph *)view->map;
    const terminal *added = terminal_at(view->map, node);
    if (added)
        return added == graph->terminals ? added->seen : (nav_arcs){NULL, 0};
    nav_arcs own = nav_view_arcs(graph->inner, node);
    nav_view_fail(view, graph->inner->status);
    const last_leg *first = graph->last_legs.items, *leg = NULL;
    if (first)
        leg = bsearch(&node, first, graph->last_legs.count, sizeof *leg, nav_compare_nodes);
    if (!leg ||
        !nav_view_reserve_arcs(view, &graph->arcs, own.count + view->map->node_limit - graph->inner->map->node_limit))
        return own;
    while (leg > first && leg[-1].node == node)
        leg--;
    size_t count = 0;
    for (; count < own.count; count++)
        graph->arcs.items[count] = own.items[count];
    for (; leg < first + graph->last_legs.count && leg->node == node; leg++)
        graph->arcs.items[count++] = (nav_arc){.cost = leg->cost, .to = leg->goal};
    return (nav_arcs){graph->arcs.items, count};
}

nav_arcs nav_joined_entries(nav_view *joined, nav_node node, nav_arc *room)
{
    const terminal *added = terminal_at(joined->map, node);
    *room = (nav_arc){.to = node};
    return added ? added->seen : (nav_arcs){room, 1};
}

static bool connected(nav_view *view, nav_node from, nav_node to)
{
    nav_view *inner = ((const joined_graph *)view->map)->inner;
    nav_arc room[2];
    nav_arcs exits = nav_joined_entries(view, from, &room[0]), entries = nav_joined_entries(view, to, &room[1]);
    bool found = from == to;
    for (size_t i = 0; !found && i < exits.count && nav_view_spend(view, entries.count); i++) {
        found = exits.items[i].to == to;
        for (size_t j = 0; !found && j < entries.count && exits.items[i].to < inner->map->node_limit; j++)
            found = entries.items[j].to < inner->map->node_limit &&
                    inner->map->kind->connected(inner, exits.items[i].to, entries.items[j].to);
    }
    nav_view_fail(view, inner->status);
    return found;
}

static void visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    const joined_graph *graph = (const joined_graph *)view->map;
    double to_start = nav_distance(graph->terminals->at, point);
    if (graph->terminals->seen.items && to_start <= radius)
        radius = visit(context, graph->inner->map->node_limit, to_start);
    graph->inner->map->kind->visit_near(graph->inner, point, radius, visit, context);
    nav_view_fail(view, graph->inner->status);
}

static double line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit)
{
    nav_view *inner = ((const joined_graph *)view->map)->inner;
    double cost = inner->map->kind->line_cost(inner, from, to, hit);
    nav_view_fail(view, inner->status);
    return cost;
}

static bool strikes(nav_view *view, nav_point hit, nav_point target)
{
    nav_view *inner = ((const joined_graph *)view->map)->inner;
    bool struck = inner->map->kind->strikes(inner, hit, target);
    nav_view_fail(view, inner->status);
    return struck;
}

/* Only what a search and the shaping of its path use. */
static const nav_map_kind joined_kind = {
    .name = "graph",
    .noun = "graph",
    .position = position,
    .node_id = node_id,
    .arcs = arcs,
    .connected = connected,
    .visit_near = visit_near,
    .line_cost = line_cost,
    .strikes = strikes,
};

/* Leaves room for `more` arcs after those to the nodes in sight. */
static nav_status look_around(nav_view *view, terminal *added, size_t more, nav_indices *seen)
{
    nav_view *ground = nav_graph_ground_view(view);
    double horizon;
    NAV_TRY(nav_mesh_look_around(ground, ground->map->kind->locate(ground, added->at),
                                 nav_graph_landmarks(nav_graph_of(view->map)), seen, &horizon));
    nav_arc *arcs = nav_arena_alloc(&view->scratch->arena, seen->count + more, sizeof *arcs);
    if (!arcs)
        return NAV_NO_MEMORY;
    added->seen.items = arcs;
    for (size_t i = 0; i < seen->count; i++)
        if (view->map->kind->is_walkable(view, seen->items[i]))
            arcs[added->seen.count++] = (nav_arc){
                .cost = nav_distance(added->at, nav_map_position(view->map, seen->items[i])), .to = seen->items[i]};
    return view->status;
}

static nav_status join_goal(joined_graph *graph, const nav_spot *start, nav_spot *goal, nav_indices *seen)
{
    nav_view *view = graph->inner;
    terminal *first = graph->terminals, *added = &graph->terminals[graph->map.node_limit - view->map->node_limit];
    if (first->seen.items && nav_same_point(goal->point, first->at)) {
        goal->node = start->node;
        return NAV_OK;
    }
    goal->node = graph->map.node_limit++;
    added->at = goal->point;
    NAV_TRY(look_around(view, added, 0, seen));
    for (const nav_arc *arc = added->seen.items; arc < added->seen.items + added->seen.count; arc++)
        if (!NAV_ARENA_PUSH(&view->scratch->arena, &graph->last_legs, (last_leg){arc->to, goal->node, arc->cost}))
            return NAV_NO_MEMORY;
    if (first->seen.items && nav_view_line_cost(view, first->at, added->at) < INFINITY)
        ((nav_arc *)first->seen.items)[first->seen.count++] =
            (nav_arc){.cost = nav_distance(first->at, added->at), .to = goal->node};
    return view->status;
}

nav_status nav_graph_join(nav_view *view, nav_spot *start, nav_spot *goals, size_t goal_count, nav_view *joined)
{
    joined_graph *graph = nav_arena_zeroed(&view->scratch->arena, 1, sizeof *graph);
    if (!graph || !(graph->terminals = nav_arena_zeroed(&view->scratch->arena, goal_count + 1, sizeof(terminal))))
        return NAV_NO_MEMORY;
    graph->inner = view;
    graph->map.kind = &joined_kind;
    graph->map.dimensions = 2;
    graph->map.metric = NAV_METRIC_EUCLIDEAN;
    graph->map.node_limit = view->map->node_limit + 1; /* the first is the start's, whether it is used or not */
    *joined = *view;
    joined->map = &graph->map;
    joined->min_cost = nav_min(view->min_cost, 1);

    nav_indices seen = {0};
    nav_status status = NAV_OK;
    if (start->node == NAV_OFF_NETWORK) {
        start->node = view->map->node_limit;
        graph->terminals->at = start->point;
        status = look_around(view, graph->terminals, goal_count, &seen);
    }
    for (size_t i = 0; status == NAV_OK && i < goal_count; i++)
        status = goals[i].node == NAV_OFF_NETWORK ? join_goal(graph, start, &goals[i], &seen) : NAV_OK;
    nav_free(seen.items);
    if (graph->last_legs.count)
        qsort(graph->last_legs.items, graph->last_legs.count, sizeof(last_leg), nav_compare_nodes);
    return status;
}

nav_status nav_graph_join_start(nav_view **view, nav_spot *start, nav_view *joined)
{
    if (start->node != NAV_OFF_NETWORK)
        return NAV_OK;
    NAV_TRY(nav_graph_join(*view, start, NULL, 0, joined));
    *view = joined;
    return NAV_OK;
}
