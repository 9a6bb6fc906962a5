/* The state of an any-angle search: any_angle.c runs it, beams.c spreads it, and roots.c keeps its turning points. */
#pragma once

#include "engine/search/ground.h"
#include "engine/search/steps.h"

#define NAV_NO_ROOT UINT32_MAX

/* A point in the plan that a path may turn or end at, and the best way to it that was known when it was made. */
typedef struct {
    nav_point at;
    double cost;
    uint32_t parent;
    nav_node node;
    uint32_t place; /* with `at`, what makes two roots the same */
    uint32_t goal;  /* NAV_NO_GOAL unless it is an arrival */
    bool beaten;
    const nav_side *corner; /* if set, only the shadow behind this corner is new ground */
    const nav_side *border; /* it lies on this side of its polygon, between two costs */
    const nav_overlay *link;
    double floor; /* its height, roughly: tells apart corners that lie above one another */
} nav_root;

/* All that a root sees of a polygon through one of its sides. */
typedef struct {
    nav_cone cone;
    uint32_t root;
    nav_node node, from;
} nav_beam;

enum { NAV_GOALS_AIMED_AT = 4 };

typedef struct {
    nav_ground_search *search;
    nav_view *view;
    const nav_mesh *mesh;
    bool one_cost;
    double allowance, spacing; /* of cost; between the points tried along a border */
    nav_point start;           /* in the plan, as are the goals */
    nav_landmarks goals;
    nav_point aims[NAV_GOALS_AIMED_AT]; /* the goals, if they are few; else `around` them */
    size_t aim_count;
    nav_rect around;
    uint32_t first_wanted, last_wanted; /* the goals and links lie between these, by nav_branch's order */
    bool skips_dead_ends;
    NAV_ARRAY(nav_root) roots;
    NAV_ARRAY(nav_beam) beams;
    nav_indices free_beams, table;
    size_t table_used;
    nav_nodes fan, other_fan;
    nav_point_list plot;
    nav_root nearest; /* for a partial path */
    double nearest_distance, nearest_cost;
} nav_any_angle;

/* In the heap, beams and roots share the numbers. */
#define NAV_BEAM_BIT 0x80000000U

nav_status nav_expand_root(nav_any_angle *run, uint32_t root);
/* Until it divides, and its parts are queued. */
nav_status nav_follow_beam(nav_any_angle *run, nav_beam beam);
/* Queues the root unless a way as cheap to it is known, or it is past the bound. */
nav_status nav_offer_root(nav_any_angle *run, nav_root *root);
/* Queues an entry, unless its key is past the bound. */
nav_status nav_any_angle_queue(nav_any_angle *run, double cost, double estimate, uint32_t entry);
/* The root sees the stretch from `right` to `left` of a side where the cost changes. */
nav_status nav_offer_border(nav_any_angle *run, uint32_t root, nav_node node, uint32_t side, nav_point right,
                            nav_point left);
/* For a partial path: the root sees this point of a polygon. */
void nav_note_nearness(nav_any_angle *run, uint32_t root, nav_node node, nav_point point);
/* Shows the search's visitor what the root sees of a polygon. `cone` is NULL if that is all of it. */
nav_status nav_show_plot(nav_any_angle *run, uint32_t root, nav_node node, const nav_cone *cone);
nav_status nav_trace_roots(nav_any_angle *run, const nav_root *last);
