/* Every version of the Floyd-Warshall kernels that this processor runs, against the portable one, bit for bit. */
#include "engine/tables/all_pairs/kernels.h"
#include "tests/unit/random_maps.h"

typedef struct {
    nav_block closed, relaxed, swept;
    nav_strip_entries entries[NAV_BLOCK];
    int hopless[NAV_BLOCK], fell[NAV_BLOCK];
    uint16_t bounds[3 * NAV_BLOCK];
} results;

static void fill(nav_block *block, cost_style style)
{
    for (int i = 0; i < NAV_BLOCK; i++)
        for (int j = 0; j < NAV_BLOCK; j++)
            block->at[i][j] = i == j ? 0 : one_in(4) ? random_arc_cost(style) : INFINITY;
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
    uint16_t onward[NAV_COUNT(out->bounds)];
    for (size_t i = 0; i < NAV_COUNT(onward); i++) {
        out->bounds[i] = (uint16_t)random_below(NAV_NO_BOUND + 1);
        onward[i] = (uint16_t)random_below(NAV_NO_BOUND + 1);
    }
    kernels->tighten(out->bounds, (uint16_t)random_below(NAV_NO_BOUND + 1), onward, NAV_COUNT(onward));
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
