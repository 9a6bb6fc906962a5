/* Reads a field: the time and direction at a point, and the path that the directions lead along. */
#include "engine/tables/field/grid/internal.h"

/* In cells: how far a path keeps from the corners of the cells that it crosses. */
#define CORNER_MARGIN 0.01

/* The goal that a cell has its time from by a straight line, or UINT32_MAX. */
static uint32_t seeded_from(const nav_grid_field *field, nav_view *view, nav_cell cell, float time)
{
    const nav_field_seed *seed = time <= field->latest_seed ? nav_grid_field_seed_at(field, cell) : NULL;
    if (!seed)
        return UINT32_MAX;
    nav_point goal =
        nav_field_goal_point(view, &field->goals.items[seed->goal], nav_grid_to_world(field->grid, cell.x, cell.y));
    return nav_grid_field_straight_time(nav_grid_view_of(view), cell, goal) == time ? seed->goal : UINT32_MAX;
}

/* How fast the time falls along one axis. It is 0 unless that leads to an earlier neighbour. */
static double fall(const nav_grid_field *field, nav_grid_view *cells, nav_cell at, float time, int dx, int dy)
{
    double before =
        nav_grid_has_wall(cells, at.x, at.y, -dx, -dy) ? INFINITY : nav_grid_field_read(field, at.x - dx, at.y - dy);
    double after =
        nav_grid_has_wall(cells, at.x, at.y, dx, dy) ? INFINITY : nav_grid_field_read(field, at.x + dx, at.y + dy);
    double earlier = nav_min(before, after), later = nav_max(before, after), drop = time - earlier;
    if (drop <= 0)
        return 0;
    /* Where the field is smooth, both sides together give the truer slope. */
    if (later > time && fabs(later - time - drop) < 0.2 * nav_grid_cost(cells, at.x, at.y))
        drop = (later - earlier) / 2;
    return before < after ? -drop : drop;
}

static nav_point downhill(const nav_grid_field *field, nav_grid_view *cells, nav_cell at, float time)
{
    nav_point slope = {fall(field, cells, at, time, 1, 0), fall(field, cells, at, time, 0, 1), 0};
    /* Two ways round a corner are both downhill, but the way between them runs into it. */
    if (slope.x != 0 && slope.y != 0 &&
        !nav_grid_can_cut(cells, at.x, at.y, slope.x > 0 ? 1 : -1, slope.y > 0 ? 1 : -1))
        *(fabs(slope.x) < fabs(slope.y) ? &slope.x : &slope.y) = 0;
    return nav_unit(slope);
}

/* From a point in a seeded cell: straight to the goal, or by way of the cell's centre if something is in the way. */
static bool goes_straight(const nav_grid_field *field, nav_view *view, nav_cell cell, nav_point from, uint32_t goal,
                          nav_point *end)
{
    nav_point centre = nav_grid_to_world(field->grid, cell.x, cell.y);
    *end = nav_field_goal_point(view, &field->goals.items[goal], from);
    double even_cost = nav_distance(from, *end) * nav_grid_cost(nav_grid_view_of(view), cell.x, cell.y);
    if (nav_same_point(from, centre) || nav_view_line_cost(view, from, *end) <= even_cost * (1 + 1e-9))
        return true;
    *end = nav_field_goal_point(view, &field->goals.items[goal], centre);
    return false;
}

bool nav_grid_field_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                           nav_point *direction)
{
    const nav_grid_field *field = state;
    nav_grid_view *cells = nav_grid_view_of(view);
    nav_cell cell = nav_grid_cell(field->grid, spot.node);
    float held = nav_grid_field_read(field, cell.x, cell.y);
    if (held == INFINITY)
        return false;
    nav_point centre = nav_grid_to_world(field->grid, cell.x, cell.y), end;
    double cost = nav_grid_cost(cells, cell.x, cell.y);
    uint32_t goal = seeded_from(field, view, cell, held);
    if (goal != UINT32_MAX) {
        nav_point turn = goes_straight(field, view, cell, spot.point, goal, &end) ? end : centre;
        *time = cost * (nav_distance(spot.point, turn) + nav_distance(turn, end));
        *direction = nav_unit(nav_minus(turn, spot.point));
        return true;
    }
    *direction = downhill(field, cells, cell, held);
    *time =
        nav_max(held * field->grid->layout.cell_size - cost * nav_dot(*direction, nav_minus(spot.point, centre)), 0);
    return true;
}

/* Carries `at`, which is relative to its cell's centre, along the direction into the next cell. */
static void cross_cell(nav_cell *cell, nav_point *at, nav_point direction)
{
    double side_x = copysign(0.5, direction.x), side_y = copysign(0.5, direction.y), inside = 0.5 - CORNER_MARGIN;
    double to_x = direction.x != 0 ? (side_x - at->x) / direction.x : INFINITY;
    double to_y = direction.y != 0 ? (side_y - at->y) / direction.y : INFINITY;
    if (to_x <= to_y) {
        *at = (nav_point){-side_x, nav_clamp(at->y + to_x * direction.y, -inside, inside), 0};
        cell->x += side_x > 0 ? 1 : -1;
    } else {
        *at = (nav_point){nav_clamp(at->x + to_y * direction.x, -inside, inside), -side_y, 0};
        cell->y += side_y > 0 ? 1 : -1;
    }
}

static nav_status add_point(nav_view *view, nav_points *path, nav_point point)
{
    if (path->count > 0 && nav_same_point(path->items[path->count - 1], point))
        return NAV_OK;
    return NAV_ARENA_PUSH(&view->scratch->arena, path, point) ? nav_scratch_spend(view->scratch, 8) : NAV_NO_MEMORY;
}

/* Each step leaves its cell through an open side, for an earlier one: so it ends, and never crosses a wall. */
nav_status nav_grid_field_descend(const void *state, nav_view *view, nav_spot start, double heading,
                                  nav_descent *descent)
{
    const nav_grid_field *field = state;
    const nav_grid *grid = field->grid;
    nav_cell cell = nav_grid_cell(grid, start.node);
    nav_points *path = &descent->points;
    uint32_t *goal = &descent->goal;
    *descent = (nav_descent){.tolerance = NAV_DESCENT_TOLERANCE * grid->layout.cell_size, .goal = UINT32_MAX};
    if (nav_grid_field_read(field, cell.x, cell.y) == INFINITY)
        return NAV_OK;
    nav_point at = nav_minus(nav_grid_to_cells(grid, start.point), (nav_point){cell.x, cell.y, 0}), here = start.point;
    NAV_TRY(add_point(view, path, here));
    for (float time; (time = nav_grid_field_read(field, cell.x, cell.y)),
                     (*goal = seeded_from(field, view, cell, time)) == UINT32_MAX;) {
        nav_point direction = downhill(field, nav_grid_view_of(view), cell, time);
        if (direction.x == 0 && direction.y == 0)
            return view->status; /* a goal covers this cell */
        cross_cell(&cell, &at, direction);
        here = nav_grid_to_world(grid, cell.x + at.x, cell.y + at.y);
        NAV_TRY(add_point(view, path, here));
    }
    nav_point end;
    if (!goes_straight(field, view, cell, here, *goal, &end))
        NAV_TRY(add_point(view, path, nav_grid_to_world(grid, cell.x, cell.y)));
    NAV_TRY(add_point(view, path, end));
    return view->status;
}
