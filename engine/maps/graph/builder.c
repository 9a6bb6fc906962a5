#include "engine/maps/graph/internal.h"

#include <stdlib.h>

nav_status nav_graph_builder_init(nav_graph_builder *builder, bool z_up, const nav_limits *limits)
{
    *builder = (nav_graph_builder){.graph = nav_graph_create(), .limits = limits};
    if (!builder->graph)
        return NAV_NO_MEMORY;
    builder->graph->z_up = z_up;
    return NAV_OK;
}

void nav_graph_builder_finish(nav_graph_builder *builder)
{
    nav_map_release((nav_map *)builder->graph);
    nav_free(builder->arcs.items);
    *builder = (nav_graph_builder){0};
}

nav_status nav_graph_builder_add_node(nav_graph_builder *builder, const nav_edit *node, nav_error *error)
{
    nav_status status = nav_graph_append_node(builder->graph, node, builder->limits, error);
    return status == NAV_EXISTS ? NAV_INVALID
                                : status; /* it is the document that is at fault, not the server's state */
}

nav_status nav_graph_builder_add_arc(nav_graph_builder *builder, nav_node from, nav_arc arc)
{
    return from == arc.to || NAV_PUSH(&builder->arcs, (nav_listed_arc){arc, from}) ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_graph_builder_add_edge(nav_graph_builder *builder, const nav_edit *edge, nav_error *error)
{
    nav_node from;
    nav_arc arc;
    NAV_TRY(nav_graph_read_edge(builder->graph, edge, &from, &arc, error));
    NAV_TRY(nav_graph_builder_add_arc(builder, from, arc));
    nav_node to = arc.to;
    arc.to = from;
    return edge->directed ? NAV_OK : nav_graph_builder_add_arc(builder, to, arc);
}

/* By head; of repeats the cheapest first, and of those an enabled one. */
static int by_head(const void *left, const void *right)
{
    const nav_arc *a = left, *b = right;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    int disabled = (a->flags & NAV_ARC_DISABLED) - (b->flags & NAV_ARC_DISABLED);
    return disabled ? disabled : a->area - b->area;
}

typedef struct {
    size_t first, out, in;
} arc_counts;

static void group_by_tail(const nav_graph_builder *builder, arc_counts *counts, nav_arc *grouped)
{
    uint32_t node_count = builder->graph->nodes.count;
    for (size_t i = 0; i < builder->arcs.count; i++)
        counts[builder->arcs.items[i].from + 1].first++;
    for (nav_node node = 0; node < node_count; node++)
        counts[node + 1].first += counts[node].first;
    for (size_t i = 0; i < builder->arcs.count; i++) {
        arc_counts *tail = &counts[builder->arcs.items[i].from];
        grouped[tail->first + tail->out++] = builder->arcs.items[i].arc;
    }
    for (nav_node node = 0; node < node_count; node++) {
        nav_arc *arcs = grouped + counts[node].first;
        size_t kept = 0;
        qsort(arcs, counts[node].out, sizeof *arcs, by_head);
        for (size_t i = 0; i < counts[node].out; i++) {
            if (kept == 0 || arcs[i].to != arcs[kept - 1].to) {
                counts[arcs[i].to].in++;
                arcs[kept++] = arcs[i];
            }
        }
        counts[node].out = kept;
    }
}

static nav_status attach_arcs(nav_graph *graph, const arc_counts *counts, const nav_arc *grouped)
{
    for (nav_node index = 0; index < graph->nodes.count; index++) {
        size_t size = nav_graph_node_size(nav_graph_at(graph, index), counts[index].out + counts[index].in);
        nav_graph_node *node = nav_chunks_edit(&graph->nodes, index, size);
        if (!node)
            return NAV_NO_MEMORY;
        node->out_count = (uint32_t)counts[index].out;
        memcpy(node->id + node->id_size, grouped + counts[index].first, node->out_count * sizeof(nav_arc));
    }
    for (nav_node tail = 0; tail < graph->nodes.count; tail++) {
        for (size_t i = 0; i < counts[tail].out; i++) {
            nav_arc arc = grouped[counts[tail].first + i];
            nav_graph_node *head = (nav_graph_node *)nav_graph_at(graph, arc.to);
            nav_arc *inward = (nav_arc *)nav_graph_arcs(head, true).items;
            arc.to = tail;
            inward[head->in_count++] = arc;
        }
    }
    return NAV_OK;
}

nav_status nav_graph_builder_seal(nav_graph_builder *builder, nav_map **map)
{
    arc_counts *counts = nav_alloc_zeroed(builder->graph->nodes.count + 1, sizeof *counts);
    nav_arc *grouped = nav_alloc(builder->arcs.count, sizeof *grouped);
    nav_status status = NAV_NO_MEMORY;
    if (counts && grouped) {
        group_by_tail(builder, counts, grouped);
        nav_free(builder->arcs.items);
        memset(&builder->arcs, 0, sizeof builder->arcs);
        status = attach_arcs(builder->graph, counts, grouped);
    }
    nav_free(counts);
    nav_free(grouped);
    NAV_TRY(status);
    NAV_TRY(nav_graph_seal(builder->graph, NULL, NULL));
    *map = &builder->graph->map;
    builder->graph = NULL;
    return NAV_OK;
}
