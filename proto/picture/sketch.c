#include "proto/picture/sketch.h"

nav_sketch nav_sketch_of(const nav_map *map)
{
    nav_sketch sketch = {map, map->dimensions == 3 ? NAV_Z_UP : NAV_FLAT, nav_tile_map_of(map), nav_mesh_of(map),
                         nav_graph_of(map)};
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
    const nav_grid *grid = sketch->cells;
    for (uint32_t index = 0; grid && grid->has_walls && index < grid->tiles.count; index++) {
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
