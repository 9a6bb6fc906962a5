/* Which cells are connected. Each tile knows its own regions; this joins those on the tiles' edges. */
#include "engine/base/union_find.h"
#include "engine/maps/tiles/internal.h"

/* A chunk. For each tile, where its border regions start in the list that follows; then each region's component. */
struct nav_components {
    nav_chunk chunk;
    uint32_t numbers[];
};

static void find_crossings(const nav_tile_map *map, uint32_t near, uint32_t far, int axis, nav_crossings *found)
{
    map->form->find_crossings(nav_chunks_get(&map->tiles, near), nav_chunks_get(&map->tiles, far), axis, found);
}

static bool same_crossings(const nav_tile_map *a, const nav_tile_map *b, uint32_t near, uint32_t far, int axis)
{
    nav_crossings in_a, in_b;
    find_crossings(a, near, far, axis, &in_a);
    find_crossings(b, near, far, axis, &in_b);
    return in_a.count == in_b.count && memcmp(in_a.pairs, in_b.pairs, in_a.count * sizeof in_a.pairs[0]) == 0;
}

static uint32_t border_regions(const nav_tile_map *map, uint32_t index)
{
    const nav_tile *tile = nav_chunks_get(&map->tiles, index);
    return tile ? tile->border_regions : 0;
}

static bool connect_alike(const nav_tile_map *a, const nav_tile_map *b)
{
    for (uint32_t index = 0, other; (index = nav_chunks_next_difference(&a->tiles, &b->tiles, index)) < a->tiles.count;
         index++) {
        if (border_regions(a, index) != border_regions(b, index))
            return false;
        for (int axis = 0; axis < a->map.dimensions; axis++)
            if ((nav_tile_beside(a, index, axis, 1, &other) && !same_crossings(a, b, index, other, axis)) ||
                (nav_tile_beside(a, index, axis, -1, &other) && !same_crossings(a, b, other, index, axis)))
                return false;
    }
    return true;
}

static const struct nav_components *join_regions(const nav_tile_map *map)
{
    uint32_t tile_count = map->tiles.count, region_count = 0;
    for (uint32_t index = 0; index < tile_count; index++)
        region_count += border_regions(map, index);
    struct nav_components *components =
        nav_chunk_create(sizeof *components + ((size_t)tile_count + region_count) * sizeof(uint32_t));
    if (!components)
        return NULL;

    uint32_t *first = components->numbers, *sets = first + tile_count;
    for (uint32_t index = 0, next = 0; index < tile_count; next += border_regions(map, index++))
        first[index] = next;
    nav_sets_init(sets, region_count);
    for (uint32_t index = 0, next; index < tile_count; index++) {
        for (int axis = 0; axis < map->map.dimensions; axis++) {
            if (!nav_tile_beside(map, index, axis, 1, &next))
                continue;
            nav_crossings found;
            find_crossings(map, index, next, axis, &found);
            for (size_t i = 0; i < found.count; i++)
                nav_sets_join(sets, first[index] + found.pairs[i][0], first[next] + found.pairs[i][1]);
        }
    }
    for (uint32_t region = 0; region < region_count; region++)
        sets[region] = nav_set_of(sets, region);
    return components;
}

nav_status nav_find_components(nav_tile_map *map, const nav_tile_map *base)
{
    map->components = base && connect_alike(map, base) ? nav_chunk_retain(base->components) : join_regions(map);
    return map->components ? NAV_OK : NAV_NO_MEMORY;
}

/* For an open cell. Connected cells, and only those, give the same number. */
static uint64_t component_of(const nav_tile_map *map, nav_node node)
{
    uint32_t index = node / NAV_TILE_CELLS;
    const nav_tile *tile = nav_chunks_get(&map->tiles, index);
    uint16_t region = nav_tile_region(tile, node % NAV_TILE_CELLS);
    if (region >= tile->border_regions)
        return (uint64_t)(index + 1) << 32 | region;
    return map->components->numbers[map->tiles.count + map->components->numbers[index] + region];
}

bool nav_cells_connected(nav_view *view, nav_node from, nav_node to)
{
    const nav_tile_map *map = (const nav_tile_map *)view->map;
    return component_of(map, from) == component_of(map, to) &&
           (!view->narrowed || nav_find_passage(nav_tile_view_of(view), from, to));
}
