/* Reads the "world" of a document, and a mesh's "links". */
#include "engine/maps/mesh/mesh.h"
#include "proto/formats/internal.h"
#include "proto/patch.h"
#include "proto/shapes.h"

#include <stdio.h>
#include <stdlib.h>

const char *const nav_overlay_list_names[] = {
    [NAV_OBSTACLE] = "obstacles", [NAV_REGION] = "regions", [NAV_LINK] = "links"};
static const nav_edit_op adding[] = {
    [NAV_OBSTACLE] = NAV_ADD_OBSTACLE, [NAV_REGION] = NAV_ADD_REGION, [NAV_LINK] = NAV_ADD_LINK};

static nav_status decode_world(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    static const nav_member members[] = {
        {"bounds", &nav_box_type, offsetof(nav_world_document, bounds)},
        {"outline", &nav_polygon_type, offsetof(nav_world_document, outline)},
        {"agent_radius", &nav_number_type, offsetof(nav_world_document, agent_radius), .is_magnitude = true},
        {"obstacles", &nav_json_type, offsetof(nav_world_document, lists[NAV_OBSTACLE])},
        {"regions", &nav_json_type, offsetof(nav_world_document, lists[NAV_REGION])},
        {0},
    };
    const nav_world_document *world = out;
    NAV_TRY(nav_decode_object(in, members, value, out));
    if (world->bounds.count && world->outline.count)
        return NAV_FAIL_AT(in->error, "outline", NAV_INVALID, "takes the place of \"bounds\", so give only one");
    const nav_box *box = &world->bounds.bounds;
    if (world->bounds.count && (box->low.x == box->high.x || box->low.y == box->high.y))
        return NAV_FAIL_AT(in->error, "bounds", NAV_INVALID, "must have a width and a height");
    return NAV_OK;
}

const nav_type nav_world_type = {decode_world, sizeof(nav_world_document), NAV_NEEDS_POST, NULL};

static nav_status in_list(nav_error *error, nav_overlay_type type, nav_status status)
{
    status = nav_in_member(error, nav_overlay_list_names[type], status);
    return type == NAV_LINK ? status : nav_in_member(error, "world", status);
}

typedef struct {
    json_t *item;
    const char *list;
    size_t index;
} unnamed_item;

/* By its list and place, as "obstacles.3". */
static nav_status name_item(void *context)
{
    const unnamed_item *unnamed = context;
    json_object_set_new(unnamed->item, "id", json_sprintf("%s.%zu", unnamed->list, unnamed->index));
    return NAV_OK;
}

static nav_status decode_item(const nav_decoding *in, nav_overlay_type type, json_t *item, size_t index, nav_edit *edit)
{
    json_t *id = nav_json_member(item, "id");
    if (!id && json_is_object(item))
        NAV_TRY(nav_json_build(in->arena, name_item, &(unnamed_item){item, nav_overlay_list_names[type], index}));
    nav_status status = nav_edit_decode(in, adding[type], item, edit);
    if (status == NAV_INVALID && json_is_string(id)) {
        size_t used = strlen(in->error->detail);
        snprintf(in->error->detail + used, sizeof in->error->detail - used, " (in \"%.60s\")", json_string_value(id));
    }
    return status;
}

static nav_status decode_lists(const nav_decoding *in, const nav_world_document *world, nav_edits *edits)
{
    size_t total = 0;
    for (nav_overlay_type type = NAV_OBSTACLE; type <= NAV_LINK; type++) {
        if (world->lists[type] && !json_is_array(world->lists[type]))
            return in_list(in->error, type, NAV_FAIL(in->error, NAV_INVALID, "must be an array"));
        total += json_array_size(world->lists[type]);
    }
    nav_edit *next = nav_arena_alloc(in->arena, total, sizeof *next);
    if (!next)
        return NAV_NO_MEMORY;
    *edits = (nav_edits){next, total};
    for (nav_overlay_type type = NAV_OBSTACLE; type <= NAV_LINK; type++) {
        for (size_t i = 0; i < json_array_size(world->lists[type]); i++) {
            nav_status status = decode_item(in, type, json_array_get(world->lists[type], i), i, next++);
            NAV_TRY(in_list(in->error, type, nav_in_item(in->error, i, status)));
        }
    }
    return NAV_OK;
}

bool nav_take_edit_index(nav_error *error, size_t *index)
{
    static const char prefix[] = "/edits/";
    if (strncmp(error->pointer, prefix, strlen(prefix)) != 0)
        return false;
    char *rest;
    *index = strtoul(error->pointer + strlen(prefix), &rest, 10);
    const char *kept = strcmp(rest, "/op") == 0 ? "" : rest;
    memmove(error->pointer, kept, strlen(kept) + 1);
    return true;
}

static nav_status point_into_document(const nav_world_document *world, nav_status status, nav_error *error)
{
    size_t index;
    if (status == NAV_OK || !nav_take_edit_index(error, &index))
        return status;
    nav_overlay_type type = NAV_OBSTACLE;
    for (; type < NAV_LINK && index >= json_array_size(world->lists[type]); type++)
        index -= json_array_size(world->lists[type]);
    return in_list(error, type, nav_in_item(error, index, status == NAV_EXISTS ? NAV_INVALID : status));
}

nav_status nav_read_world(nav_upload *upload, const nav_decoding *in, const nav_world_document *given)
{
    const nav_shape *border = nav_world_border(given);
    nav_edits edits;
    NAV_TRY(decode_lists(in, given, &edits));
    if (!border && edits.count == 0 && given->agent_radius == 0)
        return NAV_OK;
    bool has_plan =
        upload->map->dimensions == 2 || nav_mesh_of(upload->map) || (border && upload->map->node_limit == 0);
    if (given->agent_radius > 0 && !has_plan)
        return nav_in_member(in->error, "world",
                             NAV_FAIL_AT(in->error, "agent_radius", NAV_UNSUPPORTED, "needs a flat map or a mesh"));
    nav_world world;
    nav_status status = nav_world_copy(&world, &upload->map->world); /* a stitched mesh has one already */
    world.agent_radius = given->agent_radius > 0 ? given->agent_radius : world.agent_radius;
    if (status == NAV_OK && border)
        status = nav_world_put(&world, &(nav_overlay){.type = NAV_BORDER, .enabled = true, .shape = *border}, "");
    if (status == NAV_OK)
        status = nav_map_lay_world(&upload->map, &world, edits, upload->limits, upload->scratch, upload->error);
    nav_world_finish(&world);
    return point_into_document(given, status, upload->error);
}
