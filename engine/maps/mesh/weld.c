#include "engine/maps/mesh/weld.h"

#include <stdlib.h>

void nav_welder_finish(nav_welder *welder)
{
    nav_chunk_release(welder->tree);
    nav_free(welder->on_loose_side);
    nav_free(welder->loose_sides.items);
    nav_free(welder->near.items);
    nav_free(welder->junctions.items);
}

static double weld_height(const nav_faces *given)
{
    return nav_max(given->weld, given->weld_height);
}

/* A vertex that has been welded to an earlier one takes no others, or a row of them could drift any distance. */
static nav_status choose_stand_ins(nav_welder *welder, uint32_t *stands_for)
{
    const nav_faces *given = welder->given;
    nav_point *vertices = given->vertices.items;
    memset(stands_for, 0xFF, given->vertices.count * sizeof *stands_for);
    for (uint32_t i = 0; i < given->vertices.count; i++) {
        nav_point at = vertices[i];
        if (stands_for[i] != UINT32_MAX)
            continue;
        stands_for[i] = i;
        NAV_TRY(nav_box_tree_find(welder->tree, nav_rect_grown(nav_rect_between(at, at), given->weld), &welder->near));
        for (const uint32_t *other = welder->near.items; other < welder->near.items + welder->near.count; other++) {
            nav_point *near = &vertices[*other];
            if (stands_for[*other] != UINT32_MAX || nav_distance(nav_flat(at), nav_flat(*near)) > given->weld)
                continue;
            *near = (nav_point){at.x, at.y, near->z};
            stands_for[*other] = fabs(near->z - at.z) <= weld_height(given) ? i : UINT32_MAX;
        }
        NAV_TRY(nav_scratch_spend(welder->scratch, 16 + welder->near.count));
    }
    return NAV_OK;
}

nav_status nav_weld_vertices(nav_welder *welder)
{
    nav_point_list *vertices = &welder->given->vertices;
    nav_rect *rects = nav_alloc(vertices->count, sizeof *rects);
    for (size_t i = 0; rects && i < vertices->count; i++)
        rects[i] = nav_rect_between(vertices->items[i], vertices->items[i]);
    welder->tree = rects ? nav_box_tree_create(rects, vertices->count) : NULL;
    nav_free(rects);
    uint32_t *stands_for = nav_alloc(vertices->count, sizeof *stands_for);
    nav_status status = welder->tree && stands_for ? choose_stand_ins(welder, stands_for) : NAV_NO_MEMORY;
    nav_indices *corners = &welder->given->corners;
    for (size_t i = 0; status == NAV_OK && i < corners->count; i++)
        corners->items[i] = stands_for[corners->items[i]];
    nav_free(stands_for);
    return status;
}

static uint64_t side_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

nav_status nav_find_loose_sides(nav_welder *welder)
{
    const nav_faces *given = welder->given;
    welder->on_loose_side = nav_alloc_zeroed(given->vertices.count, sizeof *welder->on_loose_side);
    if (!welder->on_loose_side || !NAV_RESERVE(&welder->loose_sides, given->corners.count + 1))
        return NAV_NO_MEMORY;
    uint64_t *sides = welder->loose_sides.items;
    size_t count = 0;
    for (size_t index = 0; index < given->faces.count; index++) {
        const nav_face *face = &given->faces.items[index];
        for (size_t i = 0; i < face->count; i++)
            sides[count++] = side_key(given->corners.items[face->first + i],
                                      given->corners.items[face->first + (i + 1) % face->count]);
    }
    qsort(sides, count, sizeof *sides, nav_compare_keys);
    for (size_t i = 0, next; i < count; i = next) {
        for (next = i + 1; next < count && sides[next] == sides[i];)
            next++;
        if (next == i + 1) {
            welder->on_loose_side[sides[i] >> 32] = welder->on_loose_side[(uint32_t)sides[i]] = true;
            sides[welder->loose_sides.count++] = sides[i];
        }
    }
    return NAV_OK;
}

/* Across a step the side keeps its own height, and only bends in the plane. */
static bool is_junction(const nav_faces *given, nav_point from, nav_point to, double climb, nav_junction *junction)
{
    nav_point at = nav_flat(junction->at), foot = nav_nearest_on_segment(at, nav_flat(from), nav_flat(to));
    if (nav_distance(foot, at) > given->weld || nav_same_point(at, nav_flat(from)) || nav_same_point(at, nav_flat(to)))
        return false;
    junction->along = nav_distance(foot, nav_flat(from));
    double height = nav_between(from, to, junction->along / nav_distance(nav_flat(from), nav_flat(to))).z;
    double gap = fabs(height - junction->at.z);
    junction->at.z = gap <= weld_height(given) ? junction->at.z : height;
    return gap <= nav_max(weld_height(given), climb + given->weld);
}

nav_status nav_add_junctions(nav_welder *welder, uint32_t from, uint32_t to, double climb, nav_point_list *ring)
{
    const nav_faces *given = welder->given;
    const nav_point *vertices = given->vertices.items;
    uint64_t key = side_key(from, to);
    if (given->weld == 0 ||
        !bsearch(&key, welder->loose_sides.items, welder->loose_sides.count, sizeof key, nav_compare_keys))
        return NAV_OK;
    nav_rect reach = nav_rect_grown(nav_rect_between(vertices[from], vertices[to]), 2 * given->weld);
    NAV_TRY(nav_box_tree_find(welder->tree, reach, &welder->near));
    welder->junctions.count = 0;
    for (const uint32_t *other = welder->near.items; other < welder->near.items + welder->near.count; other++) {
        nav_junction junction = {.at = vertices[*other]};
        if (welder->on_loose_side[*other] && is_junction(given, vertices[from], vertices[to], climb, &junction) &&
            !NAV_PUSH(&welder->junctions, junction))
            return NAV_NO_MEMORY;
    }
    if (welder->junctions.count > 1)
        qsort(welder->junctions.items, welder->junctions.count, sizeof(nav_junction), nav_compare_numbers);
    for (size_t i = 0; i < welder->junctions.count; i++) {
        nav_point at = welder->junctions.items[i].at;
        if (!nav_same_point(nav_flat(at), nav_flat(ring->items[ring->count - 1])) && !NAV_PUSH(ring, at))
            return NAV_NO_MEMORY;
    }
    return nav_scratch_spend(welder->scratch, welder->near.count);
}
