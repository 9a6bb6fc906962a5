/* The "world" of a document, and a mesh's "links". */
#include "engine/maps/mesh/mesh.h"
#include "proto/formats/internal.h"
#include "proto/patch.h"
#include "proto/shapes.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const list_names[] = {[NAV_OBSTACLE] = "obstacles", [NAV_REGION] = "regions", [NAV_LINK] = "links"};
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
    status = nav_in_member(error, list_names[type], status);
    return type == NAV_LINK ? status : nav_in_member(error, "world", status);
}

static nav_status name_item(void *item)
{
    json_object_set_new(item, "id", json_string("?"));
    return NAV_OK;
}

/* One without an id is named by its list and place, as "obstacles.3". */
static nav_status decode_item(const nav_decoding *in, nav_overlay_type type, json_t *item, size_t index, nav_edit *edit)
{
    json_t *id = json_object_get(item, "id");
    bool unnamed = json_is_object(item) && (!id || json_is_null(id));
    NAV_TRY(unnamed ? nav_json_build(in->arena, name_item, item) : NAV_OK);
    NAV_TRY(nav_edit_decode(in, adding[type], item, edit));
    char name[40];
    if (unnamed)
        edit->id =
            nav_arena_text(in->arena, name, (size_t)snprintf(name, sizeof name, "%s.%zu", list_names[type], index));
    return edit->id ? NAV_OK : NAV_NO_MEMORY;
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
            json_t *item = json_array_get(world->lists[type], i);
            nav_status status = decode_item(in, type, item, i, next++);
            const char *id = json_string_value(json_object_get(item, "id"));
            if (status == NAV_INVALID && id && strcmp(id, "?") != 0) {
                size_t used = strlen(in->error->detail);
                snprintf(in->error->detail + used, sizeof in->error->detail - used, " (in \"%.60s\")", id);
            }
            NAV_TRY(in_list(in->error, type, nav_in_item(in->error, i, status)));
        }
    }
    return NAV_OK;
}

/* The engine points into a list of edits that the client never wrote. */
static nav_status point_into_document(const nav_world_document *world, nav_status status, nav_error *error)
{
    static const char prefix[] = "/edits/";
    if (status == NAV_OK || strncmp(error->pointer, prefix, strlen(prefix)) != 0)
        return status;
    char *rest;
    size_t index = strtoul(error->pointer + strlen(prefix), &rest, 10);
    const char *kept = strcmp(rest, "/op") == 0 ? "" : rest;
    memmove(error->pointer, kept, strlen(kept) + 1);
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

static void write_shape(nav_writer *out, const nav_shape *shape)
{
    static const char *const names[] = {[NAV_SHAPE_SEGMENT] = "segment",
                                        [NAV_SHAPE_BOX] = "box",
                                        [NAV_SHAPE_CIRCLE] = "circle",
                                        [NAV_SHAPE_POLYGON] = "polygon",
                                        [NAV_SHAPE_POINT] = "segment"};
    nav_write_key(out, names[shape->type]);
    if (shape->type == NAV_SHAPE_CIRCLE) {
        nav_write(out, "{\"center\":");
        nav_write_point(out, shape->points[0], shape->solid ? 3 : 2);
        nav_write_key(out, "radius");
        nav_write_number(out, shape->radius);
        nav_write(out, "}");
    } else if (shape->type == NAV_SHAPE_BOX) {
        nav_write_box(out, shape->bounds, shape->solid ? 3 : 2);
    } else {
        nav_write_points(out, (nav_points){(nav_point *)shape->points, shape->count}, 2);
    }
    if (!isinf(shape->low_height)) {
        nav_write_key(out, "heights");
        nav_write_point(out, (nav_point){shape->low_height, shape->high_height, 0}, 2);
    }
}

static void write_overlay(nav_writer *out, const nav_map *map, const nav_overlay *overlay)
{
    nav_write_separator(out);
    nav_write(out, "{\"id\":");
    nav_write_string(out, nav_overlay_id(overlay));
    for (int end = 0; end < 2 && overlay->type == NAV_LINK; end++) {
        nav_write_key(out, end ? "to" : "from");
        nav_write_point(out, overlay->shape.points[end], map->dimensions);
    }
    if (overlay->type != NAV_LINK)
        write_shape(out, &overlay->shape);
    if (!isnan(overlay->cost)) {
        nav_write_key(out, "cost");
        nav_write_number(out, overlay->cost);
    }
    if (overlay->area) {
        nav_write_key(out, "area");
        nav_write_string(out, nav_areas_name(map->areas, overlay->area));
    }
    nav_write(out, overlay->directed ? ",\"directed\":true" : "");
    nav_write(out, overlay->enabled ? "}" : ",\"enabled\":false}");
}

static nav_status write_list(nav_writer *out, const nav_map *map, nav_overlay_type type)
{
    nav_overlay_list list = {0};
    nav_status status = nav_world_list(&map->world, type, &list);
    if (list.count) {
        nav_write_key(out, list_names[type]);
        nav_write(out, "[");
        for (size_t i = 0; i < list.count; i++)
            write_overlay(out, map, list.items[i]);
        nav_write(out, "]");
    }
    nav_free(list.items);
    return status;
}

nav_status nav_write_world(nav_writer *out, const nav_map *map)
{
    const nav_overlay *border = map->world.border;
    if (nav_world_is_empty(&map->world))
        return NAV_OK;
    nav_write(out, ",\"world\":{\"agent_radius\":");
    nav_write_number(out, map->world.agent_radius);
    if (border && border->shape.type == NAV_SHAPE_BOX) {
        nav_write_key(out, "bounds");
        nav_write_box(out, border->shape.bounds, 2);
    } else if (border) {
        nav_write_key(out, "outline");
        nav_write_points(out, (nav_points){(nav_point *)border->shape.points, border->shape.count}, 2);
    }
    NAV_TRY(write_list(out, map, NAV_OBSTACLE));
    NAV_TRY(write_list(out, map, NAV_REGION));
    nav_write(out, "}");
    return write_list(out, map, NAV_LINK);
}
