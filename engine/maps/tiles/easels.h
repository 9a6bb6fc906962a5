/* Tiles are spread on canvases while a PATCH works on them, and packed once at its end. */
#pragma once

#include "engine/base/scratch.h"
#include "engine/maps/tiles/tile.h"

typedef struct nav_easels nav_easels;

/* In the scratch's arena. NULL when memory runs out. */
nav_easels *nav_easels_create(nav_chunks *tiles, nav_packer *pack, nav_scratch *scratch);
/* The canvas is good until the next call. */
nav_status nav_easels_canvas(nav_easels *easels, uint32_t index, nav_canvas **canvas);
/* Brings one tile, or all, up to date with its canvas. */
nav_status nav_easels_pack(nav_easels *easels, uint32_t index);
nav_status nav_easels_pack_all(nav_easels *easels);
