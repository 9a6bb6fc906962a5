/* The edit set_wall. */
#include <stdlib.h>

#include "engine/maps/grid/internal.h"
#include "engine/maps/tiles/easels.h"

nav_status nav_grid_set_wall(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_grid *grid = (const nav_grid *)draft->map;
    NAV_TRY(nav_check_cells(grid, edit->between, "between", error));
    nav_cell a = edit->between.items[0], b = edit->between.items[1];
    if (abs(a.x - b.x) + abs(a.y - b.y) != 1)
        return NAV_FAIL_AT(error, "between", NAV_INVALID, "a wall stands between two cells that share a side");
    nav_cell first = a.x + a.y < b.x + b.y ? a : b, second = a.x + a.y < b.x + b.y ? b : a;
    nav_canvas *canvas;
    NAV_TRY(nav_easels_canvas(draft->state, nav_grid_tile_index(grid, first.x, first.y), &canvas));
    uint64_t *walls = &(a.y == b.y ? canvas->east_walls : canvas->south_walls)[first.y % NAV_TILE];
    uint64_t bit = 1ULL << first.x % NAV_TILE;
    *walls = edit->blocked == NAV_NO ? *walls & ~bit : *walls | bit;
    nav_note_changed_cells(draft, (nav_voxel){first.x, first.y}, (nav_voxel){second.x, second.y});
    return NAV_OK;
}
