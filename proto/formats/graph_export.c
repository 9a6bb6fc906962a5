/* Writes a graph as a JSON document. */
#include "engine/maps/graph/graph.h"
#include "proto/formats/internal.h"

static void write_node(nav_writer *out, const nav_graph *graph, const nav_graph_node *node)
{
    nav_write_separator(out);
    nav_write(out, "{\"id\":");
    nav_write_string(out, node->id);
    if (graph->map.dimensions) {
        nav_write_key(out, "pos");
        nav_write_point(out, node->position, graph->map.dimensions);
    }
    nav_write(out, node->generated ? ",\"generated\":true" : "");
    nav_write(out, node->switched_off ? ",\"enabled\":false}" : "}");
}

/* Two arcs that mirror each other are one edge, written at the lower end. A default cost is left to be one again. */
static void write_edge(nav_writer *out, const nav_graph *graph, nav_node from, const nav_arc *arc)
{
    const nav_arc *back = nav_graph_arc(graph, arc->to, from);
    bool both_ways = back && back->cost == arc->cost && back->area == arc->area && back->flags == arc->flags;
    if ((both_ways && arc->to < from) || arc->flags & NAV_ARC_GENERATED)
        return;
    nav_write_separator(out);
    nav_write(out, "{\"from\":");
    nav_write_string(out, nav_graph_at(graph, from)->id);
    nav_write_key(out, "to");
    nav_write_string(out, nav_graph_at(graph, arc->to)->id);
    if (!(arc->flags & NAV_ARC_DEFAULT_COST)) {
        nav_write_key(out, "cost");
        nav_write_number(out, arc->cost);
    }
    nav_write_area(out, graph->map.areas, arc->area);
    nav_write(out, both_ways ? "" : ",\"directed\":true");
    nav_write(out, arc->flags & NAV_ARC_DISABLED ? ",\"enabled\":false}" : "}");
}

nav_status nav_write_graph_document(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    const nav_graph *graph = nav_graph_of(map);
    if (graph->generation) {
        nav_write_key(out, "generate");
        nav_write_string(out, nav_generation_names[graph->generation]);
    }
    nav_write(out, graph->z_up ? ",\"up\":\"z\",\"nodes\":[" : ",\"nodes\":[");
    for (nav_node node = 0; node < graph->nodes.count; node++) {
        write_node(out, graph, nav_graph_at(graph, node));
        NAV_TRY(nav_scratch_spend(scratch, 64));
    }
    nav_write(out, "],\"edges\":[");
    for (nav_node node = 0; node < graph->nodes.count; node++) {
        nav_arcs arcs = nav_graph_arcs(nav_graph_at(graph, node), false);
        for (size_t i = 0; i < arcs.count; i++)
            write_edge(out, graph, node, &arcs.items[i]);
        NAV_TRY(nav_scratch_spend(scratch, 32 * arcs.count));
    }
    nav_write(out, "]");
    return NAV_OK;
}
