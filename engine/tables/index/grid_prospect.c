/* Where a grid is worth an index that nobody asked for. */
#include "engine/tables/index/grid_network.h"

enum {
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

static bool pays(const nav_grid *grid)
{
    if (grid->map.node_count < FEWEST_OPEN_CELLS)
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

nav_prospect nav_grid_prospect(const nav_map *map)
{
    const nav_grid *grid = nav_grid_of(map);
    double cells = grid ? (double)grid->layout.width * grid->layout.height : 0;
    if (cells < FEWEST_OPEN_CELLS || cells > MOST_CELLS)
        return NAV_NEVER_PAYS;
    return pays(grid) ? NAV_PAYS : NAV_COULD_COME_TO_PAY;
}
