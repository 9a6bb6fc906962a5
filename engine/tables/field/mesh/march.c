/*
 * Marches over a mesh. In an obtuse triangle a point can be earlier than both those that it follows from, so a point
 * whose time falls after it was accepted is accepted again.
 */
#include "engine/tables/field/front.h"
#include "engine/tables/field/mesh/internal.h"

#include <float.h>

/* In times to cross the spacing: the width of a band, and the gain for which a point is accepted again. */
#define BAND_WIDTH (1.0 / 64)
#define WORTH_A_TURN 1e-3

enum { MOST_TURNS = 16, BANDS_AHEAD = 4096 };

typedef struct {
    uint32_t gate;
    uint8_t turns;
    bool waiting;
} progress;

typedef struct {
    nav_front front;
    nav_mesh_field *field;
    progress *points;
    nav_spot stop_at;
    double stop_time;
} marching;

static nav_status offer(marching *run, uint32_t point, const nav_way *way, uint32_t parent, double cost)
{
    nav_gate_point *held = &run->field->points[point];
    progress *state = &run->points[point];
    if (state->turns > 0 &&
        (state->turns == MOST_TURNS || held->time - way->time < WORTH_A_TURN * run->field->spacing * cost))
        return NAV_OK;
    *held = (nav_gate_point){way->time, (float)nav_min(way->radius, FLT_MAX),
                             held->time < INFINITY ? held->parent : parent};
    state->waiting = true;
    const nav_bands *bands = &run->front.bands;
    float next_band = (float)((bands->number + 1) / bands->per_time * (1 + 4 * FLT_EPSILON));
    return nav_bands_push(&run->front.bands, point, (float)nav_clamp(way->time, next_band, FLT_MAX)) ? NAV_OK
                                                                                                     : NAV_NO_MEMORY;
}

/* Lets the front run from a point, and from the arcs on either side of it, to the other points of a polygon. */
static nav_status cross(marching *run, const nav_gate *source, uint32_t point, nav_node node)
{
    const nav_mesh_field *field = run->field;
    nav_crossing crossing = nav_crossing_of(field, run->front.view, node);
    nav_wave after = nav_wave_at(&crossing, source, point);
    nav_wave before = point > source->first ? nav_wave_at(&crossing, source, point - 1) : (nav_wave){0};
    /* No way by these is earlier, which rules out most of the points behind the front at a glance. */
    double earliest = after.time - crossing.cost * nav_max(before.length, after.length);
    for (const uint32_t *listed = crossing.gates; listed < crossing.gates_end; listed++) {
        const nav_gate *gate = &field->gates.items[*listed];
        if (gate->type != NAV_GATE_SIDE && gate->type != NAV_GATE_LANDING)
            continue;
        for (uint32_t target = gate->first; target < gate->first + gate->count; target++) {
            if (field->points[target].time <= earliest)
                continue;
            nav_point at = nav_gate_position(&crossing, gate, target);
            nav_way ways[3] = {nav_way_to_point(&crossing, &after, at), nav_way_through_arc(&before, at),
                               nav_way_through_arc(&after, at)};
            const nav_way *best = ways[1].time < ways[0].time ? &ways[1] : &ways[0];
            best = ways[2].time < best->time ? &ways[2] : best;
            if (best->time < field->points[target].time)
                NAV_TRY(offer(run, target, best, point, crossing.cost));
        }
        NAV_TRY(nav_scratch_spend(run->front.view->scratch, 4 * (size_t)gate->count));
    }
    if (node == run->stop_at.node) {
        nav_point at = nav_on_polygon(crossing.polygon, nav_mesh_plan(field->mesh, run->stop_at.point));
        run->stop_time = nav_min(run->stop_time, nav_way_to_point(&crossing, &after, at).time);
    }
    return NAV_OK;
}

static nav_status take_link(marching *run, const nav_gate *landing)
{
    const nav_mesh_field *field = run->field;
    double time = field->points[landing->first].time, cost = nav_mesh_jumps(field->mesh).items[landing->number].cost;
    nav_way way = {nav_max(time + cost, time * (1 + 2 * DBL_EPSILON) + DBL_MIN)};
    return way.time < field->points[landing[-1].first].time ? offer(run, landing[-1].first, &way, landing->first, 0)
                                                            : NAV_OK;
}

static nav_status accept_band(nav_front *front, const nav_band *band)
{
    marching *run = (marching *)front;
    for (const nav_arrival *arrival = band->items; arrival < band->items + band->count; arrival++) {
        progress *state = &run->points[arrival->cell];
        if (!state->waiting)
            continue;
        state->waiting = false;
        front->accepted += state->turns++ == 0;
        const nav_gate *gate = &run->field->gates.items[state->gate];
        if (gate->type == NAV_GATE_LANDING)
            NAV_TRY(take_link(run, gate));
        for (int side = 0; side < 2 && gate->type != NAV_GATE_LANDING && gate->polygons[side] != NAV_NO_NODE; side++)
            NAV_TRY(cross(run, gate, arrival->cell, gate->polygons[side]));
    }
    front->done = band->items->time > run->stop_time;
    return NAV_OK;
}

static nav_status run_march(marching *run)
{
    nav_mesh_field *field = run->field;
    double width = BAND_WIDTH * field->spacing * nav_max(run->front.view->min_cost, 1e-18);
    NAV_TRY(nav_bands_init(&run->front.bands, width, BANDS_AHEAD * width));
    run->points = nav_alloc_zeroed(field->point_count, sizeof *run->points);
    if (!run->points)
        return NAV_NO_MEMORY;
    for (uint32_t number = 0; number < field->gates.count; number++) {
        const nav_gate *gate = &field->gates.items[number];
        for (uint32_t point = gate->first; point < gate->first + gate->count; point++)
            run->points[point].gate = number;
        nav_way start = {0, gate->type == NAV_GATE_GOAL_SHAPE ? INFINITY : 0};
        if (nav_gate_is_goal(gate))
            NAV_TRY(offer(run, gate->first, &start, NAV_NO_POINT, 0));
    }
    return nav_front_advance(&run->front);
}

nav_status nav_mesh_field_march(nav_mesh_field *field, nav_view *view, nav_spot stop_at, const nav_build *build,
                                size_t *accepted)
{
    marching run = {{accept_band, view, build, field->point_count}, field, NULL, stop_at, INFINITY};
    nav_status status = run_march(&run);
    *accepted += run.front.accepted;
    nav_bands_finish(&run.front.bands);
    nav_free(run.points);
    return status;
}
