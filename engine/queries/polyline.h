/* Reshapes a path over a map with sight. The points are in the scratch's arena. None of this raises the cost. */
#pragma once

#include "engine/queries/query.h"

/* Drops the points that lie on a straight run. */
void nav_polyline_keep_turns(nav_points *path);
/* Drops the points that a path can do without while it strays no further than `tolerance`. */
nav_status nav_polyline_simplify(nav_view *view, nav_points *path, double tolerance);
nav_status nav_polyline_smooth(nav_view *view, nav_points *path, nav_smoothing smoothing);
/* Adds points so that no leg is longer along either axis than the map's spacing. */
nav_status nav_polyline_subdivide(nav_view *view, nav_points *path);

double nav_polyline_length(nav_points path);
double nav_polyline_cost(nav_view *view, nav_points path);
