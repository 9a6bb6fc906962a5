/*
 * A grid's times in few bytes. Each block of 8x8 cells keeps the coarsest form that is true enough: a few points to
 * interpolate between on smooth ground, and every cell where walls are near or routes divide.
 */
#pragma once

#include "engine/base/memory.h"
#include "engine/base/stream.h"

enum { NAV_COMPACT_SIDE = 8, NAV_COMPACT_CELLS = NAV_COMPACT_SIDE * NAV_COMPACT_SIDE };

/* All zeros is empty. */
typedef struct {
    uint32_t across, count;
    uint32_t *entries; /* by block: where its words start, and its form */
    NAV_ARRAY(uint32_t) words;
} nav_compact_blocks;

/* No block is reached at first. Finish them whatever happens. */
nav_status nav_compact_blocks_init(nav_compact_blocks *blocks, int32_t width, int32_t height);
void nav_compact_blocks_finish(nav_compact_blocks *blocks);
/* Each cell, row by row, will read within its tolerance of its time. An infinite time stays so. */
nav_status nav_compact_blocks_add(nav_compact_blocks *blocks, uint32_t block, const float *times,
                                  const float *tolerances);
/* Gives back the room that was kept for more, and returns the bytes that are left. */
size_t nav_compact_blocks_trim(nav_compact_blocks *blocks);

/* For a cell inside the grid. */
float nav_compact_time(const nav_compact_blocks *blocks, int x, int y);

void nav_compact_blocks_save(const nav_compact_blocks *blocks, nav_sink *sink);
/* Into blocks that have just been initialised. */
nav_status nav_compact_blocks_load(nav_compact_blocks *blocks, nav_source *source);
