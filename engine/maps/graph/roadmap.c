#include "engine/maps/graph/roadmap.h"

#include "engine/maps/mesh/cones.h"

/* The longest stretch of wall between two points, as a share of the world's size; and how often one may be halved. */
#define LONGEST_STRETCH (1.0 / 48)
enum { MOST_HALVINGS = 9 };

typedef struct {
    nav_point from, to;
} stretch;

typedef struct {
    nav_view *ground;
    NAV_ARRAY(stretch) walls;
    NAV_ARRAY(nav_rect) starts;
    nav_indices near;
    nav_point_list sites, edges;
} mapping;

/* The wall that goes on from the end of a side, round the corner that they share. */
static const nav_side *next_wall(const nav_mesh *mesh, nav_node *node, const nav_side *wall)
{
    const nav_polygon *polygon = nav_mesh_polygon(mesh, *node);
    const nav_side *side = &polygon->sides[nav_side_after(polygon, (uint32_t)(wall - polygon->sides))];
    for (int steps = 0; side->beyond != NAV_NO_NODE && steps < NAV_LARGEST_FAN; steps++) {
        nav_node from = *node;
        polygon = nav_mesh_polygon(mesh, *node = side->beyond);
        side = &polygon->sides[nav_side_after(polygon, nav_side_towards(polygon, from))];
    }
    return side;
}

/* From one bend to the next, so that the roads do not depend on where the mesh happens to be cut. */
static nav_status add_wall(mapping *run, nav_node node, const nav_side *first)
{
    const nav_mesh *mesh = (const nav_mesh *)run->ground->map;
    const nav_side *last = next_wall(mesh, &node, first);
    while (last->corner & NAV_CORNER_STRAIGHT && last->beyond == NAV_NO_NODE && nav_view_spend(run->ground, 8))
        last = next_wall(mesh, &node, last);
    double longest = LONGEST_STRETCH * nav_distance(mesh->map.bounds.low, mesh->map.bounds.high);
    int parts = (int)ceil(nav_distance(first->at, last->at) / longest);
    for (int i = 0; i < parts; i++)
        if (!NAV_PUSH(&run->walls, (stretch){nav_between(first->at, last->at, (double)i / parts),
                                             nav_between(first->at, last->at, (i + 1.0) / parts)}))
            return NAV_NO_MEMORY;
    return run->ground->status;
}

static nav_status list_walls(mapping *run)
{
    const nav_map *map = run->ground->map;
    for (nav_node node = map->kind->next_node(run->ground, 0); node != NAV_NO_NODE;
         node = map->kind->next_node(run->ground, node + 1)) {
        const nav_polygon *polygon = nav_mesh_polygon((const nav_mesh *)map, node);
        for (const nav_side *side = polygon->sides; side < polygon->sides + polygon->count; side++)
            if (side->beyond == NAV_NO_NODE && !(side->corner & NAV_CORNER_STRAIGHT))
                NAV_TRY(add_wall(run, node, side));
    }
    return NAV_OK;
}

/*
 * Halves each stretch that has another point in front of it, within the circle drawn on it. Once none has, no corner of
 * the diagram lies on the wrong side of a wall, so a road runs through every passage, however narrow.
 */
static nav_status halve_crowded(mapping *run, bool *any)
{
    size_t count = run->walls.count;
    if (!NAV_RESERVE(&run->starts, count))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        run->starts.items[i] = nav_rect_between(run->walls.items[i].from, run->walls.items[i].from);
    nav_box_tree *tree = nav_box_tree_create(run->starts.items, count);
    nav_status status = tree ? NAV_OK : NAV_NO_MEMORY;
    for (size_t i = 0; status == NAV_OK && i < count; i++) {
        stretch wall = run->walls.items[i];
        nav_point middle = nav_between(wall.from, wall.to, 0.5);
        double radius = 0.4999 * nav_distance(wall.from, wall.to);
        bool crowded = false;
        status = nav_box_tree_find(tree, nav_rect_grown(nav_rect_between(middle, middle), radius), &run->near);
        for (size_t j = 0; j < run->near.count; j++) {
            nav_point other = run->walls.items[run->near.items[j]].from;
            crowded |= nav_distance(other, middle) < radius &&
                       nav_side_faces_eye(nav_minus(wall.from, other), nav_minus(wall.to, other),
                                          ((const nav_mesh *)run->ground->map)->noise);
        }
        if (crowded && !NAV_PUSH(&run->walls, (stretch){middle, wall.to}))
            status = NAV_NO_MEMORY;
        run->walls.items[i].to = crowded ? middle : wall.to;
        *any |= crowded;
        status = status == NAV_OK ? nav_scratch_spend(run->ground->scratch, 16 + run->near.count) : status;
    }
    nav_chunk_release(tree);
    return status;
}

static nav_status find_roads(mapping *run, const nav_limits *limits, nav_point_list *ends, nav_error *error)
{
    nav_view *ground = run->ground;
    NAV_TRY(list_walls(run));
    bool any = run->walls.count > 0;
    for (int round = 0; any && round < MOST_HALVINGS; round++) {
        any = false;
        NAV_TRY(nav_limit_check(limits, NAV_LIMIT_NODES, 2.0 * (double)run->walls.count, error));
        NAV_TRY(halve_crowded(run, &any));
    }
    nav_point origin = ground->map->bounds.low; /* GEOS's test for a point in a circle fails far from it */
    for (size_t i = 0; i < run->walls.count; i++)
        if (!NAV_PUSH(&run->sites, nav_minus(run->walls.items[i].from, origin)))
            return NAV_NO_MEMORY;
    nav_workshop shop;
    nav_workshop_init(&shop);
    nav_voronoi_edges(&shop, (nav_points){run->sites.items, run->sites.count}, &run->edges);
    NAV_TRY(nav_workshop_finish(&shop, error));
    for (size_t i = 0; i < run->edges.count && ground->status == NAV_OK; i += 2) {
        const nav_point edge[2] = {nav_plus(run->edges.items[i], origin), nav_plus(run->edges.items[i + 1], origin)};
        bool on_ground = true;
        for (int end = 0; end < 2; end++)
            on_ground = on_ground && nav_view_nearest(ground, edge[end], 0).node != NAV_NO_NODE;
        if (on_ground && nav_view_line_cost(ground, edge[0], edge[1]) < INFINITY &&
            (!NAV_PUSH(ends, edge[0]) || !NAV_PUSH(ends, edge[1])))
            return NAV_NO_MEMORY;
    }
    return ground->status;
}

nav_status nav_find_roads(nav_view *ground, const nav_limits *limits, nav_point_list *ends, nav_error *error)
{
    mapping run = {.ground = ground};
    nav_status status = find_roads(&run, limits, ends, error);
    nav_free(run.walls.items);
    nav_free(run.starts.items);
    nav_free(run.near.items);
    nav_free(run.sites.items);
    nav_free(run.edges.items);
    return status;
}
