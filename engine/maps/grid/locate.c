/* From points to cells. */
#include "engine/maps/grid/internal.h"

#include <stdlib.h>

nav_spot nav_grid_locate(nav_view *view, nav_point point)
{
    nav_grid_view *cells = nav_grid_view_of(view);
    const nav_grid *grid = cells->grid;
    nav_point at = nav_grid_to_cells(grid, point);
    nav_cell own = nav_grid_clamp(grid, at.x, at.y);
    bool inside = fabs(at.x - own.x) <= 0.5 && fabs(at.y - own.y) <= 0.5;
    if (inside && nav_grid_is_open(cells, own.x, own.y))
        return (nav_spot){nav_grid_node(grid, own.x, own.y), point};

    nav_spot spot = {NAV_NO_NODE, point};
    double allowed = nav_tolerance(point) * (1 + 1e-9);
    int around = (int)nav_min(ceil(allowed / grid->layout.cell_size), 8);
    for (int y = own.y - around; y <= own.y + around; y++) {
        for (int x = own.x - around; x <= own.x + around; x++) {
            nav_point edge = nav_box_nearest(nav_grid_box(grid, (nav_cell){x, y}, (nav_cell){x, y}), point);
            double distance = nav_distance(edge, point);
            if (distance < allowed && nav_grid_is_open(cells, x, y)) {
                spot = (nav_spot){nav_grid_node(grid, x, y), edge};
                allowed = distance;
            }
        }
    }
    return spot;
}

typedef struct {
    nav_grid_view *cells;
    nav_point point;
    double radius;
    nav_visitor *visit;
    void *context;
} sweep;

/* The radius in cells, widened so that rounding cannot hide a cell at exactly that distance. */
static double reach_of(const sweep *around)
{
    return around->radius / around->cells->grid->layout.cell_size * (1 + 1e-9) + 1e-4;
}

static void visit_row(sweep *around, const nav_tile *tile, int left, int y)
{
    const nav_grid *grid = around->cells->grid;
    nav_point at = nav_grid_to_cells(grid, around->point);
    double reach = reach_of(around), across = reach * reach - (y - at.y) * (y - at.y);
    if (across < 0)
        return;
    uint64_t open = tile->open[y % NAV_TILE] & nav_bit_span((int64_t)nav_clamp(at.x - left - sqrt(across), -2, 65),
                                                            (int64_t)nav_clamp(at.x - left + sqrt(across), -2, 65));
    for (; open; open &= open - 1) {
        int x = left + __builtin_ctzll(open);
        double distance = nav_distance(nav_grid_to_world(grid, x, y), around->point);
        if (distance <= around->radius)
            around->radius = around->visit(around->context, nav_grid_node(grid, x, y), distance);
    }
}

static void visit_tile(sweep *around, nav_cell corner)
{
    const nav_grid *grid = around->cells->grid;
    if (!nav_grid_holds(grid, corner.x, corner.y))
        return;
    nav_box box = nav_grid_box(grid, corner, (nav_cell){corner.x + NAV_TILE - 1, corner.y + NAV_TILE - 1});
    if (nav_distance(nav_box_nearest(box, around->point), around->point) > around->radius)
        return;
    const nav_tile *tile = nav_grid_view_tile(around->cells, corner.x, corner.y);
    if (!nav_view_spend(around->cells->view, 1 + tile->open_count / 8))
        return;
    /* The nearest rows first, so that the radius shrinks early. */
    int middle = (int)nav_clamp(nav_grid_to_cells(grid, around->point).y - corner.y + 0.5, 0, NAV_TILE - 1);
    for (int apart = 0; tile->open_count && apart < NAV_TILE && apart - 1 <= reach_of(around); apart++) {
        if (middle + apart < NAV_TILE)
            visit_row(around, tile, corner.x, corner.y + middle + apart);
        if (apart > 0 && middle - apart >= 0)
            visit_row(around, tile, corner.x, corner.y + middle - apart);
    }
}

void nav_grid_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    sweep around = {nav_grid_view_of(view), point, radius, visit, context};
    const nav_grid *grid = around.cells->grid;
    nav_point at = nav_grid_to_cells(grid, point);
    nav_cell centre = nav_grid_clamp(grid, at.x, at.y);
    centre = (nav_cell){centre.x / NAV_TILE, centre.y / NAV_TILE};
    int rings = grid->tiles_across > grid->tiles_down ? grid->tiles_across : grid->tiles_down;
    for (int ring = 0; ring < rings && (ring - 1.0) * NAV_TILE <= reach_of(&around) && view->status == NAV_OK; ring++) {
        int top = centre.y > ring ? centre.y - ring : 0;
        for (int y = top; y <= centre.y + ring && y < grid->tiles_down; y++) {
            if (abs(y - centre.y) < ring) {
                visit_tile(&around, (nav_cell){(centre.x - ring) * NAV_TILE, y * NAV_TILE});
                visit_tile(&around, (nav_cell){(centre.x + ring) * NAV_TILE, y * NAV_TILE});
                continue;
            }
            for (int x = centre.x > ring ? centre.x - ring : 0; x <= centre.x + ring && x < grid->tiles_across; x++)
                visit_tile(&around, (nav_cell){x * NAV_TILE, y * NAV_TILE});
        }
    }
}
