#include "tests/unit/random_maps.h"

#include "engine/maps/graph/builder.h"

#include <stdio.h>

typedef struct {
    char text[NAV_LONGEST_NAME + 1];
} name;

static name name_of(uint32_t number)
{
    name made;
    snprintf(made.text, sizeof made.text, "%u", number);
    return made;
}

double random_arc_cost(cost_style style)
{
    if (style == ONE_COST || style == REAL_COSTS)
        return style == ONE_COST ? 1 : random_between(0.1, 100);
    if (style == TIED_COSTS)
        return random_below(4) * 0.1;
    return one_in(10) ? 0 : pow(10, random_between(-6, 9));
}

static void begin_graph(nav_graph_builder *builder, uint32_t count, bool some_disabled)
{
    EXPECT_OK(nav_graph_builder_init(builder, false, &limits));
    for (uint32_t i = 0; i < count; i++) {
        name id = name_of(i);
        nav_edit node = nav_edit_defaults(NAV_ADD_NODE);
        node.id = id.text;
        node.enabled = some_disabled && one_in(30) ? NAV_NO : NAV_YES;
        EXPECT_OK(nav_graph_builder_add_node(builder, &node, &error));
    }
}

static nav_map *seal_graph(nav_graph_builder *builder)
{
    nav_map *map = NULL;
    EXPECT_OK(nav_graph_builder_seal(builder, &map));
    nav_graph_builder_finish(builder);
    return map;
}

nav_map *make_graph(uint32_t count, double (*cost)(uint32_t from, uint32_t to))
{
    nav_graph_builder builder;
    begin_graph(&builder, count, false);
    for (uint32_t pair = 0; pair < count * count; pair++) {
        nav_arc arc = {cost(pair / count, pair % count), pair % count};
        if (arc.cost < INFINITY && pair / count != arc.to)
            EXPECT_OK(nav_graph_builder_add_arc(&builder, pair / count, arc));
    }
    return seal_graph(&builder);
}

nav_map *random_graph(uint32_t count, uint32_t edges, cost_style style)
{
    nav_graph_builder builder;
    begin_graph(&builder, count, true);
    for (uint32_t i = 0; i < edges; i++) {
        name from = name_of(random_below(count)), to = name_of(random_below(count));
        nav_edit edge = nav_edit_defaults(NAV_ADD_EDGE);
        edge.from = from.text;
        edge.to = to.text;
        edge.cost = random_arc_cost(style);
        edge.directed = one_in(2);
        edge.enabled = one_in(30) ? NAV_NO : NAV_YES;
        EXPECT_OK(nav_graph_builder_add_edge(&builder, &edge, &error));
    }
    return seal_graph(&builder);
}

static bool try_graph_edit(nav_map **map, cost_style style)
{
    const nav_graph *graph = nav_graph_of(*map);
    nav_edit edit = nav_edit_defaults(one_in(3) ? NAV_ADD_EDGE : (nav_edit_op)random_below(NAV_REMOVE_EDGE + 1));
    name fresh = name_of(random_below(100000));
    if (edit.op == NAV_ADD_NODE || graph->nodes.count == 0) {
        edit.op = NAV_ADD_NODE;
        edit.id = fresh.text;
        return try_edit(map, edit);
    }
    const nav_graph_node *node = nav_graph_at(graph, random_below(graph->nodes.count));
    if (edit.op == NAV_SET_NODE || edit.op == NAV_REMOVE_NODE) {
        edit.id = node->id;
        edit.enabled = edit.op == NAV_REMOVE_NODE ? NAV_UNSET : one_in(3) ? NAV_NO : NAV_YES;
        return try_edit(map, edit);
    }
    nav_node other = random_below(graph->nodes.count);
    if (edit.op != NAV_ADD_EDGE && node->out_count)
        other = nav_graph_arcs(node, false).items[random_below(node->out_count)].to;
    edit.from = node->id;
    edit.to = nav_graph_at(graph, other)->id;
    edit.directed = one_in(2);
    if (edit.op != NAV_REMOVE_EDGE) {
        edit.cost = random_arc_cost(style);
        edit.enabled = one_in(5) ? NAV_NO : NAV_YES;
    }
    return try_edit(map, edit);
}

void edit_graph_at_random(nav_map **map, cost_style style)
{
    for (int tries = 0; !try_graph_edit(map, style); tries++)
        EXPECT(tries < 100, "%s", error.detail);
}

static nav_status scatter_blocks(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *failure)
{
    const grid_style *style = context;
    for (int y = 0; y < size.y; y++)
        for (int x = 0; x < size.x; x++)
            canvas->open[y] |= (uint64_t)(random_between(0, 1) >= style->blocked) << x;
    return NAV_OK;
}

nav_map *random_grid(grid_style style)
{
    nav_layout layout = {.size = {style.width, style.height}, .cell_size = 1, .moves = style.moves ? style.moves : 8};
    nav_map *map = NULL;
    EXPECT_OK(nav_grid_create(&layout, scatter_blocks, &style, NULL, &limits, &map, &error));
    for (int i = 0; style.blocked > 0 && i < style.width * style.height / 200; i++)
        edit_grid_at_random(&map, style);
    return map;
}

static double random_cell_cost(cost_style style)
{
    if (style == ONE_COST || style == TIED_COSTS)
        return style == ONE_COST ? 1 : 1 + random_below(3);
    return style == REAL_COSTS ? random_between(0.2, 10) : pow(10, random_between(-6, 9));
}

static int32_t at_most(int32_t value, int32_t most)
{
    return value < most ? value : most;
}

void edit_grid_at_random(nav_map **map, grid_style style)
{
    nav_cell ends[2] = {{(int32_t)random_below(style.width), (int32_t)random_below(style.height)}};
    bool across = one_in(2);
    ends[1] = (nav_cell){ends[0].x + across, ends[0].y + !across};
    nav_edit edit = nav_edit_defaults(NAV_SET_WALL);
    if (style.walls && one_in(2) && ends[1].x < style.width && ends[1].y < style.height) {
        edit.between = (nav_cells){ends, 2};
        edit.blocked = one_in(5) ? NAV_NO : NAV_YES;
    } else {
        edit.op = NAV_SET_CELLS;
        edit.blocked = one_in(3) ? NAV_YES : NAV_NO;
        if (edit.blocked == NAV_NO) {
            edit.cost = random_cell_cost(style.costs);
            edit.area = one_in(4) ? "mud" : "";
        }
        ends[1].x = at_most(ends[0].x + (int32_t)random_below(across ? 24 : 4), style.width - 1);
        ends[1].y = at_most(ends[0].y + (int32_t)random_below(across ? 4 : 24), style.height - 1);
        edit.rect = (nav_cells){ends, 2};
    }
    EXPECT(try_edit(map, edit), "%s", error.detail);
}

nav_node random_node(nav_view *view)
{
    const nav_map_kind *kind = view->map->kind;
    nav_node node = kind->next_node(view, 0);
    EXPECT(node != NAV_NO_NODE, "");
    for (uint32_t skips = random_below((uint32_t)view->map->node_count); skips > 0; skips--) {
        node = kind->next_node(view, node + 1);
        node = node == NAV_NO_NODE ? kind->next_node(view, 0) : node;
    }
    return node;
}

/* Dijkstra's algorithm over a plain list, with no tolerance. */
double *slow_distances(nav_view *view, nav_node start)
{
    double *distances = nav_alloc(view->map->node_limit, sizeof *distances);
    nav_node *open = nav_alloc(view->map->node_limit, sizeof *open);
    EXPECT(distances && open, "");
    for (nav_node node = 0; node < view->map->node_limit; node++)
        distances[node] = node == start ? 0 : INFINITY;
    open[0] = start;
    for (size_t count = view->map->kind->is_walkable(view, start); count > 0;) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = distances[open[i]] < distances[open[best]] ? i : best;
        nav_node node = open[best];
        open[best] = open[--count];
        nav_arcs arcs = nav_view_arcs(view, node);
        for (const nav_arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
            if (distances[arc->to] == INFINITY)
                open[count++] = arc->to;
            distances[arc->to] = nav_min(distances[arc->to], distances[node] + arc->cost);
        }
    }
    nav_free(open);
    return distances;
}

double arc_cost(nav_view *view, nav_node from, nav_node to)
{
    nav_arcs arcs = nav_view_arcs(view, from);
    size_t i = 0;
    while (i < arcs.count && arcs.items[i].to != to)
        i++;
    EXPECT(i < arcs.count, "no step from %u to %u", from, to);
    return arcs.items[i].cost;
}

/* A route on a grid may list only its turns. */
static nav_node step_towards(const nav_map *map, nav_node from, nav_node to)
{
    const nav_grid *grid = nav_grid_of(map);
    if (!grid)
        return to;
    nav_cell a = nav_grid_cell(grid, from), b = nav_grid_cell(grid, to);
    return nav_grid_node(grid, a.x + (b.x > a.x) - (b.x < a.x), a.y + (b.y > a.y) - (b.y < a.y));
}

double walk_route(nav_view *view, nav_node at, const nav_route *route)
{
    double cost = 0;
    EXPECT(route->nodes[0] == at, "");
    for (size_t i = 1; i < route->count; i++) {
        while (at != route->nodes[i]) {
            nav_node next = step_towards(view->map, at, route->nodes[i]);
            cost += arc_cost(view, at, next);
            at = next;
        }
    }
    return cost;
}
