/* Lays obstacles, regions and a border on a map's own cells. */
#include "engine/maps/tiles/internal.h"

/* All that decides a tile which no overlay cuts through. */
typedef struct {
    const nav_tile *ground;
    const nav_overlay *region;
    bool blocked;
} covering;

typedef struct {
    nav_draft *draft;
    nav_tile_map *map;
    nav_overlay_finder finder;
    nav_canvas *canvas;
    bool *due;        /* by tile */
    covering covered; /* the last such tile, so that the inside of a large shape is one tile, many times over */
    const nav_tile *covered_tile;
} laying;

/* Drops the overlays that miss the tile. False if one of the others cuts through it. */
static bool sift_overlays(laying *run, nav_box box, covering *cover)
{
    nav_overlay_list *found = &run->finder.found;
    bool whole = true;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const nav_overlay *overlay = found->items[i];
        nav_overlap overlap = nav_overlap_as(run->map, &overlay->shape, overlay->type, box);
        run->draft->scratch->effort += overlay->shape.count;
        if (overlap == NAV_APART)
            continue;
        found->items[kept++] = overlay;
        whole &= overlap == NAV_COVERS;
        cover->blocked |= overlay->type != NAV_REGION;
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
        nav_bitmap inside = {0};
        size_t effort = nav_rasterize(run->map, &overlay->shape, overlay->type, corner, inside);
        NAV_TRY(nav_scratch_spend(run->draft->scratch, NAV_TILE + effort));
        for (unsigned word = 0; word < NAV_TILE; word++) {
            canvas->open[word] &= overlay->type == NAV_REGION ? ~0ULL : ~inside[word];
            for (uint64_t left = inside[word] & canvas->open[word]; left; left &= left - 1)
                nav_canvas_set(canvas, word * NAV_TILE + __builtin_ctzll(left), true,
                               (nav_terrain){overlay->cost, overlay->area});
        }
    }
    return nav_scratch_spend(run->draft->scratch, NAV_TILE_CELLS);
}

static nav_status lay_tile(laying *run, uint32_t index)
{
    nav_tile_map *map = run->map;
    nav_voxel corner = nav_tile_corner(map, index);
    nav_box box = nav_block_box(map, corner, 1 << map->shift);
    covering cover = {nav_chunks_get(&map->ground, index), NULL, false};
    NAV_TRY(nav_finder_find(&run->finder, nav_rect_of(box)));
    if (map->map.world.border && !NAV_PUSH(&run->finder.found, map->map.world.border))
        return NAV_NO_MEMORY;
    bool whole = sift_overlays(run, box, &cover);
    NAV_TRY(nav_scratch_spend(run->draft->scratch, 8));

    const nav_tile *old = nav_chunks_get(&map->tiles, index), *tile;
    if (run->finder.found.count == 0) {
        tile = nav_chunk_retain(cover.ground);
    } else if (whole && cover.ground == run->covered.ground && cover.region == run->covered.region &&
               cover.blocked == run->covered.blocked) {
        tile = nav_chunk_retain(run->covered_tile);
    } else {
        nav_tile_unpack(cover.ground, run->canvas);
        NAV_TRY(paint_overlays(run, corner));
        tile = map->form->pack(run->canvas);
        if (!tile)
            return NAV_NO_MEMORY;
        if (whole) {
            nav_chunk_release(run->covered_tile);
            run->covered_tile = nav_chunk_retain(tile);
            run->covered = cover;
        }
    }
    if (tile != old && (tile == cover.ground || !nav_tile_equal(tile, old)))
        return nav_chunks_set(&map->tiles, index, tile);
    nav_chunk_release(tile);
    return NAV_OK;
}

/* The draft knows where the world changed only in x and y. In z, all its changes together bound that. */
static void mark_due(laying *run, nav_rect touched, nav_box changed)
{
    const nav_tile_map *map = run->map;
    if (!nav_rects_touch(touched, nav_rect_of(map->map.bounds)))
        return;
    double margin = nav_tolerance(changed.low);
    nav_voxel first = nav_nearest_cell(
        map, nav_world_to_cells(map, (nav_point){touched.left, touched.bottom, changed.low.z - margin}));
    nav_voxel last = nav_nearest_cell(
        map, nav_world_to_cells(map, (nav_point){touched.right, touched.top, changed.high.z + margin}));
    int32_t side = 1 << map->shift;
    for (int32_t z = first.z & -side; z <= last.z; z += side)
        for (int32_t y = first.y & -side; y <= last.y; y += side)
            for (int32_t x = first.x & -side; x <= last.x; x += side, run->draft->scratch->effort++)
                run->due[nav_tile_index(map, (nav_voxel){x, y, z})] = true;
}

static nav_status lay_due_tiles(laying *run)
{
    nav_draft *draft = run->draft;
    nav_tile_map *map = run->map;
    const nav_tile_map *base = (const nav_tile_map *)draft->base;
    const uint32_t count = base->tiles.count;
    map->ground = map->tiles;
    NAV_TRY(nav_chunks_copy(&map->tiles, &base->tiles));
    nav_chunks_tally(&map->ground, nav_tile_tally);
    run->canvas = nav_arena_alloc(&draft->scratch->arena, 1, sizeof *run->canvas);
    run->due = nav_arena_zeroed(&draft->scratch->arena, count, sizeof *run->due);
    if (!run->canvas || !run->due)
        return NAV_NO_MEMORY;

    for (size_t i = 0; i < draft->touched.count; i++) {
        mark_due(run, draft->touched.items[i], draft->changed);
        NAV_TRY(nav_scratch_spend(draft->scratch, 1));
    }
    for (uint32_t index = 0; (index = nav_chunks_next_difference(nav_ground_tiles(base), &map->ground, index)) < count;
         index++)
        run->due[index] = true;
    for (uint32_t index = 0; index < count; index++)
        if ((run->due[index] || draft->everywhere) && nav_chunks_get(&map->ground, index))
            NAV_TRY(lay_tile(run, index));
    return NAV_OK;
}

nav_status nav_lay_world_on_tiles(nav_draft *draft)
{
    laying run = {.draft = draft, .map = (nav_tile_map *)draft->map, .finder.world = &draft->map->world};
    nav_status status = lay_due_tiles(&run);
    nav_chunk_release(run.covered_tile);
    nav_finder_finish(&run.finder);
    return status;
}
