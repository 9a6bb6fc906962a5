/*
 * What a search knows of each node. Pages are handed out on first touch and outdated by a stamp, so a search costs
 * what it visits, whatever the size of the map. All zeros is an empty set. One thread at a time.
 */
#pragma once

#include "engine/base/memory.h"

#include <math.h>
#include <stdint.h>

typedef uint32_t nav_node;
#define NAV_NO_NODE UINT32_MAX

/* For qsort and bsearch, over nodes or structs that begin with one. */
static inline int nav_compare_nodes(const void *a, const void *b)
{
    return (*(const nav_node *)a > *(const nav_node *)b) - (*(const nav_node *)a < *(const nav_node *)b);
}

enum { NAV_MARK_SHIFT = 10, NAV_MARKS_PER_PAGE = 1 << NAV_MARK_SHIFT };

/* A fresh mark has an infinite cost, no parent, and is not closed. */
typedef struct {
    double cost;
    nav_node parent;
    uint32_t stamp; /* the lowest bit says "closed" */
} nav_mark;

typedef struct {
    nav_mark *marks;
    uint32_t place;
} nav_mark_page;

typedef struct {
    NAV_ARRAY(nav_mark *) directory;
    NAV_ARRAY(nav_mark_page) pages;
    size_t pages_in_use;
    uint32_t stamp;
} nav_marks;

/* Forgets every mark, and makes room for nodes below `node_limit`. */
nav_status nav_marks_reset(nav_marks *marks, uint32_t node_limit);
void nav_marks_finish(nav_marks *marks);
nav_mark *nav_marks_add_page(nav_marks *marks, uint32_t place);

/* Where a node's mark lies, though it may still be an earlier search's. NULL when memory runs out. */
static inline nav_mark *nav_marks_place(nav_marks *marks, nav_node node)
{
    nav_mark *page = marks->directory.items[node >> NAV_MARK_SHIFT];
    if (!page)
        page = nav_marks_add_page(marks, node >> NAV_MARK_SHIFT);
    return page ? &page[node % NAV_MARKS_PER_PAGE] : NULL;
}

static inline bool nav_mark_outdated(const nav_marks *marks, const nav_mark *mark)
{
    return mark->stamp < marks->stamp;
}

/* NULL when memory runs out. A mark stays at its address until the next reset. */
static inline nav_mark *nav_marks_touch(nav_marks *marks, nav_node node)
{
    nav_mark *mark = nav_marks_place(marks, node);
    if (mark && nav_mark_outdated(marks, mark))
        *mark = (nav_mark){INFINITY, NAV_NO_NODE, marks->stamp};
    return mark;
}

/* For a node that has been touched. */
static inline nav_mark *nav_marks_at(const nav_marks *marks, nav_node node)
{
    return &marks->directory.items[node >> NAV_MARK_SHIFT][node % NAV_MARKS_PER_PAGE];
}

static inline bool nav_mark_closed(const nav_mark *mark)
{
    return mark->stamp & 1;
}

static inline void nav_mark_set_closed(nav_mark *mark, bool closed)
{
    mark->stamp = (mark->stamp & ~1U) | closed;
}
