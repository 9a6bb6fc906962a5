/* Writes the "world" of a document, and a mesh's "links". */
#include "proto/formats/internal.h"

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
    nav_write_area(out, map->areas, overlay->area);
    nav_write(out, overlay->directed ? ",\"directed\":true" : "");
    nav_write(out, overlay->enabled ? "}" : ",\"enabled\":false}");
}

static nav_status write_list(nav_writer *out, const nav_map *map, nav_overlay_type type)
{
    nav_overlay_list list = {0};
    nav_status status = nav_world_list(&map->world, type, &list);
    if (list.count) {
        nav_write_key(out, nav_overlay_list_names[type]);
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
