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

/* A bit for each of a family that touches the rectangle. Which do is too erratic to branch on. */
static inline unsigned touching(const nav_box_tree *tree, int level, size_t first, nav_rect near)
{
    const nav_rect *family = &tree->rects[tree->starts[level] + first];
    size_t left = tree->starts[level + 1] - tree->starts[level] - first;
    unsigned bits = 0;
    for (size_t i = 0; i < FANOUT && i < left; i++)
        bits |= (unsigned)nav_rects_touch(family[i], near) << i;
    return bits;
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
    unsigned bits = touching(tree, level, first, nav_rect_grown(around->near, *around->radius));
    struct {
        double gap;
        size_t place;
    } found[FANOUT];
    size_t count = 0;
    for (; bits; bits &= bits - 1) {
        size_t place = first + (size_t)__builtin_ctz(bits);
        double gap = *around->radius > 0 ? nav_rect_gap(tree->rects[tree->starts[level] + place], around->near) : 0;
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

static bool find_in_family(const nav_box_tree *tree, const nav_rect *near, int level, size_t first, nav_indices *found)
{
    if (level == 0 && !NAV_RESERVE(found, found->count + FANOUT))
        return false;
    for (unsigned bits = touching(tree, level, first, *near); bits; bits &= bits - 1) {
        size_t place = first + (size_t)__builtin_ctz(bits);
        if (level == 0)
            found->items[found->count++] = indices_of(tree)[place];
        else if (!find_in_family(tree, near, level - 1, place * FANOUT, found))
            return false;
    }
    return true;
}

nav_status nav_box_tree_find(const nav_box_tree *tree, nav_rect near, nav_indices *found)
{
    found->count = 0;
    return find_in_family(tree, &near, tree->top_level, 0, found) ? NAV_OK : NAV_NO_MEMORY;
}
