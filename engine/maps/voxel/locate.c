/* From points to voxels. */
#include "engine/maps/voxel/internal.h"

#include <stdlib.h>

nav_spot nav_voxels_locate(nav_view *view, nav_point point)
{
    nav_voxel_view *cells = nav_voxel_view_of(view);
    const nav_voxels *voxels = cells->voxels;
    nav_point at = nav_voxels_to_cells(voxels, point);
    nav_voxel own = nav_voxels_clamp(voxels, at);
    bool inside = fabs(at.x - own.x) <= 0.5 && fabs(at.y - own.y) <= 0.5 && fabs(at.z - own.z) <= 0.5;
    if (inside && nav_voxel_is_open(cells, own.x, own.y, own.z))
        return (nav_spot){nav_voxel_node(voxels, own.x, own.y, own.z), point};

    nav_spot spot = {NAV_NO_NODE, point};
    double allowed = nav_tolerance(point) * (1 + 1e-9);
    int around = (int)nav_min(ceil(allowed / voxels->layout.cell_size), 8), side = 2 * around + 1;
    for (int i = 0; i < side * side * side; i++) {
        nav_voxel near = {own.x - around + i % side, own.y - around + i / side % side,
                          own.z - around + i / side / side};
        nav_point face = nav_box_nearest(nav_voxels_box(voxels, near, near), point);
        if (nav_distance(face, point) < allowed && nav_voxel_is_open(cells, near.x, near.y, near.z)) {
            spot = (nav_spot){nav_voxel_node(voxels, near.x, near.y, near.z), face};
            allowed = nav_distance(face, point);
        }
    }
    return spot;
}

typedef struct {
    nav_voxel_view *cells;
    nav_point point, at; /* the same in cell coordinates */
    double radius;
    nav_visitor *visit;
    void *context;
} sweep;

/* The radius in voxels, widened so that rounding cannot hide one at exactly that distance. */
static double reach_of(const sweep *around)
{
    return around->radius / around->cells->voxels->layout.cell_size * (1 + 1e-9) + 1e-4;
}

static void visit_row(sweep *around, const nav_tile *brick, int left, int y, int z)
{
    const nav_voxels *voxels = around->cells->voxels;
    nav_point at = around->at;
    double reach = reach_of(around), across = reach * reach - (y - at.y) * (y - at.y) - (z - at.z) * (z - at.z);
    if (across < 0)
        return;
    uint64_t open =
        nav_brick_row(brick->open, y, z) & nav_bit_span((int64_t)nav_clamp(at.x - left - sqrt(across), -2, 17),
                                                        (int64_t)nav_clamp(at.x - left + sqrt(across), -2, 17));
    for (; open; open &= open - 1) {
        int x = left + __builtin_ctzll(open);
        double distance = nav_distance(nav_voxels_to_world(voxels, x, y, z), around->point);
        if (distance <= around->radius)
            around->radius = around->visit(around->context, nav_voxel_node(voxels, x, y, z), distance);
    }
}

/* The place along a brick's side that is nearest to a coordinate. */
static int nearest_in_brick(double coordinate, int32_t corner)
{
    return (int)nav_clamp(coordinate - corner + 0.5, 0, NAV_BRICK - 1);
}

static void visit_brick(sweep *around, nav_voxel corner)
{
    const nav_voxels *voxels = around->cells->voxels;
    nav_box box = nav_voxels_box(voxels, corner, nav_brick_far_corner(corner));
    if (nav_distance(nav_box_nearest(box, around->point), around->point) > around->radius)
        return;
    const nav_tile *brick = nav_voxel_view_brick(around->cells, corner.x, corner.y, corner.z);
    if (!nav_view_spend(around->cells->view, 1 + brick->open_count / 8) || brick->open_count == 0)
        return;
    /* The nearest row first, and then ever further blocks of them, so that the radius shrinks early. */
    int y = nearest_in_brick(around->at.y, corner.y), z = nearest_in_brick(around->at.z, corner.z);
    for (int layer = 0; layer < NAV_BRICK; layer++)
        if (fabs(corner.z + (z ^ layer) - around->at.z) <= reach_of(around))
            for (int row = 0; row < NAV_BRICK; row++)
                visit_row(around, brick, corner.x, corner.y + (y ^ row), corner.z + (z ^ layer));
}

/* The bricks that are `shell` away from the centre along some axis, and no further along any. */
static void visit_shell(sweep *around, nav_voxel centre, int shell)
{
    const nav_voxels *voxels = around->cells->voxels;
    int out = shell * NAV_BRICK;
    nav_voxel first = nav_voxels_clamp(voxels, (nav_point){centre.x - out, centre.y - out, centre.z - out});
    nav_voxel last = nav_voxels_clamp(voxels, (nav_point){centre.x + out, centre.y + out, centre.z + out});
    for (int z = first.z; z <= last.z; z += NAV_BRICK) {
        for (int y = first.y; y <= last.y && nav_view_spend(around->cells->view, 1); y += NAV_BRICK) {
            bool on_face = abs(y - centre.y) == out || abs(z - centre.z) == out;
            for (int x = on_face ? first.x : centre.x - out; x <= last.x; x += on_face ? NAV_BRICK : 2 * out)
                visit_brick(around, (nav_voxel){x, y, z});
        }
    }
}

void nav_voxels_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    const nav_voxels *voxels = (const nav_voxels *)view->map;
    sweep around = {nav_voxel_view_of(view), point, nav_voxels_to_cells(voxels, point), radius, visit, context};
    nav_voxel centre = nav_voxels_clamp(voxels, around.at), size = voxels->layout.size;
    centre = (nav_voxel){centre.x & -NAV_BRICK, centre.y & -NAV_BRICK, centre.z & -NAV_BRICK};
    double longest = nav_max(size.x, nav_max(size.y, size.z));
    for (int shell = 0; (shell - 1.0) * NAV_BRICK <= nav_min(reach_of(&around), longest) && view->status == NAV_OK;
         shell++)
        visit_shell(&around, centre, shell);
}
