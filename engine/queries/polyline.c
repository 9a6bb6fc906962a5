#include "engine/queries/polyline.h"

void nav_polyline_keep_turns(nav_points *path)
{
    nav_point *points = path->items;
    size_t kept = path->count > 0;
    for (size_t i = 1; i < path->count; i++) {
        if (i + 1 < path->count) {
            nav_point in = nav_minus(points[i], points[kept - 1]), out = nav_minus(points[i + 1], points[i]);
            double along = nav_dot(in, out);
            /* Steps on a lattice turn by 35 degrees or more, if at all. */
            if (along > 0 && along * along > 0.99 * nav_dot(in, in) * nav_dot(out, out))
                continue;
        }
        points[kept++] = points[i];
    }
    path->count = kept;
}

double nav_polyline_length(nav_points path)
{
    double length = 0;
    for (size_t i = 1; i < path.count; i++)
        length += nav_distance(path.items[i - 1], path.items[i]);
    return length;
}

double nav_polyline_cost(nav_view *view, nav_points path)
{
    double cost = 0;
    for (size_t i = 1; i < path.count; i++)
        cost += nav_view_line_cost(view, path.items[i - 1], path.items[i]);
    return cost;
}

/* The cost from the first point to each; NULL when memory runs out. */
static double *costs_so_far(nav_view *view, nav_points path)
{
    double *costs = nav_arena_zeroed(&view->scratch->arena, path.count, sizeof *costs);
    for (size_t i = 1; costs && i < path.count; i++)
        costs[i] = costs[i - 1] + nav_view_line_cost(view, path.items[i - 1], path.items[i]);
    return costs;
}

/* Douglas and Peucker's method, on an explicit stack of the ends still to reach. */
nav_status nav_polyline_simplify(nav_view *view, nav_points *path, double tolerance)
{
    nav_point *points = path->items;
    nav_nodes *ends = &view->scratch->stack;
    const double *costs = costs_so_far(view, *path);
    ends->count = 0;
    if (!costs || (path->count > 1 && !NAV_PUSH(ends, (uint32_t)path->count - 1)))
        return NAV_NO_MEMORY;
    size_t kept = 1;
    for (size_t first = 0; ends->count > 0;) {
        size_t last = ends->items[ends->count - 1], furthest = (first + last) / 2;
        nav_point from = points[kept - 1];
        double most = 1e-3 * tolerance;
        for (size_t i = first + 1; i < last; i++) {
            double strayed = nav_distance(nav_nearest_on_segment(points[i], from, points[last]), points[i]);
            furthest = strayed > most ? i : furthest;
            most = nav_max(most, strayed);
        }
        NAV_TRY(nav_scratch_spend(view->scratch, last - first));
        if (last == first + 1 || (most <= tolerance && nav_shortcut_pays(nav_view_line_cost(view, from, points[last]),
                                                                         costs[last] - costs[first]))) {
            points[kept++] = points[last];
            first = last;
            ends->count--;
        } else if (!NAV_PUSH(ends, (uint32_t)furthest)) {
            return NAV_NO_MEMORY;
        }
    }
    path->count = kept;
    return view->status;
}

static size_t steps_between(const nav_map *map, nav_point a, nav_point b)
{
    double longest = nav_max(fabs(a.x - b.x), nav_max(fabs(a.y - b.y), fabs(a.z - b.z)));
    return (size_t)nav_max(ceil(longest / map->spacing - 1e-4), 1);
}

/* Where the smoothed path has got to, and the cost of the old one up to there. */
typedef struct {
    nav_point point;
    double cost;
} anchor;

static bool in_sight(nav_view *view, anchor from, anchor to)
{
    return nav_shortcut_pays(nav_view_line_cost(view, from.point, to.point), to.cost - from.cost);
}

/* Every cell of a leg is a waypoint. Bisection finds the last in sight without a ray to each. */
static anchor advance_along_leg(nav_view *view, anchor from, anchor start, nav_point end)
{
    size_t steps = steps_between(view->map, start.point, end);
    anchor reached = start;
    for (size_t low = 0, high = steps; high - low > 1;) {
        size_t middle = (low + high) / 2;
        anchor tried = {nav_between(start.point, end, (double)middle / (double)steps), start.cost};
        tried.cost += nav_view_line_cost(view, start.point, tried.point);
        bool seen = in_sight(view, from, tried);
        reached = seen ? tried : reached;
        *(seen ? &low : &high) = middle;
    }
    return reached;
}

static nav_status pull(nav_view *view, nav_points *path, nav_smoothing smoothing, bool along_legs)
{
    nav_point *points = path->items;
    const double *costs = costs_so_far(view, *path);
    if (!costs)
        return NAV_NO_MEMORY;
    anchor from = {points[0], 0};
    size_t kept = 1, last = path->count - 1;
    for (size_t next = 1; next <= last && view->status == NAV_OK; next++) {
        size_t furthest = smoothing == NAV_SMOOTH_FULL ? last : next;
        while (furthest > next && !in_sight(view, from, (anchor){points[furthest], costs[furthest]}))
            furthest--;
        while (smoothing == NAV_SMOOTH_NEXT && furthest < last &&
               in_sight(view, from, (anchor){points[furthest + 1], costs[furthest + 1]}))
            furthest++;
        next = furthest;
        anchor reached = {points[next], costs[next]};
        from = along_legs && next < last ? advance_along_leg(view, from, reached, points[next + 1]) : reached;
        points[kept++] = from.point;
    }
    path->count = kept;
    return view->status;
}

nav_status nav_polyline_smooth(nav_view *view, nav_points *path, nav_smoothing smoothing)
{
    NAV_TRY(pull(view, path, smoothing, view->map->spacing > 0));
    /* Dropping a waypoint can bring another into sight of the one before. */
    for (size_t before = 0; before != path->count;) {
        before = path->count;
        NAV_TRY(pull(view, path, smoothing, false));
    }
    return NAV_OK;
}

nav_status nav_polyline_subdivide(nav_view *view, nav_points *path)
{
    size_t count = 1;
    for (size_t i = 1; i < path->count; i++)
        count += steps_between(view->map, path->items[i - 1], path->items[i]);
    nav_point *points = nav_arena_alloc(&view->scratch->arena, count, sizeof *points), *next = points;
    if (!points)
        return NAV_NO_MEMORY;
    for (size_t i = 1; i < path->count; i++) {
        size_t steps = steps_between(view->map, path->items[i - 1], path->items[i]);
        for (size_t step = 0; step < steps; step++)
            *next++ = nav_between(path->items[i - 1], path->items[i], (double)step / (double)steps);
    }
    *next = path->items[path->count - 1];
    *path = (nav_points){points, count};
    return NAV_OK;
}
