#include "engine/geometry/box_tree.h"

#include <stdlib.h>
#include <string.h>

enum { FANOUT = 8, MOST_LEVELS = 12, CURVE_BITS = 15 };

/* The rectangles come first, then each level of their parents. After those come the rectangles' own indices. */
struct nav_box_tree {
    nav_chunk chunk;
    int top_level;
    size_t starts[MOST_LEVELS + 1];
    nav_rect rects[];
};

static uint32_t *indices_of(const nav_box_tree *tree)
{
    return (uint32_t *)(tree->rects + tree->starts[tree->top_level + 1]);
}

static uint32_t along_curve(uint32_t x, uint32_t y)
{
    uint32_t place = 0;
    for (int bit = CURVE_BITS - 1; bit >= 0; bit--) {
        uint32_t east = x >> bit & 1, north = y >> bit & 1;
        place = place << 2 | ((3 * east) ^ north);
        uint32_t swapped = (x ^ y) & (north - 1), flipped = -(east & ~north);
        x ^= swapped ^ flipped;
        y ^= swapped ^ flipped;
    }
    return place;
}

static void sort_along_curve(const nav_rect *rects, size_t count, uint64_t *keys)
{
    nav_rect all = nav_rect_empty();
    for (size_t i = 0; i < count; i++)
        all = nav_rect_union(all, rects[i]);
    double last = (1 << CURVE_BITS) - 1,
           scale = last / nav_max(nav_max(all.right - all.left, all.top - all.bottom), 1e-300);
    for (size_t i = 0; i < count; i++) {
        double x = ((rects[i].left + rects[i].right) / 2 - all.left) * scale,
               y = ((rects[i].bottom + rects[i].top) / 2 - all.bottom) * scale;
        keys[i] = (uint64_t)along_curve((uint32_t)nav_clamp(x, 0, last), (uint32_t)nav_clamp(y, 0, last)) << 32 | i;
    }
    qsort(keys, count, sizeof *keys, nav_compare_keys);
}

nav_box_tree *nav_box_tree_create(const nav_rect *rects, size_t count)
{
    size_t starts[MOST_LEVELS + 1] = {0, count};
    int top = 0;
    for (size_t width = count; width > FANOUT; top++) {
        width = (width + FANOUT - 1) / FANOUT;
        starts[top + 2] = starts[top + 1] + width;
    }
    uint64_t *keys = nav_alloc(count, sizeof *keys);
    nav_box_tree *tree =
        keys ? nav_chunk_create(sizeof *tree + starts[top + 1] * sizeof(nav_rect) + count * sizeof(uint32_t)) : NULL;
    if (tree) {
        tree->top_level = top;
        memcpy(tree->starts, starts, sizeof starts);
        sort_along_curve(rects, count, keys);
        for (size_t i = 0; i < count; i++) {
            indices_of(tree)[i] = (uint32_t)keys[i];
            tree->rects[i] = rects[(uint32_t)keys[i]];
        }
        for (int level = 0; level < top; level++) {
            for (size_t i = 0; i < starts[level + 1] - starts[level]; i++) {
                nav_rect *parent = &tree->rects[starts[level + 1] + i / FANOUT];
                *parent = nav_rect_union(i % FANOUT ? *parent : nav_rect_empty(), tree->rects[starts[level] + i]);
            }
        }
    }
    nav_free(keys);
    return tree;
}

uint32_t nav_box_tree_in_order(const nav_box_tree *tree, size_t place)
{
    return indices_of(tree)[place];
}

typedef struct {
    const nav_box_tree *tree;
    nav_rect near;
    const double *radius;
    void (*visit)(void *context, uint32_t index);
    void *context;
} sweep;

/* The nearest first, so that the radius shrinks early. */
static void visit_family(const sweep *around, int level, size_t first)
{
    const nav_box_tree *tree = around->tree;
    nav_rect reach = nav_rect_grown(around->near, *around->radius);
    struct {
        double gap;
        size_t place;
    } found[FANOUT];
    size_t count = 0;
    for (size_t place = first; place < first + FANOUT && tree->starts[level] + place < tree->starts[level + 1];
         place++) {
        const nav_rect *rect = &tree->rects[tree->starts[level] + place];
        if (!nav_rects_touch(*rect, reach))
            continue;
        double gap = *around->radius > 0 ? nav_rect_gap(*rect, around->near) : 0;
        size_t at = count++;
        for (; at > 0 && found[at - 1].gap > gap; at--)
            found[at] = found[at - 1];
        found[at].gap = gap;
        found[at].place = place;
    }
    for (size_t i = 0; i < count && found[i].gap <= *around->radius; i++) {
        if (level > 0)
            visit_family(around, level - 1, found[i].place * FANOUT);
        else
            around->visit(around->context, indices_of(tree)[found[i].place]);
    }
}

void nav_box_tree_visit(const nav_box_tree *tree, nav_rect near, const double *radius,
                        void (*visit)(void *context, uint32_t index), void *context)
{
    visit_family(&(sweep){tree, near, radius, visit, context}, tree->top_level, 0);
}

typedef struct {
    nav_indices *found;
    double radius;
} listing;

static void add_index(void *context, uint32_t index)
{
    listing *list = context;
    if (!NAV_PUSH(list->found, index))
        list->radius = -1;
}

nav_status nav_box_tree_find(const nav_box_tree *tree, nav_rect near, nav_indices *found)
{
    listing list = {found, 0};
    found->count = 0;
    nav_box_tree_visit(tree, near, &list.radius, add_index, &list);
    return list.radius < 0 ? NAV_NO_MEMORY : NAV_OK;
}
