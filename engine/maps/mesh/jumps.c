/* Links as a search takes them, and which parts of the mesh they connect. */
#include <stdlib.h>

#include "engine/maps/mesh/internal.h"

/* A chunk. After the jumps, which are sorted by the polygon that they start in, come their crossings. */
struct nav_mesh_jumps {
    nav_chunk chunk;
    size_t count;
    nav_jump items[];
};

/* For each jump, the part that it starts in and then the one that it ends in; sorted. */
static uint64_t *crossings_of(const struct nav_mesh_jumps *jumps)
{
    return (uint64_t *)(jumps->items + jumps->count);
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
        !(jumps = nav_chunk_create(sizeof *jumps + 2 * links.count * (sizeof(nav_jump) + sizeof(uint64_t)))))
        status = NAV_NO_MEMORY;
    if (jumps) {
        jumps->count = 0;
        for (size_t i = 0; i < links.count; i++)
            add_jumps(mesh, &view, links.items[i], jumps);
        qsort(jumps->items, jumps->count, sizeof(nav_jump), by_start);
        for (size_t i = 0; i < jumps->count; i++)
            crossings_of(jumps)[i] =
                (uint64_t)part_of(mesh, jumps->items[i].from_node) << 32 | part_of(mesh, jumps->items[i].to_node);
        qsort(crossings_of(jumps), jumps->count, sizeof(uint64_t), nav_compare_keys);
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

/* Leaves in the view the parts that can be reached from one, since a query asks that of many polygons in a row. */
static void spread_from(nav_view *view, uint32_t start)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    nav_mesh_view *state = view->state;
    size_t count = mesh->jumps->count;
    if (!state->reached) {
        state->reached = nav_view_alloc(view, mesh->parts->count, sizeof *state->reached);
        state->reached_parts = nav_view_alloc(view, count + 1, sizeof *state->reached_parts);
    }
    if (!nav_view_spend(view, count))
        return;
    while (state->reached_count > 0)
        state->reached[state->reached_parts[--state->reached_count]] = false;
    state->reached[state->reached_parts[state->reached_count++] = start] = true;

    const uint64_t *crossings = crossings_of(mesh->jumps);
    for (size_t next = 0; next < state->reached_count; next++) {
        uint64_t part = state->reached_parts[next];
        for (size_t i = nav_first_key_from(crossings, count, part << 32); i < count && crossings[i] >> 32 == part; i++)
            if (!state->reached[(uint32_t)crossings[i]])
                state->reached[state->reached_parts[state->reached_count++] = (uint32_t)crossings[i]] = true;
    }
}

bool nav_mesh_connected(nav_view *view, nav_node from, nav_node to)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    const nav_mesh_view *state = view->state;
    uint32_t start = part_of(mesh, from), goal = part_of(mesh, to);
    if (start == goal || !mesh->jumps)
        return start == goal;
    if (state->reached_count == 0 || state->reached_parts[0] != start)
        spread_from(view, start);
    return view->status == NAV_OK && state->reached[goal];
}
