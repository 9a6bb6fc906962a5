#include "engine/maps/mesh/faces.h"
#include "proto/formats/internal.h"
#include "proto/values.h"

#include <ctype.h>
#include <strings.h>

static const char *const kind_names[] = {"graph", "grid", "mesh", "quadtree", "voxel", NULL};

/* In the order of their names. */
static const struct {
    nav_status (*read)(nav_upload *upload, const nav_decoding *in, json_t *document);
    nav_status (*write)(nav_writer *out, const nav_map *map, nav_scratch *scratch);
} documents[] = {
    {nav_read_graph_document, nav_write_graph_document},   {nav_read_grid_document, nav_write_lattice_document},
    {nav_read_mesh_document, nav_write_mesh_document},     {nav_read_quadtree_document, nav_write_mesh_document},
    {nav_read_voxel_document, nav_write_lattice_document},
};

nav_status nav_read_options(nav_upload *upload, const nav_member *members, void *out)
{
    nav_decoding in = {&upload->scratch->arena, upload->limits, upload->error};
    return upload->options ? nav_decode_object(&in, members, upload->options, out) : NAV_OK;
}

nav_status nav_refuse_xml(nav_upload *upload)
{
    if (!nav_body_starts(upload, "<?xml"))
        return NAV_OK;
    return NAV_FAIL(upload->error, NAV_MALFORMED,
                    "the body is XML; in Tiled, export the map as JSON (.tmj), and send that with ?format=tiled");
}

static nav_status ask_for_format(nav_error *error)
{
    nav_error_describe(error, "the body is not a JSON object; for a file, use curl -T FILE and add ?format=");
    for (const nav_format *format = nav_formats + 1; format->name; format++) {
        const char *separator = format == nav_formats + 1 ? "" : format[1].name ? ", " : " or ";
        nav_error_describe(error, "%s%s%s", error->detail, separator, format->name);
    }
    error->line = 1;
    return NAV_MALFORMED;
}

static nav_status parse_document(nav_upload *upload, json_t **document)
{
    nav_bytes text = upload->body;
    NAV_TRY(nav_refuse_xml(upload));
    NAV_TRY(nav_text_open(&text, upload->error));
    while (text.size > 0 && isspace((unsigned char)text.bytes[0]))
        text = (nav_bytes){text.bytes + 1, text.size - 1};
    if (text.size > 0 &&
        !(text.bytes[0] && strchr("{[/`", text.bytes[0]))) /* JSON, if only with a comment or a fence */
        return ask_for_format(upload->error);
    NAV_TRY(nav_json_parse(&upload->scratch->arena, upload->body, document, upload->error));
    if (json_object_get(*document, "tilewidth"))
        return NAV_FAIL(upload->error, NAV_INVALID, "this is a map from Tiled, so add ?format=tiled&layer=NAME");
    return NAV_OK;
}

static bool is_text(json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool is_number(json_t *value, double number)
{
    return json_is_number(value) && json_number_value(value) == number;
}

static void drop_if(bool is_default, json_t *document, const char *name)
{
    if (is_default)
        json_object_del(document, name);
}

/* A client may have one type for all documents, and send the members of the other kinds too, at their defaults. */
static void drop_defaults(json_t *document)
{
    static const char *const lists[] = {"nodes", "edges", "links", "walls"};
    for (size_t i = 0; i < NAV_COUNT(lists); i++) {
        json_t *list = json_object_get(document, lists[i]);
        drop_if(json_is_array(list) && json_array_size(list) == 0, document, lists[i]);
    }
    json_t *legend = json_object_get(document, "legend"), *origin = json_object_get(document, "origin");
    drop_if(json_is_object(legend) && json_object_size(legend) == 0, document, "legend");
    drop_if(is_text(json_object_get(document, "up"), nav_up_names[0]), document, "up");
    drop_if(is_text(json_object_get(document, "generate"), nav_generation_names[0]), document, "generate");
    drop_if(is_number(json_object_get(document, "weld"), NAV_DEFAULT_WELD), document, "weld");
    drop_if(is_number(json_object_get(document, "cell_size"), 1), document, "cell_size");
    drop_if(is_number(json_object_get(document, "max_climb"), 0), document, "max_climb");
    json_t *kind = json_object_get(document, "kind");
    if (is_text(kind, "grid") || is_text(kind, "voxel"))
        return; /* their defaults for the next two depend on the rest of the document */
    drop_if(is_number(json_object_get(document, "moves"), 8), document, "moves");
    drop_if(json_array_size(origin) == 2 && is_number(json_array_get(origin, 0), 0) &&
                is_number(json_array_get(origin, 1), 0),
            document, "origin");
}

static nav_status read_json(nav_upload *upload)
{
    static const nav_member clone_members[] = {{"clone", &nav_text_type}, {0}};
    nav_decoding in = {&upload->scratch->arena, upload->limits, upload->error};
    json_t *document = NULL;
    NAV_TRY(parse_document(upload, &document));
    drop_defaults(document);
    if (nav_json_member(document, "clone"))
        return nav_decode_object(&in, clone_members, document, &upload->clone);
    int kind;
    NAV_TRY(nav_decode_tag(&in, "kind", kind_names, document, &kind));
    json_object_del(document, "kind");
    return documents[kind].read(upload, &in, document);
}

const nav_format nav_formats[] = {
    {"json", ".json", read_json},
    {"movingai", ".map", nav_read_movingai},
    {"movingai3d", ".3dmap", nav_read_movingai3d},
    {"dimacs", ".gr", nav_read_dimacs},
    {"polyanya", ".mesh", nav_read_polyanya},
    {"obj", ".obj", nav_read_obj, nav_obj_options},
    {"csv", ".csv", nav_read_csv},
    {"tiled", ".tmj", nav_read_tiled, nav_tiled_options},
    {"png", ".png", nav_read_png, nav_png_options},
    {0},
};

const nav_format *nav_format_of_file(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (const nav_format *format = nav_formats; ending && format->name; format++)
        if (strcasecmp(format->ending, ending) == 0)
            return format;
    return NULL;
}

nav_status nav_format_of_request(const nav_decoding *in, nav_parameters parameters, const nav_format **format,
                                 json_t **options)
{
    const char *names[NAV_COUNT(nav_formats)];
    for (size_t i = 0; i < NAV_COUNT(names); i++)
        names[i] = nav_formats[i].name;
    nav_member members[] = {{"format", &nav_enum_type, .names = names}, {0}, {0}};
    json_t *choice = NULL;
    for (size_t i = 0; i < parameters.count; i++)
        if (strcmp(parameters.items[i].name, "format") == 0)
            NAV_TRY(nav_parameters_to_json(in, members, (nav_parameters){&parameters.items[i], 1}, &choice));
    int index = *format ? (int)(*format - nav_formats) : 0;
    NAV_TRY(choice ? nav_decode_object(in, members, choice, &index) : NAV_OK);
    *format = &nav_formats[index];
    members[1].group = (*format)->options;
    *options = NULL;
    NAV_TRY(nav_parameters_to_json(in, members, parameters, options));
    json_object_del(*options, "format");
    return NAV_OK;
}

void nav_write_area(nav_writer *out, const nav_areas *areas, nav_area area)
{
    if (area) {
        nav_write_key(out, "area");
        nav_write_string(out, nav_areas_name(areas, area));
    }
}

nav_status nav_write_document(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    out->unrounded = true;
    nav_write(out, "{\"kind\":");
    nav_write_string(out, map->kind->name);
    for (size_t kind = 0; kind < NAV_COUNT(documents); kind++)
        if (strcmp(kind_names[kind], map->kind->name) == 0)
            NAV_TRY(documents[kind].write(out, map, scratch));
    NAV_TRY(nav_write_world(out, map));
    nav_write(out, "}");
    return nav_writer_status(out);
}
