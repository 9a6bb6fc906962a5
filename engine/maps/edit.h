/* Edits make a new version that shares all they did not touch. The old version is never changed. */
#pragma once

#include "engine/maps/map.h"

typedef enum { NAV_UNSET, NAV_NO, NAV_YES } nav_choice;

typedef struct {
    int32_t x, y;
} nav_cell;

typedef struct {
    const nav_cell *items;
    size_t count;
} nav_cells;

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
    void *state; /* the kind's own, in the scratch's arena */
};

/* By nav_edit_op, ending in NULL. */
extern const char *const nav_edit_op_names[];

nav_edit nav_edit_defaults(nav_edit_op op);

/* Applies all the edits or none. `changed` holds all that they touched, and is empty on a map without positions. */
nav_status nav_map_edit(const nav_map *base, nav_edits edits, const nav_limits *limits, nav_scratch *scratch,
                        nav_map **edited, nav_box *changed, nav_error *error);
