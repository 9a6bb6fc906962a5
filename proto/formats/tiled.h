/* What the files of the Tiled reader share. */
#pragma once

#include "engine/maps/grid/grid.h"
#include "proto/formats/internal.h"

typedef struct {
    nav_decoding in;
    nav_scratch *scratch;
    json_t *tilesets;
    nav_point tile_size; /* in pixels */
    bool isometric;
    nav_layout layout;
    bool *blocked;     /* by row, then column; NULL while the map is being measured */
    json_t *obstacles; /* as a world lists them; NULL until there is one */
} nav_tiled;

/* The bits above these flip and turn a tile. */
enum { NAV_TILED_GID_MASK = 0x0FFFFFFF };

/* The `count` tile numbers in the "data" of a layer, or of one of its chunks. The caller frees them, even on failure.
 */
nav_status nav_tiled_decode(const nav_tiled *map, json_t *layer, json_t *data, size_t count, uint32_t **gids);
/* NULL if the tile is in none. */
json_t *nav_tiled_tileset(const nav_tiled *map, uint32_t gid);
/* Adds a layer's objects, moved by `offset` pixels, to the obstacles. */
nav_status nav_tiled_add_objects(nav_tiled *map, json_t *layer, nav_point offset);

/* 0 if it is absent, as Tiled leaves out what is at its default; NaN if it is no number. */
static inline double nav_tiled_number(json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    return !value || json_is_number(value) ? json_number_value(value) : NAN;
}

/* Empty if it is absent. */
static inline const char *nav_tiled_text(json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}
