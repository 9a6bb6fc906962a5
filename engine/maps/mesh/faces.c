#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

void nav_faces_finish(nav_faces *faces)
{
    nav_free(faces->vertices.items);
    nav_free(faces->corners.items);
    nav_free(faces->faces.items);
    nav_chunk_release(faces->areas);
}

typedef struct {
    double share;
    nav_point at;
} junction;

typedef struct {
    nav_faces *given;
    nav_mesh *mesh;
    nav_scratch *scratch;
    nav_error *error;
    nav_box_tree *tree; /* of the vertices */
    uint32_t *stands_for;
    bool *on_loose_side;
    NAV_ARRAY(uint64_t) sides; /* each as its two vertices, the lower first; sorted */
    nav_indices near;
    nav_point_list ring, joined;
    NAV_ARRAY(junction) junctions;
    nav_pieces pieces;
} making;

/* A vertex that has been welded to an earlier one takes no others, or a row of them could drift any distance. */
static nav_status weld(making *run)
{
    nav_point_list *vertices = &run->given->vertices;
    nav_rect *rects = nav_alloc(vertices->count, sizeof *rects);
    for (size_t i = 0; rects && i < vertices->count; i++)
        rects[i] = nav_rect_between(vertices->items[i], vertices->items[i]);
    run->tree = rects ? nav_box_tree_create(rects, vertices->count) : NULL;
    nav_free(rects);
    run->stands_for = nav_alloc(vertices->count, sizeof *run->stands_for);
    if (!run->tree || !run->stands_for)
        return NAV_NO_MEMORY;
    memset(run->stands_for, 0xFF, vertices->count * sizeof *run->stands_for);
    for (uint32_t i = 0; i < vertices->count; i++) {
        nav_point at = vertices->items[i];
        if (run->stands_for[i] != UINT32_MAX)
            continue;
        NAV_TRY(nav_box_tree_find(run->tree, nav_rect_grown(nav_rect_between(at, at), run->given->weld), &run->near));
        for (const uint32_t *other = run->near.items; other < run->near.items + run->near.count; other++)
            if (run->stands_for[*other] == UINT32_MAX && nav_distance(at, vertices->items[*other]) <= run->given->weld)
                run->stands_for[*other] = i;
        NAV_TRY(nav_scratch_spend(run->scratch, 16 + run->near.count));
    }
    return NAV_OK;
}

static uint32_t vertex_of(const making *run, const nav_face *face, size_t corner)
{
    return run->stands_for[run->given->corners.items[face->first + corner % face->count]];
}

static uint64_t side_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* Keeps the sides that only one face has: the walls, and the two halves of each T-junction. */
static nav_status find_loose_sides(making *run)
{
    const nav_faces *given = run->given;
    run->on_loose_side = nav_alloc_zeroed(given->vertices.count, sizeof *run->on_loose_side);
    if (!run->on_loose_side || !NAV_RESERVE(&run->sides, given->corners.count + 1))
        return NAV_NO_MEMORY;
    uint64_t *sides = run->sides.items;
    size_t count = 0;
    for (size_t index = 0; index < given->faces.count; index++)
        for (size_t i = 0; i < given->faces.items[index].count; i++)
            sides[count++] = side_key(vertex_of(run, &given->faces.items[index], i),
                                      vertex_of(run, &given->faces.items[index], i + 1));
    qsort(sides, count, sizeof *sides, nav_compare_keys);
    for (size_t i = 0, next; i < count; i = next) {
        for (next = i + 1; next < count && sides[next] == sides[i];)
            next++;
        if (next == i + 1) {
            run->on_loose_side[sides[i] >> 32] = run->on_loose_side[(uint32_t)sides[i]] = true;
            sides[run->sides.count++] = sides[i];
        }
    }
    return NAV_OK;
}

static nav_status add_junctions(making *run, uint32_t from, uint32_t to)
{
    const nav_point *vertices = run->given->vertices.items;
    uint64_t key = side_key(from, to);
    if (run->given->weld == 0 || !bsearch(&key, run->sides.items, run->sides.count, sizeof key, nav_compare_keys))
        return NAV_OK;
    NAV_TRY(nav_box_tree_find(
        run->tree, nav_rect_grown(nav_rect_between(vertices[from], vertices[to]), run->given->weld), &run->near));
    run->junctions.count = 0;
    for (const uint32_t *other = run->near.items; other < run->near.items + run->near.count; other++) {
        nav_point at = vertices[*other], foot = nav_nearest_on_segment(at, vertices[from], vertices[to]);
        if (run->on_loose_side[*other] && *other != from && *other != to &&
            nav_distance(foot, at) <= run->given->weld &&
            !NAV_PUSH(&run->junctions, (junction){nav_distance(foot, vertices[from]), at}))
            return NAV_NO_MEMORY;
    }
    if (run->junctions.count > 1)
        qsort(run->junctions.items, run->junctions.count, sizeof(junction), nav_compare_numbers);
    for (size_t i = 0; i < run->junctions.count; i++)
        if (!NAV_PUSH(&run->joined, run->junctions.items[i].at))
            return NAV_NO_MEMORY;
    return nav_scratch_spend(run->scratch, run->near.count);
}

static bool is_flat(const nav_point_list *ring, double noise)
{
    nav_point far = ring->items[0];
    for (size_t i = 1; i < ring->count; i++)
        far = nav_distance(ring->items[i], ring->items[0]) > nav_distance(far, ring->items[0]) ? ring->items[i] : far;
    nav_point along = nav_unit(nav_minus(far, ring->items[0]));
    for (size_t i = 1; i < ring->count; i++)
        if (fabs(nav_cross(along, nav_minus(ring->items[i], ring->items[0]))) > noise)
            return false;
    return true;
}

static nav_status add_face(making *run, const nav_face *face)
{
    run->ring.count = run->joined.count = 0;
    for (size_t i = 0; i < face->count; i++) {
        uint32_t from = vertex_of(run, face, i), to = vertex_of(run, face, i + 1);
        if (from == to)
            continue;
        if (!NAV_PUSH(&run->ring, run->given->vertices.items[from]) ||
            !NAV_PUSH(&run->joined, run->given->vertices.items[from]))
            return NAV_NO_MEMORY;
        NAV_TRY(add_junctions(run, from, to));
    }
    if (run->ring.count < 3 || is_flat(&run->ring, run->mesh->noise))
        return NAV_OK;
    NAV_TRY(nav_ring_check(run->ring.items, run->ring.count, run->error));
    /* A face that is thinner than the weld would be bent through itself. */
    nav_error unused;
    nav_status joins =
        run->joined.count > run->ring.count ? nav_ring_check(run->joined.items, run->joined.count, &unused) : NAV_OK;
    const nav_point_list *ring = joins == NAV_OK ? &run->joined : &run->ring;
    NAV_TRY(joins == NAV_NO_MEMORY ? joins : nav_scratch_spend(run->scratch, 16 * ring->count));
    if (nav_ring_is_convex(ring->items, ring->count))
        return nav_pieces_add_ring(&run->pieces, ring->items, ring->count, face->cost, face->area);
    nav_workshop shop;
    nav_workshop_init(&shop);
    nav_status status = nav_pieces_add_region(&run->pieces, &shop, nav_region_of_ring(&shop, ring->items, ring->count),
                                              run->mesh->noise, face->cost, face->area);
    NAV_TRY(nav_workshop_finish(&shop, run->error));
    return status;
}

/* Neighbours along a Hilbert curve share a tile. */
static nav_status pack_tiles(making *run)
{
    const nav_pieces *all = &run->pieces;
    nav_rect *places = nav_alloc(all->faces.count, sizeof *places);
    for (size_t i = 0; places && i < all->faces.count; i++) {
        const nav_side *sides = &all->sides.items[all->faces.items[i].first];
        places[i] = nav_rect_between(sides[0].at, sides[all->faces.items[i].count / 2].at);
    }
    nav_box_tree *curve = places ? nav_box_tree_create(places, all->faces.count) : NULL;
    nav_free(places);
    nav_pieces tile = {0};
    nav_status status = curve ? NAV_OK : NAV_NO_MEMORY;
    for (size_t i = 0; status == NAV_OK && i < all->faces.count; i++) {
        const nav_face *face = &all->faces.items[nav_box_tree_in_order(curve, i)];
        for (size_t side = 0; status == NAV_OK && side < face->count; side++)
            status = nav_pieces_add_side(&tile, all->sides.items[face->first + side].at, NAV_NO_NODE);
        status = status == NAV_OK ? nav_pieces_close(&tile, face->cost, face->area) : status;
        if (status == NAV_OK && (tile.faces.count == NAV_POLYGONS_PER_TILE || i + 1 == all->faces.count))
            status = nav_pieces_pack(&tile, &run->mesh->ground, run->mesh->ground.count);
    }
    nav_pieces_finish(&tile);
    nav_chunk_release(curve);
    return status;
}

static nav_status make_ground(making *run, size_t *at_fault)
{
    const nav_faces *given = run->given;
    nav_map *map = &run->mesh->map;
    map->areas = nav_chunk_retain(given->areas);
    for (size_t i = 0; i < given->corners.count; i++)
        nav_box_include(&map->bounds, given->vertices.items[given->corners.items[i]]);
    run->mesh->noise = nav_noise_within(nav_rect_of(map->bounds));
    NAV_TRY(weld(run));
    NAV_TRY(find_loose_sides(run));
    for (*at_fault = 0; *at_fault < given->faces.count; ++*at_fault)
        NAV_TRY(add_face(run, &given->faces.items[*at_fault]));
    if (run->pieces.faces.count == 0)
        return NAV_FAIL(run->error, NAV_INVALID, "a mesh needs at least one polygon that has an area");
    return pack_tiles(run);
}

nav_status nav_mesh_create(nav_faces *faces, const nav_limits *limits, nav_scratch *scratch, nav_map **map,
                           size_t *at_fault, nav_error *error)
{
    nav_map *blank;
    *at_fault = SIZE_MAX;
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_POLYGONS, (double)faces->faces.count, error));
    NAV_TRY(nav_mesh_create_blank(0, &blank));
    making run = {faces, (nav_mesh *)blank, scratch, error};
    nav_status status = make_ground(&run, at_fault);
    nav_chunk_release(run.tree);
    nav_free(run.stands_for);
    nav_free(run.on_loose_side);
    nav_free(run.sides.items);
    nav_free(run.near.items);
    nav_free(run.ring.items);
    nav_free(run.joined.items);
    nav_free(run.junctions.items);
    nav_pieces_finish(&run.pieces);
    if (status == NAV_OK)
        return nav_mesh_seal_new(run.mesh, limits, scratch, map, error);
    nav_map_release(blank);
    return status;
}
