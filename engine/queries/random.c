/* Points drawn evenly from the ground that is near a place and can be reached from it. */
#include "engine/base/dice.h"
#include "engine/geometry/convex.h"
#include "engine/maps/graph/joined.h"
#include "engine/queries/behaviour.h"
#include "engine/queries/internal.h"

#include <stdlib.h>

/* After this many misses for each point, listing a lattice's cells is quicker than throwing darts at it. */
enum { MISSES_PER_POINT = 32 };
/* After this many in a row on a mesh, the radius is too small for the coordinates to tell any point from the start. */
enum { HOPELESS_MISSES = 1 << 16 };

typedef struct {
    nav_node node;
    bool reached;
} candidate;

typedef struct {
    double total; /* of the areas up to this one's and with it */
    nav_point corners[3];
    nav_node node;
} triangle;

typedef struct {
    nav_view *view;
    nav_spot start;
    nav_node limit; /* of the map's own nodes */
    double radius;
    nav_dice dice;
    nav_random_spots *spots;
    size_t wanted, unreached;
    struct {
        candidate *items;
        size_t count;
    } near;
    NAV_ARRAY(triangle) triangles;
    nav_point_list ring;
} drawing;

static bool is_connected(drawing *run, nav_node node)
{
    return run->view->map->kind->connected(run->view, run->start.node, node);
}

static double along_axis(drawing *run, double middle, double low, double high)
{
    double spacing = run->view->map->spacing, reach = run->radius + spacing;
    double first = floor(nav_max(low - middle, -reach) / spacing), last = ceil(nav_min(high - middle, reach) / spacing);
    return middle + spacing * (first + floor(nav_dice_roll(&run->dice) * (last - first + 1)));
}

static void throw_darts(drawing *run)
{
    const nav_map *map = run->view->map;
    nav_point middle = nav_map_position(map, run->start.node), low = map->bounds.low, high = map->bounds.high;
    for (size_t misses = 0; run->spots->count < run->wanted && misses < MISSES_PER_POINT * (run->spots->count + 1) &&
                            nav_view_spend(run->view, 8);) {
        nav_point at;
        at.x = along_axis(run, middle.x, low.x, high.x);
        at.y = along_axis(run, middle.y, low.y, high.y);
        at.z = map->dimensions == 3 ? along_axis(run, middle.z, low.z, high.z) : 0;
        nav_node node = map->kind->locate(run->view, at).node;
        nav_point centre = node == NAV_NO_NODE ? at : nav_map_position(map, node);
        if (node != NAV_NO_NODE && nav_distance(centre, at) < map->spacing / 2 &&
            nav_distance(centre, run->start.point) <= run->radius && is_connected(run, node))
            run->spots->items[run->spots->count++] = (nav_spot){node, centre};
        else
            misses++;
    }
}

static double add_candidate(void *context, nav_node node, double distance)
{
    drawing *run = context;
    if (node < run->limit && nav_view_spend(run->view, 2) && is_connected(run, node) &&
        !NAV_ARENA_PUSH(&run->view->scratch->arena, &run->near, (candidate){node}))
        nav_view_fail(run->view, NAV_NO_MEMORY);
    return run->view->status == NAV_OK ? run->radius : -1;
}

static bool tick_off(void *context, nav_node node, double cost)
{
    drawing *run = context;
    candidate *found = bsearch(&node, run->near.items, run->near.count, sizeof *found, nav_compare_nodes);
    if (found && !found->reached) {
        found->reached = true;
        run->unreached--;
    }
    return run->unreached == 0;
}

/* In the order of their numbers, so that a seed gives the same points however they were found. */
static nav_status list_candidates(drawing *run)
{
    nav_view *view = run->view;
    view->map->kind->visit_near(view, run->start.point, run->radius, add_candidate, run);
    if (view->status != NAV_OK || run->near.count == 0)
        return view->status;
    qsort(run->near.items, run->near.count, sizeof(candidate), nav_compare_nodes);
    if (view->connected_is_sure)
        return NAV_OK;
    nav_search search = nav_search_defaults(view, &run->start.node);
    search.on_visit = tick_off;
    search.context = run;
    run->unreached = run->near.count;
    NAV_TRY(nav_search_best_first(&search));
    size_t kept = 0;
    for (size_t i = 0; i < run->near.count; i++)
        if (run->near.items[i].reached)
            run->near.items[kept++] = run->near.items[i];
    run->near.count = kept;
    return NAV_OK;
}

/* Only what lies in the box round the circle, or a huge polygon would take nearly all the draws and waste them. */
static nav_status add_triangles(drawing *run, nav_node node)
{
    const nav_mesh *mesh = nav_mesh_of(run->view->map);
    nav_point reach = {run->radius, run->radius, run->radius}, from = run->start.point;
    NAV_TRY(nav_polygon_ring(mesh, nav_mesh_polygon(mesh, node), &run->ring));
    NAV_TRY(nav_convex_clip_to_box(
        &run->ring, (nav_box){nav_minus(from, reach), {from.x + reach.x, from.y + reach.y, from.z + reach.z}}));
    for (size_t i = 2; i < run->ring.count; i++) {
        triangle part = {0, {run->ring.items[0], run->ring.items[i - 1], run->ring.items[i]}, node};
        nav_point normal = nav_ring_normal(part.corners, 3);
        part.total = run->triangles.count ? run->triangles.items[run->triangles.count - 1].total : 0;
        part.total += sqrt(nav_dot(normal, normal));
        if (nav_dot(normal, normal) > 0 && !NAV_PUSH(&run->triangles, part))
            return NAV_NO_MEMORY;
    }
    return nav_scratch_spend(run->view->scratch, 16 * run->ring.count);
}

static nav_spot draw_from_triangles(drawing *run)
{
    const triangle *chosen = run->triangles.items;
    double area = nav_dice_roll(&run->dice) * chosen[run->triangles.count - 1].total;
    for (size_t left = run->triangles.count; left > 1; left -= left / 2)
        chosen += chosen[left / 2 - 1].total <= area ? left / 2 : 0;
    nav_point across = nav_between(chosen->corners[1], chosen->corners[2], nav_dice_roll(&run->dice));
    return (nav_spot){chosen->node, nav_between(chosen->corners[0], across, sqrt(nav_dice_roll(&run->dice)))};
}

static nav_status draw_over_ground(drawing *run)
{
    double inside = nav_max(run->radius - 2e-6, run->radius / 2); /* still within the radius when it is rounded */
    for (size_t i = 0; i < run->near.count; i++)
        NAV_TRY(add_triangles(run, run->near.items[i].node));
    for (size_t misses = 0; run->triangles.count > 0 && run->spots->count < run->wanted && misses < HOPELESS_MISSES &&
                            nav_view_spend(run->view, 8);) {
        nav_spot spot = draw_from_triangles(run);
        misses = nav_distance(spot.point, run->start.point) <= inside ? 0 : misses + 1;
        if (misses == 0)
            run->spots->items[run->spots->count++] = spot;
    }
    return run->view->status;
}

static nav_status draw(drawing *run)
{
    const nav_map *map = run->view->map;
    nav_random_spots *spots = run->spots;
    if (map->spacing > 0)
        throw_darts(run);
    NAV_TRY(spots->count < run->wanted ? list_candidates(run) : NAV_OK);
    if (nav_mesh_of(map))
        return draw_over_ground(run);
    while (run->near.count > 0 && spots->count < run->wanted) {
        nav_node node = run->near.items[(size_t)(nav_dice_roll(&run->dice) * (double)run->near.count)].node;
        spots->items[spots->count++] = (nav_spot){node, nav_map_position(map, node)};
    }
    return run->view->status;
}

nav_status nav_find_random(const nav_context *context, const nav_random_query *query, nav_random_spots *spots,
                           nav_error *error)
{
    nav_view view, joined;
    drawing run = {&view, .limit = context->map->node_limit, .radius = query->radius, .spots = spots};
    NAV_TRY(nav_require_positions(context->map, "random", error));
    NAV_TRY(nav_in_member(error, "count", nav_limit_check(context->limits, NAV_LIMIT_POINTS, query->count, error)));
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_locate_end(&view, &query->from, "from", query->walker.snap, &run.start, error));
    run.wanted = (size_t)query->count;
    memcpy(&run.dice.state, &query->seed, sizeof run.dice.state);
    *spots = (nav_random_spots){nav_arena_alloc(&context->scratch->arena, run.wanted, sizeof(nav_spot)), 0};
    if (!spots->items || run.start.node == NAV_NO_NODE)
        return spots->items ? NAV_OK : NAV_NO_MEMORY;
    NAV_TRY(nav_graph_join_start(&run.view, &run.start, &joined));
    nav_status status = draw(&run);
    nav_free(run.triangles.items);
    nav_free(run.ring.items);
    while (spots->count < run.wanted) /* there is nowhere else that near */
        spots->items[spots->count++] =
            (nav_spot){run.start.node < run.limit ? run.start.node : NAV_NO_NODE, run.start.point};
    return status;
}
