/* The place within a cost that is furthest from the nearest threat; of equals, the cheapest. */
#include "engine/geometry/convex.h"
#include "engine/queries/escape.h"

typedef struct {
    nav_escape escape;
    nav_points threats;
    double distance, cost; /* of what is chosen */
    nav_point_list cell;
} fleeing;

static void consider(fleeing *run, nav_spot spot, double cost)
{
    double least = INFINITY, enough = run->distance * (1 - NAV_SAME_DISTANCE);
    size_t tried = 0;
    while (tried < run->threats.count && least >= enough)
        least = nav_min(least, nav_distance(spot.point, run->threats.items[tried++]));
    nav_view_spend(&run->escape.view, tried);
    if (least > run->distance * (1 + NAV_SAME_DISTANCE) || (least >= enough && cost < run->cost)) {
        run->escape.chosen = spot;
        run->distance = least;
        run->cost = cost;
    }
}

static bool consider_node(void *context, nav_spot spot)
{
    fleeing *run = context;
    consider(run, spot, 0); /* the cheaper have come before */
    return run->escape.view.status != NAV_OK;
}

static void consider_point(fleeing *run, const nav_plot *plot, nav_point point)
{
    consider(run, (nav_spot){plot->node, point}, plot->so_far + plot->cost * nav_distance(plot->from, point));
}

/* As far as can be afforded, straight away from the threat; unless the cell ends first. */
static void consider_running_straight(fleeing *run, const nav_plot *plot, double reach, nav_point threat)
{
    const nav_mesh *mesh = nav_mesh_of(run->escape.view.map);
    const nav_polygon *polygon = nav_mesh_polygon(mesh, plot->node);
    nav_point from = nav_mesh_plan(mesh, plot->from), away = nav_unit(nav_minus(from, nav_mesh_plan(mesh, threat)));
    for (size_t i = 0; i < run->cell.count && nav_dot(away, away) == 0; i++) /* from under its feet, any way will do */
        away = nav_unit(nav_minus(nav_mesh_plan(mesh, run->cell.items[i]), from));
    nav_point end = {from.x + reach * away.x, from.y + reach * away.y, 0};
    if (nav_ring_holds(mesh, &run->cell, end))
        consider_point(run, plot, nav_mesh_lift(mesh, polygon, end));
}

/* Where one threat is the nearest, the furthest point from it is a corner, or on the rim of what can be afforded. */
static nav_status consider_cell(fleeing *run, const nav_plot *plot, double reach, nav_point threat)
{
    nav_point_list *cell = &run->cell;
    if (!NAV_RESERVE(cell, plot->ring->count))
        return NAV_NO_MEMORY;
    memcpy(cell->items, plot->ring->items, plot->ring->count * sizeof *cell->items);
    cell->count = plot->ring->count;
    size_t other = 0;
    for (; other < run->threats.count && cell->count > 0; other++)
        NAV_TRY(nav_convex_clip(cell, nav_between(threat, run->threats.items[other], 0.5),
                                nav_minus(run->threats.items[other], threat)));
    for (size_t i = 0; i < cell->count; i++) {
        nav_point ends[2];
        if (nav_segment_within(cell->items[i], cell->items[(i + 1) % cell->count], plot->from, reach, ends)) {
            consider_point(run, plot, ends[0]);
            consider_point(run, plot, ends[1]);
        }
    }
    if (cell->count >= 3 && reach < INFINITY)
        consider_running_straight(run, plot, reach, threat);
    nav_view_spend(&run->escape.view, 8 * other);
    return run->escape.view.status;
}

static nav_status consider_plot(void *context, const nav_plot *plot, double *bound)
{
    fleeing *run = context;
    double reach = (run->escape.options.bounds.cost - plot->so_far) / plot->cost;
    for (const nav_point *threat = run->threats.items; threat < run->threats.items + run->threats.count; threat++) {
        double furthest = 0;
        for (size_t i = 0; i < plot->ring->count; i++)
            furthest = nav_max(furthest, nav_distance(plot->ring->items[i], *threat));
        if (reach < 0 ||
            nav_min(furthest, nav_distance(plot->from, *threat) + reach) < run->distance * (1 - NAV_SAME_DISTANCE))
            return nav_scratch_spend(run->escape.view.scratch, (size_t)(threat - run->threats.items));
    }
    for (size_t i = 0; i < run->threats.count; i++)
        NAV_TRY(consider_cell(run, plot, reach, run->threats.items[i]));
    return NAV_OK;
}

/* A threat is where it is said to be, walkable or not. */
static nav_status place_threats(fleeing *run, nav_places threats, nav_error *error)
{
    nav_view *view = &run->escape.view;
    nav_spot *spots;
    NAV_TRY(nav_locate_ends(view, threats, "threats", 0, &spots, error));
    run->threats =
        (nav_points){nav_arena_alloc(&view->scratch->arena, threats.count, sizeof(nav_point)), threats.count};
    for (size_t i = 0; run->threats.items && i < threats.count; i++)
        run->threats.items[i] = threats.items[i].id ? spots[i].point : threats.items[i].point;
    return run->threats.items ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_find_refuge(const nav_context *context, const nav_escape_query *query, nav_path *path, nav_error *error)
{
    fleeing run = {.distance = -1};
    NAV_TRY(nav_require_positions(context->map, "flee", error));
    NAV_TRY(nav_escape_begin(&run.escape, context, query, path, error));
    NAV_TRY(place_threats(&run, query->threats, error));
    if (run.escape.trip.start.node == NAV_NO_NODE)
        return NAV_OK;
    if (nav_mesh_of(context->map))
        consider(&run, run.escape.trip.start, 0);
    nav_status status = nav_escape_explore(&run.escape, consider_node, consider_plot, &run);
    nav_free(run.cell.items);
    return status == NAV_OK ? nav_escape_finish(&run.escape, true, error) : status;
}
