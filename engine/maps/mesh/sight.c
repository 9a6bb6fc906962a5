/*
 * Straight lines over a mesh. The edge of the ground is walkable, so a line may graze a wall; and it may be off by the
 * rounding of an answer, so it is followed through every side that it passes that near to.
 */
#include "engine/maps/mesh/cones.h"
#include "engine/maps/mesh/ray.h"

#include <stdlib.h>

/* How far the line is in a polygon that is widened by `slack`, and the side that it leaves by. */
static uint32_t clip(const nav_ray_walk *line, const nav_polygon *polygon, double slack, nav_stretch *stretch)
{
    uint32_t exit = polygon->count;
    stretch->enter = 0;
    stretch->leave = 1;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point start = polygon->sides[side].at,
                  edge = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, start);
        double inside = nav_cross(edge, nav_minus(line->from, start)), rate = nav_cross(edge, line->along);
        if (inside >= 0 && inside + rate >= 0)
            continue;
        double allowance = slack * sqrt(nav_dot(edge, edge));
        if (inside >= -allowance && inside + rate >= -allowance)
            continue;
        /* Where it plainly crosses the side, the side itself gives the place. */
        double share = -(inside + (fabs(rate) > 1e3 * allowance ? 0 : allowance)) / rate;
        if (rate > 0) {
            stretch->enter = nav_max(stretch->enter, share);
        } else if (!(share >= stretch->leave)) {
            stretch->leave = rate < 0 ? share : 0;
            exit = side;
        }
    }
    return exit;
}

static void add_polygon(nav_ray_walk *line, nav_node node, size_t entered_from, double entered_at)
{
    nav_mesh_view *state = line->view->state;
    for (size_t known = line->count; known-- > 0; line->view->scratch->effort++)
        if (state->stretches[known].node == node)
            return;
    if (line->count == state->stretch_capacity) {
        nav_stretch *larger = nav_arena_alloc(&line->view->scratch->arena, 2 * line->count + 32, sizeof *larger);
        if (!larger) {
            nav_view_fail(line->view, NAV_NO_MEMORY);
            return;
        }
        state->stretches = line->count ? memcpy(larger, state->stretches, line->count * sizeof *larger) : larger;
        state->stretch_capacity = 2 * line->count + 32;
    }
    state->stretches[line->count++] = (nav_stretch){node, (uint32_t)entered_from, .entered_at = entered_at};
}

static bool passes(const nav_ray_walk *line, nav_point a, nav_point b)
{
    nav_point to = {line->from.x + line->along.x, line->from.y + line->along.y, 0};
    double off_a = nav_cross(line->along, nav_minus(a, line->from)),
           off_b = nav_cross(line->along, nav_minus(b, line->from));
    if (nav_min(off_a, off_b) > line->slack * line->length || nav_max(off_a, off_b) < -line->slack * line->length)
        return false;
    nav_point edge = nav_minus(b, a);
    if (off_a * off_b < 0 && nav_cross(edge, nav_minus(line->from, a)) * nav_cross(edge, nav_minus(to, a)) < 0)
        return true;
    return nav_distance(nav_nearest_on_segment(a, line->from, to), a) <= line->slack ||
           nav_distance(nav_nearest_on_segment(b, line->from, to), b) <= line->slack ||
           nav_distance(nav_nearest_on_segment(line->from, a, b), line->from) <= line->slack ||
           nav_distance(nav_nearest_on_segment(to, a, b), to) <= line->slack;
}

/*
 * Among floors a polygon that the line has left may lead to another floor further back, so the walk must only go
 * forward. This moves *share on to where the line meets a side that it passes, and is false if that is behind it.
 */
static bool meets_ahead(const nav_ray_walk *line, nav_point a, nav_point b, double *share)
{
    if (line->mesh->up == NAV_FLAT || line->length <= line->slack)
        return true;
    double off_a = nav_cross(line->along, nav_minus(a, line->from)), drift = nav_cross(line->along, nav_minus(b, a));
    double room = 2 * line->slack * line->length, ends[2];
    for (int i = 0; i < 2; i++) {
        nav_point at = nav_between(a, b, drift == 0 ? i : nav_clamp(((i ? room : -room) - off_a) / drift, 0, 1));
        ends[i] = nav_dot(nav_minus(at, line->from), line->along) / (line->length * line->length);
    }
    *share = nav_max(*share, nav_min(ends[0], ends[1]));
    return nav_max(ends[0], ends[1]) >= *share - 4 * line->slack / line->length;
}

static void follow_into(nav_ray_walk *line, size_t index)
{
    nav_mesh_view *state = line->view->state;
    nav_stretch *stretch = &state->stretches[index];
    const nav_polygon *polygon = nav_mesh_polygon(line->mesh, stretch->node);
    uint32_t exit = clip(line, polygon, line->slack, stretch);
    stretch->enter = nav_max(stretch->enter, stretch->entered_at);
    bool walled = exit < polygon->count && !nav_mesh_is_open(line->view, polygon->sides[exit].beyond);
    double tie = 4 * line->slack / line->length;
    if (stretch->enter <= stretch->leave + tie && stretch->leave > line->reached - (walled ? tie : -tie) &&
        exit < polygon->count) {
        nav_point edge = nav_minus(polygon->sides[nav_side_after(polygon, exit)].at, polygon->sides[exit].at);
        line->normal = nav_unit((nav_point){-edge.y, edge.x, 0});
    }
    if (stretch->enter <= stretch->leave + tie && stretch->leave > line->reached) {
        line->reached = stretch->leave;
        line->furthest = stretch->node;
    }
    double entered_at = stretch->entered_at;
    nav_node behind = state->stretches[stretch->entered_from].node;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point a = polygon->sides[side].at, b = polygon->sides[nav_side_after(polygon, side)].at;
        double share = entered_at;
        if (polygon->sides[side].beyond != behind && nav_mesh_is_open(line->view, polygon->sides[side].beyond) &&
            passes(line, a, b) && meets_ahead(line, a, b, &share))
            add_polygon(line, polygon->sides[side].beyond, index, share);
    }
    nav_view_spend(line->view, 4 * polygon->count);
}

static int by_entry(const void *left, const void *right)
{
    const nav_stretch *a = left, *b = right;
    return (a->enter > b->enter) - (a->enter < b->enter);
}

bool nav_ray_next_span(const nav_ray_walk *line, nav_span *span)
{
    nav_stretch *stretches = nav_ray_stretches(line);
    if (span->stop == 0)
        qsort(stretches, line->count, sizeof *stretches, by_entry);
    span->start = span->stop;
    while (span->first < line->count && !nav_stretch_covers(&stretches[span->first], span))
        span->first++;
    while (span->end < line->count && stretches[span->end].enter <= span->start)
        span->end++;
    span->stop = span->end < line->count ? nav_min(stretches[span->end].enter, 1) : 1;
    for (size_t i = span->first; i < span->end; i++)
        span->stop = nav_stretch_covers(&stretches[i], span) ? nav_min(span->stop, stretches[i].leave) : span->stop;
    return span->start < 1;
}

/* Along the border of two terrains, the cheaper counts. */
static double mean_cost(const nav_ray_walk *line)
{
    const nav_stretch *stretches = nav_ray_stretches(line);
    double mean = 0, cost = line->mesh->least_cost;
    for (nav_span span = {0}; nav_ray_next_span(line, &span);) {
        double least = INFINITY;
        for (size_t i = span.first; i < span.end; i++)
            if (nav_stretch_covers(&stretches[i], &span))
                least = nav_min(least, nav_polygon_cost(line->view, nav_mesh_polygon(line->mesh, stretches[i].node)));
        cost = least < INFINITY ? least : cost; /* rounding can leave a gap between two polygons */
        mean += cost * (span.stop - span.start);
    }
    return mean;
}

typedef struct {
    nav_ray_walk *line;
    double height, nearest;
} starting;

/* At a point where two parts of the ground touch, the line may set out into either. */
static double add_start(void *context, nav_node node, double distance)
{
    starting *start = context;
    nav_ray_walk *line = start->line;
    double noise = line->mesh->noise;
    if (fabs(nav_polygon_height(nav_mesh_polygon(line->mesh, node), line->from) - start->height) > NAV_SAME_HEIGHT)
        return nav_min(start->nearest + noise, line->slack);
    if (distance < start->nearest - noise)
        line->count = 0;
    start->nearest = nav_min(start->nearest, distance);
    add_polygon(line, node, line->count, 0);
    return start->nearest + noise;
}

static nav_ray_walk walk_within(nav_view *view, nav_spot from, nav_point to, double slack)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    nav_point start = nav_mesh_turn(mesh, from.point), along = nav_minus(nav_mesh_plan(mesh, to), nav_flat(start));
    nav_ray_walk line = {view, mesh, nav_flat(start), along, sqrt(nav_dot(along, along)), slack + 4 * mesh->noise};
    if (from.node != NAV_NO_NODE)
        add_polygon(&line, from.node, 0, 0);
    else
        nav_mesh_visit_plan(view, line.from, line.slack, add_start, &(starting){&line, start.z, INFINITY});
    line.furthest = line.count ? nav_ray_stretches(&line)->node : NAV_NO_NODE;
    for (size_t index = 0; index < line.count && view->status == NAV_OK; index++)
        follow_into(&line, index);
    line.reached = view->status == NAV_OK ? line.reached : 0;
    return line;
}

nav_ray_walk nav_walk_ray(nav_view *view, nav_spot from, nav_point to)
{
    return walk_within(view, from, to, 8e-7);
}

/* The walk must come to the very polygon of `to`, or a line could end just beyond a thin wall. */
bool nav_mesh_can_walk(nav_view *view, nav_point from, nav_point to)
{
    nav_spot start = nav_mesh_locate(view, from), end = nav_mesh_locate(view, to);
    if (start.node == NAV_NO_NODE)
        return false;
    nav_ray_walk line = walk_within(view, start, end.point, nav_max(nav_tolerance(from), nav_tolerance(to)));
    for (size_t i = 0; i < line.count; i++)
        if (nav_ray_stretches(&line)[i].node == end.node)
            return true;
    return false;
}

nav_hit nav_ray_hit(const nav_ray_walk *line)
{
    const nav_mesh *mesh = line->mesh;
    return (nav_hit){nav_mesh_lift(mesh, nav_mesh_polygon(mesh, line->furthest), nav_ray_point(line, line->reached)),
                     nav_mesh_turn(mesh, line->normal)};
}

double nav_mesh_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    if (nav_distance(from, to) <= mesh->noise)
        return 0;
    if (mesh->up != NAV_FLAT) {
        nav_trail trail = nav_mesh_trail(view, (nav_spot){NAV_NO_NODE, from}, to, hit);
        double cost = trail.count ? 0 : INFINITY;
        for (size_t i = 0; i < trail.count; i++)
            cost += trail.items[i].cost;
        return cost;
    }
    nav_ray_walk line = nav_walk_ray(view, (nav_spot){NAV_NO_NODE, from}, to);
    if (line.reached < 1) {
        *hit = line.count ? nav_ray_hit(&line) : (nav_hit){from};
        return INFINITY;
    }
    return line.length * (view->one_cost ? mesh->least_cost : mean_cost(&line));
}

/* The line has struck the target's own obstacle if there is no open ground between. */
bool nav_mesh_strikes(nav_view *view, nav_point hit, nav_point target)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    double left = nav_distance(hit, target), least_step = nav_max(left / 256, nav_mesh_thinnest(mesh));
    for (double gone = least_step; gone < left && view->status == NAV_OK;) {
        nav_point at = nav_between(hit, target, gone / left);
        nav_spot ground = nav_mesh_find_floor(view, at, left, 1e9);
        double clearance = nav_distance(nav_mesh_plan(mesh, ground.point), nav_mesh_plan(mesh, at));
        if (ground.node != NAV_NO_NODE && clearance == 0)
            return false;
        gone += nav_max(clearance, least_step);
    }
    return true;
}
