/* Lays a straight line on the ground of a 3D mesh. */
#include "engine/maps/mesh/ray.h"

typedef struct {
    const nav_ray_walk *line;
    nav_footing *footings;
    size_t count;
} laying;

static double height_at(const nav_ray_walk *line, const nav_stretch *stretch, double share)
{
    return nav_polygon_height(nav_mesh_polygon(line->mesh, stretch->node), nav_ray_point(line, share));
}

/* From the foot of a ramp the line runs both up it and under it. Only one of those leads to the height wanted. */
static const nav_stretch *choose_floor(const nav_ray_walk *line, double height)
{
    nav_stretch *stretches = nav_ray_stretches(line), *last = NULL;
    double least = INFINITY, tie = 4 * line->slack / line->length;
    for (nav_stretch *each = stretches; each < stretches + line->count; each++) {
        if (each->leave < 1 - tie || each->enter > each->leave + tie)
            continue;
        double gap = fabs(height_at(line, each, 1) - height);
        last = gap < least ? each : last;
        least = nav_min(least, gap);
    }
    uint32_t place = 0;
    for (nav_stretch *each = last; each && !each->trodden; each = &stretches[each->entered_from])
        each->trodden = ++place;
    return last;
}

static void add_footing(laying *run, nav_spot spot, double unit_cost)
{
    nav_footing *last = &run->footings[run->count - 1];
    double cost = unit_cost * nav_distance(last->spot.point, spot.point);
    nav_point at = last->spot.point;
    if (run->count > 1 && nav_distance(nav_nearest_on_segment(at, last[-1].spot.point, spot.point), at) <=
                              nav_mesh_thinnest(run->line->mesh))
        *last = (nav_footing){spot, last->cost + cost};
    else
        run->footings[run->count++] = (nav_footing){spot, cost};
}

/* Along the border of two terrains, the cheaper counts. */
static void lay_span(laying *run, const nav_span *span)
{
    const nav_ray_walk *line = run->line;
    const nav_stretch *stretches = nav_ray_stretches(line), *floor = NULL;
    for (size_t i = span->first; i < span->end; i++)
        if (stretches[i].trodden && nav_stretch_covers(&stretches[i], span) &&
            (!floor || stretches[i].trodden < floor->trodden))
            floor = &stretches[i];
    if (!floor || (span->stop - span->start) * line->length <= 4 * line->slack)
        return; /* a gap that rounding has left, or a polygon that the line only touches */
    const nav_polygon *polygon = nav_mesh_polygon(line->mesh, floor->node);
    double cost = nav_polygon_cost(line->view, polygon), middle = (span->start + span->stop) / 2;
    for (const nav_stretch *each = stretches + span->first; each < stretches + span->end; each++)
        if (each != floor && nav_stretch_covers(each, span) &&
            fabs(height_at(line, each, middle) - height_at(line, floor, middle)) <= NAV_SAME_HEIGHT)
            cost = nav_min(cost, nav_polygon_cost(line->view, nav_mesh_polygon(line->mesh, each->node)));
    nav_point start = nav_mesh_lift(line->mesh, polygon, nav_ray_point(line, span->start));
    if (nav_distance(start, run->footings[run->count - 1].spot.point) > NAV_SAME_HEIGHT)
        add_footing(run, (nav_spot){floor->node, start}, cost); /* a step */
    add_footing(run, (nav_spot){floor->node, nav_mesh_lift(line->mesh, polygon, nav_ray_point(line, span->stop))},
                cost);
}

/* A line aimed at no floor ends on whichever it is on, but one that ends above or below its target's is stopped. */
static bool ends_on_other_floor(nav_view *view, nav_spot end, nav_point to, nav_hit *hit)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    nav_spot target = nav_mesh_locate(view, to);
    double above = nav_mesh_turn(mesh, nav_minus(end.point, target.point)).z;
    if (target.node == NAV_NO_NODE || fabs(above) <= NAV_SAME_HEIGHT + nav_mesh_polygon(mesh, end.node)->climb)
        return false;
    *hit = (nav_hit){end.point, nav_mesh_turn(mesh, (nav_point){0, 0, above > 0 ? 1 : -1})};
    return true;
}

static nav_footing *reserve_footings(nav_view *view, size_t count)
{
    nav_mesh_view *state = view->state;
    if (count > state->footing_capacity) {
        state->footings = nav_arena_alloc(&view->scratch->arena, 2 * count, sizeof *state->footings);
        state->footing_capacity = state->footings ? 2 * count : 0;
    }
    if (!state->footings)
        nav_view_fail(view, NAV_NO_MEMORY);
    return state->footings;
}

nav_trail nav_mesh_trail(nav_view *view, nav_spot from, nav_point to, nav_hit *hit)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    nav_ray_walk line = nav_walk_ray(view, from, to);
    const nav_stretch *last = line.reached < 1 ? NULL : choose_floor(&line, nav_mesh_turn(mesh, to).z);
    if (!last) {
        *hit = line.count ? nav_ray_hit(&line) : (nav_hit){from.point};
        return (nav_trail){NULL, 0};
    }
    const nav_polygon *polygon = nav_mesh_polygon(mesh, last->node);
    nav_spot end = {last->node, nav_mesh_lift(mesh, polygon, nav_mesh_plan(mesh, to))};
    if (nav_distance(end.point, to) <= NAV_SAME_HEIGHT)
        end.point = to;
    else if (ends_on_other_floor(view, end, to, hit))
        return (nav_trail){NULL, 0};
    /* Each stretch ends two spans at most, and a span may begin with a step. */
    laying run = {&line, reserve_footings(view, 4 * line.count + 4), 1};
    if (!run.footings) {
        *hit = (nav_hit){from.point};
        return (nav_trail){NULL, 0};
    }
    run.footings[0] = (nav_footing){{nav_ray_stretches(&line)->node, from.point}, 0};
    for (nav_span span = {0}; nav_ray_next_span(&line, &span);)
        lay_span(&run, &span);
    nav_footing *laid = &run.footings[run.count - 1];
    if (run.count > 1 && nav_distance(laid->spot.point, end.point) <= NAV_SAME_HEIGHT)
        laid->spot = end;
    else
        add_footing(&run, end, nav_polygon_cost(view, polygon));
    return (nav_trail){run.footings, run.count};
}
