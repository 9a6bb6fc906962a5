#include "engine/maps/tiles/internal.h"

enum { MOST_TILES = (1U << 31) / NAV_TILE_CELLS };

static int side_shift(const nav_tile_form *form)
{
    return form->axes == 3 ? NAV_BRICK_SHIFT : NAV_TILE_SHIFT;
}

static int32_t tiles_along(const nav_tile_form *form, int32_t cells)
{
    return ((cells - 1) >> side_shift(form)) + 1;
}

static int padded_shift(const nav_tile_form *form, int32_t cells)
{
    int shift = 0;
    while (1 << shift < tiles_along(form, cells))
        shift++;
    return shift;
}

/* With the padding, which the last axis does not need. */
static double tile_count(const nav_tile_form *form, nav_voxel size)
{
    return form->axes == 3 ? ldexp(tiles_along(form, size.z), padded_shift(form, size.x) + padded_shift(form, size.y))
                           : ldexp(tiles_along(form, size.y), padded_shift(form, size.x));
}

nav_status nav_tile_map_check(const nav_tile_form *form, nav_layout layout, const nav_limits *limits, nav_error *error)
{
    nav_voxel size = layout.size;
    if (size.x < 1 || size.y < 1 || size.z < 1)
        return NAV_FAIL(error, NAV_INVALID, "a map needs at least one %s", form->axes == 3 ? "voxel" : "cell");
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_CELLS, (double)size.x * size.y * size.z, error));
    if (tile_count(form, size) > MOST_TILES)
        return NAV_FAIL(error, NAV_TOO_LARGE, "the map is too long and thin: it would take more than %d %s", MOST_TILES,
                        form->axes == 3 ? "bricks of 16x16x16" : "tiles of 64x64");

    nav_point near = layout.origin;
    double step = layout.cell_size;
    double far =
        nav_max(near.x + (size.x - 1) * step, nav_max(near.y + (size.y - 1) * step, near.z + (size.z - 1) * step));
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_MAGNITUDE, far, error));
    if (step < 1e-5 || step < 1e-11 * nav_max(far, -nav_min(near.x, nav_min(near.y, near.z))))
        return NAV_FAIL_AT(error, "cell_size", NAV_INVALID, "is too small to tell cells apart in answers");
    return NAV_OK;
}

nav_status nav_tile_map_seal(nav_tile_map *map, const nav_tile_map *base)
{
    nav_tally tally = nav_chunks_tally(&map->tiles, nav_tile_tally);
    map->map.node_count = tally.walkable;
    map->map.min_cost = tally.walkable ? tally.min_cost : 1;
    map->map.max_cost = tally.walkable ? tally.max_cost : 1;
    map->has_walls = tally.flagged > 0;
    NAV_TRY(nav_find_components(map, base));
    map->map.bytes = sizeof *map + tally.bytes + ((const nav_chunk *)map->components)->size;
    return NAV_OK;
}

void nav_canvas_clear(nav_canvas *canvas, int shift, nav_voxel size)
{
    nav_tile_unpack(&nav_solid_tile, canvas);
    for (int z = 0; z < size.z; z++)
        for (int y = 0; y < size.y; y++)
            nav_bitmap_mark(canvas->open, (unsigned)((z << shift | y) << shift), (unsigned)size.x);
}

/* The tiles that are worth sharing: the last one, and the plain one for each set of borders that can cut it short. */
typedef struct {
    nav_tile_map *map;
    const nav_tile *last, *plain[8];
    nav_canvas canvas;
} stock;

/* Takes over the reference to `tile`, which is NULL for a plain one. NULL when memory runs out. */
static const nav_tile *share(stock *made, const nav_tile *tile, nav_voxel size)
{
    int32_t side = 1 << made->map->shift;
    const nav_tile **plain = &made->plain[(size.x < side) | (size.y < side) << 1 | (size.z < side) << 2];
    if (!*plain) {
        nav_canvas_clear(&made->canvas, made->map->shift, size);
        *plain = made->map->form->pack(&made->canvas);
    }
    const nav_tile *shared = tile;
    if (!tile || !*plain || nav_tile_equal(tile, *plain))
        shared = *plain;
    else if (made->last && nav_tile_equal(tile, made->last))
        shared = made->last;
    made->last = nav_chunk_retain(shared);
    nav_chunk_release(tile);
    return shared;
}

static nav_status lay_tiles(stock *made, nav_tile_source *source, void *context, nav_error *error)
{
    nav_tile_map *map = made->map;
    for (uint32_t index = 0; index < map->tiles.count; index++) {
        nav_voxel corner = nav_tile_corner(map, index), size = nav_tile_size(map, corner);
        const nav_tile *tile = NULL;
        if (!nav_holds_cell(map, corner))
            continue;
        NAV_TRY(source ? source(context, corner, size, &tile, error) : NAV_OK);
        tile = share(made, tile, size);
        NAV_TRY(tile ? nav_chunks_set(&map->tiles, index, tile) : NAV_NO_MEMORY);
    }
    return NAV_OK;
}

static nav_status fill(nav_tile_map *map, nav_tile_source *source, void *context, nav_error *error)
{
    NAV_TRY(nav_chunks_resize(&map->tiles, map->map.node_limit / NAV_TILE_CELLS));
    stock *made = nav_alloc_zeroed(1, sizeof *made);
    if (!made)
        return NAV_NO_MEMORY;
    made->map = map;
    nav_status status = lay_tiles(made, source, context, error);
    for (size_t i = 0; i < NAV_COUNT(made->plain); i++)
        nav_chunk_release(made->plain[i]);
    nav_free(made);
    return status == NAV_OK ? nav_tile_map_seal(map, NULL) : status;
}

nav_status nav_tile_map_create(const nav_tile_form *form, nav_layout layout, nav_tile_source *source, void *context,
                               const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error)
{
    NAV_TRY(nav_tile_map_check(form, layout, limits, error));
    nav_tile_map *made = nav_alloc_zeroed(1, sizeof *made);
    if (!made)
        return NAV_NO_MEMORY;
    nav_voxel size = layout.size;
    nav_map_init(&made->map, form->kind);
    made->form = form;
    made->layout = layout;
    made->shift = side_shift(form);
    made->row_shift = padded_shift(form, size.x);
    made->layer_shift = made->row_shift + padded_shift(form, size.y);
    made->map.dimensions = form->axes;
    made->map.spacing = layout.cell_size;
    made->map.node_limit = (uint32_t)tile_count(form, size) * NAV_TILE_CELLS;
    made->map.metric = layout.moves == 2 * form->axes ? NAV_METRIC_MANHATTAN : NAV_METRIC_OCTILE;
    made->map.bounds = nav_cells_box(made, (nav_voxel){0, 0, 0}, (nav_voxel){size.x - 1, size.y - 1, size.z - 1});

    nav_status status = fill(made, source, context, error);
    if (status != NAV_OK) {
        nav_map_release(&made->map);
        return status;
    }
    made->map.areas = areas ? nav_chunk_retain(*areas) : NULL;
    *map = &made->map;
    return NAV_OK;
}

void nav_tile_map_destroy(nav_map *map)
{
    nav_tile_map *own = (nav_tile_map *)map;
    nav_chunks_finish(&own->tiles);
    nav_chunks_finish(&own->ground);
    nav_chunk_release(own->components);
    nav_free(own);
}

bool nav_tile_beside(const nav_tile_map *map, uint32_t index, int axis, int way, uint32_t *beside)
{
    nav_voxel own = nav_tile_corner(map, index);
    int32_t step = way * (1 << map->shift);
    nav_voxel next = {own.x + (axis == 0) * step, own.y + (axis == 1) * step, own.z + (axis == 2) * step};
    if (!nav_holds_cell(map, own) || !nav_holds_cell(map, next))
        return false;
    *beside = nav_tile_index(map, next);
    return true;
}
