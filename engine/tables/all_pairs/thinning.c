/*
 * Exact distances from rough ones (rough.h). The bounds show which few arcs of a node can begin a cheapest way to a
 * strip of targets, and doubles settle over those alone. Poor bounds cost time, never exactness.
 */
#include "engine/tables/all_pairs/rough.h"

/* Past these shares of all pairs, in exits and in arcs pulled for one strip, doubles in blocks are quicker. */
#define MOST_EXITS 0.4
#define MOST_PULLED 0.5

enum { FIRST_SLACK = 8, MOST_NEAR_ARCS = 256, SAMPLES = 48 };

typedef struct {
    nav_rough_table rough;
    size_t most_arcs;  /* for one strip */
    atomic_uint slack; /* what has been enough so far */
} thinning;

/* To which of a group of targets a node's arc, if it has one, is as good as its bound. */
static uint64_t unbeaten(const nav_bound_row *arcs, const nav_bound_row *bounds)
{
    uint8_t flags[NAV_BLOCK];
    for (size_t i = 0; i < NAV_BLOCK; i++)
        flags[i] = (uint16_t)(arcs->to[i] - 1) <= bounds->to[i]; /* 0, for no such target, wraps round */
    uint64_t bits = 0;
    for (size_t i = 0; i < NAV_BLOCK; i += 8) {
        uint64_t eight;
        memcpy(&eight, &flags[i], sizeof eight);
        bits |= eight * 0x0102040810204080 >> 56 << i; /* gathers the bytes' lowest bits */
    }
    return bits;
}

/* Arcs are sorted by head, so the fewer a node lacks, the nearer each lies to its head's number. */
static const nav_arc *find_arc(nav_arcs arcs, nav_node to, size_t node_count)
{
    size_t lacking = node_count - arcs.count, first = to > lacking ? to - lacking : 0;
    size_t end = to < arcs.count ? to + 1 : arcs.count;
    size_t place = first + nav_arcs_place((nav_arcs){arcs.items + first, end - first}, to);
    return place < end && arcs.items[place].to == to ? &arcs.items[place] : NULL;
}

/* Lists the heads first, so that their arcs come from memory side by side. An exit's `flags` hold its cost in units. */
static size_t list_node(const nav_rough_table *rough, nav_node node, nav_arcs arcs, nav_arc *exits)
{
    const nav_graph *graph = rough->run->graph;
    size_t heads = 0, count = 0;
    for (size_t column = 0; column < rough->run->side; column++) {
        const nav_bound_row *bounds = nav_rough_column(rough, column) + node;
        for (uint64_t left = unbeaten(rough->arcs + (bounds - rough->rows), bounds); left; left &= left - 1) {
            nav_node to = exits[heads++].to = (nav_node)(column * NAV_BLOCK + __builtin_ctzll(left));
            __builtin_prefetch(&arcs.items[to < arcs.count ? to : 0]);
        }
    }
    for (size_t i = 0; i < heads; i++) {
        const nav_arc *arc = find_arc(arcs, exits[i].to, graph->nodes.count);
        if (arc && nav_graph_arc_is_open(graph, arc))
            exits[count++] = (nav_arc){arc->cost, arc->to, .flags = nav_rough_units(rough, arc->cost)};
    }
    return count;
}

static nav_status list_group(const nav_rough_table *rough, size_t group)
{
    const nav_graph *graph = rough->run->graph;
    nav_exits *exits = &rough->run->exits[group];
    for (nav_node member = 0, node = (nav_node)group * NAV_BLOCK; member < NAV_BLOCK; member++, node++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, node, false);
        if (!NAV_RESERVE(&exits->arcs, exits->arcs.count + graph->nodes.count))
            return NAV_NO_MEMORY;
        if (arcs.count)
            exits->arcs.count += list_node(rough, node, arcs, exits->arcs.items + exits->arcs.count);
        nav_exits_end(exits, member);
    }
    return NAV_OK;
}

static void list_exits(void *argument, size_t group)
{
    const nav_rough_table *rough = argument;
    nav_solving_goes_on(rough->run, list_group(rough, group));
}

/* One strip's share of the room. */
typedef struct {
    nav_exits *near; /* by group */
    nav_arc *arcs, *fresh;
    uint32_t *changed_at;
} strip_room;

static size_t room_size(const thinning *thin)
{
    const nav_solving *run = thin->rough.run;
    return run->side * sizeof(nav_exits) + thin->most_arcs * sizeof(nav_arc) +
           run->graph->nodes.count * (sizeof(nav_arc) + sizeof(uint32_t));
}

static strip_room divide_room(const thinning *thin, void *bytes)
{
    const nav_solving *run = thin->rough.run;
    strip_room room = {.near = bytes};
    room.arcs = (nav_arc *)(room.near + run->side);
    room.fresh = room.arcs + thin->most_arcs;
    room.changed_at = (uint32_t *)(room.fresh + run->graph->nodes.count);
    return room;
}

/* Lists the exits that come within the slack of a bound. False if they are too many. */
static bool list_near_arcs(const thinning *thin, const uint16_t *bounds, uint16_t slack, strip_room room)
{
    const nav_solving *run = thin->rough.run;
    nav_arc *end = room.arcs;
    for (size_t group = 0; group < run->side; group++) {
        nav_exits *near = &room.near[group];
        *near = (nav_exits){.arcs.items = end};
        for (size_t member = 0; member < NAV_BLOCK; member++) {
            nav_arcs all = nav_exits_of(&run->exits[group], member);
            if (end + all.count > room.fresh)
                return false;
            if (all.count)
                end += run->kernels->sift(bounds, (nav_node)(group * NAV_BLOCK + member), all, slack, end);
            near->arcs.count = (size_t)(end - near->arcs.items);
            near->first[member + 1] = (uint32_t)near->arcs.count;
            near->least_costs[member] = run->exits[group].least_costs[member];
        }
    }
    return true;
}

static nav_arcs arcs_to_changed(nav_arcs arcs, uint32_t since, strip_room room)
{
    size_t count = 0;
    for (size_t i = 0; i < arcs.count; i++) {
        room.fresh[count] = arcs.items[i];
        count += room.changed_at[arcs.items[i].to] >= since;
    }
    return (nav_arcs){room.fresh, count};
}

/* Bellman-Ford for all targets of the strip at once. Once few nodes change, only arcs to those are looked along. */
static bool settle(nav_solving *run, nav_strip strip, strip_room room)
{
    uint32_t count = run->graph->nodes.count, now = count, last_change = now, changes = count;
    memset(room.changed_at, 0, count * sizeof *room.changed_at);
    for (size_t effort = 0; now - last_change < count;) {
        if ((double)effort > MOST_PULLED * count * count || !nav_solving_goes_on(run, NAV_OK))
            return false;
        bool few_change = changes < count / 2;
        changes = 0;
        for (nav_node node = 0; node < count && now - last_change < count; node++) {
            nav_arcs all = nav_exits_of(&room.near[node / NAV_BLOCK], node % NAV_BLOCK);
            now++;
            nav_arcs arcs = few_change ? arcs_to_changed(all, now - count, room) : all;
            if (arcs.count && run->kernels->pull(strip, node, arcs)) {
                room.changed_at[node] = last_change = now;
                changes++;
            }
            effort += arcs.count + all.count / 4 + 1;
        }
    }
    return true;
}

/*
 * An arc that was left out misses the bound by more than the slack. So if no distance lies as much as the slack below
 * its bound, no such arc can improve on one, and they are all exact.
 */
static const nav_exits *solve_strip(nav_solving *run, void *plan, nav_strip strip, nav_node first_target, void *bytes)
{
    thinning *thin = plan;
    strip_room room = divide_room(thin, bytes);
    const uint16_t *bounds = nav_rough_at(&thin->rough, 0, first_target);
    for (unsigned slack = atomic_load(&thin->slack);;) {
        if (!list_near_arcs(thin, bounds, (uint16_t)slack, room) || !settle(run, strip, room))
            return NULL;
        unsigned needed = run->kernels->shortfall(strip, bounds, run->graph->nodes.count, thin->rough.per_cost) + 2U;
        if (needed <= slack || slack == NAV_NO_BOUND)
            return room.near;
        slack = needed < NAV_NO_BOUND / 2 ? needed + needed / 4 : NAV_NO_BOUND;
        atomic_store(&thin->slack, slack);
    }
}

static bool has_cheaper_detour(const nav_graph *graph, nav_arcs out, const nav_arc *arc)
{
    nav_arcs in = nav_graph_arcs_if_enabled(graph, arc->to, true);
    for (size_t i = 0, j = 0; i < out.count && j < in.count;) {
        nav_node first = out.items[i].to, last = in.items[j].to;
        if (first == last && out.items[i].cost + in.items[j].cost < arc->cost)
            return true;
        i += first <= last;
        j += last <= first;
    }
    return false;
}

/* A guess from a few arcs, which spares the rough table where nearly every arc is a cheapest way. */
static bool too_many_exits(const nav_graph *graph)
{
    double exits = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, (nav_node)(i * graph->nodes.count / SAMPLES), false);
        if (arcs.count && !has_cheaper_detour(graph, arcs, &arcs.items[(i + 1) * 2654435761U % arcs.count]))
            exits += (double)arcs.count / SAMPLES;
    }
    return exits >= 1.5 * MOST_EXITS * graph->nodes.count;
}

static nav_status thin_and_solve(thinning *thin, nav_solving *run, bool *solved)
{
    NAV_TRY(nav_rough_table_init(&thin->rough, run));
    nav_parallel_for(run->build->threads, run->side, list_exits, &thin->rough);
    NAV_TRY((nav_status)atomic_load(&run->status));
    size_t count = run->graph->nodes.count, exits = 0;
    for (size_t group = 0; group < run->side; group++)
        exits += run->exits[group].arcs.count;
    if ((double)exits > MOST_EXITS * (double)(count * count))
        return NAV_OK;
    thin->most_arcs = exits < count * MOST_NEAR_ARCS ? exits : count * MOST_NEAR_ARCS;
    return nav_solve_strips(run, solve_strip, thin, room_size(thin), solved);
}

nav_status nav_solve_by_thinning(nav_solving *run, bool *solved)
{
    thinning thin = {.slack = FIRST_SLACK};
    *solved = false;
    nav_status status = too_many_exits(run->graph) ? NAV_OK : thin_and_solve(&thin, run, solved);
    nav_free(thin.rough.allocation);
    return status;
}
