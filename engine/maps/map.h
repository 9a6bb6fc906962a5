/*
 * One version of a map, and the interface that each kind of map fills in.
 *
 * A version never changes once it is sealed, so any thread that holds a reference may read it without a lock.
 * Searches read it through a view (view.h); edits make a new version (edit.h).
 */
#pragma once

#include "engine/base/limits.h"
#include "engine/base/scratch.h"
#include "engine/geometry/point.h"
#include "engine/maps/world.h"

typedef struct nav_map nav_map;
typedef struct nav_view nav_view;
typedef struct nav_draft nav_draft;
typedef struct nav_edit nav_edit;

/* Where a client says something is: a node's id, or a point of 2 or 3 coordinates. All zeros is "not given". */
typedef struct {
    const char *id;
    nav_point point;
    int dimensions;
} nav_place;

typedef struct {
    const nav_place *items;
    size_t count;
} nav_places;

/* A place found on the map. If it is not walkable, `node` is NAV_NO_NODE and `point` is where it was asked for. */
typedef struct {
    nav_node node;
    nav_point point;
} nav_spot;

typedef struct {
    double cost;
    nav_node to;
    nav_area area;
    uint16_t flags; /* the kind's own */
} nav_arc;

typedef struct {
    const nav_arc *items;
    size_t count;
} nav_arcs;

typedef struct {
    nav_point point, normal;
} nav_hit;

/* From the shortest to the longest. */
typedef enum { NAV_METRIC_NONE, NAV_METRIC_EUCLIDEAN, NAV_METRIC_OCTILE, NAV_METRIC_MANHATTAN } nav_metric;

/* Is shown a node and its distance, and returns how far to go on looking. */
typedef double nav_visitor(void *context, nav_node node, double distance);

typedef enum {
    NAV_ADD_NODE,
    NAV_SET_NODE,
    NAV_REMOVE_NODE,
    NAV_ADD_EDGE,
    NAV_SET_EDGE,
    NAV_REMOVE_EDGE,
    NAV_SET_CELLS,
    NAV_SET_WALL,
    /* Add, set and remove, for each nav_overlay_type in its order. */
    NAV_ADD_OBSTACLE,
    NAV_SET_OBSTACLE,
    NAV_REMOVE_OBSTACLE,
    NAV_ADD_REGION,
    NAV_SET_REGION,
    NAV_REMOVE_REGION,
    NAV_ADD_LINK,
    NAV_SET_LINK,
    NAV_REMOVE_LINK,
    NAV_EDIT_OP_COUNT
} nav_edit_op;

/* Functions that take a view and return no status report failure in view->status. */
typedef struct {
    const char *name;
    const char *noun;       /* for messages */
    bool reshapes_to_avoid; /* a view cannot avoid shapes: nav_map_obstruct makes a version with them as obstacles */
    bool takes_solids;      /* in place of shapes in the ground plane */

    void (*destroy)(nav_map *map);
    nav_point (*position)(const nav_map *map, nav_node node);
    /* The same with the ground plane in x and y, as shapes are drawn, and the height in z. */
    nav_point (*ground_position)(const nav_map *map, nav_node node);
    /* Where nodes are stretches of ground: the point of one that is nearest to a given point. Else NULL. */
    nav_point (*nearest_point)(const nav_map *map, nav_node node, nav_point point);
    /* NULL if nodes have no ids. */
    const char *(*node_id)(const nav_map *map, nav_node node);
    nav_node (*find_node)(const nav_map *map, const char *id);

    /* Prepares view->state for view->filter, or refuses the filter. */
    nav_status (*open_view)(nav_view *view, nav_error *error);
    /* The first walkable node from `node` on, or NAV_NO_NODE. */
    nav_node (*next_node)(nav_view *view, nav_node node);
    bool (*is_walkable)(nav_view *view, nav_node node);
    /* The open arcs out of a walkable node (into it, if view->backward), valid until the next call. */
    nav_arcs (*arcs)(nav_view *view, nav_node node);
    /* Whether there is a way between two walkable nodes; see connected_is_sure. May reset the scratch's marks. */
    bool (*connected)(nav_view *view, nav_node from, nav_node to);

    /* The walkable spot that a point stands for, with no snapping. */
    nav_spot (*locate)(nav_view *view, nav_point point);
    /* Where there are floors: the nearest spot within `snap` along the ground, and the snap_height. Else NULL. */
    nav_spot (*snap_aside)(nav_view *view, nav_point point, double snap);
    /* Shows the visitor every walkable node within the radius, which it may shrink, in no set order. */
    void (*visit_near)(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);
    /* The cost of a straight line; infinite, with `hit` filled in, if it is not clear. NULL without sight. */
    double (*line_cost)(nav_view *view, nav_point from, nav_point to, nav_hit *hit);
    /*
     * Whether one who is at `from`, on the way to the waypoint `to`, can go on, though both have been rounded. NULL if
     * line_cost can tell, because paths keep clear of corners.
     */
    bool (*can_walk)(nav_view *view, nav_point from, nav_point to);
    /* With sight: whether a ray that was stopped at `hit` struck the very obstacle that holds `target`. */
    bool (*strikes)(nav_view *view, nav_point hit, nav_point target);
    /* On a flat map: the distance to the nearest wall, up to `within`; 0 off the ground. NULL where nothing drives. */
    double (*clearance)(nav_view *view, nav_point point, double within);

    /* Sets draft->map to a copy of draft->base that shares all its chunks. */
    nav_status (*begin_draft)(nav_draft *draft);
    nav_status (*apply[NAV_EDIT_OP_COUNT])(nav_draft *draft, const nav_edit *edit, nav_error *error);
    nav_status (*seal)(nav_draft *draft);

    void (*save)(const nav_map *map, nav_sink *sink);
    nav_status (*load)(nav_source *source, nav_map **map);
} nav_map_kind;

/* The first member of each kind's own struct. */
struct nav_map {
    const nav_map_kind *kind;
    nav_refs refs;
    int dimensions;      /* 2 or 3; 0 if nodes have no positions */
    uint32_t node_limit; /* every node is below this; not every number below it is a node */
    size_t node_count;   /* walkable nodes */
    size_t bytes;
    nav_box bounds;
    double spacing;    /* between the nodes of a lattice, whose paths list only their turns; else 0 */
    nav_metric metric; /* no route is shorter than this says */
    double min_cost;   /* no route costs less per unit of the metric */
    double max_cost;   /* of a unit of its ground; 0 on a graph */
    const nav_areas *areas;
    nav_world world;
};

void nav_map_init(nav_map *map, const nav_map_kind *kind);
/* Copies the common members into the header of a new version, which is to be released whatever happens. */
nav_status nav_map_init_copy(nav_map *copy, const nav_map *source);
nav_map *nav_map_retain(const nav_map *map);
void nav_map_release(const nav_map *map);

nav_status nav_map_check_point(const nav_map *map, int dimensions, nav_error *error);
/* Refuses a solid where shapes lie in a plane and the other way round, and heights where there are none. */
nav_status nav_map_check_shape(const nav_map *map, const nav_shape *shape, nav_error *error);

/* The whole of a map as bytes, in the format of docs/storage.md. Equal maps give equal bytes. */
nav_status nav_map_save(const nav_map *map, nav_sink *sink);
nav_status nav_map_load(nav_source *source, nav_map **map);

static inline bool nav_place_given(const nav_place *place)
{
    return place->id || place->dimensions;
}

static inline nav_point nav_map_position(const nav_map *map, nav_node node)
{
    return map->kind->position(map, node);
}
