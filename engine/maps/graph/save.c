/* A graph as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/maps/graph/internal.h"

_Static_assert(sizeof(nav_arc) == 16, "arcs are saved as they lie in memory");

void nav_graph_save(const nav_map *map, nav_sink *sink)
{
    const nav_graph *graph = (const nav_graph *)map;
    nav_sink_u32(sink, (uint32_t)map->dimensions);
    nav_sink_u32(sink, graph->z_up | graph->generation << 1);
    nav_areas_save(map->areas, sink);
    nav_sink_u32(sink, graph->nodes.count);
    for (nav_node index = 0; index < graph->nodes.count; index++) {
        const nav_graph_node *node = nav_graph_at(graph, index);
        nav_sink_text(sink, node->id);
        nav_sink_put(sink, &node->position, (size_t)map->dimensions * sizeof(double));
        nav_sink_u32(sink, (node->switched_off ? 0U : 1U) | (node->generated ? 2U : 0U));
        nav_sink_u32(sink, node->out_count);
        nav_sink_put(sink, nav_graph_arcs(node, false).items, node->out_count * sizeof(nav_arc));
    }
}

static nav_status load_node(nav_graph_builder *builder, nav_source *source, int dimensions, uint32_t node_count)
{
    char id[NAV_LONGEST_NAME + 1];
    double position[3] = {0, 0, 0};
    nav_source_text(source, id, NAV_LONGEST_NAME);
    for (int axis = 0; axis < dimensions; axis++)
        position[axis] = nav_source_f64(source, -1e12, 1e12);
    nav_edit node = {.id = id,
                     .position = {.point = {position[0], position[1], position[2]}, .dimensions = dimensions}};
    uint32_t flags = nav_source_u32(source, 3);
    node.enabled = flags & 1 ? NAV_YES : NAV_NO;
    node.generated = flags & 2;
    uint32_t arc_count = nav_source_u32(source, node_count);
    nav_error unused;
    NAV_TRY(source->status);
    NAV_TRY(nav_graph_builder_add_node(builder, &node, &unused));
    for (uint32_t i = 0; i < arc_count; i++) {
        nav_arc arc;
        nav_source_get(source, &arc, sizeof arc);
        if (!nav_source_require(source, arc.to < node_count && arc.cost >= 0 && arc.cost <= 1e13 &&
                                            arc.area <= nav_areas_count(builder->graph->map.areas)))
            break;
        NAV_TRY(nav_graph_builder_add_arc(builder, builder->graph->nodes.count - 1, arc));
    }
    return source->status;
}

static nav_status load_into(nav_graph_builder *builder, nav_source *source, const nav_limits *limits, nav_map **map)
{
    int dimensions = (int)nav_source_u32(source, 3);
    uint32_t flags = nav_source_u32(source, 7);
    NAV_TRY(nav_graph_builder_init(builder, flags & 1, limits));
    builder->graph->generation = (nav_generation)(flags >> 1);
    NAV_TRY(nav_areas_load(&builder->graph->map.areas, source));
    uint32_t node_count = nav_source_u32(source, UINT32_MAX);
    nav_source_require(source, dimensions != 1);
    for (uint32_t i = 0; i < node_count; i++)
        NAV_TRY(load_node(builder, source, dimensions, node_count));
    NAV_TRY(source->status);
    return nav_graph_builder_seal(builder, map);
}

nav_status nav_graph_load(nav_source *source, nav_map **map)
{
    nav_graph_builder builder = {0};
    nav_limits limits = nav_limits_widest();
    nav_status status = load_into(&builder, source, &limits, map);
    nav_graph_builder_finish(&builder);
    return status;
}
