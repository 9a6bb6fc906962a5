#include "engine/maps/graph/internal.h"

nav_graph *nav_graph_create(void)
{
    nav_graph *graph = nav_alloc_zeroed(1, sizeof *graph);
    if (graph)
        nav_map_init(&graph->map, &nav_graph_kind);
    return graph;
}

static void destroy(nav_map *map)
{
    nav_graph *graph = (nav_graph *)map;
    nav_chunks_finish(&graph->nodes);
    nav_chunks_finish(&graph->ids);
    nav_map_release((const nav_map *)graph->ground);
    nav_chunk_release(graph->landmarks);
    nav_chunk_release(graph->tree);
    nav_chunk_release(graph->strays);
    nav_chunk_release(atomic_load(&graph->components));
    nav_free(graph);
}

nav_node nav_graph_find(const nav_map *map, const char *id)
{
    return nav_ids_find(nav_graph_ids((const nav_graph *)map), id);
}

nav_status nav_graph_require(const nav_graph *graph, const char *id, const char *member, nav_node *node,
                             nav_error *error)
{
    *node = nav_graph_find(&graph->map, id);
    return *node == NAV_NO_NODE ? NAV_FAIL_AT(error, member, NAV_UNKNOWN_ID, "no node has the id \"%s\"", id) : NAV_OK;
}

/* An empty graph takes the dimensions of its first node, unless it has a world. */
static bool has_own_dimensions(const nav_graph *graph)
{
    return graph->nodes.count > 0 || !nav_world_is_empty(&graph->map.world);
}

nav_status nav_graph_check_position(const nav_graph *graph, const nav_place *position, nav_error *error)
{
    int wanted = graph->map.dimensions;
    if (!has_own_dimensions(graph) || position->dimensions == wanted)
        return NAV_OK;
    if (wanted == 0)
        return NAV_FAIL_AT(error, "pos", NAV_INVALID, "either all nodes have \"pos\" or none; the others have none");
    return NAV_FAIL_AT(error, "pos", NAV_INVALID, "needs %d coordinates, as the other nodes have", wanted);
}

nav_status nav_graph_append_node(nav_graph *graph, const nav_edit *edit, const nav_limits *limits, nav_error *error)
{
    uint32_t count = graph->nodes.count;
    if (nav_graph_find(&graph->map, edit->id) != NAV_NO_NODE)
        return NAV_FAIL_AT(error, "id", NAV_EXISTS, "there is a node with the id \"%s\" already", edit->id);
    NAV_TRY(nav_graph_check_position(graph, &edit->position, error));
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_NODES, count + 1.0, error));
    NAV_TRY(nav_chunks_resize(&graph->nodes, count + 1));
    size_t length = strlen(edit->id), id_size = (length / _Alignof(nav_arc) + 1) * _Alignof(nav_arc);
    nav_graph_node *node = nav_chunk_create(sizeof *node + id_size);
    if (!node)
        return NAV_NO_MEMORY;
    memset(&node->chunk + 1, 0, node->chunk.size - sizeof node->chunk);
    node->position = edit->position.point;
    node->enabled = edit->enabled != NAV_NO;
    node->switched_off = !node->enabled;
    node->generated = edit->generated;
    node->id_size = (uint16_t)id_size;
    memcpy(node->id, edit->id, length);
    graph->map.dimensions = edit->position.dimensions;
    NAV_TRY(nav_chunks_set(&graph->nodes, count, node));
    return nav_ids_add(nav_graph_ids(graph));
}

double nav_graph_default_cost(const nav_graph *graph, nav_node from, nav_node to)
{
    return graph->map.dimensions ? nav_distance(nav_graph_at(graph, from)->position, nav_graph_at(graph, to)->position)
                                 : 1;
}

nav_status nav_graph_read_edge(nav_graph *graph, const nav_edit *edge, nav_node *from, nav_arc *arc, nav_error *error)
{
    *arc = (nav_arc){.cost = edge->cost, .flags = edge->enabled == NAV_NO ? NAV_ARC_DISABLED : 0};
    NAV_TRY(nav_graph_require(graph, edge->from, "from", from, error));
    NAV_TRY(nav_graph_require(graph, edge->to, "to", &arc->to, error));
    if (isnan(edge->cost)) {
        arc->cost = nav_graph_default_cost(graph, *from, arc->to);
        arc->flags |= NAV_ARC_DEFAULT_COST;
    }
    return nav_areas_intern(&graph->map.areas, edge->area, &arc->area, error);
}

/* For a node that this version alone holds. A node that moves rewrites its neighbours' arcs, so they are among them. */
static void measure_node(const nav_graph *graph, nav_graph_node *node)
{
    nav_arcs all = {nav_graph_arcs(node, false).items, node->out_count + node->in_count};
    node->min_cost = INFINITY;
    node->has_disabled_arcs = false;
    for (size_t i = 0; i < all.count; i++) {
        const nav_arc *arc = &all.items[i];
        if (arc->flags & NAV_ARC_CLOSED) {
            node->has_disabled_arcs = true;
        } else if (i < node->out_count && graph->map.dimensions) {
            double length = nav_distance(node->position, nav_graph_at(graph, arc->to)->position);
            if (length > 0)
                node->min_cost = nav_min(node->min_cost, arc->cost / length);
        }
    }
}

static void add_node(const void *chunk, nav_tally *tally)
{
    const nav_graph_node *node = chunk;
    const double position[3] = {node->position.x, node->position.y, node->position.z};
    tally->walkable += node->enabled;
    tally->min_cost = nav_min(tally->min_cost, node->min_cost);
    for (int axis = 0; axis < 3; axis++) {
        tally->low[axis] = nav_min(tally->low[axis], position[axis]);
        tally->high[axis] = nav_max(tally->high[axis], position[axis]);
    }
}

static size_t chunk_bytes(const void *chunk)
{
    return chunk ? ((const nav_chunk *)chunk)->size : 0;
}

nav_status nav_graph_seal(nav_graph *graph, const nav_graph *base, nav_scratch *scratch)
{
    static const nav_chunks none;
    const nav_chunks *shared = base ? &base->nodes : &none;
    for (nav_node node = 0; (node = nav_chunks_next_difference(shared, &graph->nodes, node)) < graph->nodes.count;
         node++)
        measure_node(graph, (nav_graph_node *)nav_graph_at(graph, node));
    nav_tally tally = nav_chunks_tally(&graph->nodes, add_node);
    nav_map *map = &graph->map;
    map->node_limit = graph->nodes.count;
    map->node_count = tally.walkable;
    map->dimensions = has_own_dimensions(graph) ? map->dimensions : 0;
    map->metric = map->dimensions ? NAV_METRIC_EUCLIDEAN : NAV_METRIC_NONE;
    map->min_cost = isinf(tally.min_cost) ? 0 : tally.min_cost;
    map->bounds = nav_box_empty();
    if (map->world.border)
        map->bounds = map->world.border->shape.bounds;
    else if (graph->nodes.count && map->dimensions)
        map->bounds =
            (nav_box){{tally.low[0], tally.low[1], tally.low[2]}, {tally.high[0], tally.high[1], tally.high[2]}};
    NAV_TRY(nav_graph_index_positions(graph, base));
    map->bytes = sizeof *graph + tally.bytes + nav_chunks_tally(&graph->ids, NULL).bytes + chunk_bytes(graph->tree) +
                 chunk_bytes(graph->strays) + chunk_bytes(graph->landmarks) +
                 (graph->ground ? graph->ground->map.bytes : 0);
    return base ? nav_graph_inherit_components(graph, base, scratch) : NAV_OK;
}

static nav_status seal_draft(nav_draft *draft)
{
    if (!nav_world_is_empty(&draft->map->world) || !nav_world_is_empty(&draft->base->world))
        NAV_TRY(nav_graph_lay_world(draft));
    return nav_graph_seal((nav_graph *)draft->map, (const nav_graph *)draft->base, draft->scratch);
}

static nav_point position(const nav_map *map, nav_node node)
{
    return nav_graph_at((const nav_graph *)map, node)->position;
}

static nav_point ground_position(const nav_map *map, nav_node node)
{
    return nav_turn_up(nav_graph_up((const nav_graph *)map), position(map, node));
}

static const char *node_id(const nav_map *map, nav_node node)
{
    return nav_graph_at((const nav_graph *)map, node)->id;
}

static nav_node next_node(nav_view *view, nav_node node)
{
    while (node < view->map->node_limit && !nav_graph_is_walkable(view, node))
        node++;
    return node < view->map->node_limit ? node : NAV_NO_NODE;
}

static nav_spot locate(nav_view *view, nav_point point)
{
    return nav_view_nearest(view, point, INFINITY);
}

#define NETWORK                                                                                                     \
    .name = "graph", .noun = "graph", .destroy = destroy, .position = position, .ground_position = ground_position, \
    .node_id = node_id, .find_node = nav_graph_find, .open_view = nav_graph_open_view, .next_node = next_node,      \
    .is_walkable = nav_graph_is_walkable, .arcs = nav_graph_view_arcs, .connected = nav_graph_connected,            \
    .locate = locate, .visit_near = nav_graph_visit_near, .begin_draft = nav_graph_begin_draft, .seal = seal_draft, \
    .can_walk = nav_graph_can_walk, .save = nav_graph_save, .load = nav_graph_load,                                 \
    .apply = {[NAV_ADD_NODE] = nav_graph_add_node,         [NAV_SET_NODE] = nav_graph_set_node,                     \
              [NAV_REMOVE_NODE] = nav_graph_remove_node,   [NAV_ADD_EDGE] = nav_graph_edit_edge,                    \
              [NAV_SET_EDGE] = nav_graph_edit_edge,        [NAV_REMOVE_EDGE] = nav_graph_edit_edge,                 \
              NAV_APPLY_OBSTACLES(nav_graph_edit_obstacle)}

const nav_map_kind nav_graph_kind = {NETWORK};
const nav_map_kind nav_world_graph_kind = {NETWORK, .reshapes_to_avoid = true, .line_cost = nav_graph_line_cost,
                                           .strikes = nav_graph_strikes};
