/*
 * Ground as convex polygons, in tiles: a navigation mesh, or the squares of a quadtree. A node is a polygon; its number
 * is its tile's, then its place in the tile.
 *
 * Polygons are drawn in the plan: x and y along the ground, and z at 0. On a 3D mesh each is a tilted plane over that,
 * and floors overlap in the plan, so only a walk from polygon to polygon says what joins what. Spots, links and all
 * points that pass through nav_map_kind are as a client gives them; nav_mesh_plan and nav_mesh_lift go between.
 *
 * Each tile exists in three stages, so that an edit redoes one tile and relinks its neighbours: the ground as it was
 * given, that ground cut by the world's obstacles and regions, and the cut polygons linked to those around them.
 */
#pragma once

#include "engine/geometry/regions.h"
#include "engine/maps/edit.h"
#include "engine/maps/view.h"

enum {
    NAV_CORNER_REFLEX = 1,   /* a wall turns away here, so a path may bend round it */
    NAV_CORNER_MIXED = 2,    /* different terrains meet here */
    NAV_CORNER_STRAIGHT = 4, /* a wall goes straight on */
    NAV_CORNER_WINDING = 8,  /* reflex, with ground all round it or more, as at the foot of a ramp */
    NAV_CORNER_TURNING = NAV_CORNER_REFLEX | NAV_CORNER_MIXED,
};

/* Heights that differ by less are one floor's, with no step between. */
#define NAV_SAME_HEIGHT 0.001

/* The most polygons that are walked through, round one corner. */
enum { NAV_LARGEST_FAN = 1 << 12 };

/* A side of a polygon, from `at` to the next side's; counter-clockwise. Each neighbour is beyond one side only. */
typedef struct {
    nav_point at;
    nav_node beyond; /* NAV_NO_NODE for a wall, and in a tile that is not linked */
    uint32_t corner;
    float inward_x, inward_y; /* at a reflex corner: the unit vector into the middle of the obstacle */
    float spread;             /* and the least that the sine of half the obstacle's angle can be */
} nav_side;

typedef struct {
    const nav_side *sides;
    uint32_t count;
    nav_area area;
    double cost;
    nav_point centre; /* with its height in z */
    nav_rect bounds;
    double rise_x, rise_y; /* of its height, for a unit along each axis */
    double climb;          /* sides that meet in the plan join across a step that both their polygons can climb */
} nav_polygon;

enum { NAV_POLYGONS_PER_GROUP = 8 };

/* A chunk. The groups' bounds follow the polygons, then the sides, then the neighbours. */
typedef struct {
    nav_chunk chunk;
    uint32_t count;
    nav_rect bounds;
    const nav_rect *group_bounds; /* of each run of polygons, which lie near one another */
    /* What lies beyond the sides, packed so that a walk over the whole mesh stays in cache. A polygon's neighbours
     * run from its entry in `first_neighbour` to the next entry. */
    const uint32_t *first_neighbour;
    const nav_node *neighbours;
    nav_polygon polygons[];
} nav_mesh_tile;

/* One way of a link whose ends are both on the ground. */
typedef struct {
    nav_node from_node, to_node;
    nav_point from, to; /* as a client gives them */
    double cost;
    const nav_overlay *link;
} nav_jump;

typedef struct {
    const nav_jump *items;
    size_t count;
} nav_jumps;

/* A polygon's place in a depth-first walk over the mesh. Its subtree has the numbers from `order` to `last`. */
typedef struct {
    uint32_t order, last;
    uint32_t part;      /* from 0; equal for polygons that walking joins */
    nav_node only_door; /* the one neighbour that the subtree has outside itself, or NAV_NO_NODE if it has more */
} nav_branch;

/* A chunk. The branches follow the pointers to them. */
struct nav_mesh_parts {
    nav_chunk chunk;
    size_t count;
    const nav_branch *by_tile[];
};

typedef struct {
    nav_map map;
    nav_up up;
    size_t degenerate_faces; /* that it was given, and dropped */
    double cell_size;        /* a quadtree's smallest leaf */
    double noise;            /* points that are nearer than this are one */
    double least_cost;       /* of the ground; a link can bring the map's min_cost below it */
    int tile_shift;
    size_t crowd; /* the most obstacles and regions that a tile had when the tiles were laid out */
    const nav_box_tree *tile_tree;
    nav_chunks ground, cut, tiles;
    const struct nav_mesh_parts *parts;
    const struct nav_mesh_jumps *jumps;
} nav_mesh;

extern const nav_map_kind nav_mesh_kind, nav_quadtree_kind;

/* With no ground yet: a world with a border gives it some. A `cell_size` above 0 makes it a quadtree. */
nav_status nav_mesh_create_blank(double cell_size, nav_map **map);
/* A mesh of the draft's world, which shares with `old` (or NULL) all that the draft has not touched. */
nav_status nav_mesh_follow_world(const nav_mesh *old, const nav_draft *draft, const nav_mesh **mesh);

/* NULL if the map is of another kind. */
static inline const nav_mesh *nav_mesh_of(const nav_map *map)
{
    return map->kind == &nav_mesh_kind || map->kind == &nav_quadtree_kind ? (const nav_mesh *)map : NULL;
}

static inline const nav_polygon *nav_mesh_polygon(const nav_mesh *mesh, nav_node node)
{
    const nav_mesh_tile *tile = nav_chunks_get(&mesh->tiles, node >> mesh->tile_shift);
    return &tile->polygons[node & ((1U << mesh->tile_shift) - 1)];
}

static inline nav_point nav_mesh_turn(const nav_mesh *mesh, nav_point point)
{
    return nav_turn_up(mesh->up, point);
}

static inline nav_point nav_mesh_plan(const nav_mesh *mesh, nav_point point)
{
    return nav_flat(nav_mesh_turn(mesh, point));
}

static inline double nav_polygon_height(const nav_polygon *polygon, nav_point at)
{
    nav_point centre = polygon->centre;
    return centre.z + polygon->rise_x * (at.x - centre.x) + polygon->rise_y * (at.y - centre.y);
}

/* A point of the plan on a polygon's plane, as a client gives it. */
static inline nav_point nav_mesh_lift(const nav_mesh *mesh, const nav_polygon *polygon, nav_point at)
{
    return mesh->up == NAV_FLAT ? at : nav_mesh_turn(mesh, (nav_point){at.x, at.y, nav_polygon_height(polygon, at)});
}

static inline nav_rect nav_mesh_extent(const nav_mesh *mesh)
{
    return nav_rect_between(nav_mesh_turn(mesh, mesh->map.bounds.low), nav_mesh_turn(mesh, mesh->map.bounds.high));
}

static inline const nav_branch *nav_mesh_branch(const nav_mesh *mesh, nav_node node)
{
    return &mesh->parts->by_tile[node >> mesh->tile_shift][node & ((1U << mesh->tile_shift) - 1)];
}

static inline uint32_t nav_side_before(const nav_polygon *polygon, uint32_t side)
{
    return (side > 0 ? side : polygon->count) - 1;
}

static inline uint32_t nav_side_after(const nav_polygon *polygon, uint32_t side)
{
    return side + 1 < polygon->count ? side + 1 : 0;
}

/* The polygon's count if they are no neighbours. */
static inline uint32_t nav_side_towards(const nav_polygon *polygon, nav_node neighbour)
{
    uint32_t side = 0;
    while (side < polygon->count && polygon->sides[side].beyond != neighbour)
        side++;
    return side;
}

/* Infinite where the view forbids it. */
static inline double nav_polygon_cost(const nav_view *view, const nav_polygon *polygon)
{
    return view->area_factors ? polygon->cost * view->area_factors[polygon->area] : polygon->cost;
}

static inline bool nav_mesh_is_open(const nav_view *view, nav_node node)
{
    return node != NAV_NO_NODE &&
           (!view->narrowed || nav_polygon_cost(view, nav_mesh_polygon((const nav_mesh *)view->map, node)) < INFINITY);
}

nav_jumps nav_mesh_jumps(const nav_mesh *mesh);
/* The links that start in a polygon. */
nav_jumps nav_mesh_jumps_from(const nav_mesh *mesh, nav_node node);
/* In the plan. */
nav_point nav_polygon_nearest(const nav_polygon *polygon, nav_point point);
/* As visit_near, with the point and the distances in the plan. */
void nav_mesh_visit_plan(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);
/* Replaces `fan` with the open polygons that hold the spot's point, and can be reached there from its own. */
nav_status nav_mesh_fan(nav_view *view, nav_spot spot, nav_nodes *fan);
/* Replaces `ring` with the polygon's corners, as a client gives points. */
nav_status nav_polygon_ring(const nav_mesh *mesh, const nav_polygon *polygon, nav_point_list *ring);

/* A point on the ground, and the cost of the straight leg that ends there. */
typedef struct {
    nav_spot spot;
    double cost;
} nav_footing;

typedef struct {
    const nav_footing *items;
    size_t count;
} nav_trail;

/*
 * On a 3D mesh, the ground under a line that is straight in the plan: its ends, and each change of slope between. It is
 * valid until the view's next line, and empty if this one is not clear. `from` need not have its node.
 */
nav_trail nav_mesh_trail(nav_view *view, nav_spot from, nav_point to, nav_hit *hit);

/* The arc that a polygon search takes for a link, by way of the two centres. */
double nav_jump_arc_cost(const nav_view *view, const nav_jump *jump);
