/* Applies a query's filter to the tiles that it touches. */
#include "engine/maps/grid/internal.h"

static const nav_tile *apply_areas_and_shapes(nav_view *view, uint32_t index)
{
    nav_grid_view *cells = nav_grid_view_of(view);
    const nav_tile *tile = nav_chunks_get(&cells->grid->tiles, index);
    const nav_avoid_list *avoid = &cells->view->filter->avoid;
    nav_cell corner = nav_grid_tile_corner(cells->grid, index);
    nav_bitmap closed = {0};
    const nav_terrain *terrains = nav_tile_weigh(view, tile, closed);
    for (size_t i = 0; i < avoid->count; i++)
        if (!nav_view_spend(cells->view, nav_grid_rasterize(cells->grid, &avoid->items[i].shape, NAV_CELLS_OVERLAPPED,
                                                            corner, closed)))
            break;
    return nav_tile_derive(view, tile, closed, terrains);
}

/* The blocked cells among the 64 of a row from x on, where x is a multiple of 64. */
static uint64_t blocked_word(nav_grid_view *cells, int x, int y)
{
    if (!nav_grid_holds(cells->grid, x, y))
        return ~0ULL;
    uint32_t index = nav_grid_tile_index(cells->grid, x, y);
    return ~nav_tile_cached(&cells->before_clearance, cells->view, index, apply_areas_and_shapes)->open[y % NAV_TILE];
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

static const nav_tile *apply_clearance(nav_view *view, uint32_t index)
{
    nav_grid_view *cells = nav_grid_view_of(view);
    const nav_tile *tile = nav_tile_cached(&cells->before_clearance, cells->view, index, apply_areas_and_shapes);
    nav_cell corner = nav_grid_tile_corner(cells->grid, index);
    nav_bitmap closed = {0};
    int first = corner.y - cells->clearance, last = corner.y + NAV_TILE - 1 + cells->clearance;
    for (int y = first < -1 ? -1 : first; y <= last && y <= cells->grid->layout.height; y++)
        if (nav_view_spend(cells->view, (size_t)cells->clearance))
            keep_clear_of_row(cells, corner, y, closed);
    return nav_tile_derive(view, tile, closed, tile->terrains);
}

const nav_tile *nav_grid_filtered_tile(nav_grid_view *cells, uint32_t index)
{
    return nav_tile_cached(&cells->tiles, cells->view, index,
                           cells->clearance ? apply_clearance : apply_areas_and_shapes);
}

static void measure_agent(nav_grid_view *cells)
{
    const nav_grid_layout *layout = &cells->grid->layout;
    /* An agent that is wider than the grid fits nowhere, however much wider it is. */
    double radius =
        nav_min(cells->view->filter->agent_radius / layout->cell_size, nav_min(layout->width, layout->height) / 2 + 1);
    int32_t clearance = nav_cells_nearer_than(radius);
    int32_t *reach = clearance > 0 ? nav_view_alloc(cells->view, (size_t)clearance + 1, sizeof *reach) : NULL;
    if (!reach)
        return;
    for (int32_t rows = 0; rows <= clearance; rows++) {
        double gap = nav_max(rows - 0.5, 0);
        reach[rows] = nav_cells_nearer_than(sqrt(radius * radius - gap * gap));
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
    nav_tile_cache_init(&cells->tiles, view, &grid->tiles);
    nav_tile_cache_init(&cells->before_clearance, view, &grid->tiles);
    measure_agent(cells);
    return view->status;
}
