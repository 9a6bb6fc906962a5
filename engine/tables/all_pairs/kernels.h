/* The inner loops of Floyd-Warshall and its kin. Every version gives the same bits. */
#pragma once

#include "engine/maps/map.h"

enum { NAV_BLOCK = 64, NAV_STRIP = 32, NAV_NO_BOUND = INT16_MAX };

typedef struct {
    _Alignas(64) double at[NAV_BLOCK][NAV_BLOCK];
} nav_block;

/* Upper bounds on a node's distances to a block of targets. Any two can be added, since none is above NAV_NO_BOUND. */
typedef struct {
    _Alignas(64) uint16_t to[NAV_BLOCK];
} nav_bound_row;

/* The same with each bound in both halves of a word, which a load can spread over a vector by itself. */
typedef struct {
    uint32_t to[NAV_BLOCK];
} nav_bound_steps;

/* The distances from every node to NAV_STRIP targets. Each node's are aligned as a block is. */
typedef struct {
    double *distances;
    size_t stride;
} nav_strip;

/* One node's entries in the rows of a strip's targets. */
typedef struct {
    float distances[NAV_STRIP];
    uint16_t hops[NAV_STRIP];
} nav_strip_entries;

typedef struct {
    const char *name;
    /* Floyd-Warshall within one block. */
    void (*close)(nav_block *block);
    /* into[i][j] = min(into[i][j], left[i][k] + right[k][j]) for every k. `into` is neither of the others. */
    void (*relax)(nav_block *into, const nav_block *left, const nav_block *right);
    /* Lowers a node's distances by way of these arcs out of it. Returns whether any fell. */
    bool (*pull)(nav_strip strip, nav_node node, nav_arcs arcs);
    /* Lowers the distances of the nodes that these arcs come from, by way of this one. */
    void (*push)(nav_strip strip, nav_node node, nav_arcs arcs);
    /*
     * Finds which of the arcs, none cheaper than `least_cost`, begins a cheapest way to each target. Returns how many
     * targets have a way but got no hop.
     */
    int (*choose)(nav_strip strip, nav_node node, nav_arcs arcs, double least_cost, nav_strip_entries *entries);

    /* As `relax`, for `count` rows, which is a whole number of blocks. */
    void (*tighten)(nav_bound_row *into, const nav_bound_steps *left, const nav_bound_row *right, size_t count);
    /*
     * In these two, `bounds` are a strip's, in the first of all nodes' rows. The first copies the arcs whose `flags`
     * plus the bound at their head come within the slack of the node's own, for some target, and counts them.
     */
    size_t (*sift)(const uint16_t *bounds, nav_node node, nav_arcs arcs, uint16_t slack, nav_arc *near);
    /* The most whole units by which a distance lies below its bound, or one more. */
    uint16_t (*shortfall)(nav_strip strip, const uint16_t *bounds, uint32_t count, double per_cost);
} nav_pairs_kernels;

/* The versions that this processor can run, the fastest first and the portable one last; NULL past them. */
const nav_pairs_kernels *nav_pairs_kernels_at(size_t rank);

/* The first place in an allocation at which a block may lie. Allocate _Alignof(nav_block) bytes more. */
static inline void *nav_block_align(void *allocation)
{
    return (char *)allocation + -(uintptr_t)allocation % _Alignof(nav_block);
}
