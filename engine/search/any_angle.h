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

enum { NAV_GOALS_AIMED_AT = 4, NAV_PORTALS_AIMED_AT = 8 };

/* A goal, or the start of a link that may be a short cut to one. */
typedef struct {
    nav_point at;
    double beyond; /* no way on from there is shorter, in units of the cheapest ground */
} nav_aim;

typedef struct {
    nav_ground_search *search;
    nav_view *view;
    const nav_mesh *mesh;

    double allowance, spacing; /* of cost; between the points tried along a border */
    nav_point start;           /* in the plan, as are the goals */
    nav_landmarks goals;
    double unit;                                             /* no way to an aim costs less for its length */
    nav_aim aims[NAV_GOALS_AIMED_AT + NAV_PORTALS_AIMED_AT]; /* if the goals are few; else it aims `around` them */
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

/* The least length from a point of the plan to a goal. */
static inline double nav_length_by_aims(const nav_any_angle *run, nav_point at)
{
    double least = run->aim_count ? INFINITY : nav_rect_gap(run->around, nav_rect_between(at, at));
    for (size_t i = 0; i < run->aim_count; i++)
        least = nav_min(least, nav_distance(at, run->aims[i].at) + run->aims[i].beyond);
    return least;
}

/* Adds the links that cost less than walking to the aims, and raises the unit, unless they are too many. */
void nav_aim_at_portals(nav_any_angle *run);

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
