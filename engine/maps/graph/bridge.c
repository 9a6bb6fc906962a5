/* The destroyed wall: removing an obstacle, and placing a node on either side of the gap so that the network uses it.
 */
#include "engine/geometry/regions.h"
#include "engine/maps/graph/internal.h"

#include <stdio.h>

#define CLEAR_OF_THE_SIDE 0.002

enum { SIDES_OF_A_CIRCLE = 8, MOST_SIDES_TRIED = 64, STANDOFFS = 4 };

/* A point in front of a side of the obstacle, if it is open there. */
typedef struct {
    nav_point at, outward;
} doorstep;

typedef struct {
    doorstep items[MOST_SIDES_TRIED];
    size_t count;
} doorsteps;

/* A circle has eight sides for this, and a segment two. */
static doorstep side_of(const nav_shape *shape, size_t index, size_t count)
{
    if (shape->type == NAV_SHAPE_CIRCLE) {
        nav_point outward = {cos(2 * M_PI * (double)index / (double)count),
                             sin(2 * M_PI * (double)index / (double)count), 0};
        return (doorstep){
            {shape->points->x + outward.x * shape->radius, shape->points->y + outward.y * shape->radius, 0}, outward};
    }
    size_t first = index * shape->count / count;
    nav_point a = shape->points[first], b = shape->points[(first + 1) % shape->count];
    double winding = nav_ring_area(shape->points, shape->count) < 0 ? -1 : 1;
    return (doorstep){nav_between(a, b, 0.5), nav_unit((nav_point){winding * (b.y - a.y), winding * (a.x - b.x), 0})};
}

/* A quarter of the obstacle's size away if that is open, so that the node sees along the wall; else nearer. */
static void find_doorsteps(nav_lookout *lookout, const nav_shape *shape, doorsteps *found)
{
    const nav_graph *graph = (const nav_graph *)lookout->draft->map;
    size_t count = shape->type == NAV_SHAPE_CIRCLE   ? SIDES_OF_A_CIRCLE
                   : shape->count < MOST_SIDES_TRIED ? shape->count
                                                     : MOST_SIDES_TRIED;
    nav_point size = nav_minus(shape->bounds.high, shape->bounds.low);
    double height = isinf(shape->low_height) ? 0 : (shape->low_height + shape->high_height) / 2,
           radius = graph->map.world.agent_radius;
    double furthest = nav_max(nav_min(size.x, size.y), nav_max(size.x, size.y) / 4) / 4;
    for (size_t i = 0; i < count; i++) {
        doorstep side = side_of(shape, i, count);
        nav_point at[STANDOFFS];
        for (int step = 0; step < STANDOFFS; step++) {
            double standoff = 1.01 * radius + CLEAR_OF_THE_SIDE + furthest / (1 << 2 * step);
            at[step] = nav_turn_up(nav_graph_up(graph), (nav_point){side.at.x + side.outward.x * standoff,
                                                                    side.at.y + side.outward.y * standoff, height});
        }
        int step = 0;
        while (step < STANDOFFS && !nav_lookout_is_clear(lookout, at[STANDOFFS - 1], at[step]))
            step++;
        if (step < STANDOFFS)
            found->items[found->count++] = (doorstep){at[step], side.outward};
    }
}

/* Of the opposite sides that see each other now, the nearest: the way through a wall, not along it. */
static bool choose_ends(nav_lookout *lookout, const doorsteps *open, nav_place *ends)
{
    double shortest = INFINITY;
    for (const doorstep *a = open->items; a < open->items + open->count; a++) {
        for (const doorstep *b = a + 1; b < open->items + open->count; b++) {
            if (nav_dot(a->outward, b->outward) < -0.45 &&
                nav_distance(a->at, b->at) * (2 + nav_dot(a->outward, b->outward)) < shortest &&
                nav_lookout_is_clear(lookout, a->at, b->at)) {
                shortest = nav_distance(a->at, b->at) * (2 + nav_dot(a->outward, b->outward));
                ends[0].point = a->at;
                ends[1].point = b->at;
            }
        }
    }
    return shortest < INFINITY;
}

static nav_status place_nodes(nav_draft *draft, const nav_edit *edit, const nav_place *ends, nav_error *error)
{
    nav_placed placed = {0};
    for (unsigned number = 1; placed.count < 2; number++) {
        char *id = placed.ids[placed.count];
        snprintf(id, sizeof placed.ids[0], "%s.%u", strlen(edit->id) < NAV_LONGEST_NAME - 12 ? edit->id : "bridge",
                 number);
        if (nav_graph_find(draft->map, id) == NAV_NO_NODE)
            NAV_TRY(nav_graph_add_node(
                draft, &(nav_edit){.id = id, .position = ends[placed.count++], .link = NAV_LINK_BY_SIGHT}, error));
    }
    if (edit->placed)
        *edit->placed = placed;
    return NAV_OK;
}

static nav_status check_given_ends(nav_lookout *lookout, const nav_place *ends, nav_error *error)
{
    for (int end = 0; end < 2; end++)
        NAV_TRY(nav_in_member(error, "bridge_points",
                              nav_map_check_point(lookout->draft->map, ends[end].dimensions, error)));
    if (!nav_lookout_is_clear(lookout, ends[0].point, ends[1].point))
        return NAV_FAIL_AT(error, "bridge_points", NAV_INVALID, "do not see each other, even without the obstacle");
    return NAV_OK;
}

/* In three dimensions only the nodes and arcs that it covers say where it is. */
static void note_obstacle(nav_draft *draft, const nav_overlay *obstacle)
{
    if (draft->map->dimensions == 2)
        nav_box_include_box(&draft->changed, nav_overlay_box(&draft->map->world, obstacle));
}

nav_status nav_graph_edit_obstacle(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_overlay *wall = nav_world_find(&draft->map->world, NAV_OBSTACLE, edit->id);
    nav_edit plain = *edit;
    plain.bridge = false;
    plain.bridge_points = (nav_places){0};
    if (!wall || (!edit->bridge && !edit->bridge_points.count))
        return nav_edit_world(draft, &plain, note_obstacle, error);

    doorsteps open = {0};
    nav_lookout lookout;
    nav_status status = nav_lookout_init(&lookout, draft);
    if (status == NAV_OK && !edit->bridge_points.count)
        find_doorsteps(&lookout, &wall->shape, &open);
    NAV_TRY(nav_lookout_finish(&lookout, status));
    NAV_TRY(nav_edit_world(draft, &plain, note_obstacle, error));

    nav_place found[2] = {{.dimensions = draft->map->dimensions}, {.dimensions = draft->map->dimensions}};
    const nav_place *ends = edit->bridge_points.count ? edit->bridge_points.items : found;
    status = nav_lookout_init(&lookout, draft);
    if (status == NAV_OK && ends != found)
        status = check_given_ends(&lookout, ends, error);
    else if (status == NAV_OK && !choose_ends(&lookout, &open, found))
        status = NAV_FAIL_AT(error, "bridge", NAV_INVALID,
                             "the obstacle has no two opposite sides that are open; give bridge_points");
    NAV_TRY(nav_lookout_finish(&lookout, status));
    return place_nodes(draft, edit, ends, error);
}
