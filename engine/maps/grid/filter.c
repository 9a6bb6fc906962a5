/* Applies a query's filter to the tiles that it touches. */
#include "engine/maps/grid/internal.h"

typedef const nav_tile *tile_maker(nav_grid_view *cells, uint32_t index);

static void *view_alloc(nav_grid_view *cells, size_t count, size_t size)
{
    void *block = nav_arena_zeroed(&cells->view->scratch->arena, count, size);
    if (!block)
        nav_view_fail(cells->view, NAV_NO_MEMORY);
    return block;
}

static const nav_tile *cached(nav_grid_view *cells, nav_tile_cache *cache, uint32_t index, tile_maker *make)
{
    const nav_tile ***page = &cache->pages[index >> NAV_PAGE_SHIFT];
    if (!*page)
        *page = view_alloc(cells, NAV_PAGE_CHUNKS, sizeof(nav_tile *));
    if (!*page)
        return &nav_solid_tile;
    const nav_tile **tile = &(*page)[index % NAV_PAGE_CHUNKS];
    if (!*tile)
        *tile = cells->view->status == NAV_OK ? make(cells, index) : &nav_solid_tile;
    return *tile;
}

/* The copy points into the original, and its regions are not kept up. */
static const nav_tile *derive(nav_grid_view *cells, const nav_tile *tile, const uint64_t *closed,
                              const nav_terrain *terrains)
{
    uint64_t changes = terrains != tile->terrains;
    for (int y = 0; y < NAV_TILE; y++)
        changes |= tile->open[y] & closed[y];
    if (!changes)
        return tile;
    nav_tile *copy = view_alloc(cells, 1, sizeof *copy);
    if (!copy)
        return &nav_solid_tile;
    memcpy(&copy->chunk + 1, &tile->chunk + 1, sizeof *tile - sizeof tile->chunk);
    copy->terrains = terrains;
    for (int y = 0; y < NAV_TILE; y++)
        copy->open[y] &= ~closed[y];
    nav_tile_measure(copy);
    return copy;
}

/* Returns the tile's own terrains if no factor applies to them. */
static const nav_terrain *weigh_terrains(nav_grid_view *cells, const nav_tile *tile, uint64_t *closed)
{
    const double *factors = cells->view->area_factors;
    bool affected = false;
    for (size_t i = 0; factors && i < tile->terrain_count; i++)
        affected |= factors[tile->terrains[i].area] != 1;
    nav_terrain *terrains = affected ? view_alloc(cells, tile->terrain_count, sizeof *terrains) : NULL;
    if (!terrains)
        return tile->terrains;
    for (size_t i = 0; i < tile->terrain_count; i++) {
        terrains[i] = tile->terrains[i];
        if (!isinf(factors[terrains[i].area]))
            terrains[i].cost *= factors[terrains[i].area];
    }
    for (unsigned cell = 0; cells->view->narrowed && cell < NAV_TILE_CELLS; cell++)
        closed[cell / NAV_TILE] |= (uint64_t)(factors[nav_tile_terrain(tile, cell)->area] == INFINITY)
                                   << cell % NAV_TILE;
    return terrains;
}

static const nav_tile *apply_areas_and_shapes(nav_grid_view *cells, uint32_t index)
{
    const nav_tile *tile = nav_chunks_get(&cells->grid->tiles, index);
    const nav_avoid_list *avoid = &cells->view->filter->avoid;
    nav_cell corner = nav_grid_tile_corner(cells->grid, index);
    nav_bitmap closed = {0};
    const nav_terrain *terrains = weigh_terrains(cells, tile, closed);
    for (size_t i = 0; i < avoid->count; i++)
        if (!nav_view_spend(cells->view, nav_grid_rasterize(cells->grid, &avoid->items[i].shape, NAV_CELLS_OVERLAPPED,
                                                            corner, closed)))
            break;
    return derive(cells, tile, closed, terrains);
}

/* The blocked cells among the 64 of a row from x on, where x is a multiple of 64. */
static uint64_t blocked_word(nav_grid_view *cells, int x, int y)
{
    if (!nav_grid_holds(cells->grid, x, y))
        return ~0ULL;
    uint32_t index = nav_grid_tile_index(cells->grid, x, y);
    return ~cached(cells, &cells->before_clearance, index, apply_areas_and_shapes)->open[y % NAV_TILE];
}

static uint64_t spread(uint64_t bits, int32_t reach)
{
    for (int32_t done = 0; done < reach && done < NAV_TILE;) {
        int32_t step = done + 1 < reach - done ? done + 1 : reach - done;
        if (step >= NAV_TILE)
            break;
        bits |= bits << step | bits >> step;
        done += step;
    }
    return bits;
}

/* Closes the cells of a tile that are too near to a blocked cell of row y. */
static void keep_clear_of_row(nav_grid_view *cells, nav_cell corner, int y, uint64_t *closed)
{
    int32_t clearance = cells->clearance;
    int64_t west = INT32_MIN, east = INT32_MAX; /* the nearest blocked cells beside the tile, counted from it */
    for (int x = NAV_TILE; x - NAV_TILE < clearance && (west == INT32_MIN || east == INT32_MAX); x += NAV_TILE) {
        uint64_t before = blocked_word(cells, corner.x - x, y), after = blocked_word(cells, corner.x + x, y);
        if (before && west == INT32_MIN)
            west = NAV_TILE - 1 - __builtin_clzll(before) - x;
        if (after && east == INT32_MAX)
            east = x + __builtin_ctzll(after);
    }
    uint64_t within = blocked_word(cells, corner.x, y);
    int level = y - corner.y;
    for (int row = level > clearance ? level - clearance : 0; row < NAV_TILE && row <= level + clearance; row++) {
        int32_t reach = cells->reach[row > level ? row - level : level - row];
        closed[row] |= spread(within, reach) | nav_bit_span(0, west + reach) | nav_bit_span(east - reach, NAV_TILE);
    }
}

static const nav_tile *apply_clearance(nav_grid_view *cells, uint32_t index)
{
    const nav_tile *tile = cached(cells, &cells->before_clearance, index, apply_areas_and_shapes);
    nav_cell corner = nav_grid_tile_corner(cells->grid, index);
    nav_bitmap closed = {0};
    int first = corner.y - cells->clearance, last = corner.y + NAV_TILE - 1 + cells->clearance;
    for (int y = first < -1 ? -1 : first; y <= last && y <= cells->grid->layout.height; y++)
        if (nav_view_spend(cells->view, (size_t)cells->clearance))
            keep_clear_of_row(cells, corner, y, closed);
    return derive(cells, tile, closed, tile->terrains);
}

const nav_tile *nav_grid_filtered_tile(nav_grid_view *cells, uint32_t index)
{
    return cached(cells, &cells->tiles, index, cells->clearance ? apply_clearance : apply_areas_and_shapes);
}

/* A blocked cell d cells away begins d - 0.5 away. The margin keeps a radius that just fits from being rounded up. */
static int32_t cells_nearer_than(double distance)
{
    return (int32_t)ceil(distance - 0.5 - 1e-9);
}

static void measure_agent(nav_grid_view *cells)
{
    const nav_grid_layout *layout = &cells->grid->layout;
    /* An agent that is wider than the grid fits nowhere, however much wider it is. */
    double radius =
        nav_min(cells->view->filter->agent_radius / layout->cell_size, nav_min(layout->width, layout->height) / 2 + 1);
    int32_t clearance = cells_nearer_than(radius);
    int32_t *reach = clearance > 0 ? view_alloc(cells, (size_t)clearance + 1, sizeof *reach) : NULL;
    if (!reach)
        return;
    for (int32_t rows = 0; rows <= clearance; rows++) {
        double gap = nav_max(rows - 0.5, 0);
        reach[rows] = cells_nearer_than(sqrt(radius * radius - gap * gap));
    }
    cells->clearance = clearance;
    cells->reach = reach;
}

/* The map may list an area that none of its cells has. */
static bool reweighs(const nav_view *view)
{
    const nav_grid *grid = (const nav_grid *)view->map;
    for (uint32_t index = 0; index < grid->tiles.count; index++) {
        const nav_tile *tile = nav_chunks_get(&grid->tiles, index);
        for (size_t i = 0; tile && i < tile->terrain_count; i++) {
            double factor = view->area_factors[tile->terrains[i].area];
            if (factor != 1 && factor != INFINITY)
                return true;
        }
    }
    return false;
}

nav_status nav_grid_open_view(nav_view *view, nav_error *error)
{
    const nav_grid *grid = (const nav_grid *)view->map;
    nav_grid_view *cells = nav_arena_alloc(&view->scratch->arena, 1, sizeof *cells);
    if (!cells)
        return NAV_NO_MEMORY;
    *cells = (nav_grid_view){.view = view, .grid = grid, .filtered = view->filtered};
    cells->one_cost = grid->max_cost == grid->map.min_cost && !(view->area_factors && reweighs(view));
    view->state = cells;
    if (!view->filtered)
        return NAV_OK;
    for (size_t i = 0; i < view->filter->avoid.count; i++)
        if (!isinf(view->filter->avoid.items[i].shape.low_height))
            return NAV_FAIL_AT(error, "avoid", NAV_UNSUPPORTED, "a grid has no heights");
    size_t pages = (grid->tiles.count >> NAV_PAGE_SHIFT) + 1;
    cells->tiles.pages = view_alloc(cells, pages, sizeof(nav_tile **));
    cells->before_clearance.pages = view_alloc(cells, pages, sizeof(nav_tile **));
    measure_agent(cells);
    return view->status;
}
