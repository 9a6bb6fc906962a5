/* A voxel map as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/maps/voxel/internal.h"

/* Equal bricks that follow each other are written once, so empty space takes next to nothing. */
static void save_bricks(const nav_chunks *bricks, nav_sink *sink)
{
    for (uint32_t index = 0; index < bricks->count;) {
        const nav_tile *first = nav_chunks_get(bricks, index); /* only a run's later places can be padding */
        uint32_t repeats = 0;
        for (; index < bricks->count; index++) {
            const nav_tile *brick = nav_chunks_get(bricks, index);
            if (brick && brick != first && !nav_tile_equal(brick, first))
                break;
            repeats += brick != NULL;
        }
        nav_sink_u32(sink, repeats);
        nav_tile_save(first, sink);
    }
}

void nav_voxels_save(const nav_map *map, nav_sink *sink)
{
    const nav_voxels *voxels = (const nav_voxels *)map;
    const nav_layout *layout = &voxels->layout;
    nav_sink_u32(sink, (uint32_t)layout->size.x);
    nav_sink_u32(sink, (uint32_t)layout->size.y);
    nav_sink_u32(sink, (uint32_t)layout->size.z);
    nav_sink_f64(sink, layout->origin.x);
    nav_sink_f64(sink, layout->origin.y);
    nav_sink_f64(sink, layout->origin.z);
    nav_sink_f64(sink, layout->cell_size);
    nav_sink_u32(sink, (uint32_t)layout->moves);
    nav_areas_save(map->areas, sink);
    save_bricks(nav_ground_tiles(voxels), sink);
}

typedef struct {
    nav_source *source;
    const nav_areas *areas;
    const nav_tile *brick;
    uint32_t repeats; /* of it, still to come */
    nav_canvas canvas;
} loading;

static bool fits(const nav_tile *brick, nav_voxel size)
{
    uint32_t beyond = 0;
    for (int row = 0; row < NAV_BRICK_LAYER && size.x * size.y * size.z < NAV_TILE_CELLS; row++) {
        int y = row % NAV_BRICK, z = row / NAV_BRICK;
        beyond |= nav_brick_row(brick->open, y, z) >> (y < size.y && z < size.z ? size.x : 0);
    }
    return !beyond;
}

static nav_status load_brick(void *context, nav_voxel corner, nav_voxel size, const nav_tile **brick, nav_error *error)
{
    loading *load = context;
    if (load->repeats == 0) {
        load->repeats = nav_source_u32(load->source, UINT32_MAX);
        NAV_TRY(nav_tile_load(load->source, load->areas, &load->canvas));
        nav_chunk_release(load->brick);
        load->brick = nav_brick_pack(&load->canvas);
        if (!load->brick)
            return NAV_NO_MEMORY;
    }
    if (nav_source_require(load->source, load->repeats-- > 0 && fits(load->brick, size)))
        *brick = nav_chunk_retain(load->brick);
    return load->source->status;
}

nav_status nav_voxels_load(nav_source *source, nav_map **map)
{
    nav_layout layout = {0};
    layout.size.x = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.size.y = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.size.z = (int32_t)nav_source_u32(source, INT32_MAX);
    layout.origin.x = nav_source_f64(source, -1e12, 1e12);
    layout.origin.y = nav_source_f64(source, -1e12, 1e12);
    layout.origin.z = nav_source_f64(source, -1e12, 1e12);
    layout.cell_size = nav_source_f64(source, 0, 1e12);
    layout.moves = (int)nav_source_u32(source, 26);
    nav_source_require(source, layout.moves == 6 || layout.moves == 26);
    loading *load = nav_alloc_zeroed(1, sizeof *load);
    if (!load)
        return NAV_NO_MEMORY;
    load->source = source;
    nav_limits limits = nav_limits_widest();
    nav_error unused;
    nav_status status = nav_areas_load(&load->areas, source);
    if (status == NAV_OK)
        status = nav_voxels_create(&layout, load_brick, load, &load->areas, &limits, map, &unused);
    nav_chunk_release(load->brick);
    nav_chunk_release(load->areas);
    nav_free(load);
    return status;
}
