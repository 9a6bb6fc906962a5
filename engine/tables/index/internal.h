#pragma once

#include "engine/tables/index/beacons.h"
#include "engine/tables/index/hierarchy.h"
#include "engine/tables/index/index.h"

typedef struct {
    nav_table table;
    nav_junctions *junctions; /* NULL if it has beacons instead */
    nav_hierarchy hierarchy;
    nav_beacons beacons;
} nav_index;
