/* Edits make a new version that shares all they did not touch. The old version is never changed. */
#pragma once

#include "engine/maps/map.h"

typedef enum { NAV_UNSET, NAV_NO, NAV_YES } nav_choice;
typedef enum { NAV_LINK_NOTHING, NAV_LINK_BY_SIGHT } nav_linking;

typedef struct {
    int32_t x, y;
} nav_cell;

typedef struct {
    const nav_cell *items;
    size_t count;
    const int32_t *z; /* of each, if they are voxels; else NULL */
} nav_cells;

/* The nodes that an edit has placed by itself. */
typedef struct {
    size_t count;
    char ids[2][NAV_LONGEST_NAME + 1];
} nav_placed;

/* Each op reads its own members. One that is not given is NULL, NAV_UNSET, NaN or empty. */
struct nav_edit {
    nav_edit_op op;
    const char *id, *from, *to;
    nav_place position;
    nav_cells cells, rect, between;
    double cost;
    const char *area; /* "" for none */
    nav_choice enabled, blocked;
    bool directed;
    nav_linking link; /* of a new node */
    bool generated;
    nav_shape shape;
    nav_place ends[2]; /* of a link */
    nav_choice one_way;
    bool bridge;
    nav_places bridge_points;
    nav_placed *placed; /* filled in by a bridge; may be NULL */
};

typedef struct {
    const nav_edit *items;
    size_t count;
} nav_edits;

/* A version in the making, for the kinds' own use. */
struct nav_draft {
    const nav_map *base; /* NULL for a new map */
    nav_map *map;
    const nav_limits *limits;
    nav_scratch *scratch;
    nav_box changed;
    struct {
        nav_rect *items;
        size_t count;
    } touched;       /* where the world has changed */
    bool everywhere; /* it is another world altogether */
    nav_error *error;
    void *state; /* the kind's own, in the scratch's arena */
};

/* By nav_edit_op, ending in NULL. */
extern const char *const nav_edit_op_names[];

nav_edit nav_edit_defaults(nav_edit_op op);

/* Applies all the edits or none. `changed` holds all that they touched, and is empty on a map without positions. */
nav_status nav_map_edit(const nav_map *base, nav_edits edits, const nav_limits *limits, nav_scratch *scratch,
                        nav_map **edited, nav_box *changed, nav_error *error);

/* Replaces *map, unless it fails, with a version that has this world and then these edits of it. */
nav_status nav_map_lay_world(nav_map **map, const nav_world *world, nav_edits edits, const nav_limits *limits,
                             nav_scratch *scratch, nav_error *error);
/* A passing version with these shapes as obstacles too. */
nav_status nav_map_obstruct(const nav_map *base, nav_shapes shapes, const nav_limits *limits, nav_scratch *scratch,
                            nav_map **obstructed, nav_error *error);

/* Widens draft->changed by an overlay that comes or goes. */
typedef void nav_change_noter(nav_draft *draft, const nav_overlay *overlay);

/* For a kind's `apply` of the ops on obstacles, regions and links. */
nav_status nav_edit_world(nav_draft *draft, const nav_edit *edit, nav_change_noter *note, nav_error *error);
#define NAV_APPLY_OBSTACLES(apply) \
    [NAV_ADD_OBSTACLE] = (apply), [NAV_SET_OBSTACLE] = (apply), [NAV_REMOVE_OBSTACLE] = (apply)
#define NAV_APPLY_REGIONS(apply) [NAV_ADD_REGION] = (apply), [NAV_SET_REGION] = (apply), [NAV_REMOVE_REGION] = (apply)
