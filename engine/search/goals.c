#include "engine/search/goals.h"

#include <stdlib.h>

static void sort_and_merge(nav_goal_nodes *nodes)
{
    if (nodes->count < 2)
        return;
    qsort(nodes->items, nodes->count, sizeof *nodes->items, nav_compare_nodes);
    size_t kept = 1;
    for (size_t i = 1; i < nodes->count; i++) {
        nav_goal_node *last = &nodes->items[kept - 1];
        if (nodes->items[i].node != last->node)
            nodes->items[kept++] = nodes->items[i];
        else if (nodes->items[i].goal < last->goal)
            last->goal = nodes->items[i].goal;
    }
    nodes->count = kept;
}

nav_status nav_goals_init(nav_goals *goals, nav_view *view, nav_node start, const nav_spot *spots, size_t count,
                          double within)
{
    *goals = (nav_goals){.spots = spots, .spot_count = count, .within = within, .hopeless = true};
    for (uint32_t i = 0; i < count && view->status == NAV_OK; i++) {
        bool walkable = spots[i].node != NAV_NO_NODE;
        goals->any_walkable |= walkable;
        nav_node from = view->backward ? spots[i].node : start, to = view->backward ? start : spots[i].node;
        if (walkable && view->map->kind->connected(view, from, to)) {
            if (!NAV_ARENA_PUSH(&view->scratch->arena, &goals->nodes, (nav_goal_node){spots[i].node, i}))
                return NAV_NO_MEMORY;
            goals->hopeless = false;
        } else if (within > 0 && (!walkable || view->map->kind->node_id)) {
            goals->hopeless = false; /* open ground is connected to what it sees, but nothing else is known */
        }
    }
    sort_and_merge(&goals->nodes);
    return view->status;
}

bool nav_is_in_range(nav_view *view, nav_point point, const nav_spot *goal, double within)
{
    const nav_map_kind *kind = view->map->kind;
    nav_hit hit;
    if (nav_distance(point, goal->point) > within)
        return false;
    return !kind->line_cost || kind->line_cost(view, point, goal->point, &hit) < INFINITY ||
           (goal->node == NAV_NO_NODE && kind->strikes(view, hit.point, goal->point));
}

static bool near_enough(const nav_goals *goals, nav_view *view, nav_node node, uint32_t goal)
{
    return nav_is_in_range(view, nav_map_position(view->map, node), &goals->spots[goal], goals->within * (1 + 1e-12));
}

uint32_t nav_goals_match(const nav_goals *goals, nav_view *view, nav_node node)
{
    const nav_goal_node *found = NULL;
    if (goals->nodes.count > 0)
        found = bsearch(&node, goals->nodes.items, goals->nodes.count, sizeof *found, nav_compare_nodes);
    if (found)
        return found->goal;
    if (goals->within > 0 && nav_view_spend(view, goals->spot_count))
        for (uint32_t goal = 0; goal < goals->spot_count; goal++)
            if (near_enough(goals, view, node, goal))
                return goal;
    return NAV_NO_GOAL;
}

typedef struct {
    const nav_goals *goals;
    nav_view *view;
    nav_goal_nodes *nodes;
    uint32_t goal;
} listing;

static void add_node(listing *list, nav_goal_node node)
{
    if (list->view->status == NAV_OK && !NAV_ARENA_PUSH(&list->view->scratch->arena, list->nodes, node))
        nav_view_fail(list->view, NAV_NO_MEMORY);
}

static double add_if_near_enough(void *context, nav_node node, double distance)
{
    listing *list = context;
    if (near_enough(list->goals, list->view, node, list->goal))
        add_node(list, (nav_goal_node){node, list->goal});
    return list->goals->within * (1 + 1e-12);
}

nav_status nav_goals_list(const nav_goals *goals, nav_view *view, nav_goal_nodes *nodes)
{
    *nodes = goals->within > 0 ? (nav_goal_nodes){0} : goals->nodes;
    if (goals->within == 0)
        return NAV_OK;
    listing list = {goals, view, nodes, 0};
    for (size_t i = 0; i < goals->nodes.count; i++)
        add_node(&list, goals->nodes.items[i]);
    for (; list.goal < goals->spot_count; list.goal++)
        view->map->kind->visit_near(view, goals->spots[list.goal].point, goals->within * (1 + 1e-12),
                                    add_if_near_enough, &list);
    NAV_TRY(view->status);
    sort_and_merge(nodes);
    return NAV_OK;
}

double nav_goals_distance(const nav_goals *goals, nav_point point, uint32_t *goal)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < goals->spot_count; i++) {
        double distance = nav_distance(point, goals->spots[i].point);
        if (distance < least) {
            least = distance;
            *goal = i;
        }
    }
    return least;
}
