/*
 * The cheapest place that no threat can see. On a mesh that is where a path lands, or just past the edge of a shadow,
 * so those places are tried. Whatever is chosen has been checked by a ray from each threat.
 */
#include "engine/queries/escape.h"

#include <stdlib.h>

typedef struct {
    double cost;
    nav_point at;
} candidate;

/* The part of a shadow's edge that crosses a plot, in the plan. */
typedef struct {
    nav_point from, to;
} stretch;

typedef struct {
    nav_escape escape;
    nav_view sight; /* with no filter: what the walker shuns does not hide it */
    nav_spot *threats;
    size_t threat_count;
    double cost; /* of what is chosen */
    nav_shadow_edges edges;
    NAV_ARRAY(stretch) stretches;
    NAV_ARRAY(candidate) candidates;
} hiding;

static bool is_hidden(hiding *run, nav_point point)
{
    for (size_t i = 0; i < run->threat_count && nav_view_spend(&run->sight, 8); i++) {
        nav_spot threat = run->threats[i];
        if (threat.node == NAV_NO_NODE || nav_view_line_cost(&run->sight, threat.point, point) == INFINITY)
            continue;
        run->threats[i] = run->threats[0]; /* who sees this place is the likeliest to see the next */
        run->threats[0] = threat;
        return false;
    }
    nav_view_fail(&run->escape.view, run->sight.status);
    return true;
}

static bool try_node(void *context, nav_spot spot)
{
    hiding *run = context;
    bool hidden = is_hidden(run, spot.point);
    run->escape.chosen = hidden ? spot : run->escape.chosen;
    return hidden;
}

static nav_status add_candidate(hiding *run, const nav_plot *plot, nav_point at, double bound)
{
    const nav_mesh *mesh = nav_mesh_of(run->escape.view.map);
    double cost = plot->so_far + plot->cost * nav_distance(nav_mesh_plan(mesh, plot->from), at);
    candidate found = {cost, nav_mesh_lift(mesh, nav_mesh_polygon(mesh, plot->node), at)};
    return cost >= run->cost || cost > bound || NAV_PUSH(&run->candidates, found) ? NAV_OK : NAV_NO_MEMORY;
}

/* The nearest point of an edge; and where it crosses another, in case the first is in another threat's sight. */
static nav_status add_candidates(hiding *run, const nav_plot *plot, stretch own, double bound)
{
    nav_point from = nav_mesh_plan(nav_mesh_of(run->escape.view.map), plot->from), along = nav_minus(own.to, own.from);
    size_t before = run->candidates.count;
    NAV_TRY(add_candidate(run, plot, nav_nearest_on_segment(from, own.from, own.to), bound));
    if (run->candidates.count == before)
        return NAV_OK; /* all of it is too dear */
    for (size_t i = 0; i < run->stretches.count; i++) {
        stretch other = run->stretches.items[i];
        double first = nav_cross(along, nav_minus(other.from, own.from)),
               last = nav_cross(along, nav_minus(other.to, own.from));
        if (first * last >= 0)
            continue;
        nav_point crossing = nav_between(other.from, other.to, first / (first - last));
        if (nav_dot(nav_minus(crossing, own.from), nav_minus(crossing, own.to)) <= 0)
            NAV_TRY(add_candidate(run, plot, crossing, bound));
    }
    return NAV_PUSH(&run->stretches, own) ? nav_scratch_spend(run->sight.scratch, run->stretches.count) : NAV_NO_MEMORY;
}

static nav_status try_plot(void *context, const nav_plot *plot, double *bound)
{
    hiding *run = context;
    const nav_mesh *mesh = nav_mesh_of(run->escape.view.map);
    run->stretches.count = run->candidates.count = 0;
    if (plot->starts_here)
        NAV_TRY(add_candidate(run, plot, nav_mesh_plan(mesh, plot->from), *bound));
    for (size_t i = 0; i < run->edges.count && plot->ring->count >= 3; i++) {
        nav_point ends[2];
        if (nav_plot_crossing(mesh, plot, run->edges.items[i], ends))
            NAV_TRY(add_candidates(run, plot, (stretch){ends[0], ends[1]}, *bound));
    }
    if (run->candidates.count > 1)
        qsort(run->candidates.items, run->candidates.count, sizeof(candidate), nav_compare_numbers);
    for (size_t i = 0; i < run->candidates.count; i++) {
        const candidate *each = &run->candidates.items[i];
        if (try_node(run, (nav_spot){plot->node, each->at})) {
            *bound = run->cost = each->cost;
            break;
        }
    }
    nav_view_spend(&run->escape.view, run->edges.count);
    return run->escape.view.status;
}

static nav_status search_for_cover(hiding *run)
{
    for (size_t i = 0; nav_mesh_of(run->sight.map) && i < run->threat_count; i++)
        if (run->threats[i].node != NAV_NO_NODE)
            NAV_TRY(nav_mesh_find_shadows(&run->sight, run->threats[i], true, &run->edges));
    return nav_escape_explore(&run->escape, try_node, try_plot, run);
}

nav_status nav_find_cover(const nav_context *context, const nav_escape_query *query, nav_path *path, nav_error *error)
{
    const nav_walker *walker = &query->path.walker;
    const nav_map *seen = context->unobstructed ? context->unobstructed : context->map;
    nav_filter unfiltered = {.snap_height = walker->filter.snap_height};
    hiding run = {.threat_count = query->threats.count, .cost = INFINITY};
    NAV_TRY(nav_require_sight(seen, "hide", error));
    NAV_TRY(nav_escape_begin(&run.escape, context, query, path, error));
    NAV_TRY(nav_view_open(&run.sight, seen, &unfiltered, context->scratch, error));
    NAV_TRY(nav_locate_ends(&run.sight, query->threats, "threats", walker->snap, &run.threats, error));
    if (run.escape.trip.start.node == NAV_NO_NODE)
        return NAV_OK;
    nav_status status = search_for_cover(&run);
    nav_free(run.edges.items);
    nav_free(run.stretches.items);
    nav_free(run.candidates.items);
    return status == NAV_OK ? nav_escape_finish(&run.escape, false, error) : status;
}
