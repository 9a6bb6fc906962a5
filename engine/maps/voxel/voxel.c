#include "engine/maps/voxel/internal.h"

static int32_t bricks_for(int32_t voxels)
{
    return (voxels - 1) / NAV_BRICK + 1;
}

static int shift_for(int32_t voxels)
{
    int shift = 0;
    while (1 << shift < bricks_for(voxels))
        shift++;
    return shift;
}

nav_status nav_voxels_check_layout(const nav_voxel_layout *layout, const nav_limits *limits, nav_error *error)
{
    enum { MOST_BRICKS = (1U << 31) / NAV_TILE_CELLS };
    nav_voxel size = layout->size;
    if (size.x < 1 || size.y < 1 || size.z < 1)
        return NAV_FAIL(error, NAV_INVALID, "a voxel map needs at least one voxel");
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_CELLS, (double)size.x * size.y * size.z, error));
    if (ldexp(bricks_for(size.z), shift_for(size.x) + shift_for(size.y)) > MOST_BRICKS)
        return NAV_FAIL(error, NAV_TOO_LARGE,
                        "%d by %d by %d voxels is too thin for its size: a map has at most %d bricks of 16x16x16",
                        size.x, size.y, size.z, MOST_BRICKS);
    nav_point near = layout->origin;
    double step = layout->cell_size;
    double far =
        nav_max(near.x + (size.x - 1) * step, nav_max(near.y + (size.y - 1) * step, near.z + (size.z - 1) * step));
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_MAGNITUDE, far, error));
    return nav_check_cell_size(step, nav_max(far, -nav_min(near.x, nav_min(near.y, near.z))), error);
}

nav_status nav_voxels_seal(nav_voxels *voxels, const nav_voxels *base)
{
    nav_tally tally = nav_chunks_tally(&voxels->bricks, nav_tile_tally);
    voxels->map.node_count = tally.walkable;
    voxels->map.min_cost = tally.walkable ? tally.min_cost : 1;
    voxels->max_cost = tally.walkable ? tally.max_cost : 1;
    NAV_TRY(nav_voxels_find_components(voxels, base));
    voxels->map.bytes = sizeof *voxels + tally.bytes + ((const nav_chunk *)voxels->components)->size;
    return NAV_OK;
}

void nav_brick_clear(nav_canvas *canvas, nav_voxel size)
{
    nav_tile_unpack(&nav_solid_tile, canvas);
    for (int z = 0; z < size.z; z++)
        for (int y = 0; y < size.y; y++)
            nav_brick_mark_row(canvas->open, 0, size.x - 1, y, z);
}

/* The bricks that are worth sharing: the last one, and the plain one for each set of borders that can cut it short. */
typedef struct {
    const nav_tile *last, *plain[8];
    nav_canvas canvas;
} brickyard;

/* Takes over the reference to `brick`, which is NULL for a plain one. NULL when memory runs out. */
static const nav_tile *share(brickyard *yard, const nav_tile *brick, nav_voxel size)
{
    const nav_tile **plain = &yard->plain[(size.x < NAV_BRICK) | (size.y < NAV_BRICK) << 1 | (size.z < NAV_BRICK) << 2];
    if (!*plain) {
        nav_brick_clear(&yard->canvas, size);
        *plain = nav_brick_pack(&yard->canvas);
    }
    const nav_tile *shared = brick;
    if (!brick || !*plain || nav_tile_equal(brick, *plain))
        shared = *plain;
    else if (yard->last && nav_tile_equal(brick, yard->last))
        shared = yard->last;
    yard->last = nav_chunk_retain(shared);
    nav_chunk_release(brick);
    return shared;
}

static nav_status lay_bricks(nav_voxels *voxels, nav_brick_source *source, void *context, brickyard *yard,
                             nav_error *error)
{
    for (uint32_t index = 0; index < voxels->bricks.count; index++) {
        nav_voxel corner = nav_brick_corner(voxels, index), size = nav_brick_size(voxels, corner);
        const nav_tile *brick = NULL;
        if (size.x <= 0 || size.y <= 0)
            continue;
        NAV_TRY(source ? source(context, corner, size, &brick, error) : NAV_OK);
        brick = share(yard, brick, size);
        NAV_TRY(brick ? nav_chunks_set(&voxels->bricks, index, brick) : NAV_NO_MEMORY);
    }
    return NAV_OK;
}

static nav_status fill(nav_voxels *voxels, nav_brick_source *source, void *context, nav_error *error)
{
    NAV_TRY(nav_chunks_resize(&voxels->bricks, voxels->map.node_limit / NAV_TILE_CELLS));
    brickyard *yard = nav_alloc_zeroed(1, sizeof *yard);
    if (!yard)
        return NAV_NO_MEMORY;
    nav_status status = lay_bricks(voxels, source, context, yard, error);
    for (size_t i = 0; i < NAV_COUNT(yard->plain); i++)
        nav_chunk_release(yard->plain[i]);
    nav_free(yard);
    return status == NAV_OK ? nav_voxels_seal(voxels, NULL) : status;
}

nav_status nav_voxels_create(const nav_voxel_layout *layout, nav_brick_source *source, void *context,
                             const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error)
{
    NAV_TRY(nav_voxels_check_layout(layout, limits, error));
    nav_voxels *voxels = nav_alloc_zeroed(1, sizeof *voxels);
    if (!voxels)
        return NAV_NO_MEMORY;
    nav_voxel size = layout->size;
    nav_map_init(&voxels->map, &nav_voxel_kind);
    voxels->layout = *layout;
    voxels->row_shift = shift_for(size.x);
    voxels->layer_shift = voxels->row_shift + shift_for(size.y);
    voxels->map.dimensions = 3;
    voxels->map.spacing = layout->cell_size;
    voxels->map.node_limit = ((uint32_t)bricks_for(size.z) << voxels->layer_shift) * NAV_TILE_CELLS;
    voxels->map.metric = layout->moves == 6 ? NAV_METRIC_MANHATTAN : NAV_METRIC_OCTILE;
    voxels->map.bounds = nav_voxels_box(voxels, (nav_voxel){0, 0, 0}, (nav_voxel){size.x - 1, size.y - 1, size.z - 1});
    nav_status status = fill(voxels, source, context, error);
    if (status != NAV_OK) {
        nav_map_release(&voxels->map);
        return status;
    }
    voxels->map.areas = areas ? nav_chunk_retain(*areas) : NULL;
    *map = &voxels->map;
    return NAV_OK;
}

static void destroy(nav_map *map)
{
    nav_voxels *voxels = (nav_voxels *)map;
    nav_chunks_finish(&voxels->bricks);
    nav_chunks_finish(&voxels->ground);
    nav_chunk_release(voxels->components);
    nav_free(voxels);
}

static nav_point position(const nav_map *map, nav_node node)
{
    const nav_voxels *voxels = (const nav_voxels *)map;
    nav_voxel at = nav_voxel_of(voxels, node);
    return nav_voxels_to_world(voxels, at.x, at.y, at.z);
}

static bool is_walkable(nav_view *view, nav_node node)
{
    nav_voxel_view *cells = nav_voxel_view_of(view);
    nav_voxel at = nav_voxel_of(cells->voxels, node);
    return nav_voxel_is_open(cells, at.x, at.y, at.z);
}

static nav_node next_node(nav_view *view, nav_node node)
{
    nav_voxel_view *cells = nav_voxel_view_of(view);
    while (node < view->map->node_limit) {
        nav_voxel corner = nav_brick_corner(cells->voxels, node / NAV_TILE_CELLS);
        const nav_tile *brick = nav_voxel_view_brick(cells, corner.x, corner.y, corner.z);
        uint64_t ahead = brick->open[node / NAV_TILE % NAV_TILE] >> node % NAV_TILE;
        if (ahead)
            return node + (nav_node)__builtin_ctzll(ahead);
        node = (node | ((brick->open_count ? NAV_TILE : NAV_TILE_CELLS) - 1)) + 1;
    }
    return NAV_NO_NODE;
}

const nav_map_kind nav_voxel_kind = {
    .name = "voxel",
    .takes_solids = true,
    .destroy = destroy,
    .position = position,
    .ground_position = position,
    .open_view = nav_voxels_open_view,
    .next_node = next_node,
    .is_walkable = is_walkable,
    .arcs = nav_voxels_arcs,
    .connected = nav_voxels_connected,
    .locate = nav_voxels_locate,
    .visit_near = nav_voxels_visit_near,
    .line_cost = nav_voxels_line_cost,
    .begin_draft = nav_voxels_begin_draft,
    .apply = {[NAV_SET_CELLS] = nav_voxels_set_cells,
              NAV_APPLY_OBSTACLES(nav_edit_world),
              NAV_APPLY_REGIONS(nav_edit_world)},
    .seal = nav_voxels_seal_draft,
    .save = nav_voxels_save,
    .load = nav_voxels_load,
};
