/* Exact start values. Marching errs most where the front is sharply curved, which is next to a goal. */
#include "engine/tables/field/lattice/internal.h"

/* In cells. Many goals get the short reach, or their seeds would outweigh the field. */
#define LONG_REACH 8.0
#define SHORT_REACH 3.0

typedef struct {
    const nav_lattice *lattice;
    nav_view *view;
    const nav_shape *shape;
    uint32_t goal;
    double reach;
} seeding;

float nav_lattice_straight_time(const nav_lattice *lattice, nav_view *view, nav_site site, nav_point goal)
{
    double distance = nav_distance(nav_lattice_centre(lattice, site), goal) / lattice->cell_size;
    return (float)(distance * nav_slowness(nav_lattice_cost(lattice, view, site)));
}

/* How a shape lies to the cells of a window and so many more around it. */
static nav_overlap overlap(const nav_lattice *lattice, const nav_shape *shape, nav_window window, int margin)
{
    double out = margin + 0.5;
    nav_point grown = {out, out, lattice->axes == 3 ? out : 0}, high = nav_site_point(window.high);
    nav_box box = {nav_lattice_to_world(lattice, nav_minus(nav_site_point(window.low), grown)),
                   nav_lattice_to_world(lattice, (nav_point){high.x + grown.x, high.y + grown.y, high.z + grown.z})};
    return shape->solid ? nav_solid_overlap(shape, box) : nav_shape_overlap(shape, box);
}

/* A mark holds a cell's best time so far, and its goal as `parent`. */
static nav_status seed_cell(const seeding *run, nav_site site)
{
    const nav_lattice *lattice = run->lattice;
    nav_view *view = run->view;
    double cost = nav_lattice_cost(lattice, view, site);
    if (cost == INFINITY)
        return NAV_OK;
    nav_point centre = nav_lattice_centre(lattice, site), goal = nav_shape_nearest(run->shape, centre);
    double distance = nav_distance(centre, goal), even_cost = distance * cost;
    if (distance > run->reach * lattice->cell_size * (1 + 1e-9))
        return NAV_OK;
    nav_node node = nav_lattice_node(lattice, site);
    nav_mark *mark = nav_marks_touch(&view->scratch->marks, node);
    if (!mark)
        return NAV_NO_MEMORY;
    float time = nav_lattice_straight_time(lattice, view, site, goal);
    if (time >= mark->cost)
        return NAV_OK;
    if (distance > 1e-6 * lattice->cell_size &&
        fabs(nav_view_line_cost(view, goal, centre) - even_cost) > 1e-9 * even_cost)
        return NAV_OK;
    if (mark->cost == INFINITY && !NAV_PUSH(&view->scratch->stack, node))
        return NAV_NO_MEMORY;
    mark->cost = time;
    mark->parent = run->goal;
    return NAV_OK;
}

/* Halves the window until it is small, leaving out the parts that are far from the goal. */
static nav_status seed_window(const seeding *run, nav_window window)
{
    int longest = 0, length = 0;
    for (int axis = 0; axis < 3; axis++) {
        int own = window.high.along[axis] - window.low.along[axis] + 1;
        longest = own > length ? axis : longest;
        length = own > length ? own : length;
    }
    NAV_TRY(nav_scratch_spend(run->view->scratch, run->shape->count));
    if (length > 24) {
        if (overlap(run->lattice, run->shape, window, (int)run->reach + 1) == NAV_APART)
            return NAV_OK;
        nav_window first = window, second = window;
        second.low.along[longest] += length / 2;
        first.high.along[longest] = second.low.along[longest] - 1;
        NAV_TRY(seed_window(run, first));
        return seed_window(run, second);
    }
    nav_site site = window.low;
    do {
        NAV_TRY(nav_scratch_spend(run->view->scratch, run->shape->count));
        NAV_TRY(seed_cell(run, site));
    } while (nav_window_next(window, 1, &site));
    return NAV_OK;
}

nav_point nav_field_goal_point(nav_view *view, const nav_shape *goal, nav_point from)
{
    return goal->type == NAV_SHAPE_POINT ? view->map->kind->locate(view, goal->points[0]).point
                                         : nav_shape_nearest(goal, from);
}

static nav_status seed_goals(const nav_lattice_field *field, nav_view *view)
{
    const nav_lattice *lattice = &field->lattice;
    size_t cells = (size_t)lattice->size.x * lattice->size.y * lattice->size.z;
    bool few = field->goals.count <= 1 + cells / (lattice->axes == 3 ? 16384 : 2048);
    for (uint32_t goal = 0; goal < field->goals.count; goal++) {
        nav_shape shape = field->goals.items[goal];
        seeding run = {lattice, view, &shape, goal, few && shape.type == NAV_SHAPE_POINT ? LONG_REACH : SHORT_REACH};
        nav_point point;
        if (shape.type == NAV_SHAPE_POINT) {
            point = nav_field_goal_point(view, &shape, shape.points[0]);
            shape = (lattice->axes == 3 ? nav_solid_make : nav_shape_make)(NAV_SHAPE_POINT, &point, 1, 0);
        }
        nav_box bounds = {nav_lattice_to_cells(lattice, shape.bounds.low),
                          nav_lattice_to_cells(lattice, shape.bounds.high)};
        NAV_TRY(seed_window(&run, nav_lattice_window(lattice, bounds, run.reach)));
    }
    return view->status;
}

nav_status nav_lattice_field_seed(nav_lattice_field *field, nav_view *view, nav_shapes goals, int order,
                                  nav_start_values *values)
{
    *field = (nav_lattice_field){nav_lattice_of(view), goals, order};
    nav_scratch *scratch = view->scratch;
    scratch->stack.count = 0;
    NAV_TRY(nav_marks_reset(&scratch->marks, view->map->node_limit));
    NAV_TRY(seed_goals(field, view));
    field->has_goal = scratch->stack.count > 0;
    if (!field->has_goal)
        return NAV_OK;
    if (!NAV_RESERVE(values, scratch->stack.count))
        return NAV_NO_MEMORY;
    qsort(scratch->stack.items, scratch->stack.count, sizeof(nav_node), nav_compare_nodes);
    size_t listed = 0;
    for (size_t i = 0; i < scratch->stack.count; i++) {
        nav_node node = scratch->stack.items[i];
        const nav_mark *mark = nav_marks_at(&scratch->marks, node);
        const nav_shape *goal = &goals.items[mark->parent];
        nav_site site = nav_lattice_site(&field->lattice, node);
        bool covered = mark->cost == 0 && overlap(&field->lattice, goal, (nav_window){site, site}, 0) == NAV_COVERS;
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

nav_status nav_lattice_field_reseed(nav_lattice_field *field, nav_view *view, const nav_table_spec *spec)
{
    nav_start_values values = {0};
    nav_status status = nav_lattice_field_seed(field, view, spec->goals, spec->order, &values);
    nav_free(values.items);
    return status;
}
