/* From points to polygons. */
#include "engine/maps/mesh/cones.h"
#include "engine/maps/mesh/internal.h"

nav_point nav_polygon_nearest(const nav_polygon *polygon, nav_point point)
{
    nav_point nearest = point;
    double least = INFINITY;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point from = polygon->sides[side].at, to = polygon->sides[nav_side_after(polygon, side)].at;
        if (nav_cross(nav_minus(to, from), nav_minus(point, from)) >= 0 && !nav_same_point(from, to))
            continue;
        nav_point candidate = nav_nearest_on_segment(point, from, to);
        if (nav_distance(candidate, point) < least) {
            least = nav_distance(candidate, point);
            nearest = candidate;
        }
    }
    return nearest;
}

typedef struct {
    nav_view *view;
    nav_point point;
    double radius;
    nav_visitor *visit;
    void *context;
} sweep;

static void visit_tile(void *context, uint32_t index)
{
    sweep *around = context;
    const nav_mesh *mesh = (const nav_mesh *)around->view->map;
    const nav_mesh_tile *tile = nav_tile_at(&mesh->tiles, index);
    nav_rect at = nav_rect_between(around->point, around->point), reach = nav_rect_grown(at, around->radius);
    for (uint32_t place = 0; place < tile->count; place++) {
        const nav_polygon *polygon = &tile->polygons[place];
        if (!nav_rects_touch(polygon->bounds, reach) || nav_polygon_cost(around->view, polygon) == INFINITY)
            continue;
        double distance = nav_distance(nav_polygon_nearest(polygon, around->point), around->point);
        if (distance <= around->radius) {
            around->radius = around->visit(around->context, index << mesh->tile_shift | place, distance);
            reach = nav_rect_grown(at, around->radius);
        }
    }
    if (!nav_view_spend(around->view, tile->count / 4))
        around->radius = -1;
}

void nav_mesh_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    sweep around = {view, point, radius, visit, context};
    nav_box_tree_visit(((const nav_mesh *)view->map)->tile_tree, nav_rect_between(point, point), &around.radius,
                       visit_tile, &around);
}

nav_spot nav_mesh_locate(nav_view *view, nav_point point)
{
    return nav_view_nearest(view, point, nav_tolerance(point));
}

nav_status nav_mesh_fan(nav_view *view, nav_spot spot, nav_nodes *fan)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    fan->count = 0;
    if (!NAV_PUSH(fan, spot.node))
        return NAV_NO_MEMORY;
    for (size_t next = 0; next < fan->count; next++) {
        const nav_polygon *polygon = nav_mesh_polygon(mesh, fan->items[next]);
        for (uint32_t side = 0; side < polygon->count; side++) {
            nav_node beyond = polygon->sides[side].beyond;
            nav_point from = nav_minus(polygon->sides[side].at, spot.point),
                      to = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, spot.point);
            if (beyond == NAV_NO_NODE || !nav_side_holds_eye(from, to, mesh->noise) || !nav_mesh_is_open(view, beyond))
                continue;
            size_t known = 0;
            while (known < fan->count && fan->items[known] != beyond)
                known++;
            view->scratch->effort += known;
            if (known == fan->count && !NAV_PUSH(fan, beyond))
                return NAV_NO_MEMORY;
        }
    }
    return NAV_OK;
}
