#include "engine/maps/tiles/filter.h"

void *nav_view_alloc(nav_view *view, size_t count, size_t size)
{
    void *block = nav_arena_zeroed(&view->scratch->arena, count, size);
    if (!block)
        nav_view_fail(view, NAV_NO_MEMORY);
    return block;
}

const nav_tile *nav_tile_derive(nav_view *view, const nav_tile *tile, const uint64_t *closed,
                                const nav_terrain *terrains)
{
    uint64_t changes = terrains != tile->terrains;
    for (int y = 0; y < NAV_TILE; y++)
        changes |= tile->open[y] & closed[y];
    if (!changes)
        return tile;
    nav_tile *copy = nav_view_alloc(view, 1, sizeof *copy);
    if (!copy)
        return &nav_solid_tile;
    memcpy(&copy->chunk + 1, &tile->chunk + 1, sizeof *tile - sizeof tile->chunk);
    copy->terrains = terrains;
    for (int y = 0; y < NAV_TILE; y++)
        copy->open[y] &= ~closed[y];
    nav_tile_measure(copy);
    return copy;
}

const nav_terrain *nav_tile_weigh(nav_view *view, const nav_tile *tile, uint64_t *closed)
{
    const double *factors = view->area_factors;
    bool affected = false;
    for (size_t i = 0; factors && i < tile->terrain_count; i++)
        affected |= factors[tile->terrains[i].area] != 1;
    nav_terrain *terrains = affected ? nav_view_alloc(view, tile->terrain_count, sizeof *terrains) : NULL;
    if (!terrains)
        return tile->terrains;
    for (size_t i = 0; i < tile->terrain_count; i++) {
        terrains[i] = tile->terrains[i];
        if (!isinf(factors[terrains[i].area]))
            terrains[i].cost *= factors[terrains[i].area];
    }
    for (unsigned cell = 0; view->narrowed && cell < NAV_TILE_CELLS; cell++)
        closed[cell / NAV_TILE] |= (uint64_t)(factors[nav_tile_terrain(tile, cell)->area] == INFINITY)
                                   << cell % NAV_TILE;
    return terrains;
}

void nav_tile_cache_init(nav_tile_cache *cache, nav_view *view, const nav_chunks *tiles)
{
    cache->pages = nav_view_alloc(view, (tiles->count >> NAV_PAGE_SHIFT) + 1, sizeof(nav_tile **));
}

const nav_tile *nav_tile_cache_fill(nav_tile_cache *cache, nav_view *view, uint32_t index, nav_tile_maker *make)
{
    const nav_tile ***page = &cache->pages[index >> NAV_PAGE_SHIFT];
    if (!*page)
        *page = nav_view_alloc(view, NAV_PAGE_CHUNKS, sizeof(nav_tile *));
    if (!*page)
        return &nav_solid_tile;
    const nav_tile *tile = view->status == NAV_OK ? make(view, index) : &nav_solid_tile;
    (*page)[index % NAV_PAGE_CHUNKS] = tile;
    return tile;
}
