/* From points to cells. */
#include <stdlib.h>

#include "engine/maps/tiles/internal.h"

bool nav_cell_is_walkable(nav_view *view, nav_node node)
{
    return nav_tile_is_open(nav_view_tile(nav_tile_view_of(view), node / NAV_TILE_CELLS), node % NAV_TILE_CELLS);
}

nav_node nav_next_cell(nav_view *view, nav_node node)
{
    nav_tile_view *cells = nav_tile_view_of(view);
    while (node < view->map->node_limit) {
        uint32_t index = node / NAV_TILE_CELLS;
        const nav_tile *tile =
            nav_chunks_get(&cells->map->tiles, index) ? nav_view_tile(cells, index) : &nav_solid_tile;
        uint64_t ahead = tile->open[node / NAV_TILE % NAV_TILE] >> node % NAV_TILE;
        if (ahead)
            return node + (nav_node)__builtin_ctzll(ahead);
        node = (node | ((tile->open_count ? NAV_TILE : NAV_TILE_CELLS) - 1)) + 1;
    }
    return NAV_NO_NODE;
}

/* The nearest open cell whose edge is within the tolerance of a point. */
static nav_spot find_open_edge(nav_view *view, nav_point point, nav_voxel own)
{
    const nav_tile_map *map = (const nav_tile_map *)view->map;
    nav_spot spot = {NAV_NO_NODE, point};
    double allowed = nav_tolerance(point) * (1 + 1e-9);
    int around = (int)nav_min(ceil(allowed / map->layout.cell_size), 8), up = map->map.dimensions == 3 ? around : 0;
    for (int z = own.z - up; z <= own.z + up; z++) {
        for (int y = own.y - around; y <= own.y + around; y++) {
            for (int x = own.x - around; x <= own.x + around; x++) {
                nav_voxel near = {x, y, z};
                nav_point edge = nav_box_nearest(nav_cells_box(map, near, near), point);
                if (nav_distance(edge, point) < allowed && nav_holds_cell(map, near) &&
                    nav_cell_is_walkable(view, nav_cell_node(map, near))) {
                    spot = (nav_spot){nav_cell_node(map, near), edge};
                    allowed = nav_distance(edge, point);
                }
            }
        }
    }
    return spot;
}

nav_spot nav_locate_cell(nav_view *view, nav_point point)
{
    const nav_tile_map *map = (const nav_tile_map *)view->map;
    nav_point at = nav_world_to_cells(map, point);
    nav_voxel own = nav_nearest_cell(map, at);
    nav_node node = nav_cell_node(map, own);
    bool inside = fabs(at.x - own.x) <= 0.5 && fabs(at.y - own.y) <= 0.5 && fabs(at.z - own.z) <= 0.5;
    return inside && nav_cell_is_walkable(view, node) ? (nav_spot){node, point} : find_open_edge(view, point, own);
}

bool nav_strikes_cells(nav_view *view, nav_point hit, nav_point target)
{
    double left = nav_distance(hit, target), step = view->map->spacing / 4;
    for (size_t i = 1; (double)i * step < left && nav_view_spend(view, 4); i++)
        if (nav_locate_cell(view, nav_between(hit, target, (double)i * step / left)).node != NAV_NO_NODE)
            return false;
    return true;
}

typedef struct {
    nav_tile_view *cells;
    nav_point point, at; /* the same in cell coordinates */
    double radius;
    nav_visitor *visit;
    void *context;
} sweep;

/* The radius in cells, widened so that rounding cannot hide one at exactly that distance. */
static double reach_of(const sweep *around)
{
    return around->radius / around->cells->map->layout.cell_size * (1 + 1e-9) + 1e-4;
}

/* `start` is the row's first cell in the tile. */
static void visit_row(sweep *around, const nav_tile *tile, nav_voxel start)
{
    const nav_tile_map *map = around->cells->map;
    nav_point off = nav_minus(around->at, (nav_point){start.x, start.y, start.z});
    double reach = reach_of(around), squared = reach * reach - off.y * off.y - off.z * off.z;
    if (squared < 0)
        return;
    nav_node first = nav_cell_node(map, start);
    double last = (1 << map->shift) - 1;
    uint64_t open = tile->open[first / NAV_TILE % NAV_TILE] >> first % NAV_TILE &
                    nav_bit_span((int64_t)nav_clamp(off.x - sqrt(squared), 0, last + 1),
                                 (int64_t)nav_clamp(off.x + sqrt(squared), -1, last));
    for (; open; open &= open - 1) {
        int x = __builtin_ctzll(open);
        double distance = nav_distance(nav_cells_to_world(map, start.x + x, start.y, start.z), around->point);
        if (distance <= around->radius)
            around->radius = around->visit(around->context, first + (nav_node)x, distance);
    }
}

/* 0, 1, -1, 2, -2 and so on: the nearest first, so that the radius shrinks early. */
static int32_t outwards(int32_t turn)
{
    return turn % 2 ? turn / 2 + 1 : -turn / 2;
}

/* Whether that turn can still be within reach, and inside a tile that has `count` cells along the axis. */
static bool is_due(const sweep *around, int32_t turn, int32_t count)
{
    return turn < 2 * count && abs(outwards(turn)) - 1 <= reach_of(around);
}

static void visit_tile(sweep *around, nav_voxel corner)
{
    const nav_tile_map *map = around->cells->map;
    if (!nav_holds_cell(map, corner) ||
        nav_distance(nav_box_nearest(nav_block_box(map, corner, 1 << map->shift), around->point), around->point) >
            around->radius)
        return;
    const nav_tile *tile = nav_view_tile(around->cells, nav_tile_index(map, corner));
    if (!nav_view_spend(around->cells->view, 1 + tile->open_count / 8) || tile->open_count == 0)
        return;

    nav_voxel size = nav_tile_size(map, corner);
    int32_t middle_y = (int32_t)nav_clamp(around->at.y - corner.y + 0.5, 0, size.y - 1);
    int32_t middle_z = (int32_t)nav_clamp(around->at.z - corner.z + 0.5, 0, size.z - 1);
    for (int32_t layer = 0; is_due(around, layer, size.z); layer++) {
        int32_t z = middle_z + outwards(layer);
        for (int32_t row = 0; z >= 0 && z < size.z && is_due(around, row, size.y); row++) {
            int32_t y = middle_y + outwards(row);
            if (y >= 0 && y < size.y)
                visit_row(around, tile, (nav_voxel){corner.x, corner.y + y, corner.z + z});
        }
    }
}

/* The tiles whose corners are `out` cells from the centre along some axis, and no further along any. */
static void visit_shell(sweep *around, nav_voxel centre, int32_t out)
{
    const nav_tile_map *map = around->cells->map;
    int32_t side = 1 << map->shift;
    nav_voxel first = nav_nearest_cell(map, (nav_point){centre.x - out, centre.y - out, centre.z - out});
    nav_voxel last = nav_nearest_cell(map, (nav_point){centre.x + out, centre.y + out, centre.z + out});
    for (int32_t z = first.z; z <= last.z; z += side) {
        for (int32_t y = first.y; y <= last.y && nav_view_spend(around->cells->view, 1); y += side) {
            bool on_face = abs(y - centre.y) == out || abs(z - centre.z) == out;
            for (int32_t x = on_face ? first.x : centre.x - out; x <= last.x; x += on_face ? side : 2 * out)
                visit_tile(around, (nav_voxel){x, y, z});
        }
    }
}

void nav_visit_cells_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    const nav_tile_map *map = (const nav_tile_map *)view->map;
    sweep around = {nav_tile_view_of(view), point, nav_world_to_cells(map, point), radius, visit, context};
    int32_t side = 1 << map->shift;
    nav_voxel centre = nav_nearest_cell(map, around.at), size = map->layout.size;
    centre = (nav_voxel){centre.x & -side, centre.y & -side, centre.z & -side};
    double longest = nav_max(size.x, nav_max(size.y, size.z));
    for (int32_t out = 0; out - side <= nav_min(reach_of(&around), longest) && view->status == NAV_OK; out += side)
        visit_shell(&around, centre, out);
}
