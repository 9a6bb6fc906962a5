/* Reads a graph from a JSON document. */
#include "engine/maps/graph/builder.h"
#include "proto/formats/internal.h"
#include "proto/patch.h"

typedef struct {
    json_t *nodes, *edges;
    int up, generate;
    nav_world_document world;
} graph_document;

const char *const nav_generation_names[] = {"none", "sight", "corners", "voronoi", NULL};

/* An export marks what navd generated, so that it can be generated again. */
static const nav_member node_members[] = {
    {.group = nav_node_members}, {"generated", &nav_flag_type, offsetof(nav_edit, generated)}, {0}};

static nav_status read_item(const nav_decoding *in, nav_graph_builder *builder, json_t *value, bool is_node)
{
    nav_edit item = nav_edit_defaults(is_node ? NAV_ADD_NODE : NAV_ADD_EDGE);
    NAV_TRY(nav_decode_object(in, is_node ? node_members : nav_edge_members, value, &item));
    return (is_node ? nav_graph_builder_add_node : nav_graph_builder_add_edge)(builder, &item, in->error);
}

static nav_status read_list(nav_upload *upload, const nav_decoding *in, nav_graph_builder *builder, json_t *list,
                            bool of_nodes)
{
    if (list && !json_is_array(list))
        return NAV_FAIL(in->error, NAV_INVALID, "must be an array");
    if (of_nodes)
        NAV_TRY(nav_limit_check(in->limits, NAV_LIMIT_NODES, (double)json_array_size(list), in->error));
    for (size_t i = 0; i < json_array_size(list); i++) {
        NAV_TRY(nav_in_item(in->error, i, read_item(in, builder, json_array_get(list, i), of_nodes)));
        NAV_TRY(nav_scratch_spend(upload->scratch, 16));
    }
    return NAV_OK;
}

nav_status nav_read_graph_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"nodes", &nav_json_type, offsetof(graph_document, nodes)},
        {"edges", &nav_json_type, offsetof(graph_document, edges)},
        {"up", &nav_enum_type, offsetof(graph_document, up), .names = nav_up_names},
        {"world", &nav_world_type, offsetof(graph_document, world)},
        {"generate", &nav_enum_type, offsetof(graph_document, generate), .names = nav_generation_names},
        {0},
    };
    graph_document given = {0};
    NAV_TRY(nav_decode_object(in, members, document, &given));
    if (given.generate && !nav_world_border(&given.world))
        return NAV_FAIL_AT(in->error, "generate", NAV_INVALID, "needs a \"world\" with \"bounds\" or an \"outline\"");
    nav_graph_builder builder;
    nav_status status = nav_graph_builder_init(&builder, given.up == 1, in->limits);
    if (status == NAV_OK)
        status = nav_in_member(in->error, "nodes", read_list(upload, in, &builder, given.nodes, true));
    if (status == NAV_OK)
        status = nav_in_member(in->error, "edges", read_list(upload, in, &builder, given.edges, false));
    if (status == NAV_OK) {
        builder.graph->generation = (nav_generation)given.generate;
        status = nav_graph_builder_seal(&builder, &upload->map);
    }
    nav_graph_builder_finish(&builder);
    return status == NAV_OK ? nav_read_world(upload, in, &given.world) : status;
}
