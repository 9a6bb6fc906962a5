/* Brings a mesh into line with its world: cuts the tiles that an edit has touched, and relinks those around them. */
#include "engine/maps/mesh/internal.h"

/* A tile with more overlays than this, and four times what any had at first, has the world laid out anew. */
enum { CROWDED = 128 };

static const nav_rect everywhere = {-INFINITY, -INFINITY, INFINITY, INFINITY};

typedef struct {
    nav_draft *draft;
    nav_mesh *mesh;
    bool *to_cut;      /* by tile */
    nav_rect *to_link; /* by tile: where its polygons may have other neighbours now */
    nav_overlay_finder finder;
    nav_indices near;
    nav_pieces pieces;
} sealing;

/* Far more than rounding, so that every sliver which that makes is dropped, and none is left to confuse the linking. */
double nav_noise_within(nav_rect bounds)
{
    double furthest = nav_max(nav_max(-bounds.left, bounds.right), nav_max(-bounds.bottom, bounds.top));
    return 1e-11 * nav_max(bounds.right - bounds.left, bounds.top - bounds.bottom) + 0x1p-46 * furthest;
}

static nav_status index_tiles(nav_mesh *mesh)
{
    nav_rect *bounds = nav_alloc(mesh->ground.count, sizeof *bounds);
    for (uint32_t index = 0; bounds && index < mesh->ground.count; index++)
        bounds[index] = nav_tile_at(&mesh->ground, index)->bounds;
    nav_chunk_release(mesh->tile_tree);
    mesh->tile_tree = bounds ? nav_box_tree_create(bounds, mesh->ground.count) : NULL;
    nav_free(bounds);
    nav_chunks_finish(&mesh->cut);
    nav_chunks_finish(&mesh->tiles);
    return mesh->tile_tree ? nav_chunks_resize(&mesh->cut, mesh->ground.count) : NAV_NO_MEMORY;
}

static nav_status find_near(sealing *run, nav_rect rect)
{
    NAV_TRY(nav_box_tree_find(run->mesh->tile_tree, nav_rect_grown(rect, 4 * run->mesh->noise), &run->near));
    return nav_scratch_spend(run->draft->scratch, run->near.count);
}

/* Marks what is to be cut, and finds how crowded the worst of it is. */
static nav_status choose_tiles(sealing *run, bool all, size_t *crowd)
{
    nav_mesh *mesh = run->mesh;
    nav_draft *draft = run->draft;
    run->to_cut = nav_arena_alloc(&draft->scratch->arena, mesh->ground.count, sizeof *run->to_cut);
    run->to_link = nav_arena_alloc(&draft->scratch->arena, mesh->ground.count, sizeof *run->to_link);
    if (!run->to_cut || !run->to_link)
        return NAV_NO_MEMORY;
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        run->to_cut[index] = all;
        run->to_link[index] = nav_rect_empty();
    }
    for (size_t i = 0; !all && i < draft->touched.count; i++) {
        NAV_TRY(find_near(run, draft->touched.items[i]));
        for (size_t j = 0; j < run->near.count; j++)
            run->to_cut[run->near.items[j]] = true;
    }
    *crowd = 0;
    for (uint32_t index = 0; index < mesh->ground.count && mesh->map.world.border; index++) {
        if (!run->to_cut[index])
            continue;
        NAV_TRY(nav_finder_find(&run->finder, nav_tile_at(&mesh->ground, index)->bounds));
        *crowd = run->finder.found.count > *crowd ? run->finder.found.count : *crowd;
    }
    return NAV_OK;
}

static nav_status cut_tile(sealing *run, uint32_t index)
{
    nav_mesh *mesh = run->mesh;
    const nav_mesh_tile *ground = nav_tile_at(&mesh->ground, index);
    NAV_TRY(find_near(run, ground->bounds));
    for (size_t i = 0; i < run->near.count; i++) {
        nav_rect *due = &run->to_link[run->near.items[i]];
        *due = nav_rect_union(*due, nav_rect_grown(ground->bounds, 4 * mesh->noise));
    }
    run->to_link[index] = everywhere;
    NAV_TRY(nav_finder_find(&run->finder, ground->bounds));
    bool quadtree = mesh->cell_size > 0 && mesh->map.world.border;
    if (run->finder.found.count == 0 && !quadtree)
        return nav_chunks_set(&mesh->cut, index, nav_chunk_retain(ground));
    NAV_TRY((quadtree ? nav_quadtree_subdivide : nav_mesh_carve)(mesh, ground, &run->finder.found, &run->pieces,
                                                                 run->draft));
    return nav_pieces_pack(&run->pieces, false, &mesh->cut, index);
}

static nav_status cut_tiles(sealing *run)
{
    nav_mesh *mesh = run->mesh;
    nav_draft *draft = run->draft;
    size_t count = 0, fullest = 0;
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        NAV_TRY(run->to_cut[index] ? cut_tile(run, index) : NAV_OK);
        size_t polygons = nav_tile_at(&mesh->cut, index)->count;
        fullest = polygons > fullest ? polygons : fullest;
        count += polygons;
        NAV_TRY(nav_limit_check(draft->limits, NAV_LIMIT_POLYGONS, (double)count, draft->error));
    }
    if (fullest > 1U << mesh->tile_shift) { /* every number changes */
        while (2 * fullest > 1U << mesh->tile_shift)
            mesh->tile_shift++;
        for (uint32_t index = 0; index < mesh->ground.count; index++)
            run->to_link[index] = everywhere;
    }
    if ((uint64_t)mesh->ground.count << mesh->tile_shift > 1ULL << 31)
        return NAV_FAIL(draft->error, NAV_TOO_LARGE,
                        "one spot has %zu polygons, which is too many for a mesh of this size", fullest);
    mesh->map.node_limit = mesh->ground.count << mesh->tile_shift;
    return NAV_OK;
}

static void add_tile(const void *chunk, nav_tally *tally)
{
    const nav_mesh_tile *tile = chunk;
    tally->walkable += tile->count;
    for (uint32_t i = 0; i < tile->count; i++) {
        tally->min_cost = nav_min(tally->min_cost, tile->polygons[i].cost);
        tally->max_cost = nav_max(tally->max_cost, tile->polygons[i].cost);
    }
}

static nav_status count_up(nav_mesh *mesh, nav_scratch *scratch)
{
    nav_tally tally = nav_chunks_tally(&mesh->tiles, add_tile);
    mesh->map.node_count = tally.walkable;
    mesh->map.min_cost = mesh->least_cost = tally.walkable ? tally.min_cost : 1;
    mesh->map.max_cost = tally.walkable ? tally.max_cost : 1;
    size_t ground_bytes = nav_chunks_tally(&mesh->ground, NULL).bytes,
           cut_bytes = nav_chunks_tally(&mesh->cut, NULL).bytes;
    if (!mesh->parts)
        NAV_TRY(nav_mesh_find_parts(mesh, scratch));
    mesh->map.bytes = sizeof *mesh + tally.bytes + ground_bytes +
                      (nav_world_is_empty(&mesh->map.world) ? 0 : cut_bytes) + ((const nav_chunk *)mesh->parts)->size;
    return nav_mesh_find_jumps(mesh, scratch);
}

static nav_status remake(sealing *run)
{
    nav_mesh *mesh = run->mesh;
    nav_draft *draft = run->draft;
    size_t crowd;
    bool fresh = !mesh->tile_tree;
    if (fresh)
        NAV_TRY(index_tiles(mesh));
    NAV_TRY(choose_tiles(run, fresh || draft->everywhere, &crowd));
    if (mesh->map.world.border && (mesh->ground.count == 0 || (crowd > CROWDED && crowd > 4 * mesh->crowd))) {
        NAV_TRY(nav_mesh_lay_ground(mesh, draft));
        NAV_TRY(index_tiles(mesh));
        NAV_TRY(choose_tiles(run, true, &mesh->crowd));
    }
    NAV_TRY(cut_tiles(run));
    if (memchr(run->to_cut, true, mesh->ground.count)) {
        nav_chunk_release(mesh->parts);
        mesh->parts = NULL;
    }
    NAV_TRY(nav_mesh_link(mesh, run->to_link, draft->scratch));
    return count_up(mesh, draft->scratch);
}

nav_status nav_mesh_seal(nav_draft *draft)
{
    sealing run = {.draft = draft, .mesh = (nav_mesh *)draft->map, .finder.world = &draft->map->world};
    nav_status status = remake(&run);
    nav_finder_finish(&run.finder);
    nav_free(run.near.items);
    nav_pieces_finish(&run.pieces);
    return status;
}

nav_status nav_mesh_seal_new(nav_mesh *mesh, const nav_limits *limits, nav_scratch *scratch, nav_map **map,
                             nav_error *error)
{
    nav_status status =
        nav_mesh_seal(&(nav_draft){.map = &mesh->map, .limits = limits, .scratch = scratch, .error = error});
    if (status == NAV_OK)
        *map = &mesh->map;
    else
        nav_map_release(&mesh->map);
    return status;
}
