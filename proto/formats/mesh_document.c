/* Reads a mesh or a quadtree from a JSON document. */
#include "engine/maps/mesh/faces.h"
#include "proto/formats/internal.h"
#include "proto/values.h"

const char *const nav_up_names[] = {"y", "z", NULL};

typedef struct {
    json_t *vertices, *polygons, *stitch;
    double weld, max_climb, cell_size;
    int up;
    nav_world_document world;
} mesh_document;

static nav_status read_vertices(const nav_decoding *in, const mesh_document *given, nav_faces *faces)
{
    json_t *vertices = given->vertices;
    if (!json_is_array(vertices))
        return NAV_FAIL(in->error, NAV_INVALID, "must be an array of points");
    for (size_t i = 0; i < json_array_size(vertices); i++) {
        nav_place vertex;
        NAV_TRY(nav_in_item(in->error, i, nav_point_type.decode(in, NULL, json_array_get(vertices, i), &vertex)));
        nav_up up = vertex.dimensions == 2 ? NAV_FLAT : (nav_up)(NAV_Y_UP + given->up);
        if (i > 0 && up != faces->up)
            return nav_in_item(in->error, i,
                               NAV_FAIL(in->error, NAV_INVALID, "must have as many coordinates as the first vertex"));
        faces->up = up;
        if (!NAV_PUSH(&faces->vertices, vertex.point))
            return NAV_NO_MEMORY;
    }
    return NAV_OK;
}

static nav_status read_corners(const nav_decoding *in, json_t *corners, nav_faces *faces)
{
    if (json_array_size(corners) < 3)
        return NAV_FAIL(in->error, NAV_INVALID, "a polygon is an array of at least 3 vertex numbers");
    for (size_t i = 0; i < json_array_size(corners); i++) {
        double number;
        NAV_TRY(nav_in_item(
            in->error, i,
            nav_whole_type.decode(in, &(nav_member){.type = &nav_whole_type}, json_array_get(corners, i), &number)));
        if (number >= (double)faces->vertices.count)
            return nav_in_item(in->error, i,
                               NAV_FAIL(in->error, NAV_INVALID, "there are only %zu vertices, numbered from 0",
                                        faces->vertices.count));
        if (!NAV_PUSH(&faces->corners, (uint32_t)number))
            return NAV_NO_MEMORY;
    }
    return NAV_OK;
}

typedef struct {
    json_t *vertices;
    double cost, max_climb;
    const char *area;
    bool blocked;
} polygon_document;

/* A blocked polygon stays in the list, with no corners, so that the others keep their numbers. */
static nav_status read_polygon(const nav_decoding *in, json_t *value, double max_climb, nav_faces *faces)
{
    static const nav_member members[] = {
        {"vertices", &nav_json_type, offsetof(polygon_document, vertices), .required = true},
        {"cost", &nav_number_type, offsetof(polygon_document, cost), .above_min = true, .is_magnitude = true},
        {"area", &nav_text_type, offsetof(polygon_document, area)},
        {"max_climb", &nav_number_type, offsetof(polygon_document, max_climb), .is_magnitude = true},
        {"blocked", &nav_flag_type, offsetof(polygon_document, blocked)},
        {0},
    };
    polygon_document given = {value, 1, max_climb};
    NAV_TRY(json_is_object(value) ? nav_decode_object(in, members, value, &given) : NAV_OK);
    nav_face face = {faces->corners.count, given.blocked ? 0 : json_array_size(given.vertices), given.cost,
                     .climb = given.max_climb};
    if (face.climb > 0 && faces->up == NAV_FLAT)
        return NAV_FAIL(in->error, NAV_UNSUPPORTED, "\"max_climb\" needs vertices with heights");
    nav_status status = read_corners(in, given.vertices, faces);
    NAV_TRY(json_is_object(value) ? nav_in_member(in->error, "vertices", status) : status);
    NAV_TRY(nav_areas_intern(&faces->areas, given.area, &face.area, in->error));
    return NAV_PUSH(&faces->faces, face) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status read_polygons(nav_upload *upload, const nav_decoding *in, const mesh_document *given,
                                nav_faces *faces)
{
    json_t *polygons = given->polygons;
    if (!json_is_array(polygons))
        return NAV_FAIL(in->error, NAV_INVALID, "must be an array");
    for (size_t i = 0; i < json_array_size(polygons); i++)
        NAV_TRY(nav_in_item(in->error, i, read_polygon(in, json_array_get(polygons, i), given->max_climb, faces)));
    size_t at_fault;
    nav_status status = nav_mesh_create(faces, upload->limits, upload->scratch, &upload->map, &at_fault, in->error);
    return at_fault < faces->faces.count ? nav_in_item(in->error, at_fault, status) : status;
}

static nav_status read_faces(nav_upload *upload, const nav_decoding *in, const mesh_document *given)
{
    nav_faces faces = {.weld = given->weld};
    nav_status status = nav_in_member(in->error, "vertices", read_vertices(in, given, &faces));
    if (status == NAV_OK)
        status = nav_in_member(in->error, "polygons", read_polygons(upload, in, given, &faces));
    nav_faces_finish(&faces);
    return status;
}

nav_status nav_read_mesh_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"vertices", &nav_json_type, offsetof(mesh_document, vertices)},
        {"polygons", &nav_json_type, offsetof(mesh_document, polygons)},
        {"links", &nav_json_type, offsetof(mesh_document, world.lists[NAV_LINK])},
        {"weld", &nav_number_type, offsetof(mesh_document, weld), .is_magnitude = true},
        {"max_climb", &nav_number_type, offsetof(mesh_document, max_climb), .is_magnitude = true},
        {"up", &nav_enum_type, offsetof(mesh_document, up), .names = nav_up_names},
        {"world", &nav_world_type, offsetof(mesh_document, world)},
        {"stitch", &nav_json_type, offsetof(mesh_document, stitch)},
        {0},
    };
    mesh_document given = {.weld = NAV_DEFAULT_WELD};
    NAV_TRY(nav_decode_object(in, members, document, &given));
    bool bordered = nav_world_border(&given.world);
    if (bordered + (given.vertices || given.polygons) + (given.stitch != NULL) != 1)
        return NAV_FAIL_AT(in->error, "polygons", NAV_INVALID,
                           "a mesh has one of: \"vertices\" and \"polygons\"; a \"world\" with bounds; \"stitch\"");
    if (bordered && given.max_climb > 0)
        return NAV_FAIL_AT(in->error, "max_climb", NAV_UNSUPPORTED, "a world is flat");
    if (bordered && given.weld != NAV_DEFAULT_WELD)
        return NAV_FAIL_AT(in->error, "weld", NAV_UNSUPPORTED, "a world has no vertices to weld");
    NAV_TRY(bordered       ? nav_mesh_create_blank(0, &upload->map)
            : given.stitch ? nav_in_member(in->error, "stitch",
                                           nav_read_stitch(upload, in, given.stitch, given.weld, given.max_climb))
                           : read_faces(upload, in, &given));
    if (given.up != 0 && nav_mesh_of(upload->map)->up == NAV_Y_UP)
        return NAV_FAIL_AT(in->error, "up", NAV_INVALID, "must be that of the parts, which is \"y\"");
    return nav_read_world(upload, in, &given.world);
}

nav_status nav_read_quadtree_document(nav_upload *upload, const nav_decoding *in, json_t *document)
{
    static const nav_member members[] = {
        {"world", &nav_world_type, offsetof(mesh_document, world), .required = true},
        {"cell_size", &nav_number_type, offsetof(mesh_document, cell_size), .above_min = true, .is_magnitude = true},
        {0},
    };
    mesh_document given = {.cell_size = 1};
    NAV_TRY(nav_decode_object(in, members, document, &given));
    if (!nav_world_border(&given.world))
        return NAV_FAIL_AT(in->error, "world", NAV_INVALID, "needs \"bounds\" or an \"outline\"");
    NAV_TRY(nav_mesh_create_blank(given.cell_size, &upload->map));
    return nav_read_world(upload, in, &given.world);
}
