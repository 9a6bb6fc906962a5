/* What this folder's files share, and what they offer the two kinds. map.h describes the functions of a kind. */
#pragma once

#include "engine/maps/tiles/regions.h"
#include "engine/maps/tiles/tile_view.h"

/* What sets a grid's tiles apart from the bricks of a voxel map. */
typedef struct nav_tile_form {
    const nav_map_kind *kind;
    int axes;
    nav_packer *pack;
    nav_region_finder *find_regions;
    nav_crossing_finder *find_crossings;
    /* Adds to `closed` the cells of the tile at `corner` that the view's agent does not fit in. */
    void (*keep_clear)(nav_tile_view *cells, nav_voxel corner, uint64_t *closed);
} nav_tile_form;

/* Refuses a layout that is past the limits, before anything is allocated for it. */
nav_status nav_tile_map_check(const nav_tile_form *form, nav_layout layout, const nav_limits *limits, nav_error *error);
/* Without a source all cells are open at cost 1. The source may add to *areas as it goes. */
nav_status nav_tile_map_create(const nav_tile_form *form, nav_layout layout, nav_tile_source *source, void *context,
                               const nav_areas *const *areas, const nav_limits *limits, nav_map **map,
                               nav_error *error);
/* Makes a canvas open at cost 1 as far as `size`, and blocked beyond. */
void nav_canvas_clear(nav_canvas *canvas, int shift, nav_voxel size);
/* Works out all that follows from the tiles. `base` is the version that it was edited from, or NULL. */
nav_status nav_tile_map_seal(nav_tile_map *map, const nav_tile_map *base);
void nav_tile_map_destroy(nav_map *map);

/* The tile after or, with a `way` of -1, before this one along an axis. False if the map ends there. */
bool nav_tile_beside(const nav_tile_map *map, uint32_t index, int axis, int way, uint32_t *beside);
/* Shares the components of `base`, which may be NULL, if the tiles that differ from it connect as they did. */
nav_status nav_find_components(nav_tile_map *map, const nav_tile_map *base);
bool nav_cells_connected(nav_view *view, nav_node from, nav_node to);
/* Under the view's filter. */
bool nav_find_passage(nav_tile_view *cells, nav_node from, nav_node to);

nav_status nav_tile_view_open(nav_view *view, nav_error *error);
/* As the filter leaves it, but for the agent's size. */
const nav_tile *nav_tile_before_clearance(nav_tile_view *cells, uint32_t index);

/* A blocked cell d cells away begins d - 0.5 away. The margin keeps a radius that just fits from being rounded up. */
static inline int32_t nav_cells_nearer_than(double distance)
{
    return (int32_t)ceil(distance - 0.5 - 1e-9);
}

bool nav_cell_is_walkable(nav_view *view, nav_node node);
nav_node nav_next_cell(nav_view *view, nav_node node);
nav_spot nav_locate_cell(nav_view *view, nav_point point);
void nav_visit_cells_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context);
bool nav_strikes_cells(nav_view *view, nav_point hit, nav_point target);

/* The draft's state is its easels. */
nav_status nav_tile_map_begin_draft(nav_draft *draft);
nav_status nav_set_cells(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_edit_over_cells(nav_draft *draft, const nav_edit *edit, nav_error *error);
nav_status nav_tile_map_seal_draft(nav_draft *draft);
/* Refuses cells that are outside the map, or have the wrong number of coordinates. */
nav_status nav_check_cells(const nav_tile_map *map, nav_cells cells, const char *member, nav_error *error);
void nav_note_changed_cells(nav_draft *draft, nav_voxel low, nav_voxel high);

/* How the shape of an overlay of this type lies to a box: an obstacle grown, and a border as all that is outside it. */
nav_overlap nav_overlap_as(const nav_tile_map *map, const nav_shape *shape, nav_overlay_type type, nav_box box);
/* Sets the bits of the cells of the tile at `corner` that such a shape takes. Returns the work done. */
size_t nav_rasterize(const nav_tile_map *map, const nav_shape *shape, nav_overlay_type type, nav_voxel corner,
                     uint64_t *bitmap);
/* Makes the draft's tiles its ground, and lays the world on them wherever either has changed. */
nav_status nav_lay_world_on_tiles(nav_draft *draft);

#define NAV_MAP_OF_TILES                                                                              \
    .destroy = nav_tile_map_destroy, .next_node = nav_next_cell, .is_walkable = nav_cell_is_walkable, \
    .connected = nav_cells_connected, .locate = nav_locate_cell, .visit_near = nav_visit_cells_near,  \
    .strikes = nav_strikes_cells, .begin_draft = nav_tile_map_begin_draft, .seal = nav_tile_map_seal_draft
#define NAV_APPLY_TO_TILES \
    [NAV_SET_CELLS] = nav_set_cells, NAV_APPLY_OBSTACLES(nav_edit_over_cells), NAV_APPLY_REGIONS(nav_edit_over_cells)
