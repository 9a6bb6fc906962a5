/*
 * What lies over a map's own ground: obstacles, regions and links, and the border and agent's size of the world that
 * it was cut from. Each kind of map works them into its tiles, and does so again where they change.
 */
#pragma once

#include "engine/geometry/box_tree.h"
#include "engine/geometry/shape.h"
#include "engine/maps/areas.h"

/* Stored by number. */
typedef enum { NAV_OBSTACLE, NAV_REGION, NAV_LINK, NAV_BORDER } nav_overlay_type;

/* A chunk. A link's shape is the segment from its start to its end. */
typedef struct {
    nav_chunk chunk;
    nav_overlay_type type;
    bool enabled, directed;
    nav_area area;
    double cost;    /* of a link, NaN for its length */
    uint64_t order; /* of two regions the later wins */
    nav_shape shape;
    char key[]; /* a letter for the type, then the id */
} nav_overlay;

/* All zeros is a world with nothing in it. */
typedef struct {
    nav_chunks items, ids;
    const nav_overlay *border; /* NULL if the map was not made from a world */
    double agent_radius;
    uint64_t next_order;
    size_t bytes;
} nav_world;

static inline const char *nav_overlay_id(const nav_overlay *overlay)
{
    return overlay->key + 1;
}

static inline const nav_overlay *nav_world_item(const nav_world *world, uint32_t index)
{
    return nav_chunks_get(&world->items, index);
}

static inline bool nav_world_is_empty(const nav_world *world)
{
    return world->items.count == 0 && !world->border && world->agent_radius == 0;
}

/* Finish the copy whatever happens. */
nav_status nav_world_copy(nav_world *copy, const nav_world *source);
void nav_world_finish(nav_world *world);
/* Call before the world is shared. */
void nav_world_seal(nav_world *world);

/* NULL if there is none. */
const nav_overlay *nav_world_find(const nav_world *world, nav_overlay_type type, const char *id);
/* Adds a copy of `model` under the id, or replaces the one that is there and keeps its place in the order. */
nav_status nav_world_put(nav_world *world, const nav_overlay *model, const char *id);
nav_status nav_world_remove(nav_world *world, const nav_overlay *overlay);

/* The bounds of its shape, and of an obstacle's as it grows in the ground plane. */
nav_box nav_overlay_box(const nav_world *world, const nav_overlay *overlay);
/* All the ground that it can affect. */
nav_rect nav_overlay_reach(const nav_world *world, const nav_overlay *overlay);

typedef NAV_ARRAY(const nav_overlay *) nav_overlay_list;

/* Every overlay of a type, switched off or not, in their order. The caller frees the list. */
nav_status nav_world_list(const nav_world *world, nav_overlay_type type, nav_overlay_list *list);

/* Finds the enabled obstacles and regions that reach a place. It builds an index once it has been asked a few times. */
typedef struct {
    const nav_world *world;
    size_t asked;
    nav_box_tree *tree;
    nav_indices indices;
    nav_overlay_list found; /* in their order */
} nav_overlay_finder;

nav_status nav_finder_find(nav_overlay_finder *finder, nav_rect near);
void nav_finder_finish(nav_overlay_finder *finder);

void nav_world_save(const nav_world *world, nav_sink *sink);
nav_status nav_world_load(nav_world *world, nav_source *source);
