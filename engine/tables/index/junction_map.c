#include "engine/tables/index/junction_map.h"

static size_t list_count(const nav_junctions *junctions)
{
    return (junctions->two_way ? 1 : 2) * (size_t)junctions->count;
}

static size_t list_of(const nav_junctions *junctions, nav_node junction, bool inward)
{
    return (size_t)junction + (inward && !junctions->two_way ? junctions->count : 0);
}

static nav_node next_node(nav_view *view, nav_node node)
{
    return node < view->map->node_count ? node : NAV_NO_NODE;
}

/* A search keeps the arcs out of its start in the view's state. */
static nav_arcs arcs_of(nav_view *view, nav_node node)
{
    const nav_junction_map *own = (const nav_junction_map *)view->map;
    if (node == own->junctions->count)
        return *(const nav_arcs *)view->state;
    const uint32_t *first = &own->first[list_of(own->junctions, node, view->backward)];
    return (nav_arcs){own->arcs + first[0], first[1] - first[0]};
}

static const nav_map_kind kind = {.name = "network of junctions", .next_node = next_node, .arcs = arcs_of};

nav_view nav_junction_map_view(const nav_junction_map *own, nav_scratch *scratch)
{
    return (nav_view){.map = &own->map, .scratch = scratch};
}

static nav_status allocate(nav_junction_map *own, const nav_junctions *junctions, size_t arc_count)
{
    nav_map_init(&own->map, &kind);
    own->junctions = junctions;
    own->map.node_count = junctions->count;
    own->map.node_limit = junctions->count + 1;
    own->map.bytes = (list_count(junctions) + 1) * sizeof *own->first + arc_count * sizeof *own->arcs;
    own->first = nav_alloc_zeroed(list_count(junctions) + 1, sizeof *own->first);
    own->arcs = nav_alloc(arc_count, sizeof *own->arcs);
    return own->first && own->arcs ? NAV_OK : NAV_NO_MEMORY;
}

typedef struct {
    nav_node from, to;
    double cost;
} edge;

typedef NAV_ARRAY(edge) edges;

static nav_status read_edges(const nav_network *network, size_t most, nav_scratch *scratch, edges *all)
{
    for (nav_node node = 0; node < network->count; node++) {
        nav_arcs arcs;
        NAV_TRY(network->arcs(network->context, node, &arcs));
        for (size_t i = 0; i < arcs.count; i++)
            if (!(network->two_way && arcs.items[i].to < node) &&
                !NAV_PUSH(all, (edge){node, arcs.items[i].to, arcs.items[i].cost}))
                return NAV_NO_MEMORY;
        NAV_TRY(all->count > most ? NAV_TOO_LARGE : nav_scratch_spend(scratch, arcs.count + 1));
    }
    return NAV_OK;
}

/* A counting sort: each list's entry is first the end of its arcs, and falls to their start. */
static nav_status list_arcs(nav_junction_map *own, const nav_junctions *junctions, edges all, nav_scratch *scratch)
{
    NAV_TRY(allocate(own, junctions, 2 * all.count));
    for (size_t i = 0; i < all.count; i++) {
        own->first[list_of(junctions, all.items[i].from, false)]++;
        own->first[list_of(junctions, all.items[i].to, true)]++;
    }
    for (size_t list = 0; list < list_count(junctions); list++)
        own->first[list + 1] += own->first[list];
    for (size_t i = 0; i < all.count; i++) {
        edge each = all.items[i];
        own->arcs[--own->first[list_of(junctions, each.from, false)]] = (nav_arc){each.cost, each.to};
        own->arcs[--own->first[list_of(junctions, each.to, true)]] = (nav_arc){each.cost, each.from};
        NAV_TRY(nav_scratch_spend(scratch, 2));
    }
    return NAV_OK;
}

nav_status nav_junction_map_build(nav_junction_map *own, const nav_junctions *junctions, const nav_network *network,
                                  size_t most_bytes, nav_scratch *scratch)
{
    edges all = {0};
    size_t most_arcs = (size_t)nav_min((double)most_bytes / sizeof(nav_arc), UINT32_MAX);
    nav_status status = read_edges(network, most_arcs / 2, scratch, &all);
    if (status == NAV_OK)
        status = list_arcs(own, junctions, all, scratch);
    nav_free(all.items);
    return status;
}

void nav_junction_map_finish(nav_junction_map *own)
{
    nav_free(own->first);
    nav_free(own->arcs);
    *own = (nav_junction_map){0};
}

void nav_junction_map_save(const nav_junction_map *own, nav_sink *sink)
{
    size_t lists = list_count(own->junctions);
    nav_sink_u32(sink, own->first[lists]);
    nav_sink_put(sink, own->first, (lists + 1) * sizeof *own->first);
    nav_sink_put(sink, own->arcs, own->first[lists] * sizeof *own->arcs);
}

nav_status nav_junction_map_load(nav_junction_map *own, const nav_junctions *junctions, nav_source *source)
{
    size_t arc_count = nav_source_u32(source, UINT32_MAX);
    NAV_TRY(allocate(own, junctions, arc_count));
    nav_source_get(source, own->first, (list_count(junctions) + 1) * sizeof *own->first);
    nav_source_get(source, own->arcs, arc_count * sizeof *own->arcs);
    return source->status;
}
