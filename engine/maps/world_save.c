/* A world as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/geometry/regions.h"
#include "engine/maps/world.h"

#define LARGEST 1e13

/* Stored in place of the type of a solid. */
enum { SOLID_BOX = NAV_SHAPE_POLYGON + 1, SPHERE };

static void save_overlay(const nav_overlay *overlay, nav_sink *sink)
{
    const nav_shape *shape = &overlay->shape;
    nav_sink_u32(sink, overlay->type);
    nav_sink_text(sink, nav_overlay_id(overlay));
    nav_sink_u32(sink, overlay->enabled);
    nav_sink_u32(sink, overlay->directed);
    nav_sink_u32(sink, overlay->area);
    nav_sink_f64(sink, isnan(overlay->cost) ? -1 : overlay->cost);
    nav_sink_u32(sink, !shape->solid ? shape->type : shape->type == NAV_SHAPE_BOX ? SOLID_BOX : SPHERE);
    nav_sink_f64(sink, shape->radius);
    nav_sink_f64(sink, shape->low_height);
    nav_sink_f64(sink, shape->high_height);
    nav_sink_u32(sink, (uint32_t)shape->count);
    nav_sink_put(sink, shape->points, shape->count * sizeof(nav_point));
}

void nav_world_save(const nav_world *world, nav_sink *sink)
{
    nav_sink_f64(sink, world->agent_radius);
    nav_sink_u32(sink, world->items.count + (world->border != NULL));
    if (world->border)
        save_overlay(world->border, sink);
    nav_overlay_list list = {0};
    for (nav_overlay_type type = NAV_OBSTACLE; type <= NAV_LINK && sink->status == NAV_OK; type++) {
        sink->status = nav_world_list(world, type, &list);
        for (size_t i = 0; i < list.count; i++)
            save_overlay(list.items[i], sink);
    }
    nav_free(list.items);
}

static nav_status load_overlay(nav_world *world, nav_source *source, nav_point_list *points)
{
    static const size_t fewest_points[] = {
        [NAV_SHAPE_POINT] = 1,   [NAV_SHAPE_SEGMENT] = 2, [NAV_SHAPE_BOX] = 4, [NAV_SHAPE_CIRCLE] = 1,
        [NAV_SHAPE_POLYGON] = 3, [SOLID_BOX] = 2,         [SPHERE] = 1};
    char id[NAV_LONGEST_NAME + 1];
    nav_overlay model = {.type = (nav_overlay_type)nav_source_u32(source, NAV_BORDER)};
    nav_source_text(source, id, NAV_LONGEST_NAME);
    model.enabled = nav_source_u32(source, 1);
    model.directed = nav_source_u32(source, 1);
    model.area = (nav_area)nav_source_u32(source, NAV_MOST_AREAS);
    model.cost = nav_source_f64(source, -1, LARGEST);
    model.cost = model.cost < 0 ? NAN : model.cost;
    uint32_t type = nav_source_u32(source, model.type <= NAV_REGION ? SPHERE : NAV_SHAPE_POLYGON);
    double radius = nav_source_f64(source, 0, LARGEST);
    double low = nav_source_f64(source, -INFINITY, INFINITY), high = nav_source_f64(source, -INFINITY, INFINITY);
    uint32_t count = nav_source_u32(source, UINT32_MAX);
    nav_source_require(source, count >= fewest_points[model.type == NAV_LINK ? NAV_SHAPE_SEGMENT : type] &&
                                   (model.type != NAV_REGION || model.cost > 0));
    for (points->count = 0; points->count < count && source->status == NAV_OK;) {
        double at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = nav_source_f64(source, -LARGEST, LARGEST);
        if (!NAV_PUSH(points, (nav_point){at[0], at[1], at[2]}))
            return NAV_NO_MEMORY;
    }
    NAV_TRY(source->status);
    model.shape = type < SOLID_BOX
                      ? nav_shape_make((nav_shape_type)type, points->items, count, radius)
                      : nav_solid_make(type == SPHERE ? NAV_SHAPE_CIRCLE : NAV_SHAPE_BOX, points->items, count, radius);
    model.shape.low_height = low;
    model.shape.high_height = high;
    return nav_world_put(world, &model, id);
}

nav_status nav_world_load(nav_world *world, nav_source *source)
{
    nav_point_list points = {0};
    world->agent_radius = nav_source_f64(source, 0, LARGEST);
    uint32_t count = nav_source_u32(source, UINT32_MAX);
    nav_status status = source->status;
    for (uint32_t i = 0; status == NAV_OK && i < count; i++)
        status = load_overlay(world, source, &points);
    nav_free(points.items);
    return status;
}
