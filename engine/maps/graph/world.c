/* A graph under obstacles: what they cover is suspended, and what was generated is generated again around them. */
#include "engine/maps/graph/internal.h"

#include <stdlib.h>

struct nav_graph_landmarks {
    nav_chunk chunk;
    size_t count;
    nav_landmark items[];
};

nav_landmarks nav_graph_landmarks(const nav_graph *graph)
{
    return (nav_landmarks){graph->landmarks->items, graph->landmarks->count};
}

static bool has_changed(const nav_draft *draft, nav_node node)
{
    const nav_graph *base = (const nav_graph *)draft->base;
    return node >= base->nodes.count || nav_graph_at(base, node) != nav_graph_at((const nav_graph *)draft->map, node);
}

static bool is_touched(const nav_draft *draft, nav_node from, nav_node to)
{
    const nav_map *map = draft->map;
    return nav_draft_touches(
        draft, nav_rect_between(map->kind->ground_position(map, from), map->kind->ground_position(map, to)));
}

static nav_status cover_node(nav_lookout *lookout, nav_node index)
{
    nav_draft *draft = lookout->draft;
    nav_graph *graph = (nav_graph *)draft->map;
    nav_point at = nav_graph_at(graph, index)->position;
    bool covered = !nav_lookout_is_clear(lookout, at, at);
    if (covered == nav_graph_at(graph, index)->covered)
        return NAV_OK;
    nav_graph_node *node = nav_chunks_edit(&graph->nodes, index, 0);
    if (!node)
        return NAV_NO_MEMORY;
    node->covered = covered;
    node->enabled = !node->switched_off && !covered;
    nav_box_include(&draft->changed, at);
    return nav_graph_refresh_node(draft, index);
}

static nav_status cover_own(nav_lookout *lookout)
{
    nav_draft *draft = lookout->draft;
    const nav_graph *graph = (const nav_graph *)draft->map;
    bool *changed = nav_arena_alloc(&draft->scratch->arena, graph->nodes.count, sizeof *changed);
    if (!changed)
        return NAV_NO_MEMORY;
    for (nav_node node = 0; node < graph->nodes.count; node++)
        changed[node] = has_changed(draft, node);
    for (nav_node node = 0; node < graph->nodes.count; node++) {
        if (!changed[node] && draft->touched.count == 0 && !draft->everywhere)
            continue;
        if (changed[node] || is_touched(draft, node, node))
            NAV_TRY(cover_node(lookout, node));
        for (size_t i = 0; i < nav_graph_at(graph, node)->out_count; i++) {
            nav_arc arc = nav_graph_arcs(nav_graph_at(graph, node), false).items[i];
            if (arc.flags & NAV_ARC_GENERATED ||
                !((changed[node] && changed[arc.to]) || is_touched(draft, node, arc.to)))
                continue;
            bool covered = !nav_lookout_is_clear(lookout, nav_graph_at(graph, node)->position,
                                                 nav_graph_at(graph, arc.to)->position);
            arc.flags ^= NAV_ARC_COVERED;
            if (covered == ((arc.flags & NAV_ARC_COVERED) != 0))
                NAV_TRY(nav_graph_put_arc(draft, node, arc.to, &arc));
        }
        NAV_TRY(nav_scratch_spend(draft->scratch, 1));
    }
    return NAV_OK;
}

static nav_status list_landmarks(nav_graph *graph, nav_view *ground)
{
    nav_nodes *fan = &ground->scratch->stack;
    NAV_ARRAY(nav_landmark) list = {0};
    nav_status status = NAV_OK;
    for (nav_node node = 0; status == NAV_OK && node < graph->nodes.count; node++) {
        nav_spot spot = nav_graph_find_on_ground(ground, nav_graph_at(graph, node)->position);
        fan->count = 0;
        status = spot.node == NAV_NO_NODE ? ground->status : nav_mesh_fan(ground, spot, fan);
        for (size_t i = 0; status == NAV_OK && i < fan->count; i++)
            status = NAV_PUSH(&list, (nav_landmark){fan->items[i], node, spot.point}) ? NAV_OK : NAV_NO_MEMORY;
    }
    struct nav_graph_landmarks *landmarks =
        status == NAV_OK ? nav_chunk_create(sizeof *landmarks + list.count * sizeof(nav_landmark)) : NULL;
    if (landmarks) {
        landmarks->count = list.count;
        for (size_t i = 0; i < list.count; i++)
            landmarks->items[i] = list.items[i];
        qsort(landmarks->items, list.count, sizeof(nav_landmark), nav_compare_nodes);
    }
    nav_free(list.items);
    graph->landmarks = landmarks;
    return landmarks || status != NAV_OK ? status : NAV_NO_MEMORY;
}

/* A graph that is being loaded from the store keeps the nodes that it had, wherever this release would put them. */
static bool has_generated_arcs(const nav_graph *graph)
{
    for (nav_node node = 0; node < graph->nodes.count; node++) {
        nav_arcs arcs = nav_graph_arcs(nav_graph_at(graph, node), false);
        for (size_t i = 0; i < arcs.count; i++)
            if (arcs.items[i].flags & NAV_ARC_GENERATED)
                return true;
    }
    return false;
}

static nav_status follow_world(nav_lookout *lookout)
{
    nav_draft *draft = lookout->draft;
    nav_graph *graph = (nav_graph *)draft->map;
    if (!lookout->ground.map)
        return cover_own(lookout);
    if (graph->generation >= NAV_GENERATE_CORNERS &&
        (draft->touched.count || (draft->everywhere && !has_generated_arcs(graph))))
        NAV_TRY(nav_graph_generate_nodes(draft, &lookout->ground));
    NAV_TRY(cover_own(lookout));
    NAV_TRY(list_landmarks(graph, &lookout->ground));
    bool by_sight = graph->generation == NAV_GENERATE_SIGHT || graph->generation == NAV_GENERATE_CORNERS;
    return by_sight ? nav_graph_generate_sight(draft, &lookout->ground) : NAV_OK;
}

nav_status nav_graph_lay_world(nav_draft *draft)
{
    nav_map *map = draft->map;
    if (map->world.border && ((const nav_graph *)map)->nodes.count > 0 && map->dimensions != 2)
        return NAV_FAIL_AT(draft->error, "nodes", NAV_INVALID,
                           "in a world, each node needs a \"pos\" of 2 coordinates");
    if (map->dimensions == 0)
        return NAV_OK;
    nav_lookout lookout;
    nav_status status = nav_lookout_init(&lookout, draft);
    return nav_lookout_finish(&lookout, status == NAV_OK ? follow_world(&lookout) : status);
}
