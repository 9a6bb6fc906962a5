/* A map as one query sees it: with its own costs, closed areas, places to avoid and body size. One thread at a time. */
#pragma once

#include "engine/geometry/shape.h"
#include "engine/maps/map.h"

typedef struct {
    const char *area;
    double factor;
} nav_area_cost;

/* A node if `node` is set, else a shape. */
typedef struct {
    const char *node;
    nav_shape shape;
} nav_avoided;

typedef struct {
    const nav_area_cost *items;
    size_t count;
} nav_area_costs;

typedef struct {
    const char *const *items;
    size_t count;
} nav_names;

typedef struct {
    const nav_avoided *items;
    size_t count;
} nav_avoid_list;

/* How far above or below a point its floor may lie, unless a query says. */
#define NAV_SNAP_HEIGHT 2.0

/* All zeros filters nothing. */
typedef struct {
    nav_area_costs area_costs;
    nav_names forbid;
    nav_avoid_list avoid;
    double agent_radius;
    double snap_height; /* 0 for NAV_SNAP_HEIGHT */
} nav_filter;

struct nav_view {
    const nav_map *map;
    const nav_filter *filter;
    nav_scratch *scratch;
    const double *area_factors; /* by area, infinite where forbidden; NULL if the filter changes none */
    double least_factor;        /* of those and 1 */
    double min_cost, snap_height;
    bool filtered;          /* the filter changes something on this map */
    bool narrowed;          /* it may close ways */
    bool reweighed;         /* it makes one of the map's areas dearer or cheaper */
    bool one_cost;          /* all the ground that it leaves open costs the same */
    bool connected_is_sure; /* else `connected` may say yes where the filter leaves no way */
    bool backward;
    nav_status status; /* the first failure; from then on the view shows nothing walkable */
    void *state;       /* the kind's own */
};

/* The name of the first member that is set, or NULL. */
const char *nav_filter_first_member(const nav_filter *filter);

nav_status nav_filter_check_shapes(const nav_filter *filter, const nav_map *map, nav_error *error);
/* Takes out the shapes that a view of this map cannot avoid, which are for nav_map_obstruct. Both lists are in the
 * arena. */
nav_status nav_filter_take_shapes(nav_filter *filter, const nav_map *map, nav_arena *arena, nav_shapes *taken,
                                  nav_error *error);

/* The view lives in the scratch's arena and borrows the rest. `filter` may be NULL. */
nav_status nav_view_open(nav_view *view, const nav_map *map, const nav_filter *filter, nav_scratch *scratch,
                         nav_error *error);

/* For a view that shows `own`: the name of the first member that is set in `given` and is not the same, or NULL. */
const char *nav_view_first_difference(nav_view *view, const nav_filter *own, const nav_filter *given);
/* Takes the snap_height of another filter than its own. */
nav_status nav_view_set_snap_height(nav_view *view, const nav_filter *filter, nav_error *error);

/* Finds a place. One that is not walkable is moved to the nearest node within `snap`. */
nav_status nav_view_locate(nav_view *view, const nav_place *place, double snap, nav_spot *spot, nav_error *error);

typedef bool nav_node_test(void *context, nav_node node);

/* Of equally near nodes, the lowest. `will_do` may be NULL. */
nav_spot nav_view_nearest_such(nav_view *view, nav_point point, double radius, nav_node_test *will_do, void *context);

static inline nav_spot nav_view_nearest(nav_view *view, nav_point point, double radius)
{
    return nav_view_nearest_such(view, point, radius, NULL, NULL);
}

static inline void nav_view_fail(nav_view *view, nav_status status)
{
    if (view->status == NAV_OK)
        view->status = status;
}

/* For work inside the view's own functions: false once the view has failed. */
static inline bool nav_view_spend(nav_view *view, size_t effort)
{
    nav_view_fail(view, nav_scratch_spend(view->scratch, effort));
    return view->status == NAV_OK;
}

/* Zeroed, in the scratch's arena. NULL, with the view failed, when memory runs out. */
void *nav_view_alloc(nav_view *view, size_t count, size_t size);

/* Where a kind lists the arcs that it shows. All zeros is empty. */
typedef struct {
    nav_arc *items;
    size_t capacity;
} nav_arc_buffer;

/* False, with the view failed, when memory runs out. What the buffer held is lost. */
static inline bool nav_view_reserve_arcs(nav_view *view, nav_arc_buffer *buffer, size_t count)
{
    if (count <= buffer->capacity && buffer->items)
        return true;
    *buffer = (nav_arc_buffer){nav_arena_alloc(&view->scratch->arena, 2 * count, sizeof(nav_arc)), 2 * count};
    if (!buffer->items)
        nav_view_fail(view, NAV_NO_MEMORY);
    return buffer->items;
}

static inline nav_arcs nav_view_arcs(nav_view *view, nav_node node)
{
    return view->map->kind->arcs(view, node);
}

static inline double nav_view_line_cost(nav_view *view, nav_point from, nav_point to)
{
    nav_hit unused;
    return view->map->kind->line_cost(view, from, to, &unused);
}
