#include "engine/maps/tiles/components.h"

#include "engine/base/union_find.h"

/* For each tile, where its border regions start in the list that follows; then each region's component. */
struct nav_components {
    nav_chunk chunk;
    uint32_t numbers[];
};

static void find_crossings(const nav_tiling *tiling, uint32_t index, int axis, nav_crossings *found)
{
    found->count = 0;
    if (index < tiling->tiles->count)
        tiling->find_crossings(tiling->map, index, axis, found);
}

static bool same_crossings(const nav_tiling *a, const nav_tiling *b, uint32_t index, int axis)
{
    nav_crossings in_a, in_b;
    find_crossings(a, index, axis, &in_a);
    find_crossings(b, index, axis, &in_b);
    return in_a.count == in_b.count && memcmp(in_a.pairs, in_b.pairs, in_a.count * sizeof in_a.pairs[0]) == 0;
}

static uint32_t border_regions(const nav_tiling *tiling, uint32_t index)
{
    const nav_tile *tile = nav_chunks_get(tiling->tiles, index);
    return tile ? tile->border_regions : 0;
}

bool nav_tilings_connect_alike(const nav_tiling *a, const nav_tiling *b)
{
    for (uint32_t index = 0; (index = nav_chunks_next_difference(a->tiles, b->tiles, index)) < a->tiles->count;
         index++) {
        if (border_regions(a, index) != border_regions(b, index))
            return false;
        for (int axis = 0; axis < 3 && a->strides[axis]; axis++)
            if (!same_crossings(a, b, index, axis) || !same_crossings(a, b, index - a->strides[axis], axis))
                return false;
    }
    return true;
}

const nav_components *nav_components_create(const nav_tiling *tiling)
{
    uint32_t tile_count = tiling->tiles->count, region_count = 0;
    for (uint32_t index = 0; index < tile_count; index++)
        region_count += border_regions(tiling, index);
    nav_components *components =
        nav_chunk_create(sizeof *components + ((size_t)tile_count + region_count) * sizeof(uint32_t));
    if (!components)
        return NULL;
    uint32_t *first = components->numbers, *sets = first + tile_count;
    for (uint32_t index = 0, next = 0; index < tile_count; next += border_regions(tiling, index++))
        first[index] = next;
    nav_sets_init(sets, region_count);
    for (uint32_t index = 0; index < tile_count; index++) {
        for (int axis = 0; axis < 3 && tiling->strides[axis]; axis++) {
            nav_crossings found;
            find_crossings(tiling, index, axis, &found);
            for (size_t i = 0; i < found.count; i++)
                nav_sets_join(sets, first[index] + found.pairs[i][0],
                              first[index + tiling->strides[axis]] + found.pairs[i][1]);
        }
    }
    for (uint32_t region = 0; region < region_count; region++)
        sets[region] = nav_set_of(sets, region);
    return components;
}

uint64_t nav_component_of(const nav_components *components, const nav_chunks *tiles, nav_node node)
{
    uint32_t index = node / NAV_TILE_CELLS;
    const nav_tile *tile = nav_chunks_get(tiles, index);
    uint16_t region = nav_tile_region(tile, (int)(node % NAV_TILE), (int)(node / NAV_TILE % NAV_TILE));
    if (region >= tile->border_regions)
        return (uint64_t)(index + 1) << 32 | region;
    return components->numbers[tiles->count + components->numbers[index] + region];
}
