/*
 * One version of the kernels; kernels.c includes this once for each. It is given NAME(x), TARGET (an attribute), LANES,
 * ACROSS (how many vectors of each of four rows fit in the registers) and MIN(a, b).
 */

typedef double NAME(vector) __attribute__((vector_size(LANES * sizeof(double)), may_alias));
typedef int64_t NAME(mask) __attribute__((vector_size(LANES * sizeof(int64_t)), may_alias));

TARGET static void NAME(close)(nav_block *block)
{
    for (int k = 0; k < NAV_BLOCK; k++) {
        const NAME(vector) *onward = (const NAME(vector) *)block->at[k];
        for (int i = 0; i < NAV_BLOCK; i++) {
            NAME(vector) *row = (NAME(vector) *)block->at[i];
            double to_k = block->at[i][k];
            for (int v = 0; v < NAV_BLOCK / LANES; v++)
                row[v] = MIN(row[v], onward[v] + to_k);
        }
    }
}

TARGET static void NAME(relax)(nav_block *into, const nav_block *left, const nav_block *right)
{
    for (int i = 0; i < NAV_BLOCK; i += 4) {
        for (int j = 0; j < NAV_BLOCK; j += ACROSS * LANES) {
            NAME(vector) best[4 * ACROSS];
#pragma GCC unroll 16
            for (int n = 0; n < 4 * ACROSS; n++)
                best[n] = ((const NAME(vector) *)&into->at[i + n / ACROSS][j])[n % ACROSS];
            for (int k = 0; k < NAV_BLOCK; k++) {
                const NAME(vector) *onward = (const NAME(vector) *)&right->at[k][j];
#pragma GCC unroll 16
                for (int n = 0; n < 4 * ACROSS; n++)
                    best[n] = MIN(best[n], onward[n % ACROSS] + left->at[i + n / ACROSS][k]);
            }
#pragma GCC unroll 16
            for (int n = 0; n < 4 * ACROSS; n++)
                ((NAME(vector) *)&into->at[i + n / ACROSS][j])[n % ACROSS] = best[n];
        }
    }
}

TARGET static void NAME(claim)(int64_t *hops, int64_t hop, double cost, const double *from_here, const double *from_hop)
{
    for (int v = 0; v < NAV_BLOCK / LANES; v++) {
        NAME(vector) here = ((const NAME(vector) *)from_here)[v], there = ((const NAME(vector) *)from_hop)[v];
        /* Strictly nearer, or free edges could form a loop. */
        NAME(mask) taken = (there < here) & (there + cost <= here * (1 + NAV_COST_NOISE));
        NAME(mask) *slot = (NAME(mask) *)hops + v;
        *slot = (taken & hop) | (~taken & *slot);
    }
}

#undef NAME
#undef TARGET
#undef LANES
#undef ACROSS
#undef MIN
