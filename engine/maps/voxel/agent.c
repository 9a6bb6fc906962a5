/* The voxels that are too near to a blocked one for a query's agent_radius. */
#include "engine/maps/voxel/internal.h"

#include <stdlib.h>

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int most(int a, int b)
{
    return a > b ? a : b;
}

static void keep_clear_of_border(const nav_tile_view *cells, nav_voxel corner, uint64_t *closed)
{
    nav_voxel size = cells->map->layout.size;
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
static size_t keep_clear_of_row(const nav_tile_view *cells, nav_voxel row, uint32_t blocked, uint64_t *closed)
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

static void keep_clear_of_brick(nav_tile_view *cells, nav_voxel corner, nav_voxel other, uint64_t *closed)
{
    uint32_t index = nav_brick_index(cells->map, other.x, other.y, other.z);
    const nav_tile *brick = nav_tile_before_clearance(cells, index);
    nav_voxel size = nav_tile_size(cells->map, other);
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

void nav_voxels_keep_clear(nav_tile_view *cells, nav_voxel corner, uint64_t *closed)
{
    const nav_tile *brick = nav_tile_before_clearance(cells, nav_tile_index(cells->map, corner));
    keep_clear_of_border(cells, corner, closed);
    double before = cells->clearance, after = before + NAV_BRICK - 1;
    nav_voxel first =
        nav_nearest_cell(cells->map, (nav_point){corner.x - before, corner.y - before, corner.z - before});
    nav_voxel last = nav_nearest_cell(cells->map, (nav_point){corner.x + after, corner.y + after, corner.z + after});
    for (int z = first.z & -NAV_BRICK; z <= last.z; z += NAV_BRICK)
        for (int y = first.y & -NAV_BRICK; y <= last.y && any_left(brick, closed); y += NAV_BRICK)
            for (int x = first.x & -NAV_BRICK; x <= last.x && cells->view->status == NAV_OK; x += NAV_BRICK)
                keep_clear_of_brick(cells, corner, (nav_voxel){x, y, z}, closed);
}
