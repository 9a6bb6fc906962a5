/* Tiles are spread on canvases while a PATCH works on them, and packed once at its end. */
#pragma once

#include "engine/maps/edit.h"
#include "engine/maps/tiles/tile.h"

typedef struct nav_easels nav_easels;

/* In the scratch's arena. NULL when memory runs out. */
nav_easels *nav_easels_create(nav_chunks *tiles, nav_packer *pack, nav_scratch *scratch);
/* The canvas is good until the next call. */
nav_status nav_easels_canvas(nav_easels *easels, uint32_t index, nav_canvas **canvas);
nav_status nav_easels_pack_all(nav_easels *easels);

/* One set_cells edit at work. */
typedef struct {
    nav_easels *easels;
    const nav_edit *edit;
    nav_area area;
    const nav_tile *before, *after; /* the last tile that was covered whole, so that plain ground stays one tile */
} nav_brush;

/* Checks the edit against a map of `size` cells. draft->state is its easels. Finish the brush if this succeeds. */
nav_status nav_brush_init(nav_brush *brush, nav_draft *draft, const nav_edit *edit, const int32_t size[3],
                          nav_error *error);
void nav_brush_finish(nav_brush *brush);
/* Paints cells of a tile that follow each other within one word. */
nav_status nav_brush_stroke(nav_brush *brush, nav_node first, unsigned count);
nav_status nav_brush_cover(nav_brush *brush, uint32_t index);
/* Sorts the nodes, so that each tile is unpacked once however they are scattered. */
nav_status nav_brush_dot(nav_brush *brush, nav_node *nodes, size_t count);

/* Refuses cells that are outside a map of `size` cells, or have the wrong number of coordinates. */
nav_status nav_check_cells(const nav_map *map, const int32_t size[3], nav_cells cells, const char *member,
                           nav_error *error);
