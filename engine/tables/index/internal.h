/* What an index is made of: index.c builds it, and look_up.c answers from it. */
#pragma once

#include "engine/tables/index/index.h"
#include "engine/tables/index/junction_map.h"

/* Saved indexes hold these numbers. */
typedef enum { NAV_BEACONS_ON_MAP, NAV_HIERARCHY, NAV_BEACONS_ON_JUNCTIONS } nav_index_form;

/* What its form does not use is all zeros. */
typedef struct {
    nav_table table;
    nav_index_form form;
    nav_junctions *junctions;
    nav_hierarchy hierarchy;
    nav_junction_map junction_map;
    nav_beacons beacons;
} nav_index;
