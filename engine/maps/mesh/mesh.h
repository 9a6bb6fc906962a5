/*
 * Flat ground as convex polygons, in tiles: a navigation mesh, or the squares of a quadtree. A node is a polygon; its
 * number is its tile's, then its place in the tile.
 *
 * Each tile exists in three stages, so that an edit redoes one tile and relinks its neighbours: the ground as it was
 * given, that ground cut by the world's obstacles and regions, and the cut polygons linked to those around them.
 */
#pragma once

#include "engine/maps/edit.h"
#include "engine/maps/view.h"

enum {
    NAV_CORNER_REFLEX = 1,   /* a wall turns away here, so a path may bend round it */
    NAV_CORNER_MIXED = 2,    /* different terrains meet here */
    NAV_CORNER_STRAIGHT = 4, /* a wall goes straight on */
    NAV_CORNER_TURNING = NAV_CORNER_REFLEX | NAV_CORNER_MIXED,
};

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
    nav_point centre;
    nav_rect bounds;
} nav_polygon;

/* A chunk. The sides follow the polygons, and the neighbours follow the sides. */
typedef struct {
    nav_chunk chunk;
    uint32_t count;
    nav_rect bounds;
    /* What lies beyond the sides, packed so that a walk over the whole mesh stays in cache. A polygon's neighbours
     * run from its entry in `first_neighbour` to the next entry. */
    const uint32_t *first_neighbour;
    const nav_node *neighbours;
    nav_polygon polygons[];
} nav_mesh_tile;

/* One way of a link whose ends are both on the ground. */
typedef struct {
    nav_node from_node, to_node;
    nav_point from, to;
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
    uint32_t part;      /* equal for polygons that walking joins */
    nav_node only_door; /* the one neighbour that the subtree has outside itself, or NAV_NO_NODE if it has more */
} nav_branch;

/* A chunk. The branches follow the pointers to them. */
struct nav_mesh_parts {
    nav_chunk chunk;
    const nav_branch *by_tile[];
};

typedef struct {
    nav_map map;
    double cell_size;             /* a quadtree's smallest leaf */
    double noise;                 /* points that are nearer than this are one */
    double least_cost, most_cost; /* of the ground */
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

/* Whether all that the view leaves open has one cost. */
bool nav_mesh_has_one_cost(const nav_view *view);
nav_jumps nav_mesh_jumps(const nav_mesh *mesh);
/* The links that start in a polygon. */
nav_jumps nav_mesh_jumps_from(const nav_mesh *mesh, nav_node node);
/* Replaces `fan` with the open polygons that hold the spot's point, and can be reached there from its own. */
nav_status nav_mesh_fan(nav_view *view, nav_spot spot, nav_nodes *fan);
/* The arc that a polygon search takes for a link, by way of the two centres. */
double nav_jump_arc_cost(const nav_view *view, const nav_jump *jump);
