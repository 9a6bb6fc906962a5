/* A straight line over a lattice, one axis at a time. */
#pragma once

#include "engine/geometry/point.h"

#include <stdint.h>

/* In coordinates where cell i runs from i to i + 1. */
typedef struct {
    double start, change;
    int cell, step;
    int crossings; /* cell borders still ahead */
} nav_axis;

static inline int nav_cell_at(double coordinate, int32_t cell_count)
{
    return (int)floor(nav_clamp(coordinate, -2, cell_count + 2));
}

/* A line that starts or ends on a border does not enter the cell beyond. */
static inline nav_axis nav_axis_follow(double start, double end, double noise, int32_t cell_count)
{
    nav_axis line = {.start = start, .change = end - start};
    line.step = line.change > noise ? 1 : -(line.change < -noise);
    line.cell = nav_cell_at(start + (line.step < 0 ? -noise : noise), cell_count);
    if (line.step == 0 && line.cell == cell_count && start <= cell_count + noise)
        line.cell--;
    int crossings = (nav_cell_at(end - line.step * noise, cell_count) - line.cell) * line.step;
    line.crossings = crossings > 0 ? crossings : 0;
    return line;
}

static inline double nav_axis_next_border(const nav_axis *line)
{
    return line->crossings ? (line->cell + (line->step > 0) - line->start) / line->change : INFINITY;
}

static inline bool nav_axis_runs_on_border(const nav_axis *line, double noise)
{
    return line->step == 0 && line->cell > 0 && fabs(line->start - line->cell) <= noise;
}
