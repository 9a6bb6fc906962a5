#include "engine/maps/tiles/tile.h"

#include <float.h>

void nav_tile_save(const nav_tile *tile, nav_sink *sink)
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

nav_status nav_tile_load(nav_source *source, const nav_areas *areas, nav_canvas *canvas)
{
    nav_source_get(source, canvas->open, sizeof(nav_bitmap));
    if (nav_source_u32(source, 1)) {
        nav_source_get(source, canvas->east_walls, sizeof(nav_bitmap));
        nav_source_get(source, canvas->south_walls, sizeof(nav_bitmap));
    }
    uint32_t count = nav_source_u32(source, NAV_TILE_CELLS);
    nav_terrain *terrains = nav_alloc(count, sizeof *terrains);
    if (!terrains)
        return NAV_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        terrains[i].cost = nav_source_f64(source, DBL_MIN, 1e12);
        terrains[i].area = (nav_area)nav_source_u32(source, (uint32_t)nav_areas_count(areas));
    }
    uint16_t terrain_of[NAV_TILE_CELLS] = {0};
    if (count > 1)
        nav_source_get(source, terrain_of, sizeof terrain_of);
    for (size_t cell = 0; cell < NAV_TILE_CELLS && nav_source_require(source, terrain_of[cell] < count); cell++) {
        canvas->cost[cell] = terrains[terrain_of[cell]].cost;
        canvas->area[cell] = terrains[terrain_of[cell]].area;
    }
    nav_free(terrains);
    return source->status;
}
