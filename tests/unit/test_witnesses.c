/* Every version of the search for witnesses that this processor runs, against Floyd-Warshall and each other. */
#include "engine/tables/index/contraction.h"
#include "tests/unit/random_maps.h"

/* Node 0 is taken out. It has more neighbours than a vector has lanes. */
enum { NODES = 70 };

static nav_shortcut arcs[2][NODES][NODES];
static nav_shortcuts lists[2][NODES];
static double around[NODES][NODES]; /* the cheapest ways that avoid node 0 */

static void add_arc(nav_node from, nav_node to, double cost)
{
    arcs[0][from][lists[0][from].count++] = (nav_shortcut){.to = to, .cost = cost};
    arcs[1][to][lists[1][to].count++] = (nav_shortcut){.to = from, .cost = cost};
    around[from][to] = cost;
}

static void make_network(bool two_way, cost_style style)
{
    for (nav_node from = 0; from < NODES; from++) {
        for (int side = 0; side < 2; side++)
            lists[side][from] = (nav_shortcuts){arcs[side][from], 0, NODES};
        for (nav_node to = 0; to < NODES; to++)
            around[from][to] = from == to ? 0 : INFINITY;
    }
    for (nav_node from = 0; from < NODES; from++) {
        for (nav_node to = two_way ? from : 0; to < NODES; to++) {
            if (from == to || !one_in(from && to ? 15 : 2))
                continue;
            add_arc(from, to, random_arc_cost(style));
            if (two_way)
                add_arc(to, from, around[from][to]);
        }
    }
    for (nav_node via = 1; via < NODES; via++)
        for (nav_node from = 1; from < NODES; from++)
            for (nav_node to = 1; to < NODES; to++)
                around[from][to] = fmin(around[from][to], around[from][via] + around[via][to]);
}

/* Marks the pairs of node 0's arcs that get a bypass, and counts them. */
static size_t find(nav_bypass_finder *finder, bool two_way, int sweeps, bool listed[NODES][NODES])
{
    uint32_t place_of[NODES] = {0};
    nav_contraction run = {.two_way = two_way, .lists = {lists[0], lists[!two_way]}, .place_of = place_of};
    EXPECT_OK(finder(&run, 0, sweeps));
    memset(listed, 0, NODES * sizeof *listed);
    for (size_t i = 0; i < run.bypasses.count; i++)
        listed[run.bypasses.items[i].in][run.bypasses.items[i].out] = true;
    nav_free(run.nearby.items);
    nav_free(run.room.items);
    nav_free(run.bypasses.items);
    return run.bypasses.count;
}

START_TEST(all_versions_list_the_same_bypasses_and_miss_none)
{
    static bool first[NODES][NODES], other[NODES][NODES];
    bool two_way = _i % 2;
    int sweeps = _i / 2 % 3;
    make_network(two_way, (cost_style)(_i / 6));
    nav_shortcuts outs = lists[0][0], ins = lists[!two_way][0];
    ck_assert_uint_gt(ins.count, NAV_SOURCES_AT_ONCE);
    size_t count = find(nav_bypass_finder_at(0), two_way, sweeps, first), pairs = 0;
    for (uint32_t in = 0; in < ins.count; in++) {
        for (uint32_t out = two_way ? in + 1 : 0; out < outs.count; out++) {
            nav_shortcut before = ins.items[in], after = outs.items[out];
            pairs += before.to != after.to;
            EXPECT(first[in][out] || !nav_cheaper(before.cost + after.cost, around[before.to][after.to]),
                   "from %u to %u", before.to, after.to);
        }
    }
    ck_assert_uint_lt(count, pairs);
    for (size_t rank = 1; nav_bypass_finder_at(rank); rank++) {
        find(nav_bypass_finder_at(rank), two_way, sweeps, other);
        EXPECT(!memcmp(first, other, sizeof first), "version %zu", rank);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, all_versions_list_the_same_bypasses_and_miss_none, 0, 6 * COST_STYLES);
}
