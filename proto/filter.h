/* What one class of unit makes of a map, as queries and FMM tables give it. */
#pragma once

#include "engine/maps/view.h"
#include "proto/members.h"

/* Into a nav_filter. */
extern const nav_member nav_filter_members[];
