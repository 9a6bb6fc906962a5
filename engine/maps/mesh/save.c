/* A mesh's or quadtree's ground as bytes. docs/storage.md gives the format, which stored maps depend on. */
#include "engine/maps/mesh/internal.h"

#include <float.h>

#define LARGEST 1e13
#define STEEPEST 1e100
/* Where a cell size would be: `up` and the count of degenerate faces follow. */
#define LONGER_HEADER (-1)

static void save_point(nav_point point, nav_sink *sink)
{
    nav_sink_put(sink, &point, sizeof point);
}

static nav_point load_point(nav_source *source, double largest_z)
{
    double x = nav_source_f64(source, -LARGEST, LARGEST), y = nav_source_f64(source, -LARGEST, LARGEST);
    return (nav_point){x, y, nav_source_f64(source, -largest_z, largest_z)};
}

void nav_mesh_save(const nav_map *map, nav_sink *sink)
{
    const nav_mesh *mesh = (const nav_mesh *)map;
    bool longer = mesh->up != NAV_FLAT || mesh->degenerate_faces > 0;
    nav_sink_f64(sink, longer ? LONGER_HEADER : mesh->cell_size);
    if (longer) {
        nav_sink_u32(sink, mesh->up);
        nav_sink_u32(sink, (uint32_t)mesh->degenerate_faces);
    }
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
            const double plane[] = {polygon->centre.z, polygon->rise_x, polygon->rise_y, polygon->climb};
            nav_sink_put(sink, plane, mesh->up == NAV_FLAT ? 0 : sizeof plane);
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
    nav_slope *slope = &pieces->slope;
    double height = 0;
    if (mesh->up != NAV_FLAT) {
        height = nav_source_f64(source, -STEEPEST, STEEPEST);
        slope->rise_x = nav_source_f64(source, -STEEPEST, STEEPEST);
        slope->rise_y = nav_source_f64(source, -STEEPEST, STEEPEST);
        slope->climb = nav_source_f64(source, 0, LARGEST);
    }
    uint32_t count = nav_source_u32(source, UINT32_MAX);
    for (uint32_t side = 0; side < count && source->status == NAV_OK; side++)
        NAV_TRY(nav_pieces_add_side(pieces, load_point(source, 0), NAV_NO_NODE));
    if (!nav_source_require(source, count >= 3))
        return source->status;
    slope->through = nav_sides_centre(pieces->sides.items + pieces->begun, count);
    slope->through.z = height;
    return nav_pieces_close(pieces, cost, area);
}

static nav_status load_ground(nav_mesh *mesh, nav_source *source, nav_pieces *pieces)
{
    mesh->map.bounds.low = load_point(source, mesh->up == NAV_FLAT ? 0 : LARGEST);
    mesh->map.bounds.high = load_point(source, mesh->up == NAV_FLAT ? 0 : LARGEST);
    mesh->noise = nav_noise_within(nav_mesh_extent(mesh));
    mesh->crowd = nav_source_u32(source, UINT32_MAX);
    NAV_TRY(nav_areas_load(&mesh->map.areas, source));
    uint32_t tile_count = nav_source_u32(source, UINT32_MAX);
    nav_source_require(source, mesh->noise > 0);
    for (uint32_t index = 0; index < tile_count && source->status == NAV_OK; index++) {
        uint32_t count = nav_source_u32(source, UINT32_MAX);
        for (uint32_t i = 0; i < count; i++)
            NAV_TRY(load_polygon(mesh, source, pieces));
        if (nav_source_require(source, count > 0))
            NAV_TRY(nav_pieces_pack(pieces, false, &mesh->ground, index));
    }
    return source->status;
}

/* A quadtree's tiles are divided down to `cell_size`, which only ends soon if they are squares near its bounds. */
static bool can_be_divided(const nav_mesh *mesh, const nav_limits *limits)
{
    nav_rect root = nav_rect_of(mesh->map.bounds);
    double side = nav_max(nav_max(root.right - root.left, root.top - root.bottom), mesh->cell_size);
    nav_rect room = nav_rect_grown(root, 2 * side);
    nav_error unused;
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        nav_rect tile = nav_tile_at(&mesh->ground, index)->bounds;
        if (tile.left < room.left || tile.right > room.right || tile.bottom < room.bottom || tile.top > room.top ||
            fabs((tile.right - tile.left) - (tile.top - tile.bottom)) > mesh->cell_size / 2)
            return false;
    }
    return nav_quadtree_check(mesh, limits, &unused) == NAV_OK;
}

nav_status nav_mesh_load(nav_source *source, nav_map **map)
{
    nav_map *blank;
    double cell_size = nav_source_f64(source, LONGER_HEADER, LARGEST);
    NAV_TRY(nav_mesh_create_blank(nav_max(cell_size, 0), &blank));
    if (cell_size < 0 && nav_source_require(source, cell_size == LONGER_HEADER)) {
        nav_mesh_set_up((nav_mesh *)blank, (nav_up)nav_source_u32(source, NAV_Z_UP));
        ((nav_mesh *)blank)->degenerate_faces = nav_source_u32(source, UINT32_MAX);
    }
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
