/* Finds the chunks of an array by id: a hash table with linear probing, in chunks so that an edit copies one. */
#pragma once

#include "engine/base/chunks.h"
#include "engine/base/marks.h"

typedef struct {
    nav_chunks *table;
    const nav_chunks *items;
    size_t id_offset; /* of the text in each item */
} nav_ids;

/* The item's index, or NAV_NO_NODE. It changes nothing. */
uint32_t nav_ids_find(nav_ids ids, const char *id);
/* Enters the last item. */
nav_status nav_ids_add(nav_ids ids);
/* Forgets an item, and gives its index to the last one. Call it before the items change. */
nav_status nav_ids_remove(nav_ids ids, uint32_t index);
