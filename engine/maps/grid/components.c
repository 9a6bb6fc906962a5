/* Which cells of a grid are connected. Each tile knows its own regions; this joins those on the tiles' edges. */
#include "engine/base/union_find.h"
#include "engine/maps/grid/internal.h"

/* For each tile, where its border regions start in the list that follows; then each region's component. */
struct nav_grid_components {
    nav_chunk chunk;
    uint32_t numbers[];
};

/* Pairs of regions, one of a tile and one of its neighbour to the east or south, that can step into each other. */
typedef struct {
    size_t count;
    uint16_t pairs[NAV_TILE][2];
} crossings;

static void find_crossings(const nav_grid *grid, nav_cell corner, bool east, crossings *found)
{
    enum { LAST = NAV_TILE - 1 };
    nav_cell beyond = {corner.x + (east ? NAV_TILE : 0), corner.y + (east ? 0 : NAV_TILE)};
    found->count = 0;
    if (!nav_grid_holds(grid, corner.x, corner.y) || !nav_grid_holds(grid, beyond.x, beyond.y))
        return;
    const nav_tile *near = nav_grid_tile(grid, corner.x, corner.y), *far = nav_grid_tile(grid, beyond.x, beyond.y);
    uint64_t open = east ? near->open_by_column[LAST] & far->open_by_column[0] : near->open[LAST] & far->open[0];
    if (!near->has_walls && !far->has_walls)
        open &= ~(open << 1); /* neighbours along the edge cross between the same regions */
    for (; open; open &= open - 1) {
        int along = __builtin_ctzll(open), x = east ? LAST : along, y = east ? along : LAST;
        if (nav_bit(east ? near->east_walls : near->south_walls, x, y))
            continue;
        uint16_t pair[2] = {nav_tile_region(near, x, y), nav_tile_region(far, east ? 0 : x, east ? y : 0)};
        if (found->count == 0 || memcmp(found->pairs[found->count - 1], pair, sizeof pair) != 0)
            memcpy(found->pairs[found->count++], pair, sizeof pair);
    }
}

static bool same_crossings(const nav_grid *a, const nav_grid *b, nav_cell corner, bool east)
{
    crossings in_a, in_b;
    find_crossings(a, corner, east, &in_a);
    find_crossings(b, corner, east, &in_b);
    return in_a.count == in_b.count && memcmp(in_a.pairs, in_b.pairs, in_a.count * sizeof in_a.pairs[0]) == 0;
}

static bool connect_alike(const nav_grid *a, const nav_grid *b)
{
    for (uint32_t index = 0; (index = nav_chunks_next_difference(&a->tiles, &b->tiles, index)) < a->tiles.count;
         index++) {
        nav_cell at = nav_grid_tile_corner(a, index);
        if (nav_grid_tile(a, at.x, at.y)->border_regions != nav_grid_tile(b, at.x, at.y)->border_regions ||
            !same_crossings(a, b, at, true) || !same_crossings(a, b, (nav_cell){at.x - NAV_TILE, at.y}, true) ||
            !same_crossings(a, b, at, false) || !same_crossings(a, b, (nav_cell){at.x, at.y - NAV_TILE}, false))
            return false;
    }
    return true;
}

static uint32_t border_regions(const nav_grid *grid, uint32_t index)
{
    const nav_tile *tile = nav_chunks_get(&grid->tiles, index);
    return tile ? tile->border_regions : 0;
}

nav_status nav_grid_find_components(nav_grid *grid, const nav_grid *base)
{
    if (base && connect_alike(grid, base)) {
        grid->components = nav_chunk_retain(base->components);
        return NAV_OK;
    }
    uint32_t tile_count = grid->tiles.count, region_count = 0;
    for (uint32_t index = 0; index < tile_count; index++)
        region_count += border_regions(grid, index);
    struct nav_grid_components *components =
        nav_chunk_create(sizeof *components + ((size_t)tile_count + region_count) * sizeof(uint32_t));
    if (!components)
        return NAV_NO_MEMORY;
    uint32_t *first = components->numbers, *sets = first + tile_count;
    for (uint32_t index = 0, next = 0; index < tile_count; next += border_regions(grid, index++))
        first[index] = next;
    nav_sets_init(sets, region_count);
    for (uint32_t index = 0; index < tile_count; index++) {
        for (int east = 0; east < 2; east++) {
            crossings found;
            find_crossings(grid, nav_grid_tile_corner(grid, index), east, &found);
            uint32_t beyond = index + (east ? 1 : 1U << grid->tile_row_shift);
            for (size_t i = 0; i < found.count; i++)
                nav_sets_join(sets, first[index] + found.pairs[i][0], first[beyond] + found.pairs[i][1]);
        }
    }
    for (uint32_t region = 0; region < region_count; region++)
        sets[region] = nav_set_of(sets, region);
    grid->components = components;
    return NAV_OK;
}

static uint64_t component_of(const nav_grid *grid, nav_node node)
{
    uint32_t index = node / NAV_TILE_CELLS;
    const nav_tile *tile = nav_chunks_get(&grid->tiles, index);
    uint16_t region = nav_tile_region(tile, (int)(node % NAV_TILE), (int)(node / NAV_TILE % NAV_TILE));
    if (region >= tile->border_regions)
        return (uint64_t)(index + 1) << 32 | region;
    const uint32_t *numbers = grid->components->numbers;
    return numbers[grid->tiles.count + numbers[index] + region];
}

bool nav_grid_connected(nav_view *view, nav_node from, nav_node to)
{
    const nav_grid *grid = (const nav_grid *)view->map;
    return component_of(grid, from) == component_of(grid, to);
}
