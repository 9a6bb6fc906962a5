/*
 * Which ways through a node have a witness: another way between the same neighbours that is no dearer. Instead of a
 * search from each neighbour, the arcs around the node are relaxed for many neighbours at once, in vectors.
 */
#include "engine/tables/index/cache_line.h"
#include "engine/tables/index/contraction.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { LANES = NAV_SOURCES_AT_ONCE, FETCH_AHEAD = 2, HEADER_AHEAD = 4 };

/* Lowers a node's costs by the arcs into it. What is not nearby has the place 0, whose costs are infinite. */
typedef void lowering(const nav_contraction *run, nav_shortcuts arcs, nav_source_costs *costs);

static inline const nav_source_costs *costs_before(const nav_contraction *run, nav_shortcut arc)
{
    return &run->costs[run->place_of[arc.to]];
}

static inline void lower_plainly(const nav_contraction *run, nav_shortcuts arcs, nav_source_costs *costs)
{
    nav_source_costs least = *costs;
    for (uint32_t i = 0; i < arcs.count; i++) {
        const double *before = costs_before(run, arcs.items[i])->from;
        for (int lane = 0; lane < LANES; lane++)
            least.from[lane] = nav_min(before[lane] + arcs.items[i].cost, least.from[lane]);
    }
    *costs = least;
}

/* The vectors are spelled out, since GCC leaves the loop over the lanes scalar. */
#ifdef __x86_64__
_Static_assert(LANES == 16, "the lanes fill four vectors of AVX2, or two of AVX-512");

__attribute__((target("avx2"))) static inline void lower_by_avx2(const nav_contraction *run, nav_shortcuts arcs,
                                                                 nav_source_costs *costs)
{
    __m256d *parts = (__m256d *)costs, a = parts[0], b = parts[1], c = parts[2], d = parts[3];
    for (uint32_t i = 0; i < arcs.count; i++) {
        const __m256d *before = (const __m256d *)costs_before(run, arcs.items[i]);
        a = _mm256_min_pd(before[0] + arcs.items[i].cost, a);
        b = _mm256_min_pd(before[1] + arcs.items[i].cost, b);
        c = _mm256_min_pd(before[2] + arcs.items[i].cost, c);
        d = _mm256_min_pd(before[3] + arcs.items[i].cost, d);
    }
    parts[0] = a;
    parts[1] = b;
    parts[2] = c;
    parts[3] = d;
}

__attribute__((target("avx512f"))) static inline void lower_by_avx512(const nav_contraction *run, nav_shortcuts arcs,
                                                                      nav_source_costs *costs)
{
    __m512d *parts = (__m512d *)costs, a = parts[0], b = parts[1];
    for (uint32_t i = 0; i < arcs.count; i++) {
        const __m512d *before = (const __m512d *)costs_before(run, arcs.items[i]);
        a = _mm512_min_pd(before[0] + arcs.items[i].cost, a);
        b = _mm512_min_pd(before[1] + arcs.items[i].cost, b);
    }
    parts[0] = a;
    parts[1] = b;
}
#endif

static inline __attribute__((always_inline)) void fetch(nav_shortcuts arcs)
{
    for (uint32_t i = 0; i < arcs.count; i += NAV_CACHE_LINE / sizeof *arcs.items)
        __builtin_prefetch(arcs.items + i);
}

static inline void relax(nav_contraction *run, size_t first, size_t end, lowering *lower)
{
    const nav_shortcuts *ins = run->lists[1];
    const nav_node *nearby = run->nearby.items;
    size_t effort = 0;
    for (size_t place = first; place < end; place++) {
        if (place + HEADER_AHEAD < end) {
            __builtin_prefetch(&ins[nearby[place + HEADER_AHEAD]]);
            fetch(ins[nearby[place + FETCH_AHEAD]]);
        }
        lower(run, ins[nearby[place]], &run->costs[place]);
        effort += ins[nearby[place]].count + 4;
    }
    run->effort += (double)effort;
}

static bool add_heads(nav_contraction *run, nav_shortcuts arcs)
{
    if (!NAV_RESERVE(&run->nearby, run->nearby.count + arcs.count))
        return false;
    uint32_t count = (uint32_t)run->nearby.count;
    for (uint32_t i = 0; i < arcs.count; i++) {
        uint32_t *place = &run->place_of[arcs.items[i].to], is_new = *place == 0;
        run->nearby.items[count] = arcs.items[i].to;
        *place |= count & -is_new;
        count += is_new;
    }
    run->nearby.count = count;
    run->effort += arcs.count;
    return true;
}

/* The node's heads come first, in their order; then its tails, and all that those lead to. It is left out itself. */
static bool find_nearby(nav_contraction *run, nav_node node)
{
    nav_shortcuts ins = run->lists[1][node];
    run->nearby.count = 0;
    run->place_of[node] = 1;
    bool found = NAV_PUSH(&run->nearby, node) && add_heads(run, run->lists[0][node]) && add_heads(run, ins);
    for (uint32_t i = 0; i < ins.count; i++)
        fetch(run->lists[0][ins.items[i].to]);
    for (uint32_t i = 0; found && i < ins.count; i++)
        found = add_heads(run, run->lists[0][ins.items[i].to]);
    run->place_of[node] = 0;
    if (!found || !NAV_RESERVE(&run->room, run->nearby.count + 1))
        return false;
    run->costs = nav_first_whole_line(run->room.items);
    return true;
}

static void set_out(nav_contraction *run, const nav_shortcut *ins, uint32_t count)
{
    nav_source_costs *costs = run->costs;
    for (int lane = 0; lane < LANES; lane++)
        costs->from[lane] = INFINITY;
    const nav_source_costs unknown = *costs;
    for (size_t place = 1; place < run->nearby.count; place++)
        costs[place] = unknown;
    for (uint32_t lane = 0; lane < count; lane++) {
        nav_shortcuts arcs = run->lists[0][ins[lane].to];
        costs[run->place_of[ins[lane].to]].from[lane] = 0;
        for (uint32_t i = 0; i < arcs.count; i++)
            costs[run->place_of[arcs.items[i].to]].from[lane] = arcs.items[i].cost;
    }
    *costs = unknown;
    run->effort += (double)run->nearby.count;
}

/* For the arcs in from `first` on, as many as there are lanes. */
static bool list_unwitnessed(nav_contraction *run, nav_node node, uint32_t first, uint32_t count)
{
    nav_shortcuts outs = run->lists[0][node], ins = run->lists[1][node];
    if (!NAV_RESERVE(&run->bypasses, run->bypasses.count + (size_t)count * outs.count))
        return false;
    size_t listed = run->bypasses.count;
    for (uint32_t in = first; in < first + count; in++) {
        for (uint32_t out = run->two_way ? in + 1 : 0; out < outs.count; out++) {
            run->bypasses.items[listed] = (nav_bypass){in, out};
            listed += nav_cheaper(ins.items[in].cost + outs.items[out].cost, run->costs[out + 1].from[in - first]);
        }
    }
    run->bypasses.count = listed;
    return true;
}

static inline nav_status find_bypasses(nav_contraction *run, nav_node node, int sweeps, lowering *lower)
{
    nav_shortcuts outs = run->lists[0][node], ins = run->lists[1][node];
    run->bypasses.count = 0;
    if (!find_nearby(run, node))
        return NAV_NO_MEMORY;
    for (uint32_t first = 0; first + run->two_way < ins.count; first += LANES) {
        uint32_t count = ins.count - first < LANES ? ins.count - first : LANES;
        size_t before = run->bypasses.count;
        set_out(run, ins.items + first, count);
        for (int sweep = 0; sweep == 0 || (sweep <= sweeps && run->bypasses.count > before); sweep++) {
            if (sweep > 0)
                relax(run, outs.count + 1, run->nearby.count, lower);
            relax(run, sweep == 0 && run->two_way ? first + 1 : 1, outs.count + 1, lower);
            run->bypasses.count = before;
            if (!list_unwitnessed(run, node, first, count))
                return NAV_NO_MEMORY;
        }
    }
    for (size_t place = 1; place < run->nearby.count; place++)
        run->place_of[run->nearby.items[place]] = 0;
    return NAV_OK;
}

#ifdef __x86_64__
__attribute__((target("avx512f"), flatten)) static nav_status find_by_avx512(nav_contraction *run, nav_node node,
                                                                             int sweeps)
{
    return find_bypasses(run, node, sweeps, lower_by_avx512);
}

__attribute__((target("avx2"), flatten)) static nav_status find_by_avx2(nav_contraction *run, nav_node node, int sweeps)
{
    return find_bypasses(run, node, sweeps, lower_by_avx2);
}
#endif

static nav_status find_plainly(nav_contraction *run, nav_node node, int sweeps)
{
    return find_bypasses(run, node, sweeps, lower_plainly);
}

nav_bypass_finder *nav_bypass_finder_at(size_t rank)
{
#ifdef __x86_64__
    static nav_bypass_finder *const versions[] = {find_by_avx512, find_by_avx2, find_plainly};
    rank += __builtin_cpu_supports("avx512f") ? 0 : __builtin_cpu_supports("avx2") ? 1 : 2;
#else
    static nav_bypass_finder *const versions[] = {find_plainly};
#endif
    return rank < NAV_COUNT(versions) ? versions[rank] : NULL;
}
