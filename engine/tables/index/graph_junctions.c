/* A graph's junctions are its nodes. A query's own points, in a world, are joined to those that they see. */
#include "engine/maps/graph/joined.h"
#include "engine/tables/index/junctions.h"

static bool suits(const nav_map *map)
{
    return nav_graph_of(map);
}

static nav_prospect prospect(const nav_map *map)
{
    enum { FEWEST_NODES = 4097, MOST_NODES = 1 << 21 };
    if (!suits(map))
        return NAV_NEVER_PAYS;
    return map->node_count >= FEWEST_NODES && map->node_limit <= MOST_NODES ? NAV_PAYS : NAV_COULD_COME_TO_PAY;
}

static bool has_twins(const nav_graph *graph, nav_node node)
{
    nav_arcs out = nav_graph_arcs_if_enabled(graph, node, false), in = nav_graph_arcs_if_enabled(graph, node, true);
    bool alike = out.count == in.count;
    for (size_t i = 0; alike && i < out.count; i++)
        alike = out.items[i].to == in.items[i].to && out.items[i].cost == in.items[i].cost &&
                nav_graph_arc_is_open(graph, &out.items[i]) == nav_graph_arc_is_open(graph, &in.items[i]);
    return alike;
}

static nav_status find(nav_junctions *junctions, nav_view *view)
{
    junctions->count = junctions->map->node_limit;
    junctions->two_way = true;
    for (nav_node node = 0; junctions->two_way && node < junctions->count && nav_view_spend(view, 8); node++)
        junctions->two_way = has_twins(nav_graph_of(junctions->map), node);
    return view->status;
}

static void finish(nav_junctions *junctions)
{
}

static nav_status add_nodes(const nav_junctions *junctions, nav_view *view, nav_arcs found, nav_sightings *list)
{
    for (const nav_arc *arc = found.items, *end = arc ? arc + found.count : NULL; arc != end; arc++)
        if (arc->to < junctions->count && !nav_sightings_add(list, view, arc->to, arc->cost))
            return NAV_NO_MEMORY;
    return view->status;
}

static nav_status arcs(const nav_junctions *junctions, nav_view *view, nav_node node, nav_sightings *list)
{
    return view->map->kind->is_walkable(view, node) ? add_nodes(junctions, view, nav_view_arcs(view, node), list)
                                                    : NAV_OK;
}

static nav_status entries(const nav_junctions *junctions, nav_view *view, nav_spot spot, nav_sightings *list)
{
    nav_arc itself = {.to = spot.node};
    return add_nodes(
        junctions, view,
        spot.node < junctions->count ? (nav_arcs){&itself, 1} : nav_joined_entries(view, spot.node, &itself), list);
}

static double direct_cost(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to)
{
    if (from.node == to.node)
        return 0;
    nav_arc unused;
    nav_arcs seen = from.node < junctions->count ? (nav_arcs){NULL, 0} : nav_joined_entries(view, from.node, &unused);
    for (size_t i = 0; i < seen.count; i++)
        if (seen.items[i].to == to.node)
            return seen.items[i].cost;
    return INFINITY;
}

static nav_status spell(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to, nav_way *way)
{
    nav_route *route = &way->route;
    nav_node *nodes = nav_arena_alloc(&view->scratch->arena, route->count + 2, sizeof *nodes);
    if (!nodes)
        return NAV_NO_MEMORY;
    size_t count = 0;
    nodes[count++] = from.node;
    for (size_t i = 0; i <= route->count; i++) {
        nodes[count] = i < route->count ? route->nodes[i] : to.node;
        count += nodes[count] != nodes[count - 1];
    }
    route->nodes = nodes;
    route->count = count;
    return NAV_OK;
}

const nav_junction_kind nav_graph_junctions = {
    .size = sizeof(nav_junctions),
    .suits = suits,
    .prospect = prospect,
    .find = find,
    .finish = finish,
    .arcs = arcs,
    .entries = entries,
    .direct_cost = direct_cost,
    .spell = spell,
};
