/* Queries on a hierarchy: climb from each end as far as the labels, find where the climbs meet, and spell out the way.
 */
#pragma once

#include "engine/tables/index/hierarchy.h"

typedef struct {
    double cost;
    uint32_t rank;
    uint32_t parent; /* a foothold's index; NAV_NO_NODE where the climb was entered */
    nav_via via;     /* from the parent; where it was entered, the entry's tag */
} nav_foothold;

typedef struct {
    uint32_t rank, foothold;
} nav_foothold_key;

/* It lives in the scratch's arena. Set the first three members and leave the rest zero. */
typedef struct {
    const nav_hierarchy *hierarchy;
    nav_scratch *scratch;
    bool backward;
    uint32_t count, capacity;
    nav_foothold *footholds;
    nav_foothold_key *keys; /* a hash table of twice the capacity */
} nav_climb;

/* Begins again, with the memory that it has. One climb at a time may be under way on a scratch. */
nav_status nav_climb_begin(nav_climb *climb);
/* The climb may start at any of these nodes of the network, at that cost. */
nav_status nav_climb_enter(nav_climb *climb, nav_arcs entries, uint32_t tag);
nav_status nav_climb_run(nav_climb *climb);

typedef struct {
    double cost;       /* infinite if there is no way */
    uint32_t up, down; /* a foothold of each climb */
    uint32_t hub;      /* that their labels share, or the rank of both */
} nav_meeting;

nav_status nav_climbs_meet(const nav_climb *up, const nav_climb *down, nav_meeting *meeting);
/* Every node of the network on the way, with the tag of the entry to `down` as its goal. */
nav_status nav_climbs_trace(const nav_climb *up, const nav_climb *down, nav_meeting meeting, nav_route *route);

/* All that a climb can end at, by rank, each once: the label that its start would have. In the scratch's arena. */
nav_status nav_climb_summarise(const nav_climb *climb, nav_arcs *summary);
/* For each summary of a climb the other way, the cost of meeting it. */
nav_status nav_climb_meet_each(const nav_climb *climb, const nav_arcs *summaries, size_t count, double *costs);
