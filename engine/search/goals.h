/* Where a search may end: at any of several spots or, with a radius, anywhere that near to one and in sight of it. */
#pragma once

#include "engine/maps/view.h"

#define NAV_NO_GOAL UINT32_MAX

typedef struct {
    nav_node node;
    uint32_t goal; /* its index among the spots */
} nav_goal_node;

typedef struct {
    nav_goal_node *items; /* sorted, each node once */
    size_t count;
} nav_goal_nodes;

typedef struct {
    const nav_spot *spots; /* as they were asked for, walkable or not */
    size_t spot_count;
    double within;
    nav_goal_nodes nodes; /* the spots that are walkable and that `start` may reach */
    bool any_walkable;
    bool hopeless; /* it is certain that none can be reached */
} nav_goals;

/* Borrows the spots, and allocates in the scratch's arena. */
nav_status nav_goals_init(nav_goals *goals, nav_view *view, nav_node start, const nav_spot *spots, size_t count,
                          double within);
/* Whether a goal is that near, and in sight. A solid one, such as a tower, is where a ray gets as far as itself. */
bool nav_is_in_range(nav_view *view, nav_point point, const nav_spot *goal, double within);
/* The goal that a node satisfies, or NAV_NO_GOAL. */
uint32_t nav_goals_match(const nav_goals *goals, nav_view *view, nav_node node);
/* Every node that satisfies a goal, for the algorithms that do not look at each node they pass. */
nav_status nav_goals_list(const nav_goals *goals, nav_view *view, nav_goal_nodes *nodes);
/* The straight distance from a point to the nearest spot. */
double nav_goals_distance(const nav_goals *goals, nav_point point, uint32_t *goal);
