/* What the files that call GEOS share. */
#pragma once

#include "engine/geometry/regions.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

/* Takes over what GEOS has returned, and notes a failure if that is NULL. */
const nav_region *nav_workshop_keep(nav_workshop *shop, GEOSGeometry *made);
/* Copies of the parts as one geometry: a collection of that type, or a GEOS_POLYGON of rings, its outline first. */
const nav_region *nav_workshop_assemble(nav_workshop *shop, int type, const GEOSGeometry *const *parts, size_t count);
