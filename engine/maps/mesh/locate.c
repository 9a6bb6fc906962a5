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

/* The point and the result have their height in z. */
static nav_point nearest_in_space(const nav_polygon *polygon, nav_point point)
{
    double above = point.z - nav_polygon_height(polygon, point), rise_x = polygon->rise_x, rise_y = polygon->rise_y;
    double share = above / (1 + rise_x * rise_x + rise_y * rise_y), least = INFINITY;
    nav_point foot = {point.x + share * rise_x, point.y + share * rise_y, 0}, nearest = foot;
    nearest.z = nav_polygon_height(polygon, foot);
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point from = polygon->sides[side].at, to = polygon->sides[nav_side_after(polygon, side)].at;
        if (nav_cross(nav_minus(to, from), nav_minus(foot, from)) >= 0 && !nav_same_point(from, to))
            continue;
        from.z = nav_polygon_height(polygon, from);
        to.z = nav_polygon_height(polygon, to);
        nav_point candidate = nav_nearest_on_segment(point, from, to);
        if (nav_distance(candidate, point) < least) {
            least = nav_distance(candidate, point);
            nearest = candidate;
        }
    }
    return nearest;
}

nav_point nav_mesh_nearest_point(const nav_map *map, nav_node node, nav_point point)
{
    const nav_mesh *mesh = (const nav_mesh *)map;
    const nav_polygon *polygon = nav_mesh_polygon(mesh, node);
    return mesh->up == NAV_FLAT ? nav_polygon_nearest(polygon, point)
                                : nav_mesh_turn(mesh, nearest_in_space(polygon, nav_mesh_turn(mesh, point)));
}

nav_status nav_polygon_ring(const nav_mesh *mesh, const nav_polygon *polygon, nav_point_list *ring)
{
    if (!NAV_RESERVE(ring, polygon->count))
        return NAV_NO_MEMORY;
    for (ring->count = 0; ring->count < polygon->count; ring->count++)
        ring->items[ring->count] = nav_mesh_lift(mesh, polygon, polygon->sides[ring->count].at);
    return NAV_OK;
}

typedef struct {
    nav_view *view;
    bool in_space;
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
        if (place % NAV_POLYGONS_PER_GROUP == 0 &&
            !nav_rects_touch(tile->group_bounds[place / NAV_POLYGONS_PER_GROUP], reach)) {
            place += NAV_POLYGONS_PER_GROUP - 1;
            continue;
        }
        const nav_polygon *polygon = &tile->polygons[place];
        if (!nav_rects_touch(polygon->bounds, reach) || nav_polygon_cost(around->view, polygon) == INFINITY)
            continue;
        double distance = nav_distance(around->in_space ? nearest_in_space(polygon, around->point)
                                                        : nav_polygon_nearest(polygon, around->point),
                                       around->point);
        if (distance <= around->radius) {
            around->radius = around->visit(around->context, index << mesh->tile_shift | place, distance);
            reach = nav_rect_grown(at, around->radius);
        }
    }
    if (!nav_view_spend(around->view, tile->count / 4))
        around->radius = -1;
}

static void sweep_tiles(sweep around)
{
    nav_box_tree_visit(((const nav_mesh *)around.view->map)->tile_tree, nav_rect_between(around.point, around.point),
                       &around.radius, visit_tile, &around);
}

void nav_mesh_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    sweep_tiles((sweep){view, mesh->up != NAV_FLAT, nav_mesh_turn(mesh, point), radius, visit, context});
}

void nav_mesh_visit_plan(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    sweep_tiles((sweep){view, false, point, radius, visit, context});
}

typedef struct {
    const nav_mesh *mesh;
    nav_point point; /* with the height in z */
    double reach, height, weight;
    nav_spot best;
    double least;
} floor_search;

static double keep_nearest_floor(void *context, nav_node node, double aside)
{
    floor_search *search = context;
    const nav_polygon *polygon = nav_mesh_polygon(search->mesh, node);
    nav_point at = aside > 0 ? nav_polygon_nearest(polygon, nav_flat(search->point)) : nav_flat(search->point);
    double gap = fabs(nav_polygon_height(polygon, at) - search->point.z), distance = gap + search->weight * aside;
    if (gap <= search->height &&
        (distance < search->least || (distance == search->least && node < search->best.node))) {
        search->best = (nav_spot){node, nav_mesh_lift(search->mesh, polygon, at)};
        search->least = distance;
    }
    return nav_min(search->reach, search->least / search->weight);
}

nav_spot nav_mesh_find_floor(nav_view *view, nav_point point, double reach, double weight)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    floor_search search = {mesh,   nav_mesh_turn(mesh, point), reach,   view->snap_height + nav_tolerance(point),
                           weight, {NAV_NO_NODE, point},       INFINITY};
    nav_mesh_visit_plan(view, nav_flat(search.point), reach, keep_nearest_floor, &search);
    return search.best;
}

/*
 * A corner that has been rounded is the corner again. From just beside one, a ray through it has no sure direction, and
 * sight would bend into the wall.
 */
static nav_spot onto_corner(const nav_mesh *mesh, nav_spot spot)
{
    const nav_polygon *polygon = nav_mesh_polygon(mesh, spot.node);
    nav_point at = nav_mesh_plan(mesh, spot.point);
    double reach = nav_clamp(1e4 * mesh->noise, 1e-6, nav_tolerance(at)), least = reach * reach;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point apart = nav_minus(polygon->sides[side].at, at);
        if (nav_dot(apart, apart) <= least) {
            least = nav_dot(apart, apart);
            spot.point = nav_mesh_lift(mesh, polygon, polygon->sides[side].at);
        }
    }
    return spot;
}

nav_spot nav_mesh_locate(nav_view *view, nav_point point)
{
    /* Steeper than any slope, so that a point above one is put straight down, and not on the polygon uphill. */
    enum { ASIDE = 16 };
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    nav_spot spot = mesh->up == NAV_FLAT ? nav_view_nearest(view, point, nav_tolerance(point))
                                         : nav_mesh_find_floor(view, point, nav_tolerance(point), ASIDE);
    return spot.node == NAV_NO_NODE ? spot : onto_corner(mesh, spot);
}

nav_spot nav_mesh_snap_aside(nav_view *view, nav_point point, double snap)
{
    return ((const nav_mesh *)view->map)->up == NAV_FLAT ? (nav_spot){NAV_NO_NODE, point}
                                                         : nav_mesh_find_floor(view, point, snap, 1);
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
