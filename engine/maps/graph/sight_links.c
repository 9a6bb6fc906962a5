/* Edges between the nodes that see each other. */
#include "engine/maps/graph/internal.h"

static nav_status join(nav_draft *draft, nav_node a, nav_node b, uint16_t flags)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    nav_arc arc = {.cost = nav_graph_default_cost(graph, a, b), .flags = flags | NAV_ARC_DEFAULT_COST};
    if (a != b && !nav_graph_arc(graph, a, b))
        NAV_TRY(nav_graph_put_arc(draft, a, b, &arc));
    return a != b && !nav_graph_arc(graph, b, a) ? nav_graph_put_arc(draft, b, a, &arc) : NAV_OK;
}

static nav_status part(nav_draft *draft, nav_node from, nav_node to)
{
    const nav_arc *arc = nav_graph_arc((const nav_graph *)draft->map, from, to);
    return arc && arc->flags & NAV_ARC_GENERATED ? nav_graph_put_arc(draft, from, to, NULL) : NAV_OK;
}

nav_status nav_graph_set_generated_arcs(nav_draft *draft, nav_node node, const nav_indices *wanted)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    size_t left = wanted->count;
    for (size_t i = nav_graph_at(graph, node)->out_count; i-- > 0;) {
        nav_node other = nav_graph_arcs(nav_graph_at(graph, node), false).items[i].to;
        while (left > 0 && wanted->items[left - 1] > other)
            left--;
        if (left == 0 || wanted->items[left - 1] != other) {
            NAV_TRY(part(draft, node, other));
            NAV_TRY(part(draft, other, node));
        }
    }
    for (size_t i = 0; i < wanted->count; i++)
        NAV_TRY(join(draft, node, wanted->items[i], NAV_ARC_GENERATED));
    return NAV_OK;
}

/* A node of the old version is known by its id, since numbers move. */
static bool must_look_again(const nav_draft *draft, nav_node index)
{
    const nav_graph *base = (const nav_graph *)draft->base;
    const nav_graph_node *node = nav_graph_at((const nav_graph *)draft->map, index);
    if (nav_draft_touches(draft, nav_rect_grown(nav_rect_between(node->position, node->position), node->horizon)))
        return true;
    nav_node old =
        index < base->nodes.count && nav_graph_at(base, index) == node ? index : nav_graph_find(&base->map, node->id);
    return old == NAV_NO_NODE || node->horizon == 0 ||
           !nav_same_point(nav_graph_at(base, old)->position, node->position);
}

static nav_status look_again(nav_draft *draft, nav_view *ground, nav_node index, nav_indices *seen)
{
    nav_graph *graph = (nav_graph *)draft->map;
    nav_spot spot = nav_graph_find_on_ground(ground, nav_graph_at(graph, index)->position);
    double horizon = 0;
    seen->count = 0;
    if (spot.node != NAV_NO_NODE)
        NAV_TRY(nav_mesh_look_around(ground, spot, nav_graph_landmarks(graph), seen, &horizon));
    NAV_TRY(nav_graph_set_generated_arcs(draft, index, seen));
    if (horizon == nav_graph_at(graph, index)->horizon)
        return NAV_OK;
    nav_graph_node *node = nav_chunks_edit(&graph->nodes, index, 0);
    if (node)
        node->horizon = horizon;
    return node ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_graph_generate_sight(nav_draft *draft, nav_view *ground)
{
    nav_indices seen = {0};
    nav_status status = NAV_OK;
    for (nav_node node = 0; status == NAV_OK && node < ((const nav_graph *)draft->map)->nodes.count; node++)
        status = must_look_again(draft, node) ? look_again(draft, ground, node, &seen)
                                              : nav_scratch_spend(draft->scratch, 1);
    nav_free(seen.items);
    return status;
}

nav_status nav_graph_link_by_sight(nav_draft *draft, nav_node node)
{
    const nav_graph *graph = (const nav_graph *)draft->map;
    if (graph->generation == NAV_GENERATE_SIGHT || graph->generation == NAV_GENERATE_CORNERS)
        return NAV_OK; /* all their nodes are */
    nav_lookout lookout;
    nav_status status = nav_lookout_init(&lookout, draft);
    for (nav_node other = 0; status == NAV_OK && other < graph->nodes.count; other++)
        if (nav_lookout_is_clear(&lookout, nav_graph_at(graph, node)->position, nav_graph_at(graph, other)->position))
            status = join(draft, node, other, 0);
    return nav_lookout_finish(&lookout, status);
}
