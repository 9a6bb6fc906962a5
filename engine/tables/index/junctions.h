/* A map as a network of junctions: the places where a cheapest way may have to turn. Each kind fills this in. */
#pragma once

#include "engine/search/ground.h"

typedef struct nav_junctions nav_junctions;

/* A list in the scratch's arena. All zeros is empty. */
typedef struct {
    nav_arc *items;
    size_t count, capacity;
} nav_sightings;

/* A way over a mesh is a course, and any other a route. */
typedef struct {
    nav_route route;
    nav_course course;
    size_t expanded;
} nav_way;

/*
 * Whether an index is worth making unasked. A small map is searched about as fast as a request is read, and a huge one
 * would take minutes and gigabytes.
 */
typedef enum { NAV_NEVER_PAYS, NAV_COULD_COME_TO_PAY, NAV_PAYS } nav_prospect;

typedef struct {
    size_t size;
    /* These two are asked of every kind of map, and take microseconds. A map may pay, by beacons, and not suit. */
    bool (*suits)(const nav_map *map);
    nav_prospect (*prospect)(const nav_map *map);
    /* Is given `size` zeroed bytes with the kind and the map filled in. */
    nav_status (*find)(nav_junctions *junctions, nav_view *view);
    void (*finish)(nav_junctions *junctions);
    /* The next two fill a list that comes empty. The arcs out of a junction. */
    nav_status (*arcs)(const nav_junctions *junctions, nav_view *view, nav_node junction, nav_sightings *list);
    /* The junctions that a way from or to the spot may pass first or last, each with the cost between. */
    nav_status (*entries)(const nav_junctions *junctions, nav_view *view, nav_spot spot, nav_sightings *list);
    /* The cost of a way that passes no junction. It is the cheapest, if every cheapest way is one of those. */
    double (*direct_cost)(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to);
    /* Turns the junctions of way->route, which may be none, into the way between the spots. */
    nav_status (*spell)(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to, nav_way *way);
    /* NULL where the junctions are the map's own nodes. */
    nav_point (*position)(const nav_junctions *junctions, nav_node junction);
} nav_junction_kind;

/* The first member of each kind's own struct. */
struct nav_junctions {
    const nav_junction_kind *kind;
    const nav_map *map;
    uint32_t count;
    bool two_way;
    bool direct_is_best;  /* no way over junctions beats a direct one */
    uint64_t fingerprint; /* of their order, where a saved map does not settle that; else 0 */
    size_t bytes;
};

extern const nav_junction_kind nav_graph_junctions, nav_grid_junctions, nav_mesh_junctions;

/* False when memory runs out. */
static inline bool nav_sightings_add(nav_sightings *list, nav_view *view, nav_node junction, double cost)
{
    if (list->count == list->capacity) {
        nav_arc *items = nav_arena_alloc(&view->scratch->arena, 2 * list->count + 64, sizeof *items);
        if (!items)
            return false;
        list->items = list->count ? memcpy(items, list->items, list->count * sizeof *items) : items;
        list->capacity = 2 * list->count + 64;
    }
    list->items[list->count++] = (nav_arc){cost, junction};
    return true;
}
