/* Lays obstacles and regions on a voxel map's own voxels. */
#include "engine/maps/voxel/internal.h"

static size_t rasterize_cube(const nav_voxels *voxels, const nav_shape *solid, bool by_centres, nav_voxel low, int side,
                             uint64_t *bitmap)
{
    nav_voxel high = {low.x + side - 1, low.y + side - 1, low.z + side - 1};
    nav_overlap overlap = nav_solid_overlap(solid, nav_voxels_box(voxels, low, high));
    size_t effort = 1;
    if (overlap == NAV_OVERLAPS && side > 1) {
        for (int eighth = 0, half = side / 2; eighth < 8; eighth++) {
            nav_voxel corner = {low.x + eighth % 2 * half, low.y + eighth / 2 % 2 * half, low.z + eighth / 4 * half};
            effort += rasterize_cube(voxels, solid, by_centres, corner, half, bitmap);
        }
    } else if (overlap == NAV_COVERS ||
               (overlap == NAV_OVERLAPS &&
                (!by_centres || nav_shape_holds(solid, nav_voxels_to_world(voxels, low.x, low.y, low.z))))) {
        for (int z = low.z; z <= high.z; z++)
            for (int y = low.y; y <= high.y; y++)
                nav_brick_mark_row(bitmap, low.x % NAV_BRICK, high.x % NAV_BRICK, y, z);
    }
    return effort;
}

size_t nav_voxels_rasterize(const nav_voxels *voxels, const nav_shape *solid, bool by_centres, nav_voxel corner,
                            uint64_t *bitmap)
{
    return rasterize_cube(voxels, solid, by_centres, corner, NAV_BRICK, bitmap);
}

/* All that decides a brick which no overlay cuts through. */
typedef struct {
    const nav_tile *ground;
    const nav_overlay *region;
    bool blocked;
} covering;

typedef struct {
    nav_draft *draft;
    nav_voxels *voxels;
    nav_overlay_finder finder;
    nav_canvas *canvas;
    bool *due;        /* by brick */
    covering covered; /* the last such brick, so that the inside of a large solid is one brick, many times over */
    const nav_tile *covered_brick;
} laying;

/* Drops the overlays that miss the brick. False if one of the others cuts through it. */
static bool sift_overlays(nav_overlay_list *found, nav_box box, covering *cover)
{
    bool whole = true;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const nav_overlay *overlay = found->items[i];
        nav_overlap overlap = nav_solid_overlap(&overlay->shape, box);
        if (overlap == NAV_APART)
            continue;
        found->items[kept++] = overlay;
        whole &= overlap == NAV_COVERS;
        cover->blocked |= overlay->type == NAV_OBSTACLE;
        cover->region = overlay->type == NAV_REGION ? overlay : cover->region;
    }
    found->count = kept;
    return whole;
}

static nav_status paint_overlays(laying *run, nav_voxel corner)
{
    nav_canvas *canvas = run->canvas;
    for (size_t i = 0; i < run->finder.found.count; i++) {
        const nav_overlay *overlay = run->finder.found.items[i];
        bool is_region = overlay->type == NAV_REGION;
        nav_bitmap inside = {0};
        NAV_TRY(nav_scratch_spend(run->draft->scratch, NAV_TILE + nav_voxels_rasterize(run->voxels, &overlay->shape,
                                                                                       is_region, corner, inside)));
        for (unsigned word = 0; word < NAV_TILE; word++) {
            canvas->open[word] &= is_region ? ~0ULL : ~inside[word];
            for (uint64_t left = inside[word] & canvas->open[word]; left; left &= left - 1)
                nav_canvas_set(canvas, word * NAV_TILE + __builtin_ctzll(left), true,
                               (nav_terrain){overlay->cost, overlay->area});
        }
    }
    return nav_scratch_spend(run->draft->scratch, NAV_TILE_CELLS);
}

static nav_status lay_brick(laying *run, uint32_t index)
{
    nav_voxels *voxels = run->voxels;
    nav_voxel corner = nav_brick_corner(voxels, index);
    nav_box box = nav_voxels_box(voxels, corner, nav_brick_far_corner(corner));
    covering cover = {nav_chunks_get(&voxels->ground, index), NULL, false};
    NAV_TRY(nav_finder_find(&run->finder, nav_rect_of(box)));
    NAV_TRY(nav_scratch_spend(run->draft->scratch, 8 + run->finder.found.count));
    bool whole = sift_overlays(&run->finder.found, box, &cover);
    const nav_tile *old = nav_chunks_get(&voxels->bricks, index), *brick;
    if (run->finder.found.count == 0) {
        brick = nav_chunk_retain(cover.ground);
    } else if (whole && cover.ground == run->covered.ground && cover.region == run->covered.region &&
               cover.blocked == run->covered.blocked) {
        brick = nav_chunk_retain(run->covered_brick);
    } else {
        nav_tile_unpack(cover.ground, run->canvas);
        NAV_TRY(paint_overlays(run, corner));
        brick = nav_brick_pack(run->canvas);
        if (!brick)
            return NAV_NO_MEMORY;
        if (whole) {
            nav_chunk_release(run->covered_brick);
            run->covered_brick = nav_chunk_retain(brick);
            run->covered = cover;
        }
    }
    if (brick != old && (brick == cover.ground || !nav_tile_equal(brick, old)))
        return nav_chunks_set(&voxels->bricks, index, brick);
    nav_chunk_release(brick);
    return NAV_OK;
}

/* The draft knows where the world changed only in x and y. In z, all its changes together bound that. */
static void mark_due(laying *run, nav_rect touched, nav_box changed)
{
    const nav_voxels *voxels = run->voxels;
    if (!nav_rects_touch(touched, nav_rect_of(voxels->map.bounds)))
        return;
    double margin = nav_tolerance(changed.low);
    nav_voxel first = nav_voxels_clamp(
        voxels, nav_voxels_to_cells(voxels, (nav_point){touched.left, touched.bottom, changed.low.z - margin}));
    nav_voxel last = nav_voxels_clamp(
        voxels, nav_voxels_to_cells(voxels, (nav_point){touched.right, touched.top, changed.high.z + margin}));
    for (int z = first.z & -NAV_BRICK; z <= last.z; z += NAV_BRICK)
        for (int y = first.y & -NAV_BRICK; y <= last.y; y += NAV_BRICK)
            for (int x = first.x & -NAV_BRICK; x <= last.x; x += NAV_BRICK, run->draft->scratch->effort++)
                run->due[nav_brick_index(voxels, x, y, z)] = true;
}

static nav_status lay_due_bricks(laying *run)
{
    nav_draft *draft = run->draft;
    nav_voxels *voxels = run->voxels;
    const nav_voxels *base = (const nav_voxels *)draft->base;
    const uint32_t count = base->bricks.count;
    voxels->ground = voxels->bricks;
    NAV_TRY(nav_chunks_copy(&voxels->bricks, &base->bricks));
    nav_chunks_tally(&voxels->ground, nav_tile_tally);
    run->canvas = nav_arena_alloc(&draft->scratch->arena, 1, sizeof *run->canvas);
    run->due = nav_arena_zeroed(&draft->scratch->arena, count, sizeof *run->due);
    if (!run->canvas || !run->due)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < draft->touched.count; i++) {
        mark_due(run, draft->touched.items[i], draft->changed);
        NAV_TRY(nav_scratch_spend(draft->scratch, 1));
    }
    for (uint32_t index = 0;
         (index = nav_chunks_next_difference(nav_voxels_ground(base), &voxels->ground, index)) < count; index++)
        run->due[index] = true;
    for (uint32_t index = 0; index < count; index++)
        if ((run->due[index] || draft->everywhere) && nav_chunks_get(&voxels->ground, index))
            NAV_TRY(lay_brick(run, index));
    return NAV_OK;
}

nav_status nav_voxels_lay_world(nav_draft *draft)
{
    laying run = {.draft = draft, .voxels = (nav_voxels *)draft->map, .finder.world = &draft->map->world};
    nav_status status = lay_due_bricks(&run);
    nav_chunk_release(run.covered_brick);
    nav_finder_finish(&run.finder);
    return status;
}
