/* Where an index is worth making unasked, judged in microseconds. */
#include "engine/maps/graph/graph.h"
#include "engine/tables/index/index.h"

/* A smaller map is searched about as fast as a request is read. A larger one would take minutes and gigabytes. */
enum {
    FEWEST_NODES = 4097,
    MOST_NODES = 1 << 21,
    FEWEST_POLYGONS = 1024,
    MOST_POLYGONS = 1 << 17,
    FEWEST_OPEN_CELLS = 1 << 13,
    MOST_CELLS = 1 << 24,
    MOST_CELLS_WITH_BEACONS = 1 << 22,
    FEWEST_CORNERS = 64,
    TILES_SAMPLED = 256,
};

/* For each open cell, game maps have up to 0.05 corners. Noise that blocks a tenth of the cells has 0.3. */
#define MOST_CORNERS_A_CELL 0.15

/* Squares of four cells, of which one alone is blocked. */
static int corners_within(const nav_tile *tile)
{
    int count = 0;
    for (int y = 0; y + 1 < NAV_TILE && tile->open_count % NAV_TILE_CELLS != 0; y++) {
        uint64_t both = tile->open[y] & tile->open[y + 1], one = tile->open[y] ^ tile->open[y + 1];
        count += __builtin_popcountll((both & one >> 1) | (one & both >> 1));
    }
    return count;
}

bool nav_index_could_come_to_pay(const nav_map *map)
{
    const nav_grid *grid = nav_grid_of(map);
    double cells = grid ? (double)grid->layout.width * grid->layout.height : 0;
    if (grid)
        return cells >= FEWEST_OPEN_CELLS && cells <= MOST_CELLS;
    return nav_graph_of(map) || (nav_mesh_of(map) && nav_mesh_of(map)->up == NAV_FLAT);
}

static bool pays_on_grid(const nav_grid *grid)
{
    if (grid->map.node_count < FEWEST_OPEN_CELLS || !nav_index_could_come_to_pay(&grid->map))
        return false;
    bool several_costs = grid->map.max_cost > grid->map.min_cost;
    if ((several_costs || !nav_grid_junctions.suits(&grid->map)) && grid->map.node_count > MOST_CELLS_WITH_BEACONS)
        return false;
    if (several_costs)
        return true;
    int across = (grid->layout.width - 1) / NAV_TILE + 1, tiles = across * ((grid->layout.height - 1) / NAV_TILE + 1);
    int stride = tiles <= TILES_SAMPLED ? 1 : tiles / TILES_SAMPLED | 1;
    double corners = 0, open = 0;
    for (int i = 0; i < tiles; i += stride) {
        const nav_tile *tile = nav_grid_tile(grid, i % across * NAV_TILE, i / across * NAV_TILE);
        corners += corners_within(tile);
        open += tile->open_count;
    }
    return (grid->has_walls || corners * stride >= FEWEST_CORNERS) && corners <= MOST_CORNERS_A_CELL * open;
}

bool nav_index_pays(const nav_map *map)
{
    if (nav_grid_of(map))
        return pays_on_grid(nav_grid_of(map));
    if (nav_graph_of(map))
        return map->node_count >= FEWEST_NODES && map->node_limit <= MOST_NODES;
    return nav_mesh_junctions.suits(map) && map->node_count >= FEWEST_POLYGONS && map->node_count <= MOST_POLYGONS;
}
