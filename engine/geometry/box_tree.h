/* A fixed set of rectangles, packed along a Hilbert curve for quick look-up. It is a chunk, and never changes. */
#pragma once

#include "engine/base/chunks.h"
#include "engine/base/order.h"
#include "engine/geometry/rect.h"

typedef struct nav_box_tree nav_box_tree;

/* NULL when memory runs out. */
nav_box_tree *nav_box_tree_create(const nav_rect *rects, size_t count);
/* The index of the rectangle at this place along the curve. */
uint32_t nav_box_tree_in_order(const nav_box_tree *tree, size_t place);

/* Shows `visit` the index of each rectangle within *radius of `near`. It may shrink the radius; below 0 ends it. */
void nav_box_tree_visit(const nav_box_tree *tree, nav_rect near, const double *radius,
                        void (*visit)(void *context, uint32_t index), void *context);

typedef NAV_ARRAY(uint32_t) nav_indices;
/* Replaces `found` with the rectangles that touch `near`, in no set order. */
nav_status nav_box_tree_find(const nav_box_tree *tree, nav_rect near, nav_indices *found);
