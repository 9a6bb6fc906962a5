#include "proto/picture/sketch.h"

#include "engine/maps/voxel/voxel.h"

static const nav_terrain *grid_terrain(const nav_map *map, int x, int y, int z)
{
    const nav_tile *tile = nav_grid_tile((const nav_grid *)map, x, y);
    return nav_bit(tile->open, x, y) ? nav_tile_terrain(tile, nav_cell_in_tile(x, y)) : NULL;
}

static const nav_terrain *voxel_terrain(const nav_map *map, int x, int y, int z)
{
    const nav_voxels *voxels = (const nav_voxels *)map;
    const nav_tile *brick = nav_chunks_get(&voxels->tiles, nav_brick_index(voxels, x, y, z));
    bool open = nav_brick_row(brick->open, y, z) >> x % NAV_BRICK & 1;
    return open ? nav_tile_terrain(brick, nav_voxel_in_brick(x, y, z)) : NULL;
}

nav_sketch nav_sketch_of(const nav_map *map)
{
    nav_sketch sketch = {map, NAV_FLAT, .polygons = nav_mesh_of(map), .network = nav_graph_of(map)};
    const nav_grid *grid = nav_grid_of(map);
    if (grid) {
        nav_layout layout = grid->layout;
        sketch = (nav_sketch){map,
                              NAV_FLAT,
                              {layout.width, layout.height, 1},
                              layout.origin,
                              layout.cell_size,
                              grid_terrain,
                              grid->has_walls ? grid : NULL};
    }
    if (nav_voxels_of(map)) {
        nav_layout layout = nav_voxels_of(map)->layout;
        sketch = (nav_sketch){map,           NAV_Z_UP,         {layout.size.x, layout.size.y, layout.size.z},
                              layout.origin, layout.cell_size, voxel_terrain};
    }
    if (sketch.polygons)
        sketch.up = sketch.polygons->up;
    if (sketch.network) {
        sketch.polygons = sketch.network->ground;
        sketch.up = map->dimensions < 3 ? NAV_FLAT : sketch.network->z_up ? NAV_Z_UP : NAV_Y_UP;
    }
    return sketch;
}

nav_status nav_sketch_walls(const nav_sketch *sketch, nav_status (*visit)(void *context, nav_point a, nav_point b),
                            void *context)
{
    const nav_grid *grid = sketch->walled;
    for (uint32_t index = 0; grid && index < grid->tiles.count; index++) {
        const nav_tile *tile = nav_chunks_get(&grid->tiles, index);
        for (uint32_t cell = 0; tile && tile->has_walls && cell < NAV_TILE_CELLS; cell++) {
            nav_cell at = nav_grid_cell(grid, index * NAV_TILE_CELLS + cell);
            nav_box box = nav_grid_box(grid, at, at);
            if (nav_bit(tile->east_walls, at.x, at.y))
                NAV_TRY(visit(context, (nav_point){box.high.x, box.low.y, 0}, box.high));
            if (nav_bit(tile->south_walls, at.x, at.y))
                NAV_TRY(visit(context, (nav_point){box.low.x, box.high.y, 0}, box.high));
        }
    }
    return NAV_OK;
}

nav_status nav_sketch_polygons(const nav_sketch *sketch,
                               nav_status (*visit)(void *context, nav_node node, const nav_polygon *polygon),
                               void *context)
{
    const nav_mesh *mesh = sketch->polygons;
    for (uint32_t index = 0; mesh && index < mesh->tiles.count; index++) {
        const nav_mesh_tile *tile = nav_chunks_get(&mesh->tiles, index);
        for (uint32_t i = 0; i < tile->count; i++)
            NAV_TRY(visit(context, index << mesh->tile_shift | i, &tile->polygons[i]));
    }
    return NAV_OK;
}

nav_status nav_sketch_edges(const nav_sketch *sketch, nav_status (*visit)(void *context, nav_sketched_edge edge),
                            void *context)
{
    const nav_graph *graph = sketch->network;
    for (nav_node from = 0; graph && from < graph->nodes.count; from++) {
        const nav_graph_node *node = nav_graph_at(graph, from);
        nav_arcs arcs = nav_graph_arcs(node, false);
        for (const nav_arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
            const nav_arc *back = nav_graph_arc(graph, arc->to, from);
            bool mirrored = back && back->cost == arc->cost && back->area == arc->area && back->flags == arc->flags;
            bool open = node->enabled && nav_graph_arc_is_open(graph, arc);
            if (!(arc->flags & NAV_ARC_REMOVED) && (!mirrored || from < arc->to))
                NAV_TRY(visit(context, (nav_sketched_edge){from, arc, !mirrored, open}));
        }
    }
    return NAV_OK;
}
