/* What can be reached straight from a cell of a grid's network, and the route along its junctions. */
#include "engine/tables/index/grid_network.h"

static bool suits(const nav_map *map)
{
    const nav_grid *grid = nav_grid_of(map);
    return grid && grid->layout.moves == 8 && !grid->has_walls;
}

static inline bool can_step(const nav_grid_network *own, nav_cell at, int dx, int dy)
{
    return !((int)nav_line_has(own->blocked, at.y + dy, at.x + dx) | nav_line_has(own->blocked, at.y, at.x + dx) |
             nav_line_has(own->blocked, at.y + dy, at.x));
}

/* The steps to the next set bit of a line or, if that is further than `most`, any number that is too. */
static inline int steps_to_stop(nav_bit_lines lines, int line, int along, int way, int most)
{
    const uint64_t *word = nav_line_word(lines, line, along + way);
    int bit = (int)((unsigned)(along + way + 1) % 64);
    uint64_t ahead = way > 0 ? *word >> bit : *word << (63 - bit);
    int steps = 1;
    for (int left = way > 0 ? 64 - bit : bit + 1; !ahead; ahead = *(word += way), left = 64)
        if ((steps += left) > most)
            return steps;
    return steps + (way > 0 ? __builtin_ctzll(ahead) : __builtin_clzll(ahead));
}

/* Only neighbours can differ in cost. */
static inline double cost_between(const nav_grid_network *own, nav_cell a, nav_cell b)
{
    const nav_map *map = own->junctions.map;
    double cost = own->one_cost ? map->min_cost : (nav_network_cost(own, a) + nav_network_cost(own, b)) / 2;
    return cost * map->spacing * nav_metric_length(NAV_METRIC_OCTILE, abs(a.x - b.x), abs(a.y - b.y), 0);
}

typedef struct {
    const nav_grid_network *own;
    nav_view *view;
    nav_cell eye;
    nav_sightings *list;
} looking;

/* A stop that is no junction is blocked. */
static inline void note_stop(const looking *look, nav_cell at)
{
    const nav_grid_network *own = look->own;
    const uint64_t *word = nav_line_word(own->corners, at.y, at.x);
    if (!(*word & nav_line_mask(at.x)))
        return;
    nav_node corner = own->corners_before[word - own->corners.words] +
                      (uint32_t)__builtin_popcountll(*word & (nav_line_mask(at.x) - 1));
    if (!nav_sightings_add(look->list, look->view, corner, cost_between(own, look->eye, at)))
        nav_view_fail(look->view, NAV_NO_MEMORY);
}

/* Goes along the diagonal, and from each of its cells along both axes, never further than from the cell before. */
static void look_into_quadrant(const looking *look, int dx, int dy, int reach_x, int reach_y)
{
    const nav_bit_lines *stops = look->own->stops[dx != dy];
    for (nav_cell at = look->eye; can_step(look->own, at, dx, dy); look->view->scratch->effort++) {
        at = (nav_cell){at.x + dx, at.y + dy};
        if (nav_line_has(stops[0], at.y, at.x)) {
            note_stop(look, at);
            return;
        }
        int across = steps_to_stop(stops[0], at.y, at.x, dx, reach_x);
        if (across <= reach_x) {
            note_stop(look, (nav_cell){at.x + across * dx, at.y});
            reach_x = across - 1;
        }
        int down = steps_to_stop(stops[1], at.x, at.y, dy, reach_y);
        if (down <= reach_y) {
            note_stop(look, (nav_cell){at.x, at.y + down * dy});
            reach_y = down - 1;
        }
    }
}

/* `slants` says which ways the eye itself serves. */
static nav_status look_around(const looking *look, const bool slants[2])
{
    nav_cell eye = look->eye;
    int steps[2][2][2]; /* by slant, axis and whether it is the rising way */
    for (int rising = 0, way = -1; rising < 2; rising++, way = 1) {
        for (int slant = 0; slant < 2; slant++) {
            steps[slant][0][rising] = steps_to_stop(look->own->stops[slant][0], eye.y, eye.x, way, INT32_MAX);
            steps[slant][1][rising] = steps_to_stop(look->own->stops[slant][1], eye.x, eye.y, way, INT32_MAX);
        }
        note_stop(look, (nav_cell){eye.x + way * (int)nav_min(steps[0][0][rising], steps[1][0][rising]), eye.y});
        note_stop(look, (nav_cell){eye.x, eye.y + way * (int)nav_min(steps[0][1][rising], steps[1][1][rising])});
    }
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int dx = quadrant % 2 ? 1 : -1, dy = quadrant / 2 ? 1 : -1, slant = dx != dy;
        if (slants[slant])
            look_into_quadrant(look, dx, dy, steps[slant][0][dx > 0] - 1, steps[slant][1][dy > 0] - 1);
    }
    nav_view_spend(look->view, 16);
    return look->view->status;
}

static nav_status arcs(const nav_junctions *junctions, nav_view *view, nav_node corner, nav_sightings *list)
{
    const nav_grid_network *own = (const nav_grid_network *)junctions;
    nav_cell at = own->cells[corner];
    return look_around(&(looking){own, view, at, list}, (bool[]){nav_line_has(own->stops[0][0], at.y, at.x),
                                                                 nav_line_has(own->stops[1][0], at.y, at.x)});
}

static nav_status entries(const nav_junctions *junctions, nav_view *view, nav_spot spot, nav_sightings *list)
{
    nav_cell at = nav_grid_cell((const nav_grid *)junctions->map, spot.node);
    return look_around(&(looking){(const nav_grid_network *)junctions, view, at, list}, (bool[]){true, true});
}

static inline nav_cell heading(nav_cell from, nav_cell to)
{
    return (nav_cell){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

static inline bool same_cell(nav_cell a, nav_cell b)
{
    return a.x == b.x && a.y == b.y;
}

/* Where the way that takes its diagonal steps first has taken them. */
static inline nav_cell bend_between(nav_cell from, nav_cell to)
{
    nav_cell way = heading(from, to);
    int across = abs(to.x - from.x), down = abs(to.y - from.y), steps = across < down ? across : down;
    return (nav_cell){from.x + steps * way.x, from.y + steps * way.y};
}

static double direct_cost(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to)
{
    const nav_grid *grid = (const nav_grid *)junctions->map;
    const nav_grid_network *own = (const nav_grid_network *)junctions;
    nav_cell start = nav_grid_cell(grid, from.node), end = nav_grid_cell(grid, to.node);
    for (nav_cell at = start, way; !same_cell(at, end); at = (nav_cell){at.x + way.x, at.y + way.y}) {
        way = heading(at, end);
        view->scratch->effort++;
        bool uneven = !own->one_cost && !same_cell(at, start) &&
                      (nav_network_cost(own, at) != nav_network_cost(own, start) ||
                       nav_network_cost(own, at) != nav_network_cost(own, end));
        if (uneven || !can_step(own, at, way.x, way.y))
            return INFINITY;
    }
    return cost_between(own, start, end);
}

/* Between junctions any order of the steps is open, so a leg sets out as the one before it ended, if it can. */
static nav_status spell(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to, nav_way *way)
{
    const nav_grid *grid = (const nav_grid *)junctions->map;
    const nav_cell *cells = ((const nav_grid_network *)junctions)->cells;
    nav_route *route = &way->route;
    nav_node *nodes = nav_arena_alloc(&view->scratch->arena, 2 * route->count + 3, sizeof *nodes);
    if (!nodes)
        return NAV_NO_MEMORY;
    size_t count = 0;
    nodes[count++] = from.node;
    nav_cell at = nav_grid_cell(grid, from.node), last_way = {0, 0};
    for (size_t i = 0; i <= route->count; i++) {
        nav_cell next = i < route->count ? cells[route->nodes[i]] : nav_grid_cell(grid, to.node);
        nav_cell late_bend = bend_between(next, at);
        bool straight_first = i > 0 && same_cell(heading(at, late_bend), last_way);
        nav_cell ends[2] = {straight_first ? late_bend : bend_between(at, next), next};
        for (int part = 0; part < 2; part++) {
            if (same_cell(at, ends[part]))
                continue;
            nav_cell onward = heading(at, ends[part]);
            count -= same_cell(onward, last_way);
            at = ends[part];
            last_way = onward;
            nodes[count++] = nav_grid_node(grid, at.x, at.y);
        }
    }
    route->nodes = nodes;
    route->count = count;
    return NAV_OK;
}

static nav_point position(const nav_junctions *junctions, nav_node corner)
{
    nav_cell at = ((const nav_grid_network *)junctions)->cells[corner];
    return nav_grid_to_world((const nav_grid *)junctions->map, at.x, at.y);
}

const nav_junction_kind nav_grid_junctions = {
    .size = sizeof(nav_grid_network),
    .suits = suits,
    .prospect = nav_grid_prospect,
    .find = nav_grid_network_find,
    .finish = nav_grid_network_finish,
    .arcs = arcs,
    .entries = entries,
    .direct_cost = direct_cost,
    .spell = spell,
    .position = position,
};
