/*
 * The Floyd-Warshall table: distance and next hop between all nodes of a graph, in 6 bytes a pair.
 *
 * There is a row for each target, holding the tree of cheapest ways to it. Hops are chosen in double precision. A
 * distance is stored as a float; where that loses anything, it is added up again along the hops.
 */
#pragma once

#include "engine/maps/graph/graph.h"
#include "engine/tables/table.h"

#define NAV_NO_HOP UINT16_MAX

/* After the distances come the hops. A negative distance is a rounded one. */
typedef struct {
    nav_chunk chunk;
    uint32_t count;
    float distances[];
} nav_pairs_row;

/* How a table came by its rows. The first is for one that was repaired or loaded. */
typedef enum { NAV_PAIRS_INHERITED, NAV_PAIRS_ELIMINATED, NAV_PAIRS_THINNED, NAV_PAIRS_IN_BLOCKS } nav_pairs_method;

typedef struct {
    nav_table table;
    nav_chunks rows;
    nav_pairs_method method;
} nav_all_pairs;

extern const nav_table_class nav_all_pairs_class;

static inline const nav_pairs_row *nav_all_pairs_row(const nav_table *table, nav_node target)
{
    return nav_chunks_get(&((const nav_all_pairs *)table)->rows, target);
}

/* NAV_NO_HOP for the target itself, and where there is no way. */
static inline uint16_t *nav_pairs_hops(const nav_pairs_row *row)
{
    return (uint16_t *)(row->distances + row->count);
}

/*
 * The exact distance from a node to the row's target; infinite if there is no way. It keeps what it adds up in the
 * scratch's marks, which the caller resets before turning to another row.
 */
nav_status nav_pairs_distance(const nav_graph *graph, const nav_pairs_row *row, nav_node from, nav_scratch *scratch,
                              double *distance);
