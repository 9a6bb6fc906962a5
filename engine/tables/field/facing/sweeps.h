/* What each move costs from each cell: the cells that it sweeps, over a flat copy of the grid. For a march alone. */
#pragma once

#include "engine/tables/field/facing/facing.h"

typedef struct {
    float slowness;    /* infinite if it is blocked */
    uint8_t walls;     /* on its east and south sides */
    uint8_t clearance; /* all cells that are fewer rows and columns away are like it, and have no walls */
} nav_swept_ground;

typedef struct {
    nav_cell cell;
    uint8_t walls; /* that would be in the way */
    float length, length_before;
} nav_swept_cell;

typedef struct {
    size_t first, end; /* of its cells */
    nav_cell low, high;
    float length;
} nav_sweep;

typedef struct {
    int32_t width, height;
    nav_swept_ground *ground;
    NAV_ARRAY(nav_swept_cell) cells;
    nav_sweep sweeps[NAV_HEADINGS][NAV_MOVES];
} nav_sweeps;

/* Takes zeroed sweeps. Finish them whatever happens. */
nav_status nav_sweeps_init(nav_sweeps *sweeps, const nav_facing_field *field, nav_view *view);
void nav_sweeps_finish(nav_sweeps *sweeps);

/* Infinite if the move is not clear. */
static inline float nav_sweep_cost(const nav_sweeps *sweeps, const nav_sweep *sweep, nav_cell from)
{
    if (from.x + sweep->low.x < 0 || from.y + sweep->low.y < 0 || from.x + sweep->high.x >= sweeps->width ||
        from.y + sweep->high.y >= sweeps->height)
        return INFINITY;
    float cost = 0;
    for (size_t i = sweep->first; i < sweep->end;) {
        const nav_swept_cell *swept = &sweeps->cells.items[i];
        nav_swept_ground ground =
            sweeps->ground[(size_t)(from.y + swept->cell.y) * sweeps->width + from.x + swept->cell.x];
        if (ground.slowness == INFINITY || ground.walls & swept->walls)
            return INFINITY;
        /* Each swept cell is at most two away from the one before. */
        i += 1 + (ground.clearance > 0 ? (ground.clearance - 1U) / 2 : 0);
        float length_then = i < sweep->end ? sweeps->cells.items[i].length_before : sweep->length;
        cost += ground.slowness * (length_then - swept->length_before);
    }
    return cost;
}
