#include "engine/tables/field/lattice/lattice.h"

bool nav_is_lattice(const nav_map *map)
{
    return nav_tile_map_of(map);
}

nav_lattice nav_lattice_of(nav_view *view)
{
    const nav_tile_map *map = nav_tile_map_of(view->map);
    return (nav_lattice){
        .axes = map->map.dimensions,
        .size = {{map->layout.width, map->layout.height, map->layout.depth}},
        .origin = map->layout.origin,
        .cell_size = map->layout.cell_size,
        .max_cost = map->map.max_cost,
        .one_cost = view->one_cost,
        .has_walls = map->has_walls,
        .clearance = nav_tile_view_of(view)->clearance,
        .shift = map->shift,
        .row_shift = map->row_shift,
        .layer_shift = map->layer_shift,
        .tiles = &map->tiles,
    };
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
