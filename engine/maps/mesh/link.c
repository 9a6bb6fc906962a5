/*
 * Finds each polygon's neighbours by where their sides lie, so that it does not matter which tile, cut or T-junction
 * they came from. A side is split where its neighbour changes.
 */
#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

typedef struct {
    nav_point from, to;
    nav_node node;
} candidate;

/* The stretch of a side that a neighbour shares, by distance along the side. */
typedef struct {
    double start, end;
    nav_point from, to;
    nav_node node;
} portal;

typedef struct {
    nav_mesh *mesh;
    nav_scratch *scratch;
    NAV_ARRAY(candidate) candidates;
    NAV_ARRAY(nav_rect) rects;
    NAV_ARRAY(portal) portals;
    nav_indices near;
    nav_box_tree *tree;
    nav_pieces pieces;
} linking;

static nav_status collect_sides(linking *run, nav_rect reach)
{
    const nav_mesh *mesh = run->mesh;
    run->candidates.count = run->rects.count = 0;
    NAV_TRY(nav_box_tree_find(mesh->tile_tree, reach, &run->near));
    for (size_t i = 0; i < run->near.count; i++) {
        const nav_mesh_tile *tile = nav_tile_at(&mesh->cut, run->near.items[i]);
        for (uint32_t index = 0; index < tile->count; index++) {
            const nav_polygon *polygon = &tile->polygons[index];
            for (uint32_t side = 0; side < polygon->count && nav_rects_touch(polygon->bounds, reach); side++) {
                candidate found = {polygon->sides[side].at, polygon->sides[nav_side_after(polygon, side)].at,
                                   run->near.items[i] << mesh->tile_shift | index};
                nav_rect rect = nav_rect_between(found.from, found.to);
                if (nav_rects_touch(rect, reach) &&
                    (!NAV_PUSH(&run->candidates, found) || !NAV_PUSH(&run->rects, rect)))
                    return NAV_NO_MEMORY;
            }
        }
    }
    nav_chunk_release(run->tree);
    run->tree = nav_box_tree_create(run->rects.items, run->rects.count);
    return run->tree ? nav_scratch_spend(run->scratch, 16 * run->rects.count) : NAV_NO_MEMORY;
}

static bool overlaps(nav_point from, nav_point along, double length, const candidate *other, double noise,
                     portal *shared)
{
    /* The neighbour runs the other way. */
    nav_point first = nav_minus(other->to, from), last = nav_minus(other->from, from);
    double start = nav_dot(first, along), end = nav_dot(last, along);
    *shared = (portal){nav_max(start, 0), nav_min(end, length), other->to, other->from, other->node};
    if (shared->end - shared->start <= 2 * noise)
        return false;
    double off_first = nav_cross(along, first), drift = (nav_cross(along, last) - off_first) / (end - start);
    return fabs(off_first + drift * (shared->start - start)) <= noise &&
           fabs(off_first + drift * (shared->end - start)) <= noise;
}

/* Sides that meet in the plan may be on different floors. */
static bool is_within_climb(const nav_mesh *mesh, nav_node node, nav_point from, nav_point along, const portal *shared)
{
    const nav_polygon *pair[2];
    for (int i = 0; i < 2; i++) {
        nav_node each = i ? shared->node : node;
        pair[i] = &nav_tile_at(&mesh->cut, each >> mesh->tile_shift)->polygons[each & ((1U << mesh->tile_shift) - 1)];
    }
    for (int end = 0; end < 2; end++) {
        double distance = end ? shared->end : shared->start;
        nav_point at = {from.x + along.x * distance, from.y + along.y * distance, 0};
        if (fabs(nav_polygon_height(pair[0], at) - nav_polygon_height(pair[1], at)) >
            nav_min(pair[0]->climb, pair[1]->climb) + NAV_SAME_HEIGHT)
            return false;
    }
    return true;
}

static nav_status link_side(linking *run, nav_node node, nav_point from, nav_point to)
{
    double noise = run->mesh->noise, length = nav_distance(from, to), reached = 0;
    nav_point along = nav_unit(nav_minus(to, from)), at = from;
    NAV_TRY(nav_box_tree_find(run->tree, nav_rect_grown(nav_rect_between(from, to), noise), &run->near));
    run->portals.count = 0;
    for (size_t i = 0; i < run->near.count; i++) {
        const candidate *other = &run->candidates.items[run->near.items[i]];
        portal shared;
        if (other->node != node && overlaps(from, along, length, other, noise, &shared) &&
            (run->mesh->up == NAV_FLAT || is_within_climb(run->mesh, node, from, along, &shared)) &&
            !NAV_PUSH(&run->portals, shared))
            return NAV_NO_MEMORY;
    }
    if (run->portals.count > 1)
        qsort(run->portals.items, run->portals.count, sizeof(portal), nav_compare_numbers);
    for (size_t i = 0; i < run->portals.count; i++) {
        const portal *shared = &run->portals.items[i];
        if (shared->end <= reached + 2 * noise)
            continue;
        if (shared->start > reached + 2 * noise) {
            NAV_TRY(nav_pieces_add_side(&run->pieces, at, NAV_NO_NODE));
            at = shared->from;
        }
        NAV_TRY(nav_pieces_add_side(&run->pieces, at, shared->node));
        at = shared->to;
        reached = shared->end;
    }
    /* A side too short to have a neighbour is left out, or it would pass for a wall in open ground. */
    if (length - reached > 2 * noise)
        NAV_TRY(nav_pieces_add_side(&run->pieces, at, NAV_NO_NODE));
    return nav_scratch_spend(run->scratch, run->near.count);
}

/* Two convex polygons share one stretch, though it may have come in parts. */
static void merge_repeats(nav_pieces *pieces)
{
    nav_side *sides = pieces->sides.items + pieces->begun;
    size_t count = pieces->sides.count - pieces->begun, kept = 0;
    for (nav_node before = count > 3 ? sides[count - 1].beyond : NAV_NO_NODE, i = 0; i < count; i++) {
        nav_side side = sides[i];
        if (side.beyond == NAV_NO_NODE || side.beyond != before || count - (i - kept) <= 3)
            sides[kept++] = side;
        before = side.beyond;
    }
    pieces->sides.count = pieces->begun + kept;
}

static nav_status link_polygon(linking *run, nav_node node, const nav_polygon *polygon)
{
    for (uint32_t side = 0; side < polygon->count; side++)
        NAV_TRY(link_side(run, node, polygon->sides[side].at, polygon->sides[nav_side_after(polygon, side)].at));
    while (run->pieces.sides.count < run->pieces.begun + 3) /* a speck keeps its number, as a polygon of no size */
        NAV_TRY(nav_pieces_add_side(&run->pieces, polygon->sides[0].at, NAV_NO_NODE));
    merge_repeats(&run->pieces);
    return NAV_OK;
}

static nav_status keep_polygon(linking *run, const nav_polygon *linked)
{
    for (uint32_t side = 0; side < linked->count; side++)
        NAV_TRY(nav_pieces_add_side(&run->pieces, linked->sides[side].at, linked->sides[side].beyond));
    return NAV_OK;
}

static nav_status link_tile(linking *run, uint32_t index, nav_rect due)
{
    nav_mesh *mesh = run->mesh;
    const nav_mesh_tile *tile = nav_tile_at(&mesh->cut, index);
    nav_rect reach = nav_rect_empty();
    for (uint32_t place = 0; place < tile->count; place++)
        if (nav_rects_touch(tile->polygons[place].bounds, due))
            reach = nav_rect_union(reach, tile->polygons[place].bounds);
    if (!nav_rect_is_empty(reach))
        NAV_TRY(collect_sides(run, nav_rect_grown(reach, 2 * mesh->noise)));
    for (uint32_t place = 0; place < tile->count; place++) {
        const nav_polygon *polygon = &tile->polygons[place];
        nav_node node = index << mesh->tile_shift | place;
        NAV_TRY(nav_rects_touch(polygon->bounds, due) ? link_polygon(run, node, polygon)
                                                      : keep_polygon(run, nav_mesh_polygon(mesh, node)));
        run->pieces.slope = nav_polygon_slope(polygon);
        NAV_TRY(nav_pieces_close(&run->pieces, polygon->cost, polygon->area));
    }
    return nav_pieces_pack(&run->pieces, true, &mesh->tiles, index);
}

nav_status nav_mesh_link(nav_mesh *mesh, const nav_rect *due, nav_scratch *scratch)
{
    linking run = {.mesh = mesh, .scratch = scratch};
    nav_status status = nav_chunks_resize(&mesh->tiles, mesh->cut.count);
    for (uint32_t index = 0; status == NAV_OK && index < mesh->cut.count; index++)
        status = nav_rect_is_empty(due[index]) ? NAV_OK : link_tile(&run, index, due[index]);
    for (uint32_t index = 0; status == NAV_OK && index < mesh->cut.count; index++) {
        if (nav_rect_is_empty(due[index]))
            continue;
        nav_mesh_mark_corners(mesh, index);
        status = nav_scratch_spend(scratch, 16 * nav_tile_at(&mesh->tiles, index)->count);
    }
    nav_free(run.candidates.items);
    nav_free(run.rects.items);
    nav_free(run.portals.items);
    nav_free(run.near.items);
    nav_chunk_release(run.tree);
    nav_pieces_finish(&run.pieces);
    return status;
}
