/* Applies a query's filter to the bricks that it touches. */
#include "engine/maps/voxel/internal.h"

#include <stdlib.h>

static const nav_tile *apply_areas_and_shapes(nav_view *view, uint32_t index)
{
    const nav_voxels *voxels = (const nav_voxels *)view->map;
    const nav_tile *brick = nav_chunks_get(&voxels->bricks, index);
    const nav_avoid_list *avoid = &view->filter->avoid;
    nav_voxel corner = nav_brick_corner(voxels, index);
    nav_bitmap closed = {0};
    const nav_terrain *terrains = nav_tile_weigh(view, brick, closed);
    for (size_t i = 0; i < avoid->count; i++)
        if (!nav_view_spend(view, nav_voxels_rasterize(voxels, &avoid->items[i].shape, false, corner, closed)))
            break;
    return nav_tile_derive(view, brick, closed, terrains);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int most(int a, int b)
{
    return a > b ? a : b;
}

static void keep_clear_of_border(const nav_voxel_view *cells, nav_voxel corner, uint64_t *closed)
{
    nav_voxel size = cells->voxels->layout.size;
    int32_t clearance = cells->clearance;
    for (int z = corner.z; z < corner.z + NAV_BRICK; z++) {
        for (int y = corner.y; y < corner.y + NAV_BRICK; y++) {
            bool whole_row = least(y, z) < clearance || least(size.y - y, size.z - z) <= clearance;
            nav_brick_mark_row(closed, 0, whole_row ? NAV_BRICK : clearance - 1 - corner.x, y, z);
            nav_brick_mark_row(closed, size.x - clearance - corner.x, NAV_BRICK, y, z);
        }
    }
}

/* `row` is where a row of 16 with these voxels blocked begins, counted from the corner of the brick. */
static size_t keep_clear_of_row(const nav_voxel_view *cells, nav_voxel row, uint32_t blocked, uint64_t *closed)
{
    int32_t clearance = cells->clearance;
    size_t effort = 1;
    for (int z = most(row.z - clearance, 0); z <= least(row.z + clearance, NAV_BRICK - 1); z++) {
        for (int y = most(row.y - clearance, 0); y <= least(row.y + clearance, NAV_BRICK - 1); y++, effort++) {
            double across = nav_max(abs(y - row.y) - 0.5, 0), up = nav_max(abs(z - row.z) - 0.5, 0);
            double along = cells->radius * cells->radius - across * across - up * up;
            if (along <= 1e-9)
                continue;
            int32_t reach = nav_cells_nearer_than(sqrt(along));
            for (uint32_t starts = blocked & ~(blocked << 1), ends = blocked & ~(blocked >> 1); starts;
                 starts &= starts - 1, ends &= ends - 1)
                nav_brick_mark_row(closed, row.x + __builtin_ctz(starts) - reach, row.x + __builtin_ctz(ends) + reach,
                                   y, z);
        }
    }
    return effort;
}

static void keep_clear_of_brick(nav_voxel_view *cells, nav_voxel corner, nav_voxel other, uint64_t *closed)
{
    uint32_t index = nav_brick_index(cells->voxels, other.x, other.y, other.z);
    const nav_tile *brick = nav_tile_cached(&cells->before_clearance, cells->view, index, apply_areas_and_shapes);
    nav_voxel size = nav_brick_size(cells->voxels, other);
    size_t effort = 4;
    for (int z = 0; z < size.z && brick->open_count < size.x * size.y * size.z; z++) {
        for (int y = 0; y < size.y; y++) {
            uint32_t blocked = (uint16_t)~nav_brick_row(brick->open, y, z);
            nav_voxel row = {other.x - corner.x, other.y + y - corner.y, other.z + z - corner.z};
            effort += blocked ? keep_clear_of_row(cells, row, blocked, closed) : 0;
        }
    }
    nav_view_spend(cells->view, effort);
}

static bool any_left(const nav_tile *brick, const uint64_t *closed)
{
    uint64_t left = 0;
    for (int word = 0; word < NAV_TILE; word++)
        left |= brick->open[word] & ~closed[word];
    return left;
}

static const nav_tile *apply_clearance(nav_view *view, uint32_t index)
{
    nav_voxel_view *cells = nav_voxel_view_of(view);
    const nav_tile *brick = nav_tile_cached(&cells->before_clearance, view, index, apply_areas_and_shapes);
    nav_voxel at = nav_brick_corner(cells->voxels, index);
    nav_bitmap closed = {0};
    keep_clear_of_border(cells, at, closed);
    double before = cells->clearance, after = before + NAV_BRICK - 1;
    nav_voxel first = nav_voxels_clamp(cells->voxels, (nav_point){at.x - before, at.y - before, at.z - before});
    nav_voxel last = nav_voxels_clamp(cells->voxels, (nav_point){at.x + after, at.y + after, at.z + after});
    for (int z = first.z & -NAV_BRICK; z <= last.z; z += NAV_BRICK)
        for (int y = first.y & -NAV_BRICK; y <= last.y && any_left(brick, closed); y += NAV_BRICK)
            for (int x = first.x & -NAV_BRICK; x <= last.x && view->status == NAV_OK; x += NAV_BRICK)
                keep_clear_of_brick(cells, at, (nav_voxel){x, y, z}, closed);
    return nav_tile_derive(view, brick, closed, brick->terrains);
}

const nav_tile *nav_voxel_filtered_brick(nav_voxel_view *cells, uint32_t index)
{
    return nav_tile_cached(&cells->bricks, cells->view, index,
                           cells->clearance ? apply_clearance : apply_areas_and_shapes);
}

nav_status nav_voxels_open_view(nav_view *view, nav_error *error)
{
    const nav_voxels *voxels = (const nav_voxels *)view->map;
    nav_voxel_view *cells = nav_arena_alloc(&view->scratch->arena, 1, sizeof *cells);
    if (!cells)
        return NAV_NO_MEMORY;
    *cells = (nav_voxel_view){.view = view, .voxels = voxels, .filtered = view->filtered};
    view->state = cells;
    if (!view->filtered)
        return NAV_OK;
    nav_voxel size = voxels->layout.size;
    /* An agent that is wider than the map fits nowhere, however much wider it is. */
    cells->radius =
        nav_min(view->filter->agent_radius / voxels->layout.cell_size, least(size.x, least(size.y, size.z)) / 2.0 + 1);
    cells->clearance = most(nav_cells_nearer_than(cells->radius), 0);
    nav_tile_cache_init(&cells->bricks, view, &voxels->bricks);
    nav_tile_cache_init(&cells->before_clearance, view, &voxels->bricks);
    return view->status;
}
