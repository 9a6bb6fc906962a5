#include "engine/maps/mesh/level.h"

#include "engine/geometry/convex.h"
#include "engine/geometry/triangles.h"

/* The origin is a multiple of this, so that a level near it keeps the very floats that its file has. */
#define ORIGIN_STEP 4096

typedef struct {
    nav_level *level;
    const nav_faces *faces;
    double flattest; /* the least upward part of a walkable triangle's unit normal */
    nav_point_list ring;
    nav_indices triangles;
    nav_workshop shop;
} cutting;

void nav_level_finish(nav_level *level)
{
    nav_free(level->vertices);
    nav_free(level->corners.items);
    nav_free(level->walkable.items);
    nav_free(level->rects.items);
}

static nav_status add_triangle(cutting *run, const uint32_t *corners, const uint32_t *places)
{
    nav_level *level = run->level;
    nav_point at[3];
    nav_box box = nav_box_empty();
    for (int i = 0; i < 3; i++) {
        at[i] = run->faces->vertices.items[corners[places[i]]];
        nav_box_include(&box, nav_turn_up(run->faces->up, at[i]));
        if (!NAV_PUSH(&level->corners, (int)corners[places[i]]))
            return NAV_NO_MEMORY;
    }
    double upward = nav_turn_up(run->faces->up, nav_unit(nav_ring_normal(at, 3))).z;
    bool inside = nav_rects_touch(nav_rect_of(box), nav_rect_of(level->bounds)) && box.high.z >= level->bounds.low.z &&
                  box.low.z <= level->bounds.high.z;
    level->facing_up += inside && upward >= run->flattest;
    level->facing_down += inside && -upward >= run->flattest;
    return NAV_PUSH(&level->walkable, upward >= run->flattest) && NAV_PUSH(&level->rects, nav_rect_of(box))
               ? NAV_OK
               : NAV_NO_MEMORY;
}

/* A face may be concave, and may stand any way, so it is cut up as seen along its longest axis of normal. */
static nav_status add_face(cutting *run, const nav_face *face)
{
    const uint32_t *corners = run->faces->corners.items + face->first;
    if (face->count <= 3)
        return face->count == 3 ? add_triangle(run, corners, (uint32_t[]){0, 1, 2}) : NAV_OK;
    if (!NAV_RESERVE(&run->ring, face->count))
        return NAV_NO_MEMORY;
    nav_point *ring = run->ring.items;
    for (size_t i = 0; i < face->count; i++)
        ring[i] = run->faces->vertices.items[corners[i]];
    nav_point normal = nav_ring_normal(ring, face->count);
    double most = nav_max(fabs(normal.x), nav_max(fabs(normal.y), fabs(normal.z)));
    for (size_t i = 0; i < face->count; i++)
        ring[i] = fabs(normal.z) == most   ? (nav_point){ring[i].x, ring[i].y, 0}
                  : fabs(normal.y) == most ? (nav_point){ring[i].x, ring[i].z, 0}
                                           : (nav_point){ring[i].y, ring[i].z, 0};
    NAV_TRY(nav_ring_triangulate(&run->shop, ring, face->count, &run->triangles));
    for (size_t i = 0; i < run->triangles.count; i += 3)
        NAV_TRY(add_triangle(run, corners, run->triangles.items + i));
    return nav_workshop_clear(&run->shop);
}

static nav_status find_bounds(nav_level *level, const nav_faces *faces, nav_box wanted, nav_error *error)
{
    nav_box all = nav_box_empty();
    for (size_t i = 0; i < faces->corners.count; i++)
        nav_box_include(&all, faces->vertices.items[faces->corners.items[i]]);
    nav_point low = nav_box_nearest(wanted, all.low), high = nav_box_nearest(wanted, all.high);
    if (!nav_same_point(nav_box_nearest(all, low), low))
        return NAV_FAIL_AT(error, "bounds", NAV_INVALID,
                           "holds none of the level, which is from [%.7g,%.7g,%.7g] to [%.7g,%.7g,%.7g]", all.low.x,
                           all.low.y, all.low.z, all.high.x, all.high.y, all.high.z);
    level->bounds = (nav_box){nav_turn_up(faces->up, low), nav_turn_up(faces->up, high)};
    low = level->bounds.low;
    level->origin = (nav_point){ORIGIN_STEP * trunc(low.x / ORIGIN_STEP), ORIGIN_STEP * trunc(low.y / ORIGIN_STEP),
                                ORIGIN_STEP * trunc(low.z / ORIGIN_STEP)};
    return NAV_OK;
}

nav_status nav_level_init(nav_level *level, const nav_faces *faces, const nav_bake_options *options,
                          nav_scratch *scratch, nav_error *error)
{
    NAV_TRY(find_bounds(level, faces, options->bounds, error));
    level->vertices = nav_alloc(faces->vertices.count, 3 * sizeof(float));
    if (!level->vertices)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < faces->vertices.count; i++) {
        nav_point at = nav_minus(nav_turn_up(faces->up, faces->vertices.items[i]), level->origin);
        memcpy(level->vertices + 3 * i, (float[]){(float)at.x, (float)at.z, (float)at.y}, 3 * sizeof(float));
    }
    /* A ramp of exactly the greatest slope can be walked, however its file has rounded it; a wall never. */
    cutting run = {level, faces, nav_max(cos(options->max_slope * M_PI / 180) - 1e-6, 1e-6)};
    nav_workshop_init(&run.shop);
    nav_status status = NAV_OK;
    for (size_t i = 0; status == NAV_OK && i < faces->faces.count; i++) {
        status = add_face(&run, &faces->faces.items[i]);
        status = status == NAV_OK ? nav_scratch_spend(scratch, 4 * faces->faces.items[i].count) : status;
    }
    nav_free(run.ring.items);
    nav_free(run.triangles.items);
    NAV_TRY(nav_workshop_finish(&run.shop, error));
    return status;
}
