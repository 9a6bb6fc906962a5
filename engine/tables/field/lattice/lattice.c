#include "engine/tables/field/lattice/lattice.h"

#include "engine/maps/grid/grid_view.h"
#include "engine/maps/voxel/voxel_view.h"

static const nav_tile *filtered_grid_tile(nav_view *view, uint32_t index)
{
    return nav_grid_view_tile_at(nav_grid_view_of(view), index);
}

static const nav_tile *filtered_brick(nav_view *view, uint32_t index)
{
    return nav_voxel_view_brick_at(nav_voxel_view_of(view), index);
}

static nav_lattice of_grid(const nav_grid_view *cells)
{
    const nav_grid *grid = cells->grid;
    return (nav_lattice){
        .axes = 2,
        .size = {{grid->layout.width, grid->layout.height, 1}},
        .origin = grid->layout.origin,
        .cell_size = grid->layout.cell_size,
        .max_cost = grid->max_cost,
        .one_cost = cells->one_cost,
        .has_walls = grid->has_walls,
        .clearance = cells->clearance,
        .shift = NAV_TILE_SHIFT,
        .row_shift = grid->tile_row_shift,
        .layer_shift = 31, /* past any tile's index */
        .tiles = &grid->tiles,
        .filtered_tile = filtered_grid_tile,
    };
}

static nav_lattice of_voxels(const nav_voxel_view *cells)
{
    const nav_voxels *voxels = cells->voxels;
    return (nav_lattice){
        .axes = 3,
        .size = {{voxels->layout.size.x, voxels->layout.size.y, voxels->layout.size.z}},
        .origin = voxels->layout.origin,
        .cell_size = voxels->layout.cell_size,
        .max_cost = voxels->max_cost,
        .one_cost = voxels->max_cost == voxels->map.min_cost && !cells->view->area_factors,
        .clearance = cells->clearance,
        .shift = NAV_BRICK_SHIFT,
        .row_shift = voxels->row_shift,
        .layer_shift = voxels->layer_shift,
        .tiles = &voxels->bricks,
        .filtered_tile = filtered_brick,
    };
}

bool nav_is_lattice(const nav_map *map)
{
    return nav_grid_of(map) || nav_voxels_of(map);
}

nav_lattice nav_lattice_of(nav_view *view)
{
    return nav_grid_of(view->map) ? of_grid(nav_grid_view_of(view)) : of_voxels(nav_voxel_view_of(view));
}

nav_site nav_lattice_tile_size(const nav_lattice *lattice, uint32_t index)
{
    nav_site corner = nav_lattice_site(lattice, index * NAV_TILE_CELLS), size;
    for (int axis = 0; axis < 3; axis++) {
        int32_t left = lattice->size.along[axis] - corner.along[axis];
        size.along[axis] = left < nav_lattice_side(lattice) ? left : nav_lattice_side(lattice);
    }
    return size;
}

static nav_site nearest_site(const nav_lattice *lattice, nav_point at, double shift)
{
    return (nav_site){{(int32_t)nav_clamp(at.x + shift + 0.5, 0, lattice->size.x - 1),
                       (int32_t)nav_clamp(at.y + shift + 0.5, 0, lattice->size.y - 1),
                       (int32_t)nav_clamp(at.z + shift + 0.5, 0, lattice->size.z - 1)}};
}

nav_window nav_lattice_window(const nav_lattice *lattice, nav_box cells, double margin)
{
    return (nav_window){nearest_site(lattice, cells.low, -margin), nearest_site(lattice, cells.high, margin)};
}

nav_window nav_lattice_tile_window(const nav_lattice *lattice, nav_box cells, double margin)
{
    nav_window window = nav_lattice_window(lattice, cells, margin);
    for (int axis = 0; axis < 3; axis++) {
        window.low.along[axis] &= -nav_lattice_side(lattice);
        window.high.along[axis] |= nav_lattice_side(lattice) - 1;
    }
    return (nav_window){window.low, nearest_site(lattice, nav_site_point(window.high), 0)};
}
