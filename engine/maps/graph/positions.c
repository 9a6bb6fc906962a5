/* Finds a graph's nodes by position: a k-d tree that versions share, and a short list of the nodes that it lacks. */
#include "engine/maps/graph/internal.h"

#include <stdlib.h>

enum { LEAF = 8, SMALL_GRAPH = 32 };

typedef struct {
    double at[3];
    nav_node node;
    int axis; /* that it divides its range on */
} tree_entry;

/* The middle entry of a range is its root. */
struct nav_graph_tree {
    nav_chunk chunk;
    size_t count;
    tree_entry entries[];
};

/* Sorted. The tree's entries for these nodes do not count. */
struct nav_graph_strays {
    nav_chunk chunk;
    size_t count;
    nav_node nodes[];
};

static int widest_axis(const tree_entry *entries, size_t count)
{
    nav_box box = nav_box_empty();
    for (size_t i = 0; i < count; i++)
        nav_box_include(&box, (nav_point){entries[i].at[0], entries[i].at[1], entries[i].at[2]});
    nav_point size = nav_minus(box.high, box.low);
    return size.z > nav_max(size.x, size.y) ? 2 : size.y > size.x;
}

/* Quickselect. The pivots are scattered so that no order of input makes it slow. */
static void put_median_in_middle(tree_entry *entries, size_t count, int axis)
{
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2;
    for (uint64_t scatter = count; low < high;) {
        scatter = scatter * 6364136223846793005 + 1;
        double pivot = entries[low + (ptrdiff_t)(scatter >> 33) % (high - low + 1)].at[axis];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (entries[left].at[axis] < pivot)
                left++;
            while (entries[right].at[axis] > pivot)
                right--;
            if (left <= right) {
                tree_entry swapped = entries[left];
                entries[left++] = entries[right];
                entries[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = left > middle ? right : high;
    }
}

static void arrange(tree_entry *entries, size_t count)
{
    if (count <= LEAF)
        return;
    int axis = widest_axis(entries, count);
    put_median_in_middle(entries, count, axis);
    entries[count / 2].axis = axis;
    arrange(entries, count / 2);
    arrange(entries + count / 2 + 1, count - count / 2 - 1);
}

static nav_status build_tree(nav_graph *graph)
{
    struct nav_graph_tree *tree = nav_chunk_create(sizeof *tree + graph->nodes.count * sizeof(tree_entry));
    if (!tree)
        return NAV_NO_MEMORY;
    tree->count = graph->nodes.count;
    for (nav_node node = 0; node < tree->count; node++) {
        nav_point at = nav_graph_at(graph, node)->position;
        tree->entries[node] = (tree_entry){{at.x, at.y, at.z}, node, 0};
    }
    arrange(tree->entries, tree->count);
    graph->tree = tree;
    return NAV_OK;
}

static nav_node next_moved(const nav_graph *graph, const nav_graph *base, nav_node node)
{
    for (; (node = nav_chunks_next_difference(&base->nodes, &graph->nodes, node)) < graph->nodes.count; node++)
        if (node >= base->nodes.count ||
            !nav_same_point(nav_graph_at(graph, node)->position, nav_graph_at(base, node)->position))
            return node;
    return NAV_NO_NODE;
}

nav_status nav_graph_index_positions(nav_graph *graph, const nav_graph *base)
{
    if (graph->map.dimensions == 0 || graph->nodes.count <= SMALL_GRAPH)
        return NAV_OK;
    if (!base || !base->tree)
        return build_tree(graph);
    size_t old_count = base->strays ? base->strays->count : 0, most = old_count;
    size_t allowed = SMALL_GRAPH + (size_t)sqrt(graph->nodes.count);
    for (nav_node node = next_moved(graph, base, 0); node != NAV_NO_NODE; node = next_moved(graph, base, node + 1))
        if (++most > allowed)
            return build_tree(graph);
    graph->tree = nav_chunk_retain(base->tree);
    if (most == old_count) {
        graph->strays = nav_chunk_retain(base->strays);
        return NAV_OK;
    }
    struct nav_graph_strays *strays = nav_chunk_create(sizeof *strays + most * sizeof(nav_node));
    if (!strays)
        return NAV_NO_MEMORY;
    strays->count = 0;
    size_t old = 0;
    for (nav_node moved = next_moved(graph, base, 0); moved != NAV_NO_NODE || old < old_count;) {
        nav_node kept = old < old_count ? base->strays->nodes[old] : NAV_NO_NODE;
        strays->nodes[strays->count++] = kept < moved ? kept : moved;
        old += kept <= moved;
        if (moved <= kept)
            moved = next_moved(graph, base, moved + 1);
    }
    graph->strays = strays;
    return NAV_OK;
}

typedef struct {
    nav_view *view;
    const nav_graph *graph;
    nav_point point;
    double radius;
    nav_visitor *visit;
    void *context;
} sweep;

static void visit_node(sweep *around, nav_node node)
{
    if (node >= around->graph->nodes.count)
        return;
    double distance = nav_distance(nav_graph_at(around->graph, node)->position, around->point);
    if (distance <= around->radius && nav_graph_is_walkable(around->view, node))
        around->radius = around->visit(around->context, node, distance);
}

static bool is_stray(const struct nav_graph_strays *strays, nav_node node)
{
    return strays && bsearch(&node, strays->nodes, strays->count, sizeof node, nav_compare_nodes);
}

static void visit_entry(sweep *around, const tree_entry *entry)
{
    if (nav_distance((nav_point){entry->at[0], entry->at[1], entry->at[2]}, around->point) <= around->radius &&
        !is_stray(around->graph->strays, entry->node))
        visit_node(around, entry->node);
}

static void visit_range(sweep *around, const tree_entry *entries, size_t count)
{
    if (!nav_view_spend(around->view, LEAF))
        return;
    if (count <= LEAF) {
        for (size_t i = 0; i < count; i++)
            visit_entry(around, &entries[i]);
        return;
    }
    const tree_entry *root = &entries[count / 2];
    const double point[3] = {around->point.x, around->point.y, around->point.z};
    double beyond = point[root->axis] - root->at[root->axis];
    const tree_entry *halves[2] = {entries, root + 1};
    const size_t counts[2] = {count / 2, count - count / 2 - 1};
    visit_range(around, halves[beyond > 0], counts[beyond > 0]);
    if (fabs(beyond) <= around->radius) {
        visit_entry(around, root);
        visit_range(around, halves[beyond <= 0], counts[beyond <= 0]);
    }
}

void nav_graph_visit_near(nav_view *view, nav_point point, double radius, nav_visitor *visit, void *context)
{
    const nav_graph *graph = (const nav_graph *)view->map;
    sweep around = {view, graph, point, radius, visit, context};
    if (graph->tree)
        visit_range(&around, graph->tree->entries, graph->tree->count);
    for (nav_node node = 0; !graph->tree && node < graph->nodes.count; node++)
        visit_node(&around, node);
    for (size_t i = 0; graph->strays && i < graph->strays->count; i++)
        visit_node(&around, graph->strays->nodes[i]);
}
