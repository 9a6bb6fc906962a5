/* What the files of the Floyd-Warshall table share. */
#pragma once

#include "engine/search/steps.h"
#include "engine/tables/all_pairs/all_pairs.h"

#include <float.h>

enum { NAV_PAIR_BYTES = sizeof(float) + sizeof(uint16_t) };

/* Not initialised. */
nav_pairs_row *nav_pairs_row_create(uint32_t count);

static inline float nav_pairs_encode(double distance)
{
    float rounded = (float)distance;
    return rounded == distance ? rounded : -(rounded > FLT_MIN ? rounded : FLT_MIN);
}

/* Fills in all rows anew. */
nav_status nav_all_pairs_solve(nav_all_pairs *pairs, const nav_build *build);

/*
 * Makes right each row of `pairs`, which come as they were for `old_graph`. With no `changes`, it finds hops for the
 * nodes that have a distance but none.
 */
nav_status nav_all_pairs_repair(nav_all_pairs *pairs, const nav_graph *old_graph, const nav_arc_changes *changes,
                                const nav_build *build);
