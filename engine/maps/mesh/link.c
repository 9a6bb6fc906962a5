/*
 * Finds each polygon's neighbours by where their sides lie, so that it does not matter which tile, cut or T-junction
 * they came from. A side is split where its neighbour changes. Then the corners that a path can bend round are marked.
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

static nav_status link_tile(linking *run, uint32_t index)
{
    nav_mesh *mesh = run->mesh;
    const nav_mesh_tile *tile = nav_tile_at(&mesh->cut, index);
    if (tile->count > 0)
        NAV_TRY(collect_sides(run, nav_rect_grown(tile->bounds, 2 * mesh->noise)));
    for (uint32_t place = 0; place < tile->count; place++) {
        const nav_polygon *polygon = &tile->polygons[place];
        for (uint32_t side = 0; side < polygon->count; side++)
            NAV_TRY(link_side(run, index << mesh->tile_shift | place, polygon->sides[side].at,
                              polygon->sides[nav_side_after(polygon, side)].at));
        while (run->pieces.sides.count < run->pieces.begun + 3) /* a speck keeps its number, as a polygon of no size */
            NAV_TRY(nav_pieces_add_side(&run->pieces, polygon->sides[0].at, NAV_NO_NODE));
        merge_repeats(&run->pieces);
        run->pieces.slope = nav_polygon_slope(polygon);
        NAV_TRY(nav_pieces_close(&run->pieces, polygon->cost, polygon->area));
    }
    return nav_pieces_pack(&run->pieces, true, &mesh->tiles, index);
}

static double angle_at(const nav_polygon *polygon, uint32_t side)
{
    nav_point out = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, polygon->sides[side].at);
    nav_point back = nav_minus(polygon->sides[nav_side_before(polygon, side)].at, polygon->sides[side].at);
    return atan2(fabs(nav_cross(out, back)), nav_dot(out, back));
}

/*
 * Goes round the corner where a side starts, over it or over the side before. True if a wall ends the walk. On a 3D
 * mesh it adds the angles of the other polygons on the way to *angle.
 */
static bool find_wall(const nav_mesh *mesh, nav_node start, uint32_t side, bool backwards, nav_point *wall,
                      nav_side *corner, double *angle)
{
    const nav_polygon *own = nav_mesh_polygon(mesh, start), *polygon = own;
    nav_node node = start;
    for (int steps = 0; steps < NAV_LARGEST_FAN; steps++) {
        uint32_t crossed = backwards ? nav_side_before(polygon, side) : side;
        nav_node beyond = polygon->sides[crossed].beyond;
        const nav_polygon *next = beyond == NAV_NO_NODE ? NULL : nav_mesh_polygon(mesh, beyond);
        uint32_t twin = next ? nav_side_towards(next, node) : 0;
        if (!next || twin == next->count) {
            *wall = nav_minus(polygon->sides[backwards ? crossed : nav_side_after(polygon, crossed)].at, corner->at);
            return true;
        }
        if (beyond == start)
            break;
        if (next->cost != own->cost || next->area != own->area)
            corner->corner |= NAV_CORNER_MIXED;
        side = backwards ? twin : nav_side_after(next, twin);
        node = beyond;
        polygon = next;
        *angle += mesh->up == NAV_FLAT ? 0 : angle_at(polygon, side);
    }
    return false;
}

static void mark_corner(const nav_mesh *mesh, nav_node node, uint32_t side)
{
    nav_side *corner = (nav_side *)&nav_mesh_polygon(mesh, node)->sides[side];
    nav_point first, last; /* the open ground runs counter-clockwise from the one to the other */
    double angle = 0;
    if (!find_wall(mesh, node, side, false, &first, corner, &angle) ||
        !find_wall(mesh, node, side, true, &last, corner, &angle))
        return;
    if (angle > 0 && angle + angle_at(nav_mesh_polygon(mesh, node), side) > 2 * M_PI - 1e-3) {
        corner->corner |= NAV_CORNER_REFLEX | NAV_CORNER_WINDING;
        return;
    }
    /* A straight wall that has been cut in two is bent by the rounding, which makes no corner. */
    double bend = nav_cross(first, last), rounding = 0.125 * mesh->noise * nav_distance(first, last);
    if (fabs(bend) <= rounding && nav_dot(first, last) < 0)
        corner->corner |= NAV_CORNER_STRAIGHT;
    if (bend >= -rounding)
        return;
    double doubt =
        mesh->noise / sqrt(nav_min(nav_dot(first, first), nav_dot(last, last))); /* in a short wall's direction */
    first = nav_unit(first);
    last = nav_unit(last);
    nav_point across = nav_minus(first, last), sum = {first.x + last.x, first.y + last.y, 0};
    nav_point inward = nav_unit(nav_dot(first, last) > 0 ? sum : (nav_point){across.y, -across.x, 0});
    corner->corner |= NAV_CORNER_REFLEX;
    corner->inward_x = (float)inward.x;
    corner->inward_y = (float)inward.y;
    corner->spread = (float)(sqrt(nav_dot(across, across)) / 2 - doubt - 1e-6);
}

nav_status nav_mesh_link(nav_mesh *mesh, const bool *due, nav_scratch *scratch)
{
    linking run = {.mesh = mesh, .scratch = scratch};
    nav_status status = nav_chunks_resize(&mesh->tiles, mesh->cut.count);
    for (uint32_t index = 0; status == NAV_OK && index < mesh->cut.count; index++)
        status = due[index] ? link_tile(&run, index) : NAV_OK;
    for (uint32_t index = 0; status == NAV_OK && index < mesh->cut.count; index++) {
        const nav_mesh_tile *tile = nav_tile_at(&mesh->tiles, index);
        for (uint32_t place = 0; due[index] && place < tile->count; place++)
            for (uint32_t side = 0; side < tile->polygons[place].count; side++)
                mark_corner(mesh, index << mesh->tile_shift | place, side);
        status = nav_scratch_spend(scratch, due[index] ? 16 * tile->count : 0);
    }
    nav_free(run.candidates.items);
    nav_free(run.rects.items);
    nav_free(run.portals.items);
    nav_free(run.near.items);
    nav_chunk_release(run.tree);
    nav_pieces_finish(&run.pieces);
    return status;
}
