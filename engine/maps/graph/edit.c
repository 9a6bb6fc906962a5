/* Edits of a graph. Each copies the nodes whose arcs it changes. */
#include "engine/maps/graph/internal.h"

nav_status nav_graph_begin_draft(nav_draft *draft)
{
    const nav_graph *base = (const nav_graph *)draft->base;
    nav_graph *graph = nav_graph_create();
    if (!graph)
        return NAV_NO_MEMORY;
    draft->map = &graph->map;
    NAV_TRY(nav_map_init_copy(&graph->map, &base->map));
    graph->z_up = base->z_up;
    graph->generation = base->generation;
    graph->ground = (const nav_mesh *)nav_map_retain((const nav_map *)base->ground);
    NAV_TRY(nav_chunks_copy(&graph->nodes, &base->nodes));
    return nav_chunks_copy(&graph->ids, &base->ids);
}

static void note_change(nav_draft *draft, nav_node node)
{
    if (draft->map->dimensions)
        nav_box_include(&draft->changed, nav_map_position(draft->map, node));
}

/* Writes `arc` as the node's arc to or from `other`, or removes that arc if `arc` is NULL. */
static nav_status put_half(nav_draft *draft, nav_node index, bool inward, nav_node other, const nav_arc *arc)
{
    nav_graph *graph = (nav_graph *)draft->map;
    const nav_graph_node *old = nav_graph_at(graph, index);
    nav_arcs side = nav_graph_arcs(old, inward);
    size_t place = nav_arcs_place(side, other), total = old->out_count + old->in_count;
    size_t removed = place < side.count && side.items[place].to == other, added = arc != NULL;
    place += inward ? old->out_count : 0;
    size_t size = nav_graph_node_size(old, total - removed + added);
    if (size > old->chunk.size)
        size = nav_graph_node_size(old, total + total / 8 + 2);
    nav_graph_node *node = nav_chunks_edit(&graph->nodes, index, size);
    if (!node)
        return NAV_NO_MEMORY;
    nav_arc *arcs = (nav_arc *)nav_graph_arcs(node, false).items;
    if (added != removed)
        memmove(arcs + place + added, arcs + place + removed, (total - place - removed) * sizeof *arcs);
    if (arc) {
        arcs[place] = *arc;
        arcs[place].to = other;
    }
    *(inward ? &node->in_count : &node->out_count) += (uint32_t)(added - removed);
    note_change(draft, index);
    return nav_scratch_spend(draft->scratch, 1 + total / 16);
}

nav_status nav_graph_put_arc(nav_draft *draft, nav_node from, nav_node to, const nav_arc *arc)
{
    NAV_TRY(put_half(draft, from, false, to, arc));
    return put_half(draft, to, true, from, arc);
}

nav_status nav_graph_add_node(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    nav_graph *graph = (nav_graph *)draft->map;
    NAV_TRY(nav_graph_append_node(graph, edit, draft->limits, error));
    note_change(draft, graph->nodes.count - 1);
    if (edit->link && graph->map.dimensions == 0)
        return NAV_FAIL_AT(error, "link", NAV_UNSUPPORTED, "this graph's nodes have no positions");
    return edit->link ? nav_graph_link_by_sight(draft, graph->nodes.count - 1) : NAV_OK;
}

/* Rewrites each of the node's arcs at both ends, so that whoever compares two versions sees its neighbours change. */
nav_status nav_graph_refresh_node(nav_draft *draft, nav_node index)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    for (int inward = 0; inward < 2; inward++) {
        for (size_t i = 0; i < nav_graph_arcs(nav_graph_at(graph, index), inward).count; i++) {
            nav_arc arc = nav_graph_arcs(nav_graph_at(graph, index), inward).items[i];
            if (arc.flags & NAV_ARC_DEFAULT_COST)
                arc.cost = nav_graph_default_cost(graph, index, arc.to);
            NAV_TRY(nav_graph_put_arc(draft, inward ? arc.to : index, inward ? index : arc.to, &arc));
        }
    }
    return NAV_OK;
}

nav_status nav_graph_set_node(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    nav_graph *graph = (nav_graph *)draft->map;
    nav_node index;
    NAV_TRY(nav_graph_require(graph, edit->id, "id", &index, error));
    if (edit->position.dimensions)
        NAV_TRY(nav_graph_check_position(graph, &edit->position, error));
    if (edit->position.dimensions && nav_graph_at(graph, index)->generated)
        return NAV_FAIL_AT(error, "pos", NAV_UNSUPPORTED,
                           "a generated node stays where the world puts it; add one of your own");
    note_change(draft, index);
    nav_graph_node *node = nav_chunks_edit(&graph->nodes, index, 0);
    if (!node)
        return NAV_NO_MEMORY;
    if (edit->position.dimensions)
        node->position = edit->position.point;
    if (edit->enabled != NAV_UNSET)
        node->switched_off = edit->enabled == NAV_NO;
    node->enabled = !node->switched_off && !node->covered;
    note_change(draft, index);
    return nav_graph_refresh_node(draft, index);
}

/* Takes all arcs off a node, and gives them to `heir` unless that is NAV_NO_NODE. */
static nav_status strip_arcs(nav_draft *draft, nav_node index, nav_node heir)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    for (int inward = 1; inward >= 0; inward--) {
        for (nav_arcs arcs; (arcs = nav_graph_arcs(nav_graph_at(graph, index), inward)).count > 0;) {
            nav_arc arc = arcs.items[arcs.count - 1];
            NAV_TRY(nav_graph_put_arc(draft, inward ? arc.to : index, inward ? index : arc.to, NULL));
            if (heir != NAV_NO_NODE)
                NAV_TRY(nav_graph_put_arc(draft, inward ? arc.to : heir, inward ? heir : arc.to, &arc));
        }
    }
    return NAV_OK;
}

static nav_status move_last_node(nav_draft *draft, nav_node index)
{
    nav_graph *graph = (nav_graph *)draft->map;
    const nav_graph_node *last = nav_graph_at(graph, graph->nodes.count - 1);
    nav_graph_node *heir = nav_chunk_create(nav_graph_node_size(last, last->out_count + last->in_count));
    if (!heir)
        return NAV_NO_MEMORY;
    memcpy(&heir->chunk + 1, &last->chunk + 1, nav_graph_node_size(last, 0) - sizeof last->chunk);
    heir->out_count = heir->in_count = 0;
    NAV_TRY(nav_chunks_set(&graph->nodes, index, heir));
    nav_box changed = draft->changed; /* a new number is no change that a client can see */
    NAV_TRY(strip_arcs(draft, graph->nodes.count - 1, index));
    draft->changed = changed;
    return NAV_OK;
}

nav_status nav_graph_drop_node(nav_draft *draft, nav_node index)
{
    nav_graph *graph = (nav_graph *)draft->map;
    nav_node last = graph->nodes.count - 1;
    note_change(draft, index);
    NAV_TRY(strip_arcs(draft, index, NAV_NO_NODE));
    NAV_TRY(nav_ids_remove(nav_graph_ids(graph), index));
    if (index != last)
        NAV_TRY(move_last_node(draft, index));
    return nav_chunks_resize(&graph->nodes, last);
}

nav_status nav_graph_remove_node(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    nav_node index;
    NAV_TRY(nav_graph_require(graph, edit->id, "id", &index, error));
    if (nav_graph_at(graph, index)->generated) /* it would only be generated again */
        return nav_graph_set_node(draft, &(nav_edit){.id = edit->id, .enabled = NAV_NO}, error);
    return nav_graph_drop_node(draft, index);
}

/* NULL if there is none that a client knows of. */
static const nav_arc *known_arc(const nav_graph *graph, nav_node from, nav_node to)
{
    const nav_arc *arc = nav_graph_arc(graph, from, to);
    return arc && !(arc->flags & NAV_ARC_REMOVED) ? arc : NULL;
}

static nav_arc with_given_members(nav_arc arc, const nav_edit *edit, nav_area area)
{
    arc.flags &= (uint16_t)~NAV_ARC_GENERATED; /* it is the client's own from now on */
    if (edit->op == NAV_REMOVE_EDGE)
        arc.flags |= NAV_ARC_DISABLED | NAV_ARC_REMOVED;
    if (!isnan(edit->cost)) {
        arc.cost = edit->cost;
        arc.flags &= (uint16_t)~NAV_ARC_DEFAULT_COST;
    }
    if (edit->area)
        arc.area = area;
    if (edit->enabled != NAV_UNSET)
        arc.flags = (uint16_t)((arc.flags & ~NAV_ARC_DISABLED) | (edit->enabled == NAV_NO ? NAV_ARC_DISABLED : 0));
    return arc;
}

nav_status nav_graph_edit_edge(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    nav_graph *graph = (nav_graph *)draft->map;
    nav_node ends[2];
    nav_arc given;
    NAV_TRY(nav_graph_read_edge(graph, edit, &ends[0], &given, error));
    ends[1] = given.to;
    bool adding = edit->op == NAV_ADD_EDGE;
    bool there = known_arc(graph, ends[0], ends[1]) || (!edit->directed && known_arc(graph, ends[1], ends[0]));
    if (adding && ends[0] == ends[1])
        return NAV_FAIL_AT(error, "to", NAV_INVALID, "an edge joins two different nodes");
    if (adding && there)
        return NAV_FAIL(error, NAV_EXISTS, "\"%s\" and \"%s\" are joined already; use set_edge", edit->from, edit->to);
    if (!adding && !there)
        return NAV_FAIL(error, NAV_UNKNOWN_ID, "there is no edge from \"%s\" to \"%s\"", edit->from, edit->to);
    for (int way = 0; way < (edit->directed ? 1 : 2); way++) {
        const nav_arc *old = known_arc(graph, ends[way], ends[1 - way]);
        nav_arc arc = old ? with_given_members(*old, edit, given.area) : given;
        if (old || adding)
            NAV_TRY(nav_graph_put_arc(draft, ends[way], ends[1 - way],
                                      edit->op == NAV_REMOVE_EDGE && !graph->generation ? NULL : &arc));
    }
    return NAV_OK;
}
