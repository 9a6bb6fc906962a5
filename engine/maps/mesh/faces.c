#include "engine/geometry/convex.h"
#include "engine/geometry/triangles.h"
#include "engine/maps/mesh/internal.h"
#include "engine/maps/mesh/weld.h"

void nav_faces_finish(nav_faces *faces)
{
    nav_free(faces->vertices.items);
    nav_free(faces->corners.items);
    nav_free(faces->faces.items);
    nav_chunk_release(faces->areas);
}

nav_status nav_faces_add_ring(nav_faces *faces, const nav_point *ring, size_t count, nav_face face)
{
    face.first = faces->corners.count;
    face.count = count;
    for (size_t i = 0; i < count; i++)
        if (!NAV_PUSH(&faces->corners, (uint32_t)faces->vertices.count) || !NAV_PUSH(&faces->vertices, ring[i]))
            return NAV_NO_MEMORY;
    return NAV_PUSH(&faces->faces, face) ? NAV_OK : NAV_NO_MEMORY;
}

typedef struct {
    nav_faces *given;
    nav_mesh *mesh;
    nav_scratch *scratch;
    nav_error *error;
    nav_welder welder;
    double *climbs;              /* by vertex: the height of the tallest upright face that has it; or NULL */
    nav_point_list ring, joined; /* a face's corners; and those with its T-junctions */
    nav_point_list plan;         /* one of them without the heights */
    nav_indices triangles;
    nav_workshop shop;
    nav_pieces pieces;
} making;

static uint32_t vertex_of(const making *run, const nav_face *face, size_t corner)
{
    return run->given->corners.items[face->first + corner % face->count];
}

/* How far the ring reaches from a line through it in the plane. */
static double plan_width(const nav_point_list *ring, double *length)
{
    nav_point first = nav_flat(ring->items[0]), far = first;
    for (size_t i = 1; i < ring->count; i++)
        far = nav_distance(nav_flat(ring->items[i]), first) > nav_distance(far, first) ? nav_flat(ring->items[i]) : far;
    nav_point along = nav_unit(nav_minus(far, first));
    double width = 0, back = 0;
    for (size_t i = 1; i < ring->count; i++) {
        width = nav_max(width, fabs(nav_cross(along, nav_minus(ring->items[i], first))));
        back = nav_min(back, nav_dot(along, nav_minus(ring->items[i], first)));
    }
    *length = nav_distance(far, first) - back;
    return width;
}

/* An upright face, such as a stair's riser, covers no ground. It lets the faces at its edges climb its height. */
static nav_status drop_if_thin(making *run, nav_face *face)
{
    double low = INFINITY, high = -INFINITY, length;
    run->ring.count = 0;
    for (size_t i = 0; i < face->count; i++) {
        nav_point at = run->given->vertices.items[vertex_of(run, face, i)];
        low = nav_min(low, at.z);
        high = nav_max(high, at.z);
        if (!NAV_PUSH(&run->ring, at))
            return NAV_NO_MEMORY;
    }
    double thin = nav_max(run->mesh->noise, run->mesh->up == NAV_FLAT ? 0 : run->given->weld);
    if (face->count == 0 || plan_width(&run->ring, &length) > thin)
        return NAV_OK;
    nav_point normal = nav_ring_normal(run->ring.items, run->ring.count);
    double height = length > thin ? nav_min(high - low, sqrt(nav_dot(normal, normal)) / length) : 0;
    if (height <= thin)
        run->mesh->degenerate_faces++;
    else if (!run->climbs && !(run->climbs = nav_alloc_zeroed(run->given->vertices.count, sizeof *run->climbs)))
        return NAV_NO_MEMORY;
    for (size_t i = 0; height > thin && i < face->count; i++)
        run->climbs[vertex_of(run, face, i)] = nav_max(run->climbs[vertex_of(run, face, i)], height);
    face->count = 0;
    return NAV_OK;
}

/* False if the ring is bent. */
static bool fit_plane(const nav_mesh *mesh, const nav_point *ring, size_t count, nav_slope *slope)
{
    nav_point normal = nav_ring_normal(ring, count);
    slope->through = ring[0];
    slope->rise_x = normal.x == 0 ? 0 : -normal.x / normal.z;
    slope->rise_y = normal.y == 0 ? 0 : -normal.y / normal.z;
    for (size_t i = 1; count > 3 && i < count; i++)
        if (!(fabs(nav_slope_height(slope, ring[i]) - ring[i].z) <= nav_mesh_thinnest(mesh)))
            return false;
    return true;
}

static nav_status add_as_triangles(making *run, const nav_face *face, const nav_point *ring)
{
    NAV_TRY(nav_ring_triangulate(&run->shop, run->plan.items, run->plan.count, &run->triangles));
    for (const uint32_t *at = run->triangles.items; at < run->triangles.items + run->triangles.count; at += 3) {
        nav_point corners[3] = {ring[at[0]], ring[at[1]], ring[at[2]]};
        nav_point plan[3] = {nav_flat(corners[0]), nav_flat(corners[1]), nav_flat(corners[2])};
        if (nav_triangle_is_sliver(plan, run->mesh->noise))
            continue;
        fit_plane(run->mesh, corners, 3, &run->pieces.slope);
        NAV_TRY(nav_pieces_add_ring(&run->pieces, plan, 3, face->cost, face->area));
    }
    return NAV_OK;
}

/* Leaves the ring in run->plan. */
static nav_status check_ring(making *run, const nav_point_list *ring, nav_error *error)
{
    run->plan.count = 0;
    for (size_t i = 0; i < ring->count; i++)
        if (!NAV_PUSH(&run->plan, nav_flat(ring->items[i])))
            return NAV_NO_MEMORY;
    return nav_ring_check(run->plan.items, run->plan.count, error);
}

static nav_status add_face(making *run, const nav_face *face)
{
    const nav_point *vertices = run->given->vertices.items;
    double climb = face->climb;
    for (size_t i = 0; run->climbs && i < face->count; i++)
        climb = nav_max(climb, nav_min(run->climbs[vertex_of(run, face, i)], run->climbs[vertex_of(run, face, i + 1)]));
    run->ring.count = run->joined.count = 0;
    for (size_t i = 0; i < face->count; i++) {
        uint32_t from = vertex_of(run, face, i), to = vertex_of(run, face, i + 1);
        if (nav_same_point(nav_flat(vertices[from]), nav_flat(vertices[to])))
            continue;
        if (!NAV_PUSH(&run->ring, vertices[from]) || !NAV_PUSH(&run->joined, vertices[from]))
            return NAV_NO_MEMORY;
        NAV_TRY(nav_add_junctions(&run->welder, from, to, climb, &run->joined));
    }
    if (face->count == 0)
        return NAV_OK;
    NAV_TRY(check_ring(run, &run->ring, run->error));
    const nav_point_list *ring = &run->ring;
    if (run->joined.count > run->ring.count) { /* a face that is thinner than the weld would be bent through itself */
        nav_error unused;
        nav_status joins = check_ring(run, &run->joined, &unused);
        ring = joins == NAV_OK ? &run->joined : ring;
        NAV_TRY(joins == NAV_INVALID ? check_ring(run, ring, &unused) : joins);
    }
    NAV_TRY(nav_scratch_spend(run->scratch, 16 * ring->count));
    run->pieces.slope.climb = climb;
    if (!fit_plane(run->mesh, ring->items, ring->count, &run->pieces.slope))
        return add_as_triangles(run, face, ring->items);
    if (nav_ring_is_convex(run->plan.items, ring->count))
        return nav_pieces_add_ring(&run->pieces, run->plan.items, ring->count, face->cost, face->area);
    return nav_pieces_add_region(&run->pieces, &run->shop, nav_region_of_ring(&run->shop, ring->items, ring->count),
                                 run->mesh->noise, face->cost, face->area);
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
        const nav_piece *face = &all->faces.items[nav_box_tree_in_order(curve, i)];
        for (size_t side = 0; status == NAV_OK && side < face->count; side++)
            status = nav_pieces_add_side(&tile, all->sides.items[face->first + side].at, NAV_NO_NODE);
        tile.slope = face->slope;
        status = status == NAV_OK ? nav_pieces_close(&tile, face->cost, face->area) : status;
        if (status == NAV_OK && (tile.faces.count == NAV_POLYGONS_PER_TILE || i + 1 == all->faces.count))
            status = nav_pieces_pack(&tile, false, &run->mesh->ground, run->mesh->ground.count);
    }
    nav_pieces_finish(&tile);
    nav_chunk_release(curve);
    return status;
}

static nav_status make_ground(making *run, size_t *at_fault)
{
    nav_faces *given = run->given;
    nav_mesh *mesh = run->mesh;
    mesh->map.areas = nav_chunk_retain(given->areas);
    nav_mesh_set_up(mesh, given->up);
    for (size_t i = 0; i < given->corners.count; i++)
        nav_box_include(&mesh->map.bounds, given->vertices.items[given->corners.items[i]]);
    for (size_t i = 0; i < given->vertices.count; i++)
        given->vertices.items[i] = nav_mesh_turn(mesh, given->vertices.items[i]);
    mesh->noise = nav_noise_within(nav_mesh_extent(mesh));
    NAV_TRY(nav_weld_vertices(&run->welder));
    for (size_t i = 0; i < given->faces.count; i++)
        NAV_TRY(drop_if_thin(run, &given->faces.items[i]));
    NAV_TRY(nav_find_loose_sides(&run->welder));
    for (*at_fault = 0; *at_fault < given->faces.count; ++*at_fault) {
        NAV_TRY(add_face(run, &given->faces.items[*at_fault]));
        NAV_TRY(nav_workshop_clear(&run->shop));
    }
    if (run->pieces.faces.count == 0)
        return NAV_FAIL(run->error, NAV_INVALID, "a mesh needs at least one polygon that has an area%s",
                        mesh->up == NAV_FLAT ? "" : ", seen from above; is \"up\" right?");
    return pack_tiles(run);
}

nav_status nav_mesh_create(nav_faces *faces, const nav_limits *limits, nav_scratch *scratch, nav_map **map,
                           size_t *at_fault, nav_error *error)
{
    nav_map *blank;
    *at_fault = SIZE_MAX;
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_POLYGONS, (double)faces->faces.count, error));
    NAV_TRY(nav_mesh_create_blank(0, &blank));
    making run = {faces, (nav_mesh *)blank, scratch, error, {faces, scratch}};
    nav_workshop_init(&run.shop);
    nav_status status = make_ground(&run, at_fault);
    nav_workshop_finish(&run.shop, error);
    nav_welder_finish(&run.welder);
    nav_free(run.climbs);
    nav_free(run.ring.items);
    nav_free(run.joined.items);
    nav_free(run.plan.items);
    nav_free(run.triangles.items);
    nav_pieces_finish(&run.pieces);
    if (status == NAV_OK)
        return nav_mesh_seal_new(run.mesh, limits, scratch, map, error);
    nav_map_release(blank);
    return status;
}
