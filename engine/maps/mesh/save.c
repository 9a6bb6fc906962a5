/* A mesh's or quadtree's ground as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/maps/mesh/internal.h"

#include <float.h>

#define LARGEST 1e13

static void save_point(nav_point point, nav_sink *sink)
{
    nav_sink_put(sink, &point, sizeof point);
}

static nav_point load_point(nav_source *source)
{
    double x = nav_source_f64(source, -LARGEST, LARGEST), y = nav_source_f64(source, -LARGEST, LARGEST);
    return (nav_point){x, y, nav_source_f64(source, 0, 0)};
}

void nav_mesh_save(const nav_map *map, nav_sink *sink)
{
    const nav_mesh *mesh = (const nav_mesh *)map;
    nav_sink_f64(sink, mesh->cell_size);
    save_point(map->bounds.low, sink);
    save_point(map->bounds.high, sink);
    nav_sink_u32(sink, (uint32_t)mesh->crowd);
    nav_areas_save(map->areas, sink);
    nav_sink_u32(sink, mesh->ground.count);
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        const nav_mesh_tile *tile = nav_tile_at(&mesh->ground, index);
        nav_sink_u32(sink, tile->count);
        for (const nav_polygon *polygon = tile->polygons; polygon < tile->polygons + tile->count; polygon++) {
            nav_sink_f64(sink, polygon->cost);
            nav_sink_u32(sink, polygon->area);
            nav_sink_u32(sink, polygon->count);
            for (uint32_t side = 0; side < polygon->count; side++)
                save_point(polygon->sides[side].at, sink);
        }
    }
}

static nav_status load_polygon(const nav_mesh *mesh, nav_source *source, nav_pieces *pieces)
{
    double cost = nav_source_f64(source, DBL_TRUE_MIN, LARGEST);
    nav_area area = (nav_area)nav_source_u32(source, (uint32_t)nav_areas_count(mesh->map.areas));
    uint32_t count = nav_source_u32(source, UINT32_MAX);
    for (uint32_t side = 0; side < count && source->status == NAV_OK; side++)
        NAV_TRY(nav_pieces_add_side(pieces, load_point(source), NAV_NO_NODE));
    return nav_source_require(source, count >= 3) ? nav_pieces_close(pieces, cost, area) : source->status;
}

static nav_status load_ground(nav_mesh *mesh, nav_source *source, nav_pieces *pieces)
{
    mesh->map.bounds.low = load_point(source);
    mesh->map.bounds.high = load_point(source);
    mesh->noise = nav_noise_within(nav_rect_of(mesh->map.bounds));
    mesh->crowd = nav_source_u32(source, UINT32_MAX);
    NAV_TRY(nav_areas_load(&mesh->map.areas, source));
    uint32_t tile_count = nav_source_u32(source, UINT32_MAX);
    nav_source_require(source, mesh->noise > 0);
    for (uint32_t index = 0; index < tile_count && source->status == NAV_OK; index++) {
        uint32_t count = nav_source_u32(source, UINT32_MAX);
        for (uint32_t i = 0; i < count; i++)
            NAV_TRY(load_polygon(mesh, source, pieces));
        if (nav_source_require(source, count > 0))
            NAV_TRY(nav_pieces_pack(pieces, &mesh->ground, index));
    }
    return source->status;
}

/* A quadtree's tiles are divided down to `cell_size`, which only ends if they are as laying them out leaves them. */
static bool can_be_divided(const nav_mesh *mesh, const nav_limits *limits)
{
    nav_rect root = nav_rect_of(mesh->map.bounds);
    double side = nav_max(nav_max(root.right - root.left, root.top - root.bottom), mesh->cell_size);
    double cells = side / mesh->cell_size * (1 - 1e-9);
    nav_rect room = nav_rect_grown(root, 2 * side);
    nav_error unused;
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        nav_rect tile = nav_tile_at(&mesh->ground, index)->bounds;
        if (tile.left < room.left || tile.right > room.right || tile.bottom < room.bottom || tile.top > room.top)
            return false;
    }
    return mesh->cell_size >= 1e3 * mesh->noise &&
           nav_limit_check(limits, NAV_LIMIT_CELLS, cells * cells, &unused) == NAV_OK;
}

nav_status nav_mesh_load(nav_source *source, nav_map **map)
{
    nav_map *blank;
    NAV_TRY(nav_mesh_create_blank(nav_source_f64(source, 0, LARGEST), &blank));
    nav_pieces pieces = {0};
    nav_status status = load_ground((nav_mesh *)blank, source, &pieces);
    nav_pieces_finish(&pieces);
    nav_limits limits = nav_limits_widest();
    const nav_mesh *mesh = (const nav_mesh *)blank;
    if (status == NAV_OK && !nav_source_require(source, mesh->cell_size == 0 || can_be_divided(mesh, &limits)))
        status = source->status;
    if (status != NAV_OK) {
        nav_map_release(blank);
        return status;
    }
    nav_scratch scratch = {0};
    nav_error unused;
    status = nav_mesh_seal_new((nav_mesh *)blank, &limits, &scratch, map, &unused);
    nav_scratch_finish(&scratch);
    return status;
}
