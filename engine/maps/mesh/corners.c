/* Marks the corners that a path can bend round, or at which the terrain changes. */
#include "engine/maps/mesh/internal.h"

static double angle_at(const nav_polygon *polygon, uint32_t side)
{
    nav_point out = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, polygon->sides[side].at);
    nav_point back = nav_minus(polygon->sides[nav_side_before(polygon, side)].at, polygon->sides[side].at);
    return atan2(fabs(nav_cross(out, back)), nav_dot(out, back));
}

/*
 * Goes round the corner where a side starts, over it or over the side before. True if a wall ends the walk. On a 3D
 * mesh it adds the angles of the other polygons on the way to *angle.
 */
static bool find_wall(const nav_mesh *mesh, nav_node start, uint32_t side, bool backwards, nav_point *wall,
                      nav_side *corner, double *angle)
{
    const nav_polygon *own = nav_mesh_polygon(mesh, start), *polygon = own;
    nav_node node = start;
    for (int steps = 0; steps < NAV_LARGEST_FAN; steps++) {
        uint32_t crossed = backwards ? nav_side_before(polygon, side) : side;
        nav_node beyond = polygon->sides[crossed].beyond;
        const nav_polygon *next = beyond == NAV_NO_NODE ? NULL : nav_mesh_polygon(mesh, beyond);
        uint32_t twin = next ? nav_side_towards(next, node) : 0;
        if (!next || twin == next->count) {
            *wall = nav_minus(polygon->sides[backwards ? crossed : nav_side_after(polygon, crossed)].at, corner->at);
            return true;
        }
        if (beyond == start)
            break;
        if (next->cost != own->cost || next->area != own->area)
            corner->corner |= NAV_CORNER_MIXED;
        side = backwards ? twin : nav_side_after(next, twin);
        node = beyond;
        polygon = next;
        *angle += mesh->up == NAV_FLAT ? 0 : angle_at(polygon, side);
    }
    return false;
}

static void mark_corner(const nav_mesh *mesh, nav_node node, uint32_t side)
{
    nav_side *corner = (nav_side *)&nav_mesh_polygon(mesh, node)->sides[side];
    nav_point first, last; /* the open ground runs counter-clockwise from the one to the other */
    double angle = 0;
    if (!find_wall(mesh, node, side, false, &first, corner, &angle) ||
        !find_wall(mesh, node, side, true, &last, corner, &angle))
        return;
    if (angle > 0 && angle + angle_at(nav_mesh_polygon(mesh, node), side) > 2 * M_PI - 1e-3) {
        corner->corner |= NAV_CORNER_REFLEX | NAV_CORNER_WINDING;
        return;
    }
    /* A straight wall that has been cut in two is bent by the rounding, which makes no corner. */
    double bend = nav_cross(first, last), rounding = 0.125 * mesh->noise * nav_distance(first, last);
    if (fabs(bend) <= rounding && nav_dot(first, last) < 0)
        corner->corner |= NAV_CORNER_STRAIGHT;
    if (bend >= -rounding)
        return;
    double doubt =
        mesh->noise / sqrt(nav_min(nav_dot(first, first), nav_dot(last, last))); /* in a short wall's direction */
    first = nav_unit(first);
    last = nav_unit(last);
    nav_point across = nav_minus(first, last), sum = {first.x + last.x, first.y + last.y, 0};
    nav_point inward = nav_unit(nav_dot(first, last) > 0 ? sum : (nav_point){across.y, -across.x, 0});
    corner->corner |= NAV_CORNER_REFLEX;
    corner->inward_x = (float)inward.x;
    corner->inward_y = (float)inward.y;
    corner->spread = (float)(sqrt(nav_dot(across, across)) / 2 - doubt - 1e-6);
}

void nav_mesh_mark_corners(nav_mesh *mesh, uint32_t index)
{
    const nav_mesh_tile *tile = nav_tile_at(&mesh->tiles, index);
    for (uint32_t place = 0; place < tile->count; place++)
        for (uint32_t side = 0; side < tile->polygons[place].count; side++)
            mark_corner(mesh, index << mesh->tile_shift | place, side);
}
