/* The search that `auto` uses in voxels of one cost. */
#pragma once

#include "engine/search/search.h"

bool nav_is_open_space(const nav_view *view);
/* Whether the view is, and the goals and bounds are of the sort that it takes. */
bool nav_search_suits_open_space(const nav_search *search);
nav_status nav_search_open_space(nav_search *search);
