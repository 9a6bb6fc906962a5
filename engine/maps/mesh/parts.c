/* Which polygons can reach which: the parts that walking joins, and the links between them. */
#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

/* Sorted by the polygon that they start in. */
struct nav_mesh_jumps {
    nav_chunk chunk;
    size_t count;
    nav_jump items[];
};

/* A polygon on the way down a depth-first walk. */
typedef struct {
    nav_node node;
    uint32_t earliest; /* that its subtree has a side towards */
    nav_branch *branch;
    const nav_node *next, *end; /* the neighbours still to try */
} descent;

typedef NAV_ARRAY(descent) descents;

static nav_status enter(nav_mesh *mesh, descents *trail, nav_node node, uint32_t *entered)
{
    const nav_mesh_tile *tile = nav_tile_at(&mesh->tiles, node >> mesh->tile_shift);
    const uint32_t *first = tile->first_neighbour + (node & ((1U << mesh->tile_shift) - 1));
    uint32_t order = ++*entered;
    nav_branch *branch = (nav_branch *)nav_mesh_branch(mesh, node);
    *branch = (nav_branch){order, .part = trail->count ? trail->items[0].branch->order : order};
    descent step = {node, order, branch, tile->neighbours + first[0], tile->neighbours + first[1]};
    return NAV_PUSH(trail, step) ? NAV_OK : NAV_NO_MEMORY;
}

/* Tarjan's test for bridges: a subtree with no side towards anything earlier hangs on the one it was entered by. */
static nav_status walk_part(nav_mesh *mesh, descents *trail, nav_node root, uint32_t *entered, nav_scratch *scratch)
{
    NAV_TRY(enter(mesh, trail, root, entered));
    while (trail->count > 0) {
        descent *here = &trail->items[trail->count - 1];
        nav_node parent = trail->count > 1 ? here[-1].node : NAV_NO_NODE, fresh = NAV_NO_NODE;
        while (here->next < here->end && fresh == NAV_NO_NODE) {
            nav_node beyond = *here->next++;
            uint32_t order = beyond == parent ? UINT32_MAX : nav_mesh_branch(mesh, beyond)->order;
            fresh = order == 0 ? beyond : NAV_NO_NODE;
            here->earliest = order != 0 && order < here->earliest ? order : here->earliest;
        }
        if (fresh != NAV_NO_NODE) {
            NAV_TRY(enter(mesh, trail, fresh, entered));
            continue;
        }
        here->branch->last = *entered;
        here->branch->only_door = here->earliest == here->branch->order ? parent : NAV_NO_NODE;
        if (--trail->count > 0 && here->earliest < here[-1].earliest)
            here[-1].earliest = here->earliest;
        NAV_TRY(nav_scratch_spend(scratch, 4));
    }
    return NAV_OK;
}

nav_status nav_mesh_find_parts(nav_mesh *mesh, nav_scratch *scratch)
{
    size_t tile_count = mesh->tiles.count, count = mesh->map.node_count;
    struct nav_mesh_parts *parts =
        nav_chunk_create(sizeof *parts + tile_count * sizeof(nav_branch *) + count * sizeof(nav_branch));
    if (!parts)
        return NAV_NO_MEMORY;
    mesh->parts = parts;
    parts->count = 0;
    nav_branch *next = memset(parts->by_tile + tile_count, 0, count * sizeof *next);
    for (uint32_t index = 0; index < tile_count; next += nav_tile_at(&mesh->tiles, index++)->count)
        parts->by_tile[index] = next;
    descents trail = {0};
    uint32_t entered = 0;
    nav_status status = NAV_OK;
    for (uint32_t index = 0; index < tile_count; index++)
        for (uint32_t place = 0; status == NAV_OK && place < nav_tile_at(&mesh->tiles, index)->count; place++)
            if (parts->by_tile[index][place].order == 0) {
                status = walk_part(mesh, &trail, index << mesh->tile_shift | place, &entered, scratch);
                parts->count++;
            }
    nav_free(trail.items);
    return status;
}

static uint32_t part_of(const nav_mesh *mesh, nav_node node)
{
    return nav_mesh_branch(mesh, node)->part;
}

static int by_start(const void *left, const void *right)
{
    const nav_jump *a = left, *b = right;
    return a->from_node != b->from_node ? nav_compare_nodes(a, b)
                                        : (a->link->order > b->link->order) - (a->link->order < b->link->order);
}

/* A link is out of use while an obstacle covers one of its ends. */
static void add_jumps(nav_mesh *mesh, nav_view *view, const nav_overlay *link, struct nav_mesh_jumps *jumps)
{
    nav_spot from = nav_mesh_locate(view, link->shape.points[0]), to = nav_mesh_locate(view, link->shape.points[1]);
    if (!link->enabled || from.node == NAV_NO_NODE || to.node == NAV_NO_NODE)
        return;
    double length = nav_distance(from.point, to.point), cost = isnan(link->cost) ? length : link->cost;
    jumps->items[jumps->count++] = (nav_jump){from.node, to.node, from.point, to.point, cost, link};
    if (!link->directed)
        jumps->items[jumps->count++] = (nav_jump){to.node, from.node, to.point, from.point, cost, link};
    if (length > 0)
        mesh->map.min_cost = nav_min(mesh->map.min_cost, cost / length);
}

nav_status nav_mesh_find_jumps(nav_mesh *mesh, nav_scratch *scratch)
{
    nav_overlay_list links = {0};
    nav_view view = {.map = &mesh->map, .scratch = scratch, .snap_height = NAV_SNAP_HEIGHT};
    nav_status status = nav_world_list(&mesh->map.world, NAV_LINK, &links);
    struct nav_mesh_jumps *jumps = NULL;
    if (status == NAV_OK && links.count > 0 &&
        !(jumps = nav_chunk_create(sizeof *jumps + 2 * links.count * sizeof(nav_jump))))
        status = NAV_NO_MEMORY;
    if (jumps) {
        jumps->count = 0;
        for (size_t i = 0; i < links.count; i++)
            add_jumps(mesh, &view, links.items[i], jumps);
        qsort(jumps->items, jumps->count, sizeof(nav_jump), by_start);
        mesh->jumps = jumps;
    }
    nav_free(links.items);
    return status == NAV_OK ? view.status : status;
}

nav_jumps nav_mesh_jumps(const nav_mesh *mesh)
{
    return mesh->jumps ? (nav_jumps){mesh->jumps->items, mesh->jumps->count} : (nav_jumps){NULL, 0};
}

nav_jumps nav_mesh_jumps_from(const nav_mesh *mesh, nav_node node)
{
    const struct nav_mesh_jumps *all = mesh->jumps;
    const nav_jump *found = all ? bsearch(&node, all->items, all->count, sizeof(nav_jump), nav_compare_nodes) : NULL;
    if (!found)
        return (nav_jumps){NULL, 0};
    const nav_jump *end = found;
    while (found > all->items && found[-1].from_node == node)
        found--;
    while (end < all->items + all->count && end->from_node == node)
        end++;
    return (nav_jumps){found, (size_t)(end - found)};
}

static bool is_reached(nav_view *view, uint32_t part, bool reach_it)
{
    nav_mark *mark = nav_marks_touch(&view->scratch->marks, part);
    if (!mark)
        nav_view_fail(view, NAV_NO_MEMORY);
    bool reached = mark && nav_mark_closed(mark);
    if (mark && reach_it)
        nav_mark_set_closed(mark, true);
    return reached;
}

bool nav_mesh_connected(nav_view *view, nav_node from, nav_node to)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    uint32_t goal = part_of(mesh, to);
    if (part_of(mesh, from) == goal || !mesh->jumps)
        return part_of(mesh, from) == goal;
    nav_view_fail(view, nav_marks_reset(&view->scratch->marks, (uint32_t)mesh->map.node_count + 1));
    if (view->status == NAV_OK)
        is_reached(view, part_of(mesh, from), true);
    for (bool grew = true; grew && nav_view_spend(view, mesh->jumps->count) && !is_reached(view, goal, false);) {
        grew = false;
        for (const nav_jump *jump = mesh->jumps->items; jump < mesh->jumps->items + mesh->jumps->count; jump++)
            grew |= is_reached(view, part_of(mesh, jump->from_node), false) &&
                    !is_reached(view, part_of(mesh, jump->to_node), true);
    }
    return view->status == NAV_OK && is_reached(view, goal, false);
}
