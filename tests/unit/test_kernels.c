/* Every version of the Floyd-Warshall kernels that this processor runs, against the portable one, bit for bit. */
#include "engine/tables/all_pairs/kernels.h"
#include "tests/unit/random_maps.h"

typedef struct {
    nav_block closed, relaxed, swept;
    nav_strip_entries entries[NAV_BLOCK];
    int hopless[NAV_BLOCK], fell[NAV_BLOCK];
    nav_bound_row bounds[2 * NAV_BLOCK];
    nav_arc near[NAV_BLOCK][NAV_BLOCK];
    size_t near_counts[NAV_BLOCK], shortfall;
} results;

static void fill(nav_block *block, cost_style style)
{
    for (int i = 0; i < NAV_BLOCK; i++)
        for (int j = 0; j < NAV_BLOCK; j++)
            block->at[i][j] = i == j ? 0 : one_in(4) ? random_arc_cost(style) : INFINITY;
}

static uint16_t random_bound(void)
{
    return (uint16_t)(one_in(500) ? NAV_NO_BOUND : one_in(500) ? 0 : random_below(NAV_NO_BOUND));
}

static void run_on_bounds(const nav_pairs_kernels *kernels, results *out)
{
    static nav_bound_steps left[NAV_COUNT(out->bounds)];
    nav_bound_row right[NAV_BLOCK];
    for (size_t i = 0; i < NAV_COUNT(left); i++) {
        for (size_t j = 0; j < NAV_BLOCK; j++) {
            out->bounds[i].to[j] = random_bound();
            left[i].to[j] = random_bound() * 0x10001U;
            right[i % NAV_BLOCK].to[j] = random_bound();
        }
    }
    kernels->tighten(out->bounds, left, right, NAV_COUNT(left));
    for (nav_node node = 0; node < NAV_BLOCK; node++) {
        nav_arc arcs[NAV_BLOCK];
        for (nav_node to = 0; to < NAV_BLOCK; to++)
            arcs[to] = (nav_arc){.to = to, .flags = random_bound()};
        out->near_counts[node] = kernels->sift(right->to, node, (nav_arcs){arcs, NAV_BLOCK}, 9, out->near[node]);
    }
    out->shortfall = kernels->shortfall((nav_strip){&out->swept.at[0][0], NAV_BLOCK}, right->to, NAV_BLOCK, 99.5);
}

static void run_all(const nav_pairs_kernels *kernels, int seed, results *out)
{
    static nav_block left, right;
    cost_style style = seed % COST_STYLES;
    random_seed(seed);
    memset(out, 0, sizeof *out);
    fill(&left, style);
    fill(&right, style);
    fill(&out->relaxed, style);
    kernels->relax(&out->relaxed, &left, &right);
    out->closed = out->swept = left;
    kernels->close(&out->closed);
    for (nav_node node = 0; node < NAV_BLOCK; node++) {
        nav_arc arcs[NAV_BLOCK];
        size_t count = 0;
        for (nav_node to = 0; to < NAV_BLOCK; to++)
            if (to != node && left.at[node][to] < INFINITY)
                arcs[count++] = (nav_arc){left.at[node][to], to};
        double least_cost = INFINITY;
        for (size_t i = 0; i < count; i++)
            least_cost = fmin(least_cost, arcs[i].cost);
        nav_strip finished = {&out->closed.at[0][0], NAV_BLOCK}, unfinished = {&out->swept.at[0][NAV_STRIP], NAV_BLOCK};
        out->hopless[node] = kernels->choose(finished, node, (nav_arcs){arcs, count}, least_cost, &out->entries[node]);
        out->fell[node] = kernels->pull(unfinished, node, (nav_arcs){arcs, count % 3});
        kernels->push(unfinished, node, (nav_arcs){arcs, count / 2});
    }
    run_on_bounds(kernels, out);
}

START_TEST(all_versions_give_the_same_bits)
{
    static results expected, found;
    size_t last = 0;
    while (nav_pairs_kernels_at(last + 1))
        last++;
    ck_assert_str_eq(nav_pairs_kernels_at(last)->name, "portable");
    run_all(nav_pairs_kernels_at(last), _i, &expected);
    for (size_t rank = 0; rank < last; rank++) {
        run_all(nav_pairs_kernels_at(rank), _i, &found);
        EXPECT(!memcmp((char *)&found, (char *)&expected, sizeof found), "%s", nav_pairs_kernels_at(rank)->name);
    }
}

START_TEST(relaxing_is_the_min_plus_product)
{
    static nav_block into, left, right, expected;
    fill(&into, _i);
    fill(&left, _i);
    fill(&right, _i);
    expected = into;
    nav_pairs_kernels_at(0)->relax(&into, &left, &right);
    for (int i = 0; i < NAV_BLOCK; i++) {
        for (int j = 0; j < NAV_BLOCK; j++) {
            for (int k = 0; k < NAV_BLOCK; k++)
                expected.at[i][j] = fmin(expected.at[i][j], left.at[i][k] + right.at[k][j]);
            EXPECT(into.at[i][j] == expected.at[i][j], "at %d, %d", i, j);
        }
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, all_versions_give_the_same_bits, 0, 4 * COST_STYLES);
    tcase_add_loop_test(tests, relaxing_is_the_min_plus_product, 0, COST_STYLES);
}
