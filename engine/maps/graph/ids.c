/* From ids to nodes: a hash table with linear probing, in chunks, so that an edit copies one of them. */
#include "engine/maps/graph/internal.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SLOTS_PER_CHUNK = 256 };

typedef struct {
    nav_chunk chunk;
    nav_node slots[SLOTS_PER_CHUNK];
} slot_chunk;

static uint32_t slot_mask(const nav_graph *graph)
{
    return graph->ids.count * SLOTS_PER_CHUNK - 1;
}

static uint32_t home_of(const nav_graph *graph, const char *id)
{
    /* Seeded by an address, which differs from run to run, so that nobody can prepare ids that collide. */
    return (uint32_t)XXH3_64bits_withSeed(id, strlen(id), (uintptr_t)&nav_graph_kind) & slot_mask(graph);
}

static nav_node read_slot(const nav_graph *graph, uint32_t slot)
{
    return ((const slot_chunk *)nav_chunks_get(&graph->ids, slot / SLOTS_PER_CHUNK))->slots[slot % SLOTS_PER_CHUNK];
}

static nav_status write_slot(nav_graph *graph, uint32_t slot, nav_node node)
{
    slot_chunk *chunk = nav_chunks_edit(&graph->ids, slot / SLOTS_PER_CHUNK, sizeof *chunk);
    if (!chunk)
        return NAV_NO_MEMORY;
    chunk->slots[slot % SLOTS_PER_CHUNK] = node;
    return NAV_OK;
}

/* The slot that holds the id, or the empty one where it would go. */
static uint32_t slot_of(const nav_graph *graph, const char *id)
{
    for (uint32_t slot = home_of(graph, id);; slot = (slot + 1) & slot_mask(graph)) {
        nav_node node = read_slot(graph, slot);
        if (node == NAV_NO_NODE || strcmp(nav_graph_at(graph, node)->id, id) == 0)
            return slot;
    }
}

nav_node nav_graph_find(const nav_map *map, const char *id)
{
    const nav_graph *graph = (const nav_graph *)map;
    return graph->ids.count ? read_slot(graph, slot_of(graph, id)) : NAV_NO_NODE;
}

nav_status nav_graph_require(const nav_graph *graph, const char *id, const char *member, nav_node *node,
                             nav_error *error)
{
    *node = nav_graph_find(&graph->map, id);
    return *node == NAV_NO_NODE ? NAV_FAIL_AT(error, member, NAV_UNKNOWN_ID, "no node has the id \"%s\"", id) : NAV_OK;
}

static nav_status double_and_empty(nav_graph *graph)
{
    uint32_t count = graph->ids.count ? 2 * graph->ids.count : 1;
    nav_chunks_finish(&graph->ids);
    NAV_TRY(nav_chunks_resize(&graph->ids, count));
    for (uint32_t i = 0; i < count; i++) {
        slot_chunk *chunk = nav_chunk_create(sizeof *chunk);
        if (!chunk)
            return NAV_NO_MEMORY;
        memset(chunk->slots, 0xFF, sizeof chunk->slots);
        NAV_TRY(nav_chunks_set(&graph->ids, i, chunk));
    }
    return NAV_OK;
}

nav_status nav_graph_ids_add(nav_graph *graph)
{
    nav_node node = graph->nodes.count - 1;
    if (graph->nodes.count > graph->ids.count * (SLOTS_PER_CHUNK / 2)) {
        NAV_TRY(double_and_empty(graph));
        node = 0;
    }
    for (; node < graph->nodes.count; node++)
        NAV_TRY(write_slot(graph, slot_of(graph, nav_graph_at(graph, node)->id), node));
    return NAV_OK;
}

nav_status nav_graph_ids_remove(nav_graph *graph, nav_node node)
{
    uint32_t mask = slot_mask(graph), hole = slot_of(graph, nav_graph_at(graph, node)->id);
    /* Later entries of the run move back, or the hole would hide them. */
    for (uint32_t slot = (hole + 1) & mask; read_slot(graph, slot) != NAV_NO_NODE; slot = (slot + 1) & mask) {
        nav_node other = read_slot(graph, slot);
        if (((slot - home_of(graph, nav_graph_at(graph, other)->id)) & mask) >= ((slot - hole) & mask)) {
            NAV_TRY(write_slot(graph, hole, other));
            hole = slot;
        }
    }
    NAV_TRY(write_slot(graph, hole, NAV_NO_NODE));
    nav_node last = graph->nodes.count - 1;
    return node == last ? NAV_OK : write_slot(graph, slot_of(graph, nav_graph_at(graph, last)->id), node);
}
