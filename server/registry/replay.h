/* Makes maps from stored versions. */
#pragma once

#include "engine/maps/map.h"
#include "server/store/shared.h"

typedef struct {
    const nav_map *map;
    size_t inherited_debt, debt; /* see nav_entry */
} nav_replayed;

/* `parent` may be empty for a snapshot. `changed` is set by edits only. It resets the scratch. */
nav_status nav_replay(const nav_record *record, const nav_replayed *parent, nav_scratch *scratch, nav_replayed *made,
                      nav_box *changed, nav_error *error);
/* Moves `state` along versions of which each is the parent of the next. `changed` is NULL, or has room for each. */
nav_status nav_replay_line(const nav_stored *rows, size_t count, nav_scratch *scratch, nav_replayed *state,
                           nav_box *changed, nav_error *error);
/* Says where the store is damaged, unless the failure is for want of memory or time. */
nav_status nav_blame_record(const nav_record *record, nav_status status, nav_error *error);

/* A damaged store is no fault of the request that came upon it. */
static inline nav_status nav_blame_store(nav_status status)
{
    return status == NAV_MALFORMED ? NAV_STORE_UNAVAILABLE : status;
}

/* The debt of storing an edit that took this long, and the debt that a snapshot of the map is worth. */
size_t nav_edit_debt(size_t body_size, double seconds);
size_t nav_debt_allowed(const nav_map *map);
