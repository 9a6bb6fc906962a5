/* A grid as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/maps/grid/internal.h"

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
    const nav_chunks *ground = nav_ground_tiles(grid);
    for (uint32_t index = 0; index < ground->count; index++)
        if (nav_chunks_get(ground, index))
            nav_tile_save(nav_chunks_get(ground, index), sink);
}

typedef struct {
    nav_source *source;
    const nav_areas *areas;
} loading;

static nav_status load_tile(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    loading *load = context;
    NAV_TRY(nav_tile_load(load->source, load->areas, canvas));
    for (int y = 0; y < NAV_TILE; y++)
        nav_source_require(load->source, !(canvas->open[y] & ~(y < size.y ? nav_bit_span(0, size.x - 1) : 0)));
    return load->source->status;
}

nav_status nav_grid_load(nav_source *source, nav_map **map)
{
    nav_layout layout = {0};
    layout.width = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.height = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.origin.x = nav_source_f64(source, -1e12, 1e12);
    layout.origin.y = nav_source_f64(source, -1e12, 1e12);
    layout.cell_size = nav_source_f64(source, 0, 1e12);
    layout.moves = (int)nav_source_u32(source, 8);
    nav_source_require(source, layout.moves == 4 || layout.moves == 8);
    loading load = {source, NULL};
    nav_limits limits = nav_limits_widest();
    nav_error unused;
    nav_status status = nav_areas_load(&load.areas, source);
    if (status == NAV_OK)
        status = nav_grid_create(&layout, load_tile, &load, &load.areas, &limits, map, &unused);
    nav_chunk_release(load.areas);
    return status;
}
