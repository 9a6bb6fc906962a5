/* The inner loops of Floyd-Warshall, on blocks of 64x64 doubles. Every version gives the same bits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { NAV_BLOCK = 64 };

typedef struct {
    _Alignas(64) double at[NAV_BLOCK][NAV_BLOCK];
} nav_block;

typedef struct {
    const char *name;
    /* Floyd-Warshall within one block. */
    void (*close)(nav_block *block);
    /* into[i][j] = min(into[i][j], left[i][k] + right[k][j]) for every k. `into` is neither of the others. */
    void (*relax)(nav_block *into, const nav_block *left, const nav_block *right);
    /* Along a row of a block: hops[t] = hop wherever an arc of this cost to `hop` begins a cheapest way to t. */
    void (*claim)(int64_t *hops, int64_t hop, double cost, const double *from_here, const double *from_hop);
} nav_pairs_kernels;

/* The versions that this processor can run, the fastest first and the portable one last; NULL past them. */
const nav_pairs_kernels *nav_pairs_kernels_at(size_t rank);
