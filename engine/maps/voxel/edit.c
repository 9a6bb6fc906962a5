/* Edits of a voxel map. */
#include "engine/maps/tiles/easels.h"
#include "engine/maps/voxel/internal.h"

nav_status nav_voxels_begin_draft(nav_draft *draft)
{
    const nav_voxels *base = (const nav_voxels *)draft->base;
    nav_voxels *voxels = nav_alloc_zeroed(1, sizeof *voxels);
    if (!voxels)
        return NAV_NO_MEMORY;
    draft->map = &voxels->map;
    NAV_TRY(nav_map_init_copy(&voxels->map, &base->map));
    voxels->layout = base->layout;
    voxels->row_shift = base->row_shift;
    voxels->layer_shift = base->layer_shift;
    draft->state = nav_easels_create(&voxels->bricks, nav_brick_pack, draft->scratch);
    /* The world is laid on the ground again at the end. */
    return draft->state ? nav_chunks_copy(&voxels->bricks, nav_voxels_ground(base)) : NAV_NO_MEMORY;
}

static void note_change(nav_draft *draft, nav_voxel low, nav_voxel high)
{
    nav_box box = nav_voxels_box((const nav_voxels *)draft->map, low, high);
    nav_box_include(&draft->changed, box.low);
    nav_box_include(&draft->changed, box.high);
}

static nav_voxel voxel_at(nav_cells cells, size_t i)
{
    return (nav_voxel){cells.items[i].x, cells.items[i].y, cells.z[i]};
}

/* How many voxels from `start` on, up to `end`, lie in one brick. */
static int32_t stretch(int32_t start, int32_t end)
{
    return ((start | (NAV_BRICK - 1)) < end ? start | (NAV_BRICK - 1) : end) - start + 1;
}

static nav_status paint_in_brick(const nav_voxels *voxels, nav_brush *brush, nav_voxel low, nav_voxel high)
{
    nav_voxel size = {stretch(low.x, high.x), stretch(low.y, high.y), stretch(low.z, high.z)};
    if (size.x * size.y * size.z == NAV_TILE_CELLS)
        return nav_brush_cover(brush, nav_brick_index(voxels, low.x, low.y, low.z));
    for (int32_t z = low.z; z < low.z + size.z; z++)
        for (int32_t y = low.y; y < low.y + size.y; y++)
            NAV_TRY(nav_brush_stroke(brush, nav_voxel_node(voxels, low.x, y, z), (unsigned)size.x));
    return NAV_OK;
}

static nav_status paint_box(nav_draft *draft, nav_brush *brush, nav_voxel low, nav_voxel high)
{
    note_change(draft, low, high);
    for (int32_t z = low.z; z <= high.z; z += stretch(z, high.z))
        for (int32_t y = low.y; y <= high.y; y += stretch(y, high.y))
            for (int32_t x = low.x; x <= high.x; x += stretch(x, high.x))
                NAV_TRY(paint_in_brick((const nav_voxels *)draft->map, brush, (nav_voxel){x, y, z}, high));
    return NAV_OK;
}

static nav_status paint_cells(nav_draft *draft, nav_brush *brush, nav_cells cells)
{
    nav_nodes *nodes = &draft->scratch->stack;
    if (!NAV_RESERVE(nodes, cells.count + 1))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < cells.count; i++) {
        nav_voxel at = voxel_at(cells, i);
        nodes->items[i] = nav_voxel_node((const nav_voxels *)draft->map, at.x, at.y, at.z);
        note_change(draft, at, at);
    }
    return nav_brush_dot(brush, nodes->items, cells.count);
}

nav_status nav_voxels_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    nav_voxel size = ((const nav_voxels *)draft->map)->layout.size;
    nav_brush brush;
    NAV_TRY(nav_brush_init(&brush, draft, edit, (int32_t[]){size.x, size.y, size.z}, error));
    nav_status status = edit->rect.items ? paint_box(draft, &brush, voxel_at(edit->rect, 0), voxel_at(edit->rect, 1))
                                         : paint_cells(draft, &brush, edit->cells);
    nav_brush_finish(&brush);
    return status;
}

/* A client is told of whole voxels. A flat box on the face between two belongs to the second. */
static void widen_change(nav_draft *draft)
{
    const nav_voxels *voxels = (const nav_voxels *)draft->map;
    nav_point low = nav_voxels_to_cells(voxels, draft->changed.low),
              high = nav_voxels_to_cells(voxels, draft->changed.high);
    note_change(draft, nav_voxels_clamp(voxels, nav_minus(low, (nav_point){-1e-9, -1e-9, -1e-9})),
                nav_voxels_clamp(voxels, high));
}

nav_status nav_voxels_seal_draft(nav_draft *draft)
{
    NAV_TRY(nav_easels_pack_all(draft->state));
    if (!nav_world_is_empty(&draft->map->world))
        NAV_TRY(nav_voxels_lay_world(draft));
    if (draft->touched.count)
        widen_change(draft);
    return nav_voxels_seal((nav_voxels *)draft->map, (const nav_voxels *)draft->base);
}
