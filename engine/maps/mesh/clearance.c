/* How far a point of a flat mesh is from the nearest wall. */
#include "engine/maps/mesh/internal.h"

typedef struct {
    nav_view *view;
    nav_point point;
    double nearest;
    bool on_ground;
} wall_finder;

static double look_at_walls(void *context, nav_node node, double distance)
{
    wall_finder *found = context;
    const nav_mesh *mesh = (const nav_mesh *)found->view->map;
    const nav_polygon *polygon = nav_mesh_polygon(mesh, node);
    found->on_ground |= distance <= mesh->noise;
    for (uint32_t side = 0; side < polygon->count; side++) {
        if (nav_mesh_is_open(found->view, polygon->sides[side].beyond))
            continue;
        nav_point end = polygon->sides[nav_side_after(polygon, side)].at;
        nav_point foot = nav_nearest_on_segment(found->point, polygon->sides[side].at, end);
        found->nearest = nav_min(found->nearest, nav_distance(foot, found->point));
    }
    return found->nearest;
}

double nav_mesh_clearance(nav_view *view, nav_point point, double within)
{
    wall_finder found = {view, point, within, false};
    nav_mesh_visit_near(view, point, within, look_at_walls, &found);
    return found.on_ground ? found.nearest : 0;
}
