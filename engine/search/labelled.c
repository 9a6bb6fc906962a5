/*
 * Searches in which steps count: breadth-first, and best-first within a depth. A node can have several labels, one
 * for each way to it that no other beats in both cost and steps.
 */
#include "engine/search/steps.h"

#define NO_LABEL UINT32_MAX

typedef struct {
    double cost;
    nav_node node;
    uint32_t depth;
    uint32_t parent, sibling; /* the label it came from; the one before it on this node */
} label;

typedef struct {
    nav_search *search;
    bool breadth_first;
    NAV_ARRAY(label) labels; /* a node's mark has its newest label as `parent` */
    NAV_ARRAY(nav_ranked_arc) ranked;
} labelling;

static bool beats(const labelling *run, const label *a, const label *b)
{
    bool cost_matters = !run->breadth_first || run->search->bounds.cost < INFINITY;
    return a->depth <= b->depth && !(cost_matters && nav_cheaper(b->cost, a->cost));
}

/* Whether a label of the node, from the newest back to `last` but not that one, beats this. */
static bool is_beaten(const labelling *run, const nav_mark *mark, const label *way, uint32_t last)
{
    for (uint32_t at = mark->parent; at != last; at = run->labels.items[at].sibling) {
        run->search->view->scratch->effort++;
        if (beats(run, &run->labels.items[at], way))
            return true;
    }
    return false;
}

static nav_status offer(labelling *run, label way)
{
    nav_search *search = run->search;
    nav_scratch *scratch = search->view->scratch;
    nav_mark *mark = nav_marks_touch(&scratch->marks, way.node);
    if (!mark)
        return NAV_NO_MEMORY;
    if (is_beaten(run, mark, &way, NO_LABEL) ||
        (way.depth && !nav_search_admits(search, way.node, way.cost, way.depth)))
        return NAV_OK;
    way.sibling = mark->parent;
    mark->parent = (uint32_t)run->labels.count;
    if (mark->parent == NO_LABEL || !NAV_PUSH(&run->labels, way))
        return NAV_NO_MEMORY;
    if (run->breadth_first)
        return NAV_OK;
    double key = (search->greedy ? 0 : way.cost) + nav_estimate_of(&search->estimate, way.node);
    return nav_heap_push(&scratch->heap, key, mark->parent) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status expand(labelling *run, uint32_t index)
{
    label here = run->labels.items[index];
    nav_arcs arcs = nav_view_arcs(run->search->view, here.node);
    NAV_TRY(nav_search_spend(run->search, arcs.count));
    if (!NAV_RESERVE(&run->ranked, arcs.count))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < arcs.count; i++)
        run->ranked.items[i] =
            (nav_ranked_arc){nav_search_bias_key(run->search, here.node, arcs.items[i].to), arcs.items[i]};
    nav_sort_arcs(run->ranked.items, arcs.count);
    for (size_t i = 0; i < arcs.count; i++) {
        nav_arc arc = run->ranked.items[i].arc;
        NAV_TRY(offer(run, (label){here.cost + arc.cost, arc.to, here.depth + 1, index, NO_LABEL}));
    }
    return NAV_OK;
}

static nav_status trace(labelling *run, uint32_t index)
{
    const label *labels = run->labels.items;
    NAV_TRY(nav_search_begin_route(run->search, labels[index].depth + 1, labels[index].cost));
    for (; index != NO_LABEL; index = labels[index].parent)
        run->search->route.nodes[labels[index].depth] = labels[index].node;
    return NAV_OK;
}

static nav_status run_labelling(labelling *run)
{
    nav_search *search = run->search;
    nav_scratch *scratch = search->view->scratch;
    NAV_TRY(nav_search_begin(search));
    if (!NAV_RESERVE(&run->labels, 256))
        return NAV_NO_MEMORY;
    NAV_TRY(offer(run, (label){0, *search->starts, 0, NO_LABEL, NO_LABEL}));
    for (uint32_t turn = 0; run->breadth_first ? turn < run->labels.count : scratch->heap.count > 0; turn++) {
        uint32_t index = run->breadth_first ? turn : nav_heap_pop(&scratch->heap).node;
        const label *way = &run->labels.items[index];
        if (is_beaten(run, nav_marks_at(&scratch->marks, way->node), way, index))
            continue;
        nav_verdict verdict = nav_search_visit(search, way->node, way->cost);
        if (verdict != NAV_GO_ON)
            return verdict == NAV_ARRIVED ? trace(run, index) : NAV_OK;
        NAV_TRY(expand(run, index));
    }
    return search->view->status;
}

static nav_status search_with_labels(nav_search *search, bool breadth_first)
{
    labelling run = {.search = search, .breadth_first = breadth_first};
    nav_status status = run_labelling(&run);
    nav_free(run.labels.items);
    nav_free(run.ranked.items);
    return status;
}

nav_status nav_search_breadth_first(nav_search *search)
{
    return search_with_labels(search, true);
}

nav_status nav_search_best_first_within_depth(nav_search *search)
{
    return search_with_labels(search, false);
}
