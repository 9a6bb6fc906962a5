/* A grid as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/maps/grid/internal.h"

#include <float.h>

static void save_tile(const nav_tile *tile, nav_sink *sink)
{
    nav_sink_put(sink, tile->open, sizeof(nav_bitmap));
    nav_sink_u32(sink, tile->has_walls);
    if (tile->has_walls) {
        nav_sink_put(sink, tile->east_walls, sizeof(nav_bitmap));
        nav_sink_put(sink, tile->south_walls, sizeof(nav_bitmap));
    }
    nav_sink_u32(sink, tile->terrain_count);
    for (size_t i = 0; i < tile->terrain_count; i++) {
        nav_sink_f64(sink, tile->terrains[i].cost);
        nav_sink_u32(sink, tile->terrains[i].area);
    }
    if (tile->terrain_of)
        nav_sink_put(sink, tile->terrain_of, NAV_TILE_CELLS * sizeof *tile->terrain_of);
}

void nav_grid_save(const nav_map *map, nav_sink *sink)
{
    const nav_grid *grid = (const nav_grid *)map;
    nav_sink_u32(sink, (uint32_t)grid->layout.width);
    nav_sink_u32(sink, (uint32_t)grid->layout.height);
    nav_sink_f64(sink, grid->layout.origin.x);
    nav_sink_f64(sink, grid->layout.origin.y);
    nav_sink_f64(sink, grid->layout.cell_size);
    nav_sink_u32(sink, (uint32_t)grid->layout.moves);
    nav_areas_save(map->areas, sink);
    const nav_chunks *ground = nav_grid_ground(grid);
    for (uint32_t index = 0; index < ground->count; index++)
        if (nav_chunks_get(ground, index))
            save_tile(nav_chunks_get(ground, index), sink);
}

typedef struct {
    nav_source *source;
    const nav_areas *areas;
    nav_terrain terrains[NAV_TILE_CELLS];
    uint16_t terrain_of[NAV_TILE_CELLS];
} loading;

static nav_status load_tile(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    loading *load = context;
    nav_source *source = load->source;
    nav_source_get(source, canvas->open, sizeof(nav_bitmap));
    for (int y = 0; y < NAV_TILE; y++)
        nav_source_require(source, !(canvas->open[y] & ~(y < size.y ? nav_bit_span(0, size.x - 1) : 0)));
    if (nav_source_u32(source, 1)) {
        nav_source_get(source, canvas->east_walls, sizeof(nav_bitmap));
        nav_source_get(source, canvas->south_walls, sizeof(nav_bitmap));
    }
    uint32_t count = nav_source_u32(source, NAV_TILE_CELLS);
    for (uint32_t i = 0; i < count; i++) {
        load->terrains[i].cost = nav_source_f64(source, DBL_MIN, 1e12);
        load->terrains[i].area = (nav_area)nav_source_u32(source, (uint32_t)nav_areas_count(load->areas));
    }
    memset(load->terrain_of, 0, sizeof load->terrain_of);
    if (count > 1)
        nav_source_get(source, load->terrain_of, sizeof load->terrain_of);
    for (size_t cell = 0; cell < NAV_TILE_CELLS && nav_source_require(source, load->terrain_of[cell] < count); cell++) {
        canvas->cost[cell] = load->terrains[load->terrain_of[cell]].cost;
        canvas->area[cell] = load->terrains[load->terrain_of[cell]].area;
    }
    return source->status;
}

nav_status nav_grid_load(nav_source *source, nav_map **map)
{
    nav_grid_layout layout = {0};
    layout.width = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.height = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.origin.x = nav_source_f64(source, -1e12, 1e12);
    layout.origin.y = nav_source_f64(source, -1e12, 1e12);
    layout.cell_size = nav_source_f64(source, 0, 1e12);
    layout.moves = (int)nav_source_u32(source, 8);
    nav_source_require(source, layout.moves == 4 || layout.moves == 8);
    loading *load = nav_alloc_zeroed(1, sizeof *load);
    if (!load)
        return NAV_NO_MEMORY;
    load->source = source;
    nav_limits limits = nav_limits_widest();
    nav_error unused;
    nav_status status = nav_areas_load(&load->areas, source);
    if (status == NAV_OK)
        status = nav_grid_create(&layout, load_tile, load, &load->areas, &limits, map, &unused);
    nav_chunk_release(load->areas);
    nav_free(load);
    return status;
}
