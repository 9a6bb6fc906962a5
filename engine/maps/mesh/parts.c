/* The parts of a mesh that walking joins, and the dead ends in them. */
#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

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
    *branch = (nav_branch){order, .part = (uint32_t)mesh->parts->count};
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
