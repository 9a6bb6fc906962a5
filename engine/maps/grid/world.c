/* Lays obstacles, regions and a border on a grid's own cells. */
#include "engine/maps/grid/internal.h"

static size_t rasterize_square(const nav_grid *grid, const nav_shape *shape, nav_raster_rule rule, nav_cell low,
                               int side, uint64_t *bitmap)
{
    nav_box box = nav_grid_box(grid, low, (nav_cell){low.x + side - 1, low.y + side - 1});
    double radius = rule == NAV_CELLS_CENTRED_IN ? 0 : grid->map.world.agent_radius;
    nav_overlap overlap =
        (rule == NAV_CELLS_NOT_WITHIN ? nav_outside_overlap : nav_shape_overlap_grown)(shape, radius, box);
    size_t effort = shape->count;
    if (overlap == NAV_OVERLAPS && side > 1) {
        for (int quarter = 0; quarter < 4; quarter++) {
            nav_cell corner = {low.x + quarter % 2 * side / 2, low.y + quarter / 2 * side / 2};
            effort += rasterize_square(grid, shape, rule, corner, side / 2, bitmap);
        }
    } else if (overlap == NAV_COVERS ||
               (overlap == NAV_OVERLAPS &&
                (rule != NAV_CELLS_CENTRED_IN || nav_shape_holds(shape, nav_grid_to_world(grid, low.x, low.y))))) {
        for (int y = low.y % NAV_TILE; y < low.y % NAV_TILE + side; y++)
            bitmap[y] |= nav_bit_span(low.x % NAV_TILE, low.x % NAV_TILE + side - 1);
    }
    return effort;
}

size_t nav_grid_rasterize(const nav_grid *grid, const nav_shape *shape, nav_raster_rule rule, nav_cell corner,
                          uint64_t *bitmap)
{
    return rasterize_square(grid, shape, rule, corner, NAV_TILE, bitmap);
}

typedef struct {
    nav_draft *draft;
    nav_grid *grid;
    nav_overlay_finder finder;
    nav_canvas *canvas;
    bool *due; /* by tile */
} laying;

static nav_status paint_region(laying *run, const nav_overlay *region, nav_cell corner)
{
    nav_bitmap inside = {0};
    size_t effort = nav_grid_rasterize(run->grid, &region->shape, NAV_CELLS_CENTRED_IN, corner, inside);
    for (int y = 0; y < NAV_TILE; y++) {
        for (uint64_t left = inside[y] & run->canvas->open[y]; left; left &= left - 1) {
            run->canvas->cost[nav_cell_in_tile(__builtin_ctzll(left), y)] = region->cost;
            run->canvas->area[nav_cell_in_tile(__builtin_ctzll(left), y)] = region->area;
        }
    }
    return nav_scratch_spend(run->draft->scratch, effort);
}

static nav_status lay_tile(laying *run, uint32_t index)
{
    nav_grid *grid = run->grid;
    const nav_world *world = &grid->map.world;
    const nav_tile *ground = nav_chunks_get(&grid->ground, index);
    nav_cell corner = nav_grid_tile_corner(grid, index);
    nav_bitmap closed = {0};
    NAV_TRY(nav_finder_find(
        &run->finder,
        nav_rect_of(nav_grid_box(grid, corner, (nav_cell){corner.x + NAV_TILE - 1, corner.y + NAV_TILE - 1}))));
    if (world->border)
        NAV_TRY(nav_scratch_spend(run->draft->scratch, nav_grid_rasterize(grid, &world->border->shape,
                                                                          NAV_CELLS_NOT_WITHIN, corner, closed)));
    if (run->finder.found.count == 0 && memcmp(closed, nav_solid_tile.open, sizeof closed) == 0)
        return nav_chunks_set(&grid->tiles, index, nav_chunk_retain(ground));
    nav_tile_unpack(ground, run->canvas);
    for (size_t i = 0; i < run->finder.found.count; i++) {
        const nav_overlay *overlay = run->finder.found.items[i];
        if (overlay->type == NAV_REGION)
            NAV_TRY(paint_region(run, overlay, corner));
        else
            NAV_TRY(nav_scratch_spend(run->draft->scratch,
                                      nav_grid_rasterize(grid, &overlay->shape, NAV_CELLS_OVERLAPPED, corner, closed)));
    }
    for (int y = 0; y < NAV_TILE; y++)
        run->canvas->open[y] &= ~closed[y];
    const nav_tile *tile = nav_tile_pack(run->canvas), *old = nav_chunks_get(&grid->tiles, index);
    if (!tile)
        return NAV_NO_MEMORY;
    if (nav_tile_equal(tile, old))
        nav_chunk_release(tile);
    else
        NAV_TRY(nav_chunks_set(&grid->tiles, index, tile));
    return nav_scratch_spend(run->draft->scratch, NAV_TILE_CELLS);
}

/* A client is told of whole cells. */
static void widen_change(nav_draft *draft, nav_rect touched)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    nav_box reach = nav_rect_box(touched);
    nav_point low = nav_grid_to_cells(grid, nav_box_nearest(draft->changed, reach.low));
    nav_point high = nav_grid_to_cells(grid, nav_box_nearest(draft->changed, reach.high));
    nav_box cells = nav_grid_box(grid, nav_grid_clamp(grid, low.x + 1e-9, low.y + 1e-9),
                                 nav_grid_clamp(grid, high.x - 1e-9, high.y - 1e-9));
    nav_box_include(&draft->changed, cells.low);
    nav_box_include(&draft->changed, cells.high);
}

static void mark_due(laying *run, nav_rect touched)
{
    const nav_grid *grid = run->grid;
    if (!nav_rects_touch(touched, nav_rect_of(grid->map.bounds)))
        return;
    nav_point low = nav_grid_to_cells(grid, nav_rect_box(touched).low),
              high = nav_grid_to_cells(grid, nav_rect_box(touched).high);
    nav_cell first = nav_grid_clamp(grid, low.x, low.y), last = nav_grid_clamp(grid, high.x, high.y);
    for (int y = first.y & -NAV_TILE; y <= last.y; y += NAV_TILE)
        for (int x = first.x & -NAV_TILE; x <= last.x; x += NAV_TILE, run->draft->scratch->effort++)
            run->due[nav_grid_tile_index(grid, x, y)] = true;
    widen_change(run->draft, touched);
}

static nav_status lay_due_tiles(laying *run)
{
    nav_draft *draft = run->draft;
    nav_grid *grid = run->grid;
    const nav_grid *base = (const nav_grid *)draft->base;
    grid->ground = grid->tiles;
    NAV_TRY(nav_chunks_copy(&grid->tiles, &base->tiles));
    nav_chunks_tally(&grid->ground, nav_tile_tally);
    run->canvas = nav_arena_alloc(&draft->scratch->arena, 1, sizeof *run->canvas);
    run->due = nav_arena_zeroed(&draft->scratch->arena, grid->tiles.count, sizeof *run->due);
    if (!run->canvas || !run->due)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < draft->touched.count; i++) {
        mark_due(run, draft->touched.items[i]);
        NAV_TRY(nav_scratch_spend(draft->scratch, 1));
    }
    for (uint32_t index = 0;
         (index = nav_chunks_next_difference(nav_grid_ground(base), &grid->ground, index)) < grid->tiles.count; index++)
        run->due[index] = true;
    for (uint32_t index = 0; index < grid->tiles.count; index++)
        if ((run->due[index] || draft->everywhere) && nav_chunks_get(&grid->ground, index))
            NAV_TRY(lay_tile(run, index));
    return NAV_OK;
}

nav_status nav_grid_lay_world(nav_draft *draft)
{
    laying run = {.draft = draft, .grid = (nav_grid *)draft->map, .finder.world = &draft->map->world};
    nav_status status = lay_due_tiles(&run);
    nav_finder_finish(&run.finder);
    return status;
}
