#include "engine/search/estimate.h"

/* Once all aims are taken, the nearest one grows. */
static void aim_at(nav_estimate *estimate, nav_point point)
{
    if (estimate->aim_count < NAV_MOST_AIMS) {
        estimate->aims[estimate->aim_count++] = (nav_box){point, point};
        return;
    }
    nav_box *nearest = estimate->aims;
    for (nav_box *aim = nearest + 1; aim < estimate->aims + NAV_MOST_AIMS; aim++)
        if (nav_distance(nav_box_nearest(*aim, point), point) < nav_distance(nav_box_nearest(*nearest, point), point))
            nearest = aim;
    nav_box_include(nearest, point);
}

void nav_estimate_init(nav_estimate *estimate, const nav_view *view, const nav_goals *goals, nav_metric metric,
                       double scale, bool all_spots)
{
    const nav_map *map = view->map;
    *estimate = (nav_estimate){.map = map, .metric = metric, .scale = scale, .consistent = true};
    if (metric == NAV_METRIC_NONE || scale == 0)
        return;
    estimate->consistent = metric <= map->metric && scale <= view->min_cost;
    for (size_t i = 0; i < goals->nodes.count; i++)
        aim_at(estimate, nav_map_position(map, goals->nodes.items[i].node));
    for (size_t i = 0; i < goals->spot_count && (goals->within > 0 || all_spots); i++)
        aim_at(estimate, goals->spots[i].point);
    /* By each metric, the longest that a straight line of length 1 can be, in two and in three dimensions. */
    static const double stretch[][2] = {
        [NAV_METRIC_EUCLIDEAN] = {1, 1},
        [NAV_METRIC_OCTILE] = {1.0824, 1.1281},
        [NAV_METRIC_MANHATTAN] = {1.4143, 1.7321},
    };
    estimate->slack = goals->within * (1 + 1e-12) * stretch[metric][map->dimensions == 3];
    if (nav_grid_of(map) && estimate->aim_count == 1 && goals->nodes.count == 1 && goals->within == 0) {
        estimate->grid = nav_grid_of(map);
        estimate->cell = nav_grid_cell(estimate->grid, goals->nodes.items->node);
    }
}
