/* What the mesh's files share. map.h describes the functions of the kind. */
#pragma once

#include "engine/maps/mesh/faces.h"

/* In the ground of a mesh that came with its own polygons. */
enum { NAV_POLYGONS_PER_TILE = 64 };

/* The plane of a polygon, and its climb. All zeros is flat. */
typedef struct {
    nav_point through; /* with the height in z */
    double rise_x, rise_y, climb;
} nav_slope;

static inline nav_slope nav_polygon_slope(const nav_polygon *polygon)
{
    return (nav_slope){polygon->centre, polygon->rise_x, polygon->rise_y, polygon->climb};
}

static inline double nav_slope_height(const nav_slope *slope, nav_point at)
{
    return slope->through.z + slope->rise_x * (at.x - slope->through.x) + slope->rise_y * (at.y - slope->through.y);
}

typedef struct {
    size_t first, count; /* among the sides */
    double cost;
    nav_area area;
    nav_slope slope;
} nav_piece;

/* Convex polygons on their way into a tile. All zeros is empty. */
typedef struct {
    NAV_ARRAY(nav_side) sides;
    NAV_ARRAY(nav_piece) faces;
    nav_slope slope; /* of those that are closed from now on */
    size_t begun;    /* the sides from here on are the next polygon's */
} nav_pieces;

void nav_pieces_clear(nav_pieces *pieces);
void nav_pieces_finish(nav_pieces *pieces);
nav_status nav_pieces_add_side(nav_pieces *pieces, nav_point at, nav_node beyond);
nav_status nav_pieces_close(nav_pieces *pieces, double cost, nav_area area);
/* A convex ring of either winding. */
nav_status nav_pieces_add_ring(nav_pieces *pieces, const nav_point *ring, size_t count, double cost, nav_area area);
nav_status nav_pieces_add_rect(nav_pieces *pieces, nav_rect rect, double cost, nav_area area);
/* In the plan. */
nav_point nav_sides_centre(const nav_side *sides, size_t count);
bool nav_triangle_is_sliver(const nav_point *triangle, double noise);
/* Triangulates the region, drops the slivers, and merges the rest into convex polygons. */
nav_status nav_pieces_add_region(nav_pieces *pieces, nav_workshop *shop, const nav_region *region, double noise,
                                 double cost, nav_area area);
/* Makes the pieces tile `index`, and clears them. Only a linked tile has lists of neighbours. */
nav_status nav_pieces_pack(nav_pieces *pieces, bool linked, nav_chunks *tiles, uint32_t index);

static inline const nav_mesh_tile *nav_tile_at(const nav_chunks *tiles, uint32_t index)
{
    return nav_chunks_get(tiles, index);
}

void nav_mesh_set_up(nav_mesh *mesh, nav_up up);
double nav_noise_within(nav_rect bounds);
/* Half the width that is given to an obstacle that has none: more than the rounding of answers. */
static inline double nav_mesh_thinnest(const nav_mesh *mesh)
{
    return nav_max(2e-6, 16 * mesh->noise);
}

/* Lays out the ground tiles of a world with a border, smaller where it is crowded. */
nav_status nav_mesh_lay_ground(nav_mesh *mesh, nav_draft *draft);
/* Adds a ground tile's polygons as these obstacles and regions leave them. */
nav_status nav_mesh_carve(const nav_mesh *mesh, const nav_mesh_tile *ground, const nav_overlay_list *overlays,
                          nav_pieces *pieces, nav_draft *draft);
/* Refuses a cell size that would give too many leaves, or ones too small to tell apart. */
nav_status nav_quadtree_check(const nav_mesh *mesh, const nav_limits *limits, nav_error *error);
/* How many of the smallest leaves span the bounds. */
double nav_quadtree_cells(const nav_mesh *mesh);
nav_status nav_quadtree_subdivide(const nav_mesh *mesh, const nav_mesh_tile *ground, const nav_overlay_list *overlays,
                                  nav_pieces *pieces, nav_draft *draft);
/* Makes the linked tiles from the cut ones. A polygon that is clear of its tile's `due` keeps the sides that it had. */
nav_status nav_mesh_link(nav_mesh *mesh, const nav_rect *due, nav_scratch *scratch);
/* In a tile that the draft has just linked, as it has all around it. */
void nav_mesh_mark_corners(nav_mesh *mesh, uint32_t index);

nav_status nav_mesh_edit_overlay(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_mesh_edit_link(nav_draft *draft, const nav_edit *edit, nav_error *error);
/* Makes all that follows from the ground and the world, where the draft has touched it. */
nav_status nav_mesh_seal(nav_draft *draft);
/* For a new mesh whose ground tiles are there. It releases the mesh if it fails. */
nav_status nav_mesh_seal_new(nav_mesh *mesh, const nav_limits *limits, nav_scratch *scratch, nav_map **map,
                             nav_error *error);

nav_status nav_mesh_find_parts(nav_mesh *mesh, nav_scratch *scratch);
nav_status nav_mesh_find_jumps(nav_mesh *mesh, nav_scratch *scratch);
bool nav_mesh_connected(nav_view *view, nav_node from, nav_node to);

/* The nearest floor within `reach` in the plan, and the view's snap_height. A step aside counts `weight` times. */
nav_spot nav_mesh_find_floor(nav_view *view, nav_point point, double reach, double weight);
nav_point nav_mesh_nearest_point(const nav_map *map, nav_node node, nav_point point);
nav_spot nav_mesh_locate(nav_view *view, nav_point point);
nav_spot nav_mesh_snap_aside(nav_view *view, nav_point point, double snap);
void nav_mesh_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);
double nav_mesh_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit);
bool nav_mesh_can_walk(nav_view *view, nav_point from, nav_point to);
bool nav_mesh_strikes(nav_view *view, nav_point hit, nav_point target);
double nav_mesh_clearance(nav_view *view, nav_point point, double within);

typedef struct {
    nav_node node;
    uint32_t entered_from; /* another stretch; itself at the start */
    double enter, leave;   /* shares of the way */
    double entered_at;     /* on a 3D mesh: where the line can first step into it */
    uint32_t trodden;      /* if it is on the floors that the line takes: its place among them, from 1 at the end */
} nav_stretch;

/* A view's state. Its lists are in the scratch's arena, and are reused. */
typedef struct {
    nav_arc_buffer arcs;
    nav_stretch *stretches;
    size_t stretch_capacity;
    nav_footing *footings;
    size_t footing_capacity;
    bool *reached; /* by part: over links, from the first of these */
    uint32_t *reached_parts;
    size_t reached_count;
} nav_mesh_view;

void nav_mesh_save(const nav_map *map, nav_sink *sink);
nav_status nav_mesh_load(nav_source *source, nav_map **map);
