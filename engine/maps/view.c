#include "engine/maps/view.h"

const char *nav_filter_first_member(const nav_filter *filter)
{
    if (filter->area_costs.count)
        return "area_costs";
    if (filter->forbid.count)
        return "forbid";
    if (filter->avoid.count)
        return "avoid";
    return filter->agent_radius > 0 ? "agent_radius" : NULL;
}

static bool same_avoided(const nav_avoided *a, const nav_avoided *b)
{
    if (a->node || b->node)
        return a->node && b->node && strcmp(a->node, b->node) == 0;
    return nav_shape_equal(&a->shape, &b->shape);
}

nav_status nav_filter_check_shapes(const nav_filter *filter, const nav_map *map, nav_error *error)
{
    for (size_t i = 0; i < filter->avoid.count; i++)
        if (!filter->avoid.items[i].node)
            NAV_TRY(nav_in_member(
                error, "avoid", nav_in_item(error, i, nav_map_check_shape(map, &filter->avoid.items[i].shape, error))));
    return NAV_OK;
}

nav_status nav_filter_take_shapes(nav_filter *filter, const nav_map *map, nav_arena *arena, nav_shapes *taken,
                                  nav_error *error)
{
    *taken = (nav_shapes){0};
    if (!map->kind->reshapes_to_avoid || filter->avoid.count == 0)
        return NAV_OK;
    NAV_TRY(nav_filter_check_shapes(filter, map, error));
    nav_shape *shapes = nav_arena_alloc(arena, filter->avoid.count, sizeof *shapes);
    nav_avoided *nodes = nav_arena_alloc(arena, filter->avoid.count, sizeof *nodes);
    if (!shapes || !nodes)
        return NAV_NO_MEMORY;
    size_t shape_count = 0, node_count = 0;
    for (const nav_avoided *each = filter->avoid.items; each < filter->avoid.items + filter->avoid.count; each++) {
        if (each->node)
            nodes[node_count++] = *each;
        else
            shapes[shape_count++] = each->shape;
    }
    *taken = (nav_shapes){shapes, shape_count};
    filter->avoid = (nav_avoid_list){nodes, node_count};
    return NAV_OK;
}

/*
 * By area; NULL after a failure. One that the map does not have is no error: a class of unit is described once, for
 * all maps.
 */
static double *list_factors(nav_view *view, nav_area_costs costs, nav_names forbid)
{
    size_t count = nav_areas_count(view->map->areas) + 1;
    double *factors = nav_view_alloc(view, count, sizeof *factors);
    if (!factors)
        return NULL;
    for (size_t area = 0; area < count; area++)
        factors[area] = 1;
    for (size_t i = 0; i < costs.count && nav_view_spend(view, count); i++)
        factors[nav_areas_find(view->map->areas, costs.items[i].area)] = costs.items[i].factor;
    for (size_t i = 0; i < forbid.count && nav_view_spend(view, count); i++)
        factors[nav_areas_find(view->map->areas, forbid.items[i])] = INFINITY;
    factors[0] = 1;
    return factors;
}

static nav_status weigh_areas(nav_view *view)
{
    const double *factors = list_factors(view, view->filter->area_costs, view->filter->forbid);
    for (size_t area = 1; factors && area <= nav_areas_count(view->map->areas); area++) {
        if (factors[area] != 1)
            view->area_factors = factors;
        view->narrowed |= factors[area] == INFINITY;
        view->reweighed |= factors[area] != INFINITY && factors[area] != 1;
        view->least_factor = nav_min(view->least_factor, factors[area]);
    }
    view->min_cost *= view->least_factor;
    return view->status;
}

static bool weighs_otherwise(nav_view *view, nav_area_costs costs, nav_names forbid)
{
    const double *factors = list_factors(view, costs, forbid);
    for (size_t area = 1; factors && area <= nav_areas_count(view->map->areas); area++)
        if (factors[area] != (view->area_factors ? view->area_factors[area] : 1))
            return true;
    return false;
}

/* Areas are compared by their effect, since a client's JSON library need not keep them in one order. */
const char *nav_view_first_difference(nav_view *view, const nav_filter *own, const nav_filter *given)
{
    if (given->area_costs.count && weighs_otherwise(view, given->area_costs, own->forbid))
        return "area_costs";
    if (given->forbid.count && weighs_otherwise(view, own->area_costs, given->forbid))
        return "forbid";
    for (size_t i = 0; i < given->avoid.count; i++)
        if (given->avoid.count != own->avoid.count || !same_avoided(&given->avoid.items[i], &own->avoid.items[i]))
            return "avoid";
    return given->agent_radius > 0 && given->agent_radius != own->agent_radius ? "agent_radius" : NULL;
}

nav_status nav_view_set_snap_height(nav_view *view, const nav_filter *filter, nav_error *error)
{
    view->snap_height = filter->snap_height > 0 ? filter->snap_height : NAV_SNAP_HEIGHT;
    if (view->snap_height != NAV_SNAP_HEIGHT && (!view->map->kind->snap_aside || view->map->dimensions != 3))
        return NAV_FAIL_AT(error, "snap_height", NAV_UNSUPPORTED, "works on a mesh with heights only");
    return NAV_OK;
}

nav_status nav_view_open(nav_view *view, const nav_map *map, const nav_filter *filter, nav_scratch *scratch,
                         nav_error *error)
{
    static const nav_filter no_filter;
    filter = filter ? filter : &no_filter;
    *view = (nav_view){.map = map, .filter = filter, .scratch = scratch, .least_factor = 1, .min_cost = map->min_cost};
    view->narrowed = filter->avoid.count || filter->agent_radius > 0;
    if (filter->area_costs.count || filter->forbid.count)
        NAV_TRY(weigh_areas(view));
    view->filtered = view->narrowed || view->area_factors;
    view->connected_is_sure = !view->narrowed;
    for (size_t i = 0; i < filter->avoid.count; i++)
        if (filter->avoid.items[i].node && !map->kind->find_node)
            return NAV_FAIL_AT(error, "avoid", NAV_UNSUPPORTED, "a %s has no node ids; avoid a shape", map->kind->noun);
    NAV_TRY(nav_filter_check_shapes(filter, map, error));
    if (filter->agent_radius > 0 && map->spacing == 0)
        return NAV_FAIL_AT(error, "agent_radius", NAV_UNSUPPORTED,
                           "works on grids and voxels only; a world takes an agent_radius of its own");
    NAV_TRY(nav_view_set_snap_height(view, filter, error));
    return map->kind->open_view(view, error);
}

void *nav_view_alloc(nav_view *view, size_t count, size_t size)
{
    void *block = nav_arena_zeroed(&view->scratch->arena, count, size);
    if (!block)
        nav_view_fail(view, NAV_NO_MEMORY);
    return block;
}

typedef struct {
    nav_node node;
    double distance;
    nav_node_test *will_do;
    void *context;
} nearest_so_far;

static double keep_nearest(void *context, nav_node node, double distance)
{
    nearest_so_far *best = context;
    if ((distance < best->distance || (distance == best->distance && node < best->node)) &&
        (!best->will_do || best->will_do(best->context, node))) {
        best->node = node;
        best->distance = distance;
    }
    return best->distance;
}

nav_spot nav_view_nearest_such(nav_view *view, nav_point point, double radius, nav_node_test *will_do, void *context)
{
    nearest_so_far best = {NAV_NO_NODE, radius, will_do, context};
    view->map->kind->visit_near(view, point, radius, keep_nearest, &best);
    if (best.node == NAV_NO_NODE)
        return (nav_spot){NAV_NO_NODE, point};
    const nav_map *map = view->map;
    return (nav_spot){best.node, map->kind->nearest_point ? map->kind->nearest_point(map, best.node, point)
                                                          : nav_map_position(map, best.node)};
}

nav_status nav_view_locate(nav_view *view, const nav_place *place, double snap, nav_spot *spot, nav_error *error)
{
    const nav_map *map = view->map;
    if (place->id) {
        if (!map->kind->find_node)
            return NAV_FAIL(error, NAV_INVALID, "must be a point such as [1,2]: a %s has no node ids", map->kind->noun);
        nav_node node = map->kind->find_node(map, place->id);
        if (node == NAV_NO_NODE)
            return NAV_FAIL(error, NAV_UNKNOWN_ID, "no node has the id \"%s\"", place->id);
        *spot = (nav_spot){map->kind->is_walkable(view, node) ? node : NAV_NO_NODE, nav_map_position(map, node)};
    } else if (map->dimensions == 0) {
        return NAV_FAIL(error, NAV_UNSUPPORTED, "this graph's nodes have no positions; give a node's id");
    } else {
        NAV_TRY(nav_map_check_point(map, place->dimensions, error));
        *spot = map->kind->locate(view, place->point);
    }
    if (spot->node == NAV_NO_NODE && snap > 0 && map->dimensions)
        *spot = nav_view_nearest(view, spot->point, snap);
    if (spot->node == NAV_NO_NODE && snap > 0 && map->kind->snap_aside)
        *spot = map->kind->snap_aside(view, spot->point, snap);
    return view->status;
}
