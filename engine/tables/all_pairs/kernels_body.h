/*
 * One version of the kernels; kernels.c includes this once for each. It is given NAME(x), TARGET (an attribute), LANES,
 * ACROSS (how many vectors of each of four rows fit in the registers), MIN(a, b), LEAST(a, b) for bounds,
 * SUM(vector, number, ones), ANY(mask), and KEEP(vector), which hides from the compiler what a register holds.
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
    NAME(vector) ones = (NAME(vector)){0} + 1;
    KEEP(ones);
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
                    best[n] = MIN(best[n], SUM(onward[n % ACROSS], left->at[i + n / ACROSS][k], ones));
            }
#pragma GCC unroll 16
            for (int n = 0; n < 4 * ACROSS; n++)
                ((NAME(vector) *)&into->at[i + n / ACROSS][j])[n % ACROSS] = best[n];
        }
    }
}

static inline NAME(vector) * NAME(lanes)(nav_strip strip, nav_node node)
{
    return (NAME(vector) *)(strip.distances + node * strip.stride);
}

TARGET static bool NAME(pull)(nav_strip strip, nav_node node, nav_arcs arcs)
{
    NAME(vector) best[NAV_STRIP / LANES];
#pragma GCC unroll 16
    for (int v = 0; v < NAV_STRIP / LANES; v++)
        best[v] = NAME(lanes)(strip, node)[v];
    for (size_t i = 0; i < arcs.count; i++) {
        const NAME(vector) *onward = NAME(lanes)(strip, arcs.items[i].to);
#pragma GCC unroll 16
        for (int v = 0; v < NAV_STRIP / LANES; v++)
            best[v] = MIN(best[v], onward[v] + arcs.items[i].cost);
    }
    NAME(mask) fallen = {0};
#pragma GCC unroll 16
    for (int v = 0; v < NAV_STRIP / LANES; v++) {
        fallen |= (NAME(mask))best[v] ^ (NAME(mask))NAME(lanes)(strip, node)[v];
        NAME(lanes)(strip, node)[v] = best[v];
    }
    return ANY(fallen);
}

TARGET static void NAME(push)(nav_strip strip, nav_node node, nav_arcs arcs)
{
    NAME(vector) onward[NAV_STRIP / LANES];
#pragma GCC unroll 16
    for (int v = 0; v < NAV_STRIP / LANES; v++)
        onward[v] = NAME(lanes)(strip, node)[v];
    for (size_t i = 0; i < arcs.count; i++) {
        nav_arc arc = arcs.items[i];
        NAME(vector) *best = NAME(lanes)(strip, arc.to);
#pragma GCC unroll 16
        for (int v = 0; v < NAV_STRIP / LANES; v++)
            best[v] = MIN(best[v], onward[v] + arc.cost);
    }
}

TARGET static inline NAME(mask) NAME(blend)(NAME(mask) condition, NAME(mask) yes, NAME(mask) no)
{
    return (condition & yes) | (~condition & no);
}

/* A hop must lead strictly nearer, or hops could form a loop. That goes without asking unless an arc is `slight`. */
TARGET static inline __attribute__((always_inline)) void NAME(find_hops)(nav_strip strip, nav_node node, nav_arcs arcs,
                                                                         bool slight, int64_t *chosen)
{
    const NAME(mask) never = (NAME(mask))((NAME(vector)){0} + INFINITY);
    for (int first = 0; first < NAV_STRIP / LANES; first += ACROSS) {
        const NAME(vector) *here = NAME(lanes)(strip, node) + first;
        NAME(vector) best[ACROSS];
        NAME(mask) hops[ACROSS];
#pragma GCC unroll 4
        for (int v = 0; v < ACROSS; v++) {
            best[v] = here[v] * (1 + NAV_COST_NOISE);
            hops[v] = (NAME(mask)){0} + NAV_NO_HOP;
        }
        for (size_t i = 0; i < arcs.count; i++) {
            const NAME(vector) *there = NAME(lanes)(strip, arcs.items[i].to) + first;
            NAME(mask) hop = (NAME(mask)){0} + arcs.items[i].to;
            KEEP(hop);
#pragma GCC unroll 4
            for (int v = 0; v < ACROSS; v++) {
                NAME(vector) cost = there[v] + arcs.items[i].cost;
                if (slight)
                    cost = (NAME(vector))NAME(blend)(there[v] < here[v], (NAME(mask))cost, never);
                hops[v] = NAME(blend)(cost < best[v], hop, hops[v]);
                best[v] = MIN(cost, best[v]);
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < ACROSS; v++)
            ((NAME(mask) *)chosen)[first + v] = hops[v];
    }
}

TARGET static int NAME(choose)(nav_strip strip, nav_node node, nav_arcs arcs, double least_cost,
                               nav_strip_entries *entries)
{
    _Alignas(nav_block) int64_t chosen[NAV_STRIP];
    NAME(mask) slight = {0};
    for (int v = 0; v < NAV_STRIP / LANES; v++) {
        NAME(vector) here = NAME(lanes)(strip, node)[v];
        slight |= (here * (4 * NAV_COST_NOISE) >= least_cost) & (here < INFINITY);
    }
    if (ANY(slight))
        NAME(find_hops)(strip, node, arcs, true, chosen);
    else
        NAME(find_hops)(strip, node, arcs, false, chosen);
    const double *distances = strip.distances + node * strip.stride;
    int hopless = 0;
    for (int lane = 0; lane < NAV_STRIP; lane++) {
        entries->distances[lane] = nav_pairs_encode(distances[lane]);
        entries->hops[lane] = (uint16_t)chosen[lane];
        hopless += (chosen[lane] == NAV_NO_HOP) & (distances[lane] < INFINITY);
    }
    return hopless;
}

typedef uint16_t NAME(bounds) __attribute__((vector_size(LANES * sizeof(double)), may_alias));
typedef uint32_t NAME(words) __attribute__((vector_size(LANES * sizeof(double)), may_alias));

TARGET static void NAME(tighten)(nav_bound_row *into, const nav_bound_steps *left, const nav_bound_row *right,
                                 size_t count)
{
    enum { WIDE = sizeof *into / sizeof(NAME(bounds)), ROWS = 4 * ACROSS / WIDE };
    for (size_t i = 0; i < count; i += ROWS) {
        NAME(bounds) best[ROWS * WIDE], *held = (NAME(bounds) *)&into[i];
#pragma GCC unroll 16
        for (int n = 0; n < ROWS * WIDE; n++)
            best[n] = held[n];
        for (int k = 0; k < NAV_BLOCK; k++) {
#pragma GCC unroll 16
            for (int n = 0; n < ROWS * WIDE; n++) {
                NAME(bounds) step = (NAME(bounds))((NAME(words)){0} + left[i + n / WIDE].to[k]);
                best[n] = (NAME(bounds))LEAST(best[n], step + ((const NAME(bounds) *)&right[k])[n % WIDE]);
            }
        }
#pragma GCC unroll 16
        for (int n = 0; n < ROWS * WIDE; n++)
            held[n] = best[n];
    }
}

TARGET static size_t NAME(sift)(const uint16_t *bounds, nav_node node, nav_arcs arcs, uint16_t slack, nav_arc *near)
{
    enum { WIDE = NAV_STRIP * sizeof *bounds / sizeof(NAME(bounds)) };
    NAME(bounds) limits[WIDE];
    for (int v = 0; v < WIDE; v++) {
        NAME(bounds) own = ((const NAME(bounds) *)&bounds[(size_t)node * NAV_BLOCK])[v];
        /* Without a bound any arc may be the one. With a bound of 0 none is needed. */
        limits[v] = ((own + (uint16_t)(slack + 1)) | (NAME(bounds))(own == NAV_NO_BOUND)) & (NAME(bounds))(own != 0);
    }
    size_t count = 0;
    for (const nav_arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
        const NAME(bounds) *onward = (const NAME(bounds) *)&bounds[(size_t)arc->to * NAV_BLOCK];
        NAME(mask) below = {0};
        for (int v = 0; v < WIDE; v++)
            below |= (NAME(mask))LEAST(limits[v], onward[v] + arc->flags) ^ (NAME(mask))limits[v];
        near[count] = *arc;
        count += ANY(below);
    }
    return count;
}

TARGET static uint16_t NAME(shortfall)(nav_strip strip, const uint16_t *bounds, uint32_t count, double per_cost)
{
    int most[NAV_STRIP] = {0}, overall = 0;
    for (size_t node = 0; node < count; node++) {
        for (size_t lane = 0; lane < NAV_STRIP; lane++) {
            double units = nav_min(strip.distances[node * strip.stride + lane] * per_cost, NAV_NO_BOUND);
            int below = bounds[node * NAV_BLOCK + lane] - (int)units;
            most[lane] = below > most[lane] ? below : most[lane];
        }
    }
    for (size_t lane = 0; lane < NAV_STRIP; lane++)
        overall = most[lane] > overall ? most[lane] : overall;
    return (uint16_t)overall;
}

#undef NAME
#undef TARGET
#undef LANES
#undef ACROSS
#undef MIN
#undef LEAST
#undef SUM
#undef ANY
#undef KEEP
