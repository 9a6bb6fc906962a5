/* Applies a query's filter to the tiles that it touches. */
#include "engine/maps/tiles/internal.h"

/* The tile itself if nothing changes. A copy points into the original, and has no regions until they are wanted. */
static const nav_tile *derive(nav_view *view, const nav_tile *tile, const uint64_t *closed, const nav_terrain *terrains)
{
    uint64_t closes = 0;
    for (int word = 0; word < NAV_TILE; word++)
        closes |= tile->open[word] & closed[word];
    if (!closes && terrains == tile->terrains)
        return tile;

    nav_tile *copy = nav_view_alloc(view, 1, sizeof *copy);
    if (!copy)
        return &nav_solid_tile;
    memcpy(&copy->chunk + 1, &tile->chunk + 1, sizeof *tile - sizeof tile->chunk);
    copy->terrains = terrains;
    for (int word = 0; word < NAV_TILE; word++)
        copy->open[word] &= ~closed[word];
    if (closes) {
        copy->region_of_run = NULL;
        copy->region_count = copy->border_regions = 0;
    }
    nav_tile_measure(copy);
    return copy;
}

/* The tile's terrains under the view's factors: its own if none applies. Adds the forbidden cells to `closed`. */
static const nav_terrain *weigh(nav_view *view, const nav_tile *tile, uint64_t *closed)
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

static const nav_tile *apply_areas_and_shapes(nav_tile_view *cells, uint32_t index)
{
    const nav_tile *tile = nav_chunks_get(&cells->map->tiles, index);
    const nav_avoid_list *avoid = &cells->view->filter->avoid;
    nav_voxel corner = nav_tile_corner(cells->map, index);
    nav_bitmap closed = {0};
    const nav_terrain *terrains = weigh(cells->view, tile, closed);
    for (size_t i = 0; i < avoid->count; i++)
        if (!nav_view_spend(cells->view,
                            nav_rasterize(cells->map, &avoid->items[i].shape, NAV_OBSTACLE, corner, closed)))
            break;
    return derive(cells->view, tile, closed, terrains);
}

static const nav_tile *apply_clearance(nav_tile_view *cells, uint32_t index)
{
    const nav_tile *tile = nav_tile_before_clearance(cells, index);
    nav_bitmap closed = {0};
    if (tile->open_count)
        cells->map->form->keep_clear(cells, nav_tile_corner(cells->map, index), closed);
    return derive(cells->view, tile, closed, tile->terrains);
}

typedef const nav_tile *tile_maker(nav_tile_view *cells, uint32_t index);

static const nav_tile *fill_cache(nav_tile_view *cells, nav_tile_cache cache, uint32_t index, tile_maker *make)
{
    const nav_tile ***page = &cache[index >> NAV_PAGE_SHIFT];
    if (!*page && !(*page = nav_view_alloc(cells->view, NAV_PAGE_CHUNKS, sizeof(nav_tile *))))
        return &nav_solid_tile;
    const nav_tile *tile = cells->view->status == NAV_OK ? make(cells, index) : &nav_solid_tile;
    (*page)[index % NAV_PAGE_CHUNKS] = tile;
    return tile;
}

static inline const nav_tile *cached(nav_tile_view *cells, nav_tile_cache cache, uint32_t index, tile_maker *make)
{
    const nav_tile **page = cache[index >> NAV_PAGE_SHIFT];
    const nav_tile *tile = page ? page[index % NAV_PAGE_CHUNKS] : NULL;
    return tile ? tile : fill_cache(cells, cache, index, make);
}

const nav_tile *nav_tile_before_clearance(nav_tile_view *cells, uint32_t index)
{
    return cached(cells, cells->before_clearance, index, apply_areas_and_shapes);
}

const nav_tile *nav_filtered_tile(nav_tile_view *cells, uint32_t index)
{
    return cached(cells, cells->tiles, index, cells->clearance ? apply_clearance : apply_areas_and_shapes);
}

/* The map may list an area that none of its cells has. */
static bool has_reweighed_cells(const nav_view *view, const nav_tile_map *map)
{
    const nav_tile *last = NULL;
    for (uint32_t index = 0; index < map->tiles.count; index++) {
        const nav_tile *tile = nav_chunks_get(&map->tiles, index);
        for (size_t i = 0; tile && tile != last && i < tile->terrain_count; i++) {
            double factor = view->area_factors[tile->terrains[i].area];
            if (factor != 1 && factor != INFINITY)
                return true;
        }
        last = tile;
    }
    return false;
}

nav_status nav_tile_view_open(nav_view *view, nav_error *error)
{
    const nav_tile_map *map = (const nav_tile_map *)view->map;
    nav_tile_view *cells = nav_view_alloc(view, 1, sizeof *cells);
    if (!cells)
        return view->status;
    cells->view = view;
    cells->map = map;
    cells->filtered = view->filtered;
    view->state = cells;
    view->one_cost = map->map.max_cost == map->map.min_cost && !(view->reweighed && has_reweighed_cells(view, map));
    view->connected_is_sure = true;
    if (!view->filtered)
        return NAV_OK;

    /* An agent that is wider than the map fits nowhere, however much wider it is. */
    nav_voxel size = map->layout.size;
    double narrowest = nav_min(nav_min(size.x, size.y), map->map.dimensions == 3 ? size.z : size.x);
    cells->radius = nav_min(view->filter->agent_radius / map->layout.cell_size, narrowest / 2 + 1);
    cells->clearance = cells->radius > 0.5 ? nav_cells_nearer_than(cells->radius) : 0;
    size_t pages = (map->tiles.count >> NAV_PAGE_SHIFT) + 1;
    cells->tiles = nav_view_alloc(view, pages, sizeof *cells->tiles);
    cells->before_clearance = nav_view_alloc(view, pages, sizeof *cells->before_clearance);
    return view->status;
}
