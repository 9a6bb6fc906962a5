/* Exact start values. Marching errs most where the front is sharply curved, which is next to a goal. */
#include "engine/tables/field/grid/internal.h"

/* In cells. Many goals get the short reach, or their seeds would outweigh the field. */
#define LONG_REACH 8.0
#define SHORT_REACH 3.0

typedef struct {
    nav_grid_view *cells;
    const nav_shape *shape;
    uint32_t goal;
    double reach;
} seeding;

float nav_grid_field_straight_time(nav_grid_view *cells, nav_cell cell, nav_point goal)
{
    double distance =
        nav_distance(nav_grid_to_world(cells->grid, cell.x, cell.y), goal) / cells->grid->layout.cell_size;
    return (float)(distance * nav_slowness(nav_grid_cost(cells, cell.x, cell.y)));
}

/* A mark holds a cell's best time so far, and its goal as `parent`. */
static nav_status seed_cell(const seeding *run, nav_cell cell)
{
    nav_view *view = run->cells->view;
    const nav_grid *grid = run->cells->grid;
    nav_point centre = nav_grid_to_world(grid, cell.x, cell.y), goal = nav_shape_nearest(run->shape, centre);
    double distance = nav_distance(centre, goal);
    if (distance > run->reach * grid->layout.cell_size * (1 + 1e-9))
        return NAV_OK;
    nav_node node = nav_grid_node(grid, cell.x, cell.y);
    nav_mark *mark = nav_marks_touch(&view->scratch->marks, node);
    if (!mark)
        return NAV_NO_MEMORY;
    float time = nav_grid_field_straight_time(run->cells, cell, goal);
    double even_cost = distance * nav_grid_cost(run->cells, cell.x, cell.y);
    if (time >= mark->cost)
        return NAV_OK;
    if (distance > 1e-6 * grid->layout.cell_size &&
        fabs(nav_view_line_cost(view, goal, centre) - even_cost) > 1e-9 * even_cost)
        return NAV_OK;
    if (mark->cost == INFINITY && !NAV_PUSH(&view->scratch->stack, node))
        return NAV_NO_MEMORY;
    mark->cost = time;
    mark->parent = run->goal;
    return NAV_OK;
}

/* Halves the rectangle until it is small, leaving out the parts that are far from the goal. */
static nav_status seed_rectangle(const seeding *run, nav_cell low, nav_cell high)
{
    const nav_grid *grid = run->cells->grid;
    int width = high.x - low.x + 1, height = high.y - low.y + 1, margin = (int)run->reach + 1;
    NAV_TRY(nav_scratch_spend(run->cells->view->scratch, run->shape->count));
    if (width > 24 || height > 24) {
        nav_box around = nav_grid_box(grid, (nav_cell){low.x - margin, low.y - margin},
                                      (nav_cell){high.x + margin, high.y + margin});
        if (nav_shape_overlap(run->shape, around) == NAV_APART)
            return NAV_OK;
        nav_cell middle = {low.x + width / 2, low.y + height / 2};
        NAV_TRY(seed_rectangle(run, low,
                               width > height ? (nav_cell){middle.x - 1, high.y} : (nav_cell){high.x, middle.y - 1}));
        return seed_rectangle(run, width > height ? (nav_cell){middle.x, low.y} : (nav_cell){low.x, middle.y}, high);
    }
    for (int y = low.y; y <= high.y; y++) {
        NAV_TRY(nav_scratch_spend(run->cells->view->scratch, run->shape->count * (size_t)width));
        for (int x = low.x; x <= high.x; x++)
            if (nav_grid_is_open(run->cells, x, y))
                NAV_TRY(seed_cell(run, (nav_cell){x, y}));
    }
    return NAV_OK;
}

nav_point nav_field_goal_point(nav_view *view, const nav_shape *goal, nav_point from)
{
    return goal->type == NAV_SHAPE_POINT ? view->map->kind->locate(view, goal->points[0]).point
                                         : nav_shape_nearest(goal, from);
}

static nav_status seed_goals(const nav_grid_field *field, nav_view *view)
{
    const nav_grid *grid = field->grid;
    bool few = field->goals.count <= 1 + (size_t)grid->layout.width * grid->layout.height / 2048;
    for (uint32_t goal = 0; goal < field->goals.count; goal++) {
        nav_shape shape = field->goals.items[goal];
        seeding run = {nav_grid_view_of(view), &shape, goal, few ? LONG_REACH : SHORT_REACH};
        nav_point point;
        if (shape.type == NAV_SHAPE_POINT) {
            point = nav_field_goal_point(view, &shape, shape.points[0]);
            shape = nav_shape_make(NAV_SHAPE_POINT, &point, 1, 0);
        } else {
            run.reach = SHORT_REACH;
        }
        nav_point low = nav_grid_to_cells(grid, shape.bounds.low), high = nav_grid_to_cells(grid, shape.bounds.high);
        NAV_TRY(seed_rectangle(&run, nav_grid_clamp(grid, low.x - run.reach, low.y - run.reach),
                               nav_grid_clamp(grid, high.x + run.reach, high.y + run.reach)));
    }
    return view->status;
}

nav_status nav_grid_field_find_seeds(nav_grid_field *field, nav_view *view, nav_start_values *values)
{
    nav_scratch *scratch = view->scratch;
    scratch->stack.count = 0;
    NAV_TRY(nav_marks_reset(&scratch->marks, view->map->node_limit));
    NAV_TRY(seed_goals(field, view));
    if (scratch->stack.count == 0)
        return NAV_OK;
    if (!NAV_RESERVE(values, scratch->stack.count))
        return NAV_NO_MEMORY;
    qsort(scratch->stack.items, scratch->stack.count, sizeof(nav_node), nav_compare_nodes);
    size_t listed = 0;
    for (size_t i = 0; i < scratch->stack.count; i++) {
        nav_node node = scratch->stack.items[i];
        const nav_mark *mark = nav_marks_at(&scratch->marks, node);
        const nav_shape *goal = &field->goals.items[mark->parent];
        nav_cell cell = nav_grid_cell(field->grid, node);
        bool covered = mark->cost == 0 && nav_shape_overlap(goal, nav_grid_box(field->grid, cell, cell)) == NAV_COVERS;
        values->items[values->count++] = (nav_start_value){node, mark->parent, (float)mark->cost, covered};
        field->latest_seed = nav_greater(field->latest_seed, (float)mark->cost);
        listed += !covered;
        NAV_TRY(nav_scratch_spend(scratch, goal->count));
    }
    field->seeds = nav_alloc(listed, sizeof *field->seeds);
    if (!field->seeds)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < values->count; i++)
        if (!values->items[i].covered)
            field->seeds[field->seed_count++] = (nav_field_seed){values->items[i].node, values->items[i].goal};
    return NAV_OK;
}
