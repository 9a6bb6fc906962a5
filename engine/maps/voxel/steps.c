#include "engine/maps/voxel/steps.h"

#include "engine/maps/voxel/internal.h"

#define LENGTH(axes) ((axes) == 3 ? 1.7320508075688772 : (axes) == 2 ? M_SQRT2 : (axes))
#define STEP(x, y, z)                                                                                    \
    {                                                                                                    \
        x, y, z, (z)*NAV_BRICK_LAYER + (y)*NAV_BRICK + (x), LENGTH(((x) != 0) + ((y) != 0) + ((z) != 0)) \
    }
#define ROW(y, z) STEP(-1, y, z), STEP(0, y, z), STEP(1, y, z)
#define LAYER(z) ROW(-1, z), ROW(0, z), ROW(1, z)

const nav_voxel_step nav_voxel_steps[27] = {LAYER(-1), LAYER(0), LAYER(1)};

static uint32_t surroundings_at_face(nav_tile_view *cells, nav_node node)
{
    nav_voxel at = nav_voxel_of(cells->map, node);
    int column = at.x % NAV_BRICK, beyond = column == 0 ? -1 : column == NAV_BRICK - 1;
    uint32_t open = 0;
    for (int row = 0; row < 9; row++) {
        int y = at.y - 1 + row % 3, z = at.z - 1 + row / 3;
        uint32_t three = nav_brick_row(nav_voxel_view_brick(cells, at.x, y, z)->open, y, z) << 1 >> column & 7;
        if (beyond)
            three |= (uint32_t)nav_voxel_is_open(cells, at.x + beyond, y, z) << (1 + beyond);
        open |= three << 3 * row;
    }
    return open;
}

uint32_t nav_voxel_surroundings(nav_tile_view *cells, nav_node node)
{
    if (!nav_is_inside_brick(node))
        return surroundings_at_face(cells, node);
    const nav_tile *brick = nav_view_tile(cells, node / NAV_TILE_CELLS);
    if (brick->open_count == NAV_TILE_CELLS)
        return NAV_ALL_STEPS | 1 << NAV_NO_STEP;
    uint32_t open = 0;
    for (size_t row = 0; row < 9; row++) {
        unsigned first = node % NAV_TILE_CELLS + nav_voxel_steps[3 * row].in_brick;
        open |= (uint32_t)(brick->open[first / NAV_TILE] >> first % NAV_TILE & 7) << 3 * row;
    }
    return open;
}

nav_arcs nav_voxels_arcs(nav_view *view, nav_node node)
{
    nav_tile_view *cells = nav_tile_view_of(view);
    const nav_voxels *voxels = cells->map;
    const nav_tile *brick = nav_view_tile(cells, node / NAV_TILE_CELLS);
    uint32_t open = nav_open_steps(nav_voxel_surroundings(cells, node));
    open &= voxels->layout.moves == 6 ? NAV_STRAIGHT_STEPS : NAV_ALL_STEPS;
    double half = voxels->layout.cell_size / 2, here = nav_tile_terrain(brick, node % NAV_TILE_CELLS)->cost;
    nav_voxel at = nav_voxel_of(voxels, node);
    bool inside = nav_is_inside_brick(node);
    size_t count = 0;
    for (; open; open &= open - 1) {
        const nav_voxel_step *step = &nav_voxel_steps[__builtin_ctz(open)];
        nav_node to = inside ? node + (nav_node)step->in_brick
                             : nav_voxel_node(voxels, at.x + step->x, at.y + step->y, at.z + step->z);
        const nav_tile *there = inside ? brick : nav_view_tile(cells, to / NAV_TILE_CELLS);
        cells->arcs[count++] =
            (nav_arc){half * step->length * (here + nav_tile_terrain(there, to % NAV_TILE_CELLS)->cost), to};
    }
    return (nav_arcs){cells->arcs, count};
}
