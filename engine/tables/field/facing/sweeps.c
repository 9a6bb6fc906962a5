#include "engine/tables/field/facing/sweeps.h"

enum { EAST_WALL = 1, SOUTH_WALL = 2 };

/* In cells. The margin covers the gaps between samples, and the line of chords that a path takes for the curve. */
#define SAMPLE_SPACING 0.04
#define MARGIN 0.04

/* The cells that the curve is touching are among the last few. NULL when memory runs out. */
static nav_swept_cell *touch(nav_sweeps *sweeps, nav_sweep *sweep, nav_cell cell, nav_cell old_low, nav_cell old_high)
{
    bool touched = cell.x >= old_low.x && cell.x <= old_high.x && cell.y >= old_low.y && cell.y <= old_high.y;
    for (size_t i = sweeps->cells.count; touched && i-- > 0;)
        if (sweeps->cells.items[i].cell.x == cell.x && sweeps->cells.items[i].cell.y == cell.y)
            return &sweeps->cells.items[i];
    sweep->low =
        (nav_cell){cell.x < sweep->low.x ? cell.x : sweep->low.x, cell.y < sweep->low.y ? cell.y : sweep->low.y};
    sweep->high =
        (nav_cell){cell.x > sweep->high.x ? cell.x : sweep->high.x, cell.y > sweep->high.y ? cell.y : sweep->high.y};
    return NAV_PUSH(&sweeps->cells, (nav_swept_cell){cell}) ? &sweeps->cells.items[sweeps->cells.count - 1] : NULL;
}

static nav_cell cell_at(nav_point point, double shift)
{
    return (nav_cell){(int32_t)floor(point.x + shift + 0.5), (int32_t)floor(point.y + shift + 0.5)};
}

static nav_status sweep_curve(nav_sweeps *sweeps, nav_sweep *sweep, const nav_curve *curve, nav_scratch *scratch)
{
    int samples = (int)ceil(curve->length / SAMPLE_SPACING);
    nav_cell old_low = {1, 1}, old_high = {0, 0};
    sweep->first = sweeps->cells.count;
    for (int i = 0; i < samples; i++) {
        nav_point point = nav_curve_at(curve, (i + 0.5) * curve->length / samples).at;
        nav_cell own = cell_at(point, 0), low = cell_at(point, -MARGIN), high = cell_at(point, MARGIN);
        for (int y = low.y; y <= high.y; y++) {
            for (int x = low.x; x <= high.x; x++) {
                nav_swept_cell *swept = touch(sweeps, sweep, (nav_cell){x, y}, old_low, old_high);
                if (!swept)
                    return NAV_NO_MEMORY;
                swept->walls |= (uint8_t)((x < high.x) * EAST_WALL | (y < high.y) * SOUTH_WALL);
                swept->length += (float)(x == own.x && y == own.y);
            }
        }
        old_low = low;
        old_high = high;
    }
    double counted = 0;
    sweep->end = sweeps->cells.count;
    for (size_t i = sweep->first; i < sweep->end; i++) {
        nav_swept_cell *swept = &sweeps->cells.items[i];
        swept->length_before = (float)(curve->length * counted / samples);
        counted += swept->length;
    }
    sweep->length = (float)curve->length;
    return nav_scratch_spend(scratch, 8 * (size_t)samples);
}

static void copy_row(nav_sweeps *sweeps, nav_tile_view *cells, int y)
{
    nav_swept_ground *row = &sweeps->ground[(size_t)y * sweeps->width];
    for (int x = 0; x < sweeps->width; x++) {
        row[x].slowness = nav_grid_is_open(cells, x, y) ? nav_slowness(nav_grid_cost(cells, x, y)) : INFINITY;
        row[x].walls = (uint8_t)(nav_grid_has_wall(cells, x, y, 1, 0) * EAST_WALL |
                                 nav_grid_has_wall(cells, x, y, 0, 1) * SOUTH_WALL);
        row[x].clearance =
            row[x].walls || x == 0 || y == 0 || x == sweeps->width - 1 || y == sweeps->height - 1 ? 0 : UINT8_MAX;
    }
}

/* Half of a distance transform: each cell learns from the one behind it and from the three in the row behind. */
static void spread_clearance(nav_sweeps *sweeps, int y, ptrdiff_t behind)
{
    nav_swept_ground *row = &sweeps->ground[(size_t)y * sweeps->width];
    const ptrdiff_t row_behind = behind * sweeps->width,
                    known[4] = {behind, row_behind - 1, row_behind, row_behind + 1};
    for (int i = 1; i < sweeps->width - 1; i++) {
        nav_swept_ground *ground = &row[behind < 0 ? i : sweeps->width - 1 - i];
        for (int j = 0; j < 4; j++) {
            const nav_swept_ground *other = &ground[known[j]];
            int most = other->slowness == ground->slowness ? other->clearance + 1 : 1;
            ground->clearance = most < ground->clearance ? (uint8_t)most : ground->clearance;
        }
    }
}

nav_status nav_sweeps_init(nav_sweeps *sweeps, const nav_facing_field *field, nav_view *view)
{
    sweeps->width = field->grid->layout.width;
    sweeps->height = field->grid->layout.height;
    sweeps->ground = nav_alloc((size_t)sweeps->width * sweeps->height, sizeof *sweeps->ground);
    if (!sweeps->ground)
        return NAV_NO_MEMORY;
    for (int y = 0; y < sweeps->height && nav_view_spend(view, (size_t)sweeps->width); y++)
        copy_row(sweeps, nav_tile_view_of(view), y);
    for (int y = 1; y < sweeps->height - 1 && nav_view_spend(view, (size_t)sweeps->width); y++)
        spread_clearance(sweeps, y, -1);
    for (int y = sweeps->height - 2; y > 0 && nav_view_spend(view, (size_t)sweeps->width); y--)
        spread_clearance(sweeps, y, 1);
    NAV_TRY(view->status);
    for (int heading = 0; heading < NAV_HEADINGS; heading++)
        for (int move = 0; move < NAV_MOVES; move++)
            NAV_TRY(
                sweep_curve(sweeps, &sweeps->sweeps[heading][move], &field->moves[heading][move].curve, view->scratch));
    return NAV_OK;
}

void nav_sweeps_finish(nav_sweeps *sweeps)
{
    nav_free(sweeps->ground);
    nav_free(sweeps->cells.items);
}
