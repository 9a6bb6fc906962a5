/*
 * Which nodes of a graph can reach which: its strongly connected components, and the arcs between them. Finding them
 * takes a pass over the whole graph, so an edit keeps the old ones where a look around it shows that they still
 * hold, and otherwise leaves the pass to the first query that a look around cannot settle.
 */
#include "engine/maps/graph/internal.h"

enum { LOOK_AROUND = 2048, MOST_CHANGES_CHECKED = 64 };

/*
 * In `numbers`: each node's component; where each component's exits start, and one more; the exits. An arc never
 * leads to a component with a higher number.
 */
struct nav_graph_components {
    nav_chunk chunk;
    uint32_t node_count, count;
    uint32_t numbers[];
};

typedef enum { NO_WAY, A_WAY, UNDECIDED } verdict;

static nav_status begin_walk(nav_scratch *scratch, uint32_t limit)
{
    scratch->stack.count = 0;
    return nav_marks_reset(&scratch->marks, limit);
}

static nav_status enqueue_once(nav_scratch *scratch, uint32_t number)
{
    nav_mark *mark = nav_marks_touch(&scratch->marks, number);
    if (!mark || (!nav_mark_closed(mark) && !NAV_PUSH(&scratch->stack, number)))
        return NAV_NO_MEMORY;
    nav_mark_set_closed(mark, true);
    return NAV_OK;
}

static nav_status look_around(const nav_graph *graph, nav_node from, nav_node to, nav_scratch *scratch, verdict *found)
{
    NAV_TRY(begin_walk(scratch, graph->nodes.count));
    NAV_TRY(enqueue_once(scratch, from));
    *found = A_WAY;
    size_t looked_at = 0, next = 0;
    for (; next < scratch->stack.count && looked_at < LOOK_AROUND; next++) {
        nav_arcs arcs = nav_graph_arcs_if_enabled(graph, scratch->stack.items[next], false);
        for (size_t i = 0; i < arcs.count; i++, looked_at++) {
            if (!nav_graph_arc_is_open(graph, &arcs.items[i]))
                continue;
            if (arcs.items[i].to == to)
                return NAV_OK;
            NAV_TRY(enqueue_once(scratch, arcs.items[i].to));
        }
    }
    *found = next < scratch->stack.count ? UNDECIDED : NO_WAY;
    return nav_scratch_spend(scratch, looked_at);
}

static nav_status leads_to(const struct nav_graph_components *parts, nav_node from, nav_node to, nav_scratch *scratch,
                           verdict *found)
{
    uint32_t start = parts->numbers[from], goal = parts->numbers[to];
    const uint32_t *first_exit = parts->numbers + parts->node_count, *exits = first_exit + parts->count + 1;
    *found = start == goal ? A_WAY : NO_WAY;
    if (start <= goal)
        return NAV_OK;
    NAV_TRY(begin_walk(scratch, parts->count));
    NAV_TRY(enqueue_once(scratch, start));
    while (scratch->stack.count > 0 && *found == NO_WAY) {
        uint32_t part = scratch->stack.items[--scratch->stack.count];
        NAV_TRY(nav_scratch_spend(scratch, first_exit[part + 1] - first_exit[part]));
        for (uint32_t i = first_exit[part]; i < first_exit[part + 1]; i++) {
            *found = exits[i] == goal ? A_WAY : *found;
            if (exits[i] > goal)
                NAV_TRY(enqueue_once(scratch, exits[i]));
        }
    }
    return NAV_OK;
}

/* Tarjan's algorithm, with its recursion held in the `caller` links. */
typedef struct {
    uint32_t order, lowest, next_arc, part; /* `order` and `part` count from 1 */
    nav_node caller, below;
} visit;

typedef struct {
    const nav_graph *graph;
    visit *visits;
    nav_node top;
    uint32_t visited;
    nav_nodes first_exit, exits;
} tarjan;

static nav_status close_component(tarjan *walk, nav_node root)
{
    if (!NAV_PUSH(&walk->first_exit, (uint32_t)walk->exits.count))
        return NAV_NO_MEMORY;
    uint32_t part = (uint32_t)walk->first_exit.count;
    for (nav_node node = NAV_NO_NODE; node != root; walk->top = walk->visits[node].below) {
        node = walk->top;
        walk->visits[node].part = part;
        nav_arcs arcs = nav_graph_arcs_if_enabled(walk->graph, node, false);
        for (size_t i = 0; i < arcs.count; i++) {
            uint32_t other = walk->visits[arcs.items[i].to].part;
            if (other && other != part && nav_graph_arc_is_open(walk->graph, &arcs.items[i]) &&
                !NAV_PUSH(&walk->exits, other - 1))
                return NAV_NO_MEMORY;
        }
    }
    return NAV_OK;
}

static nav_node enter(tarjan *walk, nav_node node, nav_node caller)
{
    walk->visited++;
    walk->visits[node] = (visit){.order = walk->visited, .lowest = walk->visited, .caller = caller, .below = walk->top};
    walk->top = node;
    return node;
}

static nav_status walk_from(tarjan *walk, nav_node root, nav_scratch *scratch)
{
    for (nav_node node = enter(walk, root, NAV_NO_NODE); node != NAV_NO_NODE;) {
        visit *here = &walk->visits[node];
        nav_arcs arcs = nav_graph_arcs_if_enabled(walk->graph, node, false);
        NAV_TRY(nav_scratch_spend(scratch, 1));
        if (here->next_arc == arcs.count) {
            if (here->lowest == here->order)
                NAV_TRY(close_component(walk, node));
            node = here->caller;
            continue;
        }
        const nav_arc *arc = &arcs.items[here->next_arc];
        const visit *there = &walk->visits[arc->to];
        bool open = nav_graph_arc_is_open(walk->graph, arc);
        if (open && !there->order) {
            node = enter(walk, arc->to, node); /* the arc is looked at again on the way back */
            continue;
        }
        if (open && !there->part && there->lowest < here->lowest)
            here->lowest = there->lowest;
        here->next_arc++;
    }
    return NAV_OK;
}

static nav_status pack_components(tarjan *walk, struct nav_graph_components **packed)
{
    uint32_t node_count = walk->graph->nodes.count;
    if (!NAV_PUSH(&walk->first_exit, (uint32_t)walk->exits.count))
        return NAV_NO_MEMORY;
    size_t numbers = node_count + walk->first_exit.count + walk->exits.count;
    struct nav_graph_components *parts = nav_chunk_create(sizeof *parts + numbers * sizeof(uint32_t));
    if (!parts)
        return NAV_NO_MEMORY;
    parts->node_count = node_count;
    parts->count = (uint32_t)walk->first_exit.count - 1;
    uint32_t *next = parts->numbers;
    for (nav_node node = 0; node < node_count; node++)
        *next++ = walk->visits[node].part - 1;
    for (size_t i = 0; i < walk->first_exit.count; i++)
        *next++ = walk->first_exit.items[i];
    for (size_t i = 0; i < walk->exits.count; i++)
        *next++ = walk->exits.items[i];
    *packed = parts;
    return NAV_OK;
}

/* Two threads may both find them; the first to finish publishes its own. */
static nav_status find_components(nav_graph *graph, nav_scratch *scratch)
{
    tarjan walk = {.graph = graph, .visits = nav_alloc_zeroed(graph->nodes.count, sizeof(visit)), .top = NAV_NO_NODE};
    struct nav_graph_components *parts = NULL;
    nav_status status = walk.visits ? NAV_OK : NAV_NO_MEMORY;
    for (nav_node node = 0; status == NAV_OK && node < graph->nodes.count; node++)
        if (!walk.visits[node].order)
            status = walk_from(&walk, node, scratch);
    if (status == NAV_OK)
        status = pack_components(&walk, &parts);
    nav_free(walk.visits);
    nav_free(walk.first_exit.items);
    nav_free(walk.exits.items);
    const struct nav_graph_components *none = NULL;
    if (status == NAV_OK && !atomic_compare_exchange_strong(&graph->components, &none, parts))
        nav_chunk_release(parts);
    return status;
}

static nav_status decide(nav_graph *graph, nav_node from, nav_node to, nav_scratch *scratch, verdict *found)
{
    if (!atomic_load(&graph->components)) {
        if (graph->nodes.count > LOOK_AROUND)
            NAV_TRY(look_around(graph, from, to, scratch, found));
        if (*found != UNDECIDED)
            return NAV_OK;
        NAV_TRY(find_components(graph, scratch));
    }
    return leads_to(atomic_load(&graph->components), from, to, scratch, found);
}

bool nav_graph_connected(nav_view *view, nav_node from, nav_node to)
{
    verdict found = from == to ? A_WAY : UNDECIDED;
    if (found == UNDECIDED)
        nav_view_fail(view, decide((nav_graph *)view->map, from, to, view->scratch, &found));
    return found == A_WAY;
}

nav_status nav_graph_inherit_components(nav_graph *graph, const nav_graph *base, nav_scratch *scratch)
{
    const struct nav_graph_components *parts = atomic_load(&base->components);
    if (!parts || graph->nodes.count != base->nodes.count)
        return NAV_OK;
    nav_arc_changes changes = {0};
    nav_status status = nav_graph_diff(base, graph, MOST_CHANGES_CHECKED, &changes);
    verdict found = changes.count <= MOST_CHANGES_CHECKED ? A_WAY : UNDECIDED;
    /* Nothing has changed if each new arc was a way before, and each lost one is a way still. */
    for (size_t i = 0; status == NAV_OK && found == A_WAY && i < changes.count; i++) {
        const nav_arc_change *change = &changes.items[i];
        if (isinf(change->old_cost))
            status = leads_to(parts, change->from, change->to, scratch, &found);
        else if (isinf(change->cost))
            status = look_around(graph, change->from, change->to, scratch, &found);
    }
    nav_free(changes.items);
    if (status == NAV_OK && found == A_WAY)
        atomic_store(&graph->components, nav_chunk_retain(parts));
    return status;
}
