/*
 * Straight lines over a mesh. The edge of the ground is walkable, so a line may graze a wall; and it may be off by the
 * rounding of an answer, so it is followed through every side that it passes that near to.
 */
#include "engine/maps/mesh/cones.h"
#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

typedef struct {
    nav_view *view;
    const nav_mesh *mesh;
    nav_point from, along;
    double length, slack;
    size_t count; /* of the view's stretches */
    double reached;
    nav_point normal;
} ray;

/* How far the line is in a polygon that is widened by `slack`, and the side that it leaves by. */
static uint32_t clip(const ray *line, const nav_polygon *polygon, double slack, nav_stretch *stretch)
{
    uint32_t exit = polygon->count;
    stretch->enter = 0;
    stretch->leave = 1;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point start = polygon->sides[side].at,
                  edge = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, start);
        double inside = nav_cross(edge, nav_minus(line->from, start)), rate = nav_cross(edge, line->along);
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

static void add_polygon(ray *line, nav_node node)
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
    state->stretches[line->count++] = (nav_stretch){.node = node};
}

static bool passes(const ray *line, nav_point a, nav_point b)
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

static void follow_into(ray *line, size_t index)
{
    nav_mesh_view *state = line->view->state;
    nav_stretch *stretch = &state->stretches[index];
    const nav_polygon *polygon = nav_mesh_polygon(line->mesh, stretch->node);
    uint32_t exit = clip(line, polygon, line->slack, stretch);
    bool walled = exit < polygon->count && !nav_mesh_is_open(line->view, polygon->sides[exit].beyond);
    double tie = 4 * line->slack / line->length;
    if (stretch->enter <= stretch->leave + tie && stretch->leave > line->reached - (walled ? tie : -tie) &&
        exit < polygon->count) {
        nav_point edge = nav_minus(polygon->sides[nav_side_after(polygon, exit)].at, polygon->sides[exit].at);
        line->normal = nav_unit((nav_point){-edge.y, edge.x, 0});
    }
    if (stretch->enter <= stretch->leave + tie)
        line->reached = nav_max(line->reached, stretch->leave);
    for (uint32_t side = 0; side < polygon->count; side++)
        if (nav_mesh_is_open(line->view, polygon->sides[side].beyond) &&
            passes(line, polygon->sides[side].at, polygon->sides[nav_side_after(polygon, side)].at))
            add_polygon(line, polygon->sides[side].beyond);
    nav_view_spend(line->view, 4 * polygon->count);
}

static int by_entry(const void *left, const void *right)
{
    const nav_stretch *a = left, *b = right;
    return (a->enter > b->enter) - (a->enter < b->enter);
}

/* Along the border of two terrains, the cheaper counts. */
static double mean_cost(const ray *line)
{
    nav_stretch *stretches = ((nav_mesh_view *)line->view->state)->stretches;
    double mean = 0;
    qsort(stretches, line->count, sizeof *stretches, by_entry);
    size_t first = 0;
    for (double share = 0, cost = line->mesh->least_cost; share < 1;) {
        double next = 1, least = INFINITY;
        while (first < line->count && stretches[first].leave <= share)
            first++;
        for (const nav_stretch *each = stretches + first; each < stretches + line->count && each->enter < next;
             each++) {
            if (each->leave <= share)
                continue;
            next = nav_min(next, each->enter > share ? each->enter : each->leave);
            if (each->enter <= share)
                least = nav_min(least, nav_polygon_cost(line->view, nav_mesh_polygon(line->mesh, each->node)));
        }
        cost = least < INFINITY ? least : cost; /* rounding can leave a gap between two polygons */
        mean += cost * (next - share);
        share = next;
    }
    return mean;
}

typedef struct {
    ray *line;
    double nearest;
} starting;

/* At a point where two parts of the ground touch, the line may set out into either. */
static double add_start(void *context, nav_node node, double distance)
{
    starting *start = context;
    double noise = start->line->mesh->noise;
    if (distance < start->nearest - noise)
        start->line->count = 0;
    start->nearest = nav_min(start->nearest, distance);
    add_polygon(start->line, node);
    return start->nearest + noise;
}

double nav_mesh_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    ray line = {view, mesh, from, nav_minus(to, from), nav_distance(from, to), 8e-7 + 4 * mesh->noise};
    if (line.length <= mesh->noise)
        return 0;
    nav_mesh_visit_near(view, from, line.slack, add_start, &(starting){&line, INFINITY});
    for (size_t index = 0; index < line.count && view->status == NAV_OK; index++)
        follow_into(&line, index);
    if (line.reached < 1 || view->status != NAV_OK) {
        *hit = (nav_hit){nav_between(from, to, line.reached), line.normal};
        return INFINITY;
    }
    return line.length *
           (!view->area_factors && mesh->least_cost == mesh->most_cost ? mesh->least_cost : mean_cost(&line));
}

/* The line has struck the target's own obstacle if there is no open ground between. */
bool nav_mesh_strikes(const nav_map *map, nav_point hit, nav_point target)
{
    const nav_mesh *mesh = (const nav_mesh *)map;
    nav_scratch scratch = {0};
    nav_view view = {.map = map, .scratch = &scratch};
    double left = nav_distance(hit, target), least_step = nav_max(left / 256, nav_mesh_thinnest(mesh));
    for (double gone = least_step; gone < left;) {
        nav_point at = nav_between(hit, target, gone / left);
        double clearance = nav_distance(nav_view_nearest(&view, at, INFINITY).point, at);
        if (clearance == 0)
            return false;
        gone += nav_max(clearance, least_step);
    }
    return true;
}
