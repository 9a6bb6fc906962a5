/* Edits of a mesh or quadtree. They change its world; seal.c brings the polygons into line. */
#include "engine/maps/mesh/internal.h"

/* By the ground as it was given: an end under an obstacle may be freed later, but one off the ground is a mistake. */
static bool is_on_ground(const nav_mesh *mesh, nav_point point)
{
    const nav_overlay *border = mesh->map.world.border;
    if (border)
        return nav_distance(nav_shape_nearest(&border->shape, point), point) <= nav_tolerance(point);
    nav_mesh bare = {.map.kind = &nav_mesh_kind,
                     .up = mesh->up,
                     .tile_shift = mesh->tile_shift,
                     .tile_tree = mesh->tile_tree,
                     .tiles = mesh->ground};
    while (1U << bare.tile_shift < NAV_POLYGONS_PER_TILE)
        bare.tile_shift++;
    nav_scratch scratch = {0};
    nav_view view = {.map = &bare.map, .scratch = &scratch, .snap_height = NAV_SNAP_HEIGHT};
    return mesh->tile_tree && nav_mesh_locate(&view, point).node != NAV_NO_NODE;
}

/* A shape is drawn in the plan, so it takes the mesh to say what heights it changes. */
static void note_change(nav_draft *draft, const nav_overlay *overlay)
{
    const nav_mesh *mesh = (const nav_mesh *)draft->map;
    if (overlay->type == NAV_LINK) {
        nav_box_include(&draft->changed, overlay->shape.points[0]);
        nav_box_include(&draft->changed, overlay->shape.points[1]);
        return;
    }
    nav_box box = nav_overlay_box(&mesh->map.world, overlay);
    if (mesh->up != NAV_FLAT) {
        double lowest = nav_mesh_turn(mesh, mesh->map.bounds.low).z,
               highest = nav_mesh_turn(mesh, mesh->map.bounds.high).z;
        box.low.z = nav_clamp(overlay->shape.low_height, lowest, highest);
        box.high.z = nav_clamp(overlay->shape.high_height, lowest, highest);
    }
    nav_box_include_box(&draft->changed, (nav_box){nav_mesh_turn(mesh, box.low), nav_mesh_turn(mesh, box.high)});
}

nav_status nav_mesh_edit_overlay(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    return nav_edit_world(draft, edit, note_change, error);
}

nav_status nav_mesh_edit_link(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    for (int end = 0; end < 2; end++)
        if (edit->ends[end].dimensions == draft->map->dimensions &&
            !is_on_ground((const nav_mesh *)draft->map, edit->ends[end].point))
            return NAV_FAIL_AT(error, end ? "to" : "from", NAV_INVALID,
                               "is not on the mesh; \"nearest\" finds a point that is");
    return nav_mesh_edit_overlay(draft, edit, error);
}
