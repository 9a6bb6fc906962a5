/* The nodes that navd places in a world: at the obstacles' corners, or along the middle of the open ground. */
#include "engine/geometry/regions.h"
#include "engine/maps/graph/internal.h"
#include "engine/maps/graph/roadmap.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    char text[16];
} generated_id;

/* From the place, so that a node that an edit leaves where it was keeps its id. Stored edits name these: keep the rule.
 */
static generated_id id_at(nav_point at)
{
    const double place[2] = {round(at.x * 1e7) + 0.0, round(at.y * 1e7) + 0.0};
    generated_id id;
    snprintf(id.text, sizeof id.text, "@%014" PRIx64, XXH3_64bits(place, sizeof place) >> 8);
    return id;
}

/* A hair's breadth off each corner, so that there is no doubt which side of a thin wall the node is on. */
static nav_status list_corners(nav_view *ground, nav_point_list *places)
{
    const nav_mesh *mesh = (const nav_mesh *)ground->map;
    const nav_map_kind *kind = mesh->map.kind;
    double standoff = 1e-7 + 8 * mesh->noise;
    for (nav_node node = kind->next_node(ground, 0); node != NAV_NO_NODE; node = kind->next_node(ground, node + 1)) {
        const nav_polygon *polygon = nav_mesh_polygon(mesh, node);
        for (const nav_side *side = polygon->sides; side < polygon->sides + polygon->count; side++) {
            nav_point at = {side->at.x - standoff * side->inward_x, side->at.y - standoff * side->inward_y, 0};
            if (side->corner & NAV_CORNER_REFLEX && side->beyond == NAV_NO_NODE && !NAV_PUSH(places, at))
                return NAV_NO_MEMORY;
        }
    }
    return NAV_OK;
}

typedef struct {
    generated_id id;
    nav_point at;
} newcomer;

/* Rounded as the ids are. */
static int from_west_to_east(const void *left, const void *right)
{
    nav_point a = ((const newcomer *)left)->at, b = ((const newcomer *)right)->at;
    double across = round(a.x * 1e7) - round(b.x * 1e7),
           order = across != 0 ? across : round(a.y * 1e7) - round(b.y * 1e7);
    return (order > 0) - (order < 0);
}

/*
 * Leaves a generated node at each place and nowhere else. New ones are sorted, since the order of the places
 * depends on how the ground is cut, which differs between a map and its snapshot, and would settle ties differently.
 */
static nav_status place_nodes(nav_draft *draft, const nav_point_list *places)
{
    nav_graph *graph = (nav_graph *)draft->map;
    bool *wanted = nav_arena_zeroed(&draft->scratch->arena, graph->nodes.count + places->count, sizeof *wanted);
    newcomer *fresh = nav_arena_alloc(&draft->scratch->arena, places->count, sizeof *fresh);
    if (!wanted || !fresh)
        return NAV_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < places->count; i++) {
        generated_id id = id_at(places->items[i]);
        nav_node node = nav_graph_find(&graph->map, id.text);
        if (node == NAV_NO_NODE)
            fresh[count++] = (newcomer){id, places->items[i]};
        else
            wanted[node] = true;
        NAV_TRY(nav_scratch_spend(draft->scratch, 16));
    }
    qsort(fresh, count, sizeof *fresh, from_west_to_east);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && from_west_to_east(&fresh[i - 1], &fresh[i]) == 0)
            continue;
        wanted[graph->nodes.count] = true;
        nav_edit node = {.id = fresh[i].id.text, .position = {NULL, fresh[i].at, 2}, .generated = true};
        NAV_TRY(nav_graph_add_node(draft, &node, draft->error));
        NAV_TRY(nav_scratch_spend(draft->scratch, 16));
    }
    for (nav_node node = graph->nodes.count; node-- > 0;)
        if (!wanted[node] && nav_graph_at(graph, node)->generated)
            NAV_TRY(nav_graph_drop_node(draft, node));
    return NAV_OK;
}

/* `ends` holds the two ends of each road. */
static nav_status lay_roads(nav_draft *draft, const nav_point_list *ends)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    uint64_t *arcs = nav_arena_alloc(&draft->scratch->arena, ends->count, sizeof *arcs);
    uint32_t *heads = nav_arena_alloc(&draft->scratch->arena, ends->count, sizeof *heads);
    if (!arcs || !heads)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < ends->count; i++)
        heads[i] = nav_graph_find(&graph->map, id_at(ends->items[i]).text);
    for (size_t i = 0; i < ends->count; i++)
        arcs[i] = (uint64_t)heads[i] << 32 | heads[i ^ 1];
    qsort(arcs, ends->count, sizeof *arcs, nav_compare_keys);
    size_t next = 0;
    for (nav_node node = 0; node < graph->nodes.count; node++) {
        nav_indices wanted = {heads, 0, 0};
        for (; next < ends->count && arcs[next] >> 32 == node; next++)
            heads[wanted.count++] = (uint32_t)arcs[next];
        NAV_TRY(nav_graph_set_generated_arcs(draft, node, &wanted));
    }
    return NAV_OK;
}

nav_status nav_graph_generate_nodes(nav_draft *draft, nav_view *ground)
{
    nav_point_list places = {0};
    bool roadmap = ((const nav_graph *)draft->map)->generation == NAV_GENERATE_VORONOI;
    nav_status status =
        roadmap ? nav_find_roads(ground, draft->limits, &places, draft->error) : list_corners(ground, &places);
    if (status == NAV_OK)
        status = place_nodes(draft, &places);
    if (status == NAV_OK && roadmap)
        status = lay_roads(draft, &places);
    nav_free(places.items);
    return status;
}
