/*
 * Depth-first search and IDA*, on an explicit stack. A node's mark keeps the cost and depth (as `parent`) at which it
 * was last entered, and it is entered again only by a way that is better in something that matters.
 */
#include "engine/search/steps.h"

typedef struct {
    double key, cost;
    nav_node node;
    uint32_t depth;
} step;

typedef struct {
    nav_search *search;
    bool deepening;
    double threshold, least_beyond; /* on cost plus estimate */
    NAV_ARRAY(step) pending;
    NAV_ARRAY(nav_ranked_arc) ranked;
} descent;

static bool is_improvement(const descent *run, const nav_mark *mark, const step *next)
{
    const nav_bounds *bounds = &run->search->bounds;
    return mark->cost == INFINITY || (bounds->depth < INFINITY && next->depth < mark->parent) ||
           ((run->deepening || bounds->cost < INFINITY) && nav_cheaper(next->cost, mark->cost));
}

static nav_status push_successors(descent *run, step here)
{
    nav_search *search = run->search;
    nav_arcs arcs = nav_view_arcs(search->view, here.node);
    NAV_TRY(nav_search_spend(search, arcs.count));
    if (!NAV_RESERVE(&run->ranked, arcs.count) || !NAV_RESERVE(&run->pending, run->pending.count + arcs.count))
        return NAV_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < arcs.count; i++) {
        step next = {0, here.cost + arcs.items[i].cost, arcs.items[i].to, here.depth + 1};
        const nav_mark *mark = nav_marks_touch(&search->view->scratch->marks, next.node);
        if (!mark)
            return NAV_NO_MEMORY;
        if (!is_improvement(run, mark, &next) || !nav_search_admits(search, next.node, next.cost, next.depth))
            continue;
        double key = run->deepening ? next.cost + nav_estimate_of(&search->estimate, next.node)
                                    : nav_search_bias_key(search, here.node, next.node);
        run->ranked.items[count++] = (nav_ranked_arc){key, arcs.items[i]};
    }
    nav_sort_arcs(run->ranked.items, count);
    while (count-- > 0) {
        const nav_ranked_arc *ranked = &run->ranked.items[count];
        run->pending.items[run->pending.count++] =
            (step){ranked->key, here.cost + ranked->arc.cost, ranked->arc.to, here.depth + 1};
    }
    return NAV_OK;
}

/* One pass within the threshold. A deepening pass goes on after an arrival, for a cheaper one. */
static nav_status descend(descent *run, nav_route *best)
{
    nav_search *search = run->search;
    nav_scratch *scratch = search->view->scratch;
    nav_nodes *trail = &scratch->stack;
    NAV_TRY(nav_marks_reset(&scratch->marks, search->view->map->node_limit));
    if (!nav_marks_touch(&scratch->marks, *search->starts) ||
        !NAV_PUSH(&run->pending, (step){0, 0, *search->starts, 0}))
        return NAV_NO_MEMORY;
    while (run->pending.count > 0) {
        step here = run->pending.items[--run->pending.count];
        nav_mark *mark = nav_marks_at(&scratch->marks, here.node);
        if (!is_improvement(run, mark, &here) || (best->count && !nav_cheaper(here.key, best->cost)))
            continue;
        if (nav_cheaper(run->threshold, here.key)) {
            run->least_beyond = nav_min(run->least_beyond, here.key);
            continue;
        }
        mark->cost = here.cost;
        mark->parent = here.depth;
        trail->count = here.depth;
        if (!NAV_PUSH(trail, here.node))
            return NAV_NO_MEMORY;
        nav_verdict verdict = nav_search_visit(search, here.node, here.cost);
        if (verdict == NAV_GO_ON) {
            NAV_TRY(push_successors(run, here));
        } else if (verdict == NAV_GIVE_UP) {
            best->count = 0; /* it is not known to be the cheapest */
            break;
        } else {
            NAV_TRY(nav_search_begin_route(search, trail->count, here.cost));
            memcpy(search->route.nodes, trail->items, trail->count * sizeof(nav_node));
            *best = search->route;
            if (!run->deepening || best->goal == NAV_NO_GOAL)
                break;
        }
    }
    return search->view->status;
}

/*
 * With costs that are not whole numbers, the next higher threshold may let in a single node. So the stride grows
 * until each pass doubles the work, and the last pass makes sure of the cheapest route below its threshold.
 */
static nav_status deepen(descent *run, nav_route *best)
{
    nav_search *search = run->search;
    double stride = 0;
    for (size_t last_pass = 0;;) {
        size_t before = search->expanded;
        run->least_beyond = INFINITY;
        NAV_TRY(descend(run, best));
        if (best->count || search->reason == NAV_MAX_EXPANSIONS || run->least_beyond == INFINITY)
            return NAV_OK;
        size_t pass = search->expanded - before;
        stride = pass < 2 * last_pass ? 2 * stride : pass > 4 * last_pass ? stride / 2 : stride;
        stride = nav_max(stride, run->least_beyond - run->threshold);
        run->threshold += stride;
        last_pass = pass;
    }
}

static nav_status search_depth_first(nav_search *search, bool deepening)
{
    descent run = {.search = search, .deepening = deepening};
    run.threshold = deepening ? nav_estimate_of(&search->estimate, *search->starts) : INFINITY;
    nav_route best = {.goal = NAV_NO_GOAL};
    nav_status status = nav_search_begin(search);
    if (status == NAV_OK)
        status = deepen(&run, &best);
    search->route = best;
    search->reason = best.count ? NAV_NO_REASON : search->reason;
    nav_free(run.pending.items);
    nav_free(run.ranked.items);
    return status;
}

nav_status nav_search_depth_first(nav_search *search)
{
    return search_depth_first(search, false);
}

nav_status nav_search_iterative_deepening(nav_search *search)
{
    return search_depth_first(search, true);
}
