#include "engine/search/steps.h"

#include <stdlib.h>

nav_search nav_search_defaults(nav_view *view, const nav_node *start)
{
    return (nav_search){
        .view = view,
        .starts = start,
        .start_count = 1,
        .bounds = nav_unbounded,
        .estimate.consistent = true,
    };
}

nav_status nav_search_begin(nav_search *search)
{
    nav_scratch *scratch = search->view->scratch;
    search->route = (nav_route){.goal = NAV_NO_GOAL};
    search->reason = NAV_DISCONNECTED;
    search->expanded = 0;
    scratch->heap.count = scratch->stack.count = 0;
    return nav_marks_reset(&scratch->marks, search->view->map->node_limit);
}

nav_status nav_search_begin_route(nav_search *search, size_t count, double cost)
{
    search->route.nodes = nav_arena_alloc(&search->view->scratch->arena, count, sizeof(nav_node));
    if (!search->route.nodes)
        return NAV_NO_MEMORY;
    search->route.count = count;
    search->route.cost = cost;
    search->reason = NAV_NO_REASON;
    return search->view->status;
}

nav_status nav_search_trace(nav_search *search, nav_node node)
{
    const nav_marks *marks = &search->view->scratch->marks;
    size_t count = 0;
    for (nav_node at = node; at != NAV_NO_NODE; at = nav_marks_at(marks, at)->parent)
        count++;
    NAV_TRY(nav_search_begin_route(search, count, nav_marks_at(marks, node)->cost));
    for (; count > 0; node = nav_marks_at(marks, node)->parent)
        search->route.nodes[--count] = node;
    return NAV_OK;
}

static int by_key(const void *left, const void *right)
{
    const nav_ranked_arc *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : nav_compare_nodes(&a->arc.to, &b->arc.to);
}

void nav_sort_arcs(nav_ranked_arc *arcs, size_t count)
{
    /* Long lists are a graph's, which come in the order of their heads; a call to qsort outweighs a short one. */
    if (count > 32) {
        qsort(arcs, count, sizeof *arcs, by_key);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        nav_ranked_arc moving = arcs[i];
        size_t place = i;
        for (; place > 0 && arcs[place - 1].key > moving.key; place--)
            arcs[place] = arcs[place - 1];
        arcs[place] = moving;
    }
}

double nav_search_bias_key(const nav_search *search, nav_node from, nav_node to)
{
    const nav_map *map = search->view->map;
    if (nav_same_point(search->bias, (nav_point){0, 0, 0}))
        return 0;
    return -nav_dot(nav_unit(nav_minus(nav_map_position(map, to), nav_map_position(map, from))), search->bias);
}
