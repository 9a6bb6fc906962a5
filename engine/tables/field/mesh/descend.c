/* Reads a mesh's field: the time and direction at a point, and the course that the directions lead along. */
#include "engine/tables/field/mesh/internal.h"

/* The cosine of a kink that is not worth a look. */
#define ALL_BUT_STRAIGHT 0.995

enum { STEPS_FORESEEN = 40, MOST_OUT_OF_SIGHT = 2 };

/* A descent, at the gate that its last step has come to. */
typedef struct {
    const nav_mesh_field *field;
    nav_view *view;
    nav_way way;
    nav_node node;   /* that the step crossed */
    double earliest; /* of all its steps so far */
    size_t steps_left;
} walk;

static walk set_out(const nav_mesh_field *field, nav_view *view, nav_spot start)
{
    nav_way way = nav_way_from_spot(field, view, start);
    return (walk){field, view, way, start.node, way.rest, 4 * field->gates.count};
}

/* Goes straight to a point, if that is on the polygon. */
static bool step_to_point(walk *run, nav_node node, uint32_t point)
{
    nav_crossing crossing = nav_crossing_of(run->field, run->view, node);
    for (const uint32_t *listed = crossing.gates; listed < crossing.gates_end; listed++) {
        const nav_gate *gate = &run->field->gates.items[*listed];
        if (point - gate->first >= gate->count)
            continue;
        nav_wave wave = nav_wave_at(&crossing, gate, point);
        nav_way way = nav_way_to_point(&crossing, &wave, nav_on_polygon(crossing.polygon, run->way.at));
        if (way.time == INFINITY)
            return false;
        run->way = way;
        run->node = node;
        return true;
    }
    return false;
}

static bool step_downhill(walk *run)
{
    nav_way last = run->way, best = {INFINITY};
    for (int side = 0; side < 2 && last.gate->polygons[side] != NAV_NO_NODE; side++) {
        nav_crossing crossing = nav_crossing_of(run->field, run->view, last.gate->polygons[side]);
        double before = best.time;
        nav_find_way(&crossing, nav_on_polygon(crossing.polygon, last.at), &last, &best);
        nav_view_spend(run->view, 32 * (size_t)(crossing.gates_end - crossing.gates));
        run->node = best.time < before ? crossing.node : run->node;
    }
    if (best.gate)
        run->way = best;
    return best.gate;
}

/*
 * Where fronts meet, an arc can promise a time that no way keeps. The descent then follows the points' parents until it
 * is earlier than it has ever been, so it always ends. False only if a saved field was damaged.
 */
static bool step(walk *run)
{
    const nav_gate *gate = run->way.gate;
    const nav_gate_point *held = &run->field->points[run->way.point];
    bool on_course = run->way.rest <= run->earliest && run->steps_left > 0, stepped;
    run->steps_left -= on_course;
    if (gate->type == NAV_GATE_TAKE_OFF)
        stepped = step_to_point(run, gate[1].polygons[0], gate[1].first);
    else if (on_course && step_downhill(run))
        stepped = true;
    else if (run->way.between)
        stepped = step_to_point(run, run->node, run->way.point + (held[1].time < held->time));
    else
        stepped = step_to_point(run, gate->polygons[0], held->parent) ||
                  (gate->polygons[1] != NAV_NO_NODE && step_to_point(run, gate->polygons[1], held->parent));
    /* Equal to the earliest is not enough: it may be the very point that led nowhere. */
    if (run->way.rest == run->earliest)
        run->earliest = nextafter(run->earliest, -INFINITY);
    run->earliest = nav_min(run->earliest, run->way.rest);
    return stepped && nav_view_spend(run->view, 8);
}

static nav_point position(const walk *run)
{
    return nav_mesh_turn(run->field->mesh, run->way.at);
}

static double leg_cost(const walk *run, nav_point from)
{
    return nav_distance(from, position(run)) *
           nav_polygon_cost(run->view, nav_mesh_polygon(run->field->mesh, run->node));
}

/*
 * Times on the two sides of a gate differ a little, so beside one the quickest way can double back. A unit that took
 * that would go to and fro for ever. So it looks a stretch down the way, and cuts off any kink that it can.
 */
static nav_point aim_from(walk *run, nav_point here)
{
    const nav_gate *first = run->way.gate;
    nav_point aim = position(run), last = aim;
    if (first->type != NAV_GATE_SIDE)
        return aim;
    double reach = nav_max(nav_distance(first->from, first->to) / (first->count - 1), run->field->spacing);
    double around = leg_cost(run, here);
    for (int steps = 0, hidden = 0; steps < STEPS_FORESEEN && hidden < MOST_OUT_OF_SIGHT; steps++) {
        if (run->way.gate->type != NAV_GATE_SIDE || nav_distance(last, here) >= reach || !step(run))
            break;
        around += leg_cost(run, last);
        last = position(run);
        if (nav_dot(nav_unit(nav_minus(aim, here)), nav_unit(nav_minus(last, here))) > ALL_BUT_STRAIGHT)
            continue;
        if (nav_shortcut_pays(nav_view_line_cost(run->view, here, last), around))
            aim = last;
        else
            hidden++;
    }
    return aim;
}

bool nav_mesh_field_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                           nav_point *direction)
{
    walk run = set_out(state, view, spot);
    const nav_mesh *mesh = run.field->mesh;
    *time = run.way.time;
    if (!run.way.gate)
        return false;
    /* A point that is on a gate, but for the rounding of an answer, takes its direction from the way on. */
    double near = nav_max(2e-6, 4 * mesh->noise);
    while (!nav_gate_is_goal(run.way.gate) && run.way.gate->type != NAV_GATE_LANDING &&
           nav_distance(nav_flat(run.way.at), nav_mesh_plan(mesh, spot.point)) <= near)
        if (!step(&run))
            return false;
    nav_point ahead = nav_minus(aim_from(&run, spot.point), spot.point);
    *direction = nav_dot(ahead, ahead) > mesh->noise * mesh->noise ? nav_unit(ahead) : (nav_point){0, 0, 0};
    return true;
}

static nav_status add_waypoint(const walk *run, nav_course *course)
{
    const nav_mesh *mesh = run->field->mesh;
    nav_point last = course->items[course->count - 1].at;
    nav_waypoint point = {position(run), .node = run->node};
    if (run->way.gate->type == NAV_GATE_LANDING) {
        const nav_jump *jump = &nav_mesh_jumps(mesh).items[run->way.gate->number];
        point.cost = jump->cost;
        point.link = jump->link;
    } else if (nav_distance(last, point.at) > mesh->noise) {
        point.cost = leg_cost(run, last);
    } else {
        return NAV_OK;
    }
    return NAV_ARENA_PUSH(&run->view->scratch->arena, course, point) ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_mesh_field_descend(const void *state, nav_view *view, nav_spot start, double heading,
                                  nav_descent *descent)
{
    walk run = set_out(state, view, start);
    nav_course course = {0};
    *descent = (nav_descent){.goal = UINT32_MAX};
    if (!run.way.gate)
        return NAV_OK;
    if (!NAV_ARENA_PUSH(&view->scratch->arena, &course, (nav_waypoint){start.point, .node = start.node}))
        return NAV_NO_MEMORY;
    NAV_TRY(add_waypoint(&run, &course));
    while (!nav_gate_is_goal(run.way.gate)) {
        if (!step(&run))
            return view->status;
        NAV_TRY(add_waypoint(&run, &course));
    }
    descent->course = course;
    descent->goal = run.way.gate->number;
    return nav_course_straighten(view, &descent->course, false);
}
