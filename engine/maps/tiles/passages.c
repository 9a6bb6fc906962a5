/*
 * Which cells a filter leaves connected. A search would flood the map to learn that its goal is shut in. This goes
 * from one tile's region to the next, from both ends in turn, so it stops when the smaller side has run out. What it
 * learns stays with the view, for the query's other pairs.
 */
#include "engine/maps/tiles/internal.h"

/* A region of a filtered tile, as a member of a disjoint set. */
typedef struct {
    uint32_t tile, parent;
    uint32_t queued_in; /* the last search that took it */
    bool shut_in;       /* of a set's root: nothing more is connected to it */
} room;

struct nav_passages {
    uint32_t **first_rooms; /* by page and place of the tile; 0 until it has been seen */
    struct {
        room *items;
        size_t count;
    } rooms;
    uint32_t searches;
};

static uint32_t set_of(struct nav_passages *known, uint32_t member)
{
    room *rooms = known->rooms.items;
    while (rooms[member].parent != member)
        member = rooms[member].parent = rooms[rooms[member].parent].parent;
    return member;
}

static bool add_room(nav_tile_view *cells, uint32_t tile)
{
    struct nav_passages *known = cells->passages;
    if (!NAV_ARENA_PUSH(&cells->view->scratch->arena, &known->rooms, (room){tile, (uint32_t)known->rooms.count}))
        nav_view_fail(cells->view, NAV_NO_MEMORY);
    return cells->view->status == NAV_OK;
}

/* The room of the tile's first region. A tile that the filter has changed finds its regions here. 0 after a failure. */
static uint32_t first_room(nav_tile_view *cells, uint32_t index)
{
    struct nav_passages *known = cells->passages;
    uint32_t **page = &known->first_rooms[index >> NAV_PAGE_SHIFT];
    if (!*page && !(*page = nav_view_alloc(cells->view, NAV_PAGE_CHUNKS, sizeof **page)))
        return 0;
    uint32_t *first = &(*page)[index % NAV_PAGE_CHUNKS];
    if (*first)
        return *first;

    nav_tile *tile = (nav_tile *)nav_view_tile(cells, index);
    if (tile->open_count && !tile->region_of_run) {
        unsigned run_count = nav_tile_number_runs(tile);
        uint16_t *regions = nav_view_alloc(cells->view, run_count, sizeof *regions);
        if (!regions || !nav_view_spend(cells->view, 4 * run_count))
            return 0;
        cells->map->form->find_regions(tile, regions, run_count);
    }
    uint32_t next = (uint32_t)known->rooms.count;
    for (unsigned region = 0; region < tile->region_count; region++)
        if (!add_room(cells, index))
            return 0;
    return cells->view->status == NAV_OK ? *first = next : 0;
}

static uint32_t room_of(nav_tile_view *cells, nav_node node)
{
    uint32_t first = first_room(cells, node / NAV_TILE_CELLS);
    return first ? first + nav_tile_region(nav_view_tile(cells, node / NAV_TILE_CELLS), node % NAV_TILE_CELLS) : 0;
}

typedef struct {
    uint32_t room;
    nav_voxel aim; /* the corner of the other end's tile */
    nav_heap open;
} end;

static void enqueue(nav_tile_view *cells, end *side, uint32_t number)
{
    room *found = &cells->passages->rooms.items[number];
    if (found->queued_in == cells->passages->searches)
        return;
    found->queued_in = cells->passages->searches;
    nav_voxel at = nav_tile_corner(cells->map, found->tile);
    nav_point apart = {at.x - side->aim.x, at.y - side->aim.y, at.z - side->aim.z};
    if (!nav_heap_push(&side->open, nav_dot(apart, apart), number))
        nav_view_fail(cells->view, NAV_NO_MEMORY);
}

static void cross_from(nav_tile_view *cells, end *side, uint32_t number, int axis, int way)
{
    struct nav_passages *known = cells->passages;
    uint32_t own = known->rooms.items[number].tile, other;
    if (!nav_tile_beside(cells->map, own, axis, way, &other))
        return;
    uint32_t region = number - first_room(cells, own), beyond = first_room(cells, other);
    if (!beyond)
        return;
    nav_crossings found;
    cells->map->form->find_crossings(nav_view_tile(cells, way > 0 ? own : other),
                                     nav_view_tile(cells, way > 0 ? other : own), axis, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (found.pairs[i][way < 0] != region)
            continue;
        uint32_t next = beyond + found.pairs[i][way > 0];
        known->rooms.items[set_of(known, next)].parent = set_of(known, number);
        enqueue(cells, side, next);
    }
    nav_view_spend(cells->view, NAV_TILE + found.count);
}

static bool meet(nav_tile_view *cells, end *ends)
{
    struct nav_passages *known = cells->passages;
    known->searches++;
    for (int i = 0; i < 2; i++) {
        ends[i].aim = nav_tile_corner(cells->map, known->rooms.items[ends[1 - i].room].tile);
        enqueue(cells, &ends[i], ends[i].room);
    }
    for (int turn = 0; cells->view->status == NAV_OK; turn = 1 - turn) {
        end *side = &ends[turn];
        if (side->open.count == 0) {
            known->rooms.items[set_of(known, side->room)].shut_in = true;
            break;
        }
        uint32_t number = nav_heap_pop(&side->open).node;
        for (int face = 0; face < 2 * cells->map->map.dimensions && cells->view->status == NAV_OK; face++)
            cross_from(cells, side, number, face / 2, face % 2 ? -1 : 1);
        if (cells->view->status == NAV_OK && set_of(known, ends[0].room) == set_of(known, ends[1].room))
            return true;
    }
    return false;
}

static bool begin_passages(nav_tile_view *cells)
{
    size_t pages = (cells->map->tiles.count >> NAV_PAGE_SHIFT) + 1;
    cells->passages = nav_view_alloc(cells->view, 1, sizeof *cells->passages);
    return cells->passages && (cells->passages->first_rooms = nav_view_alloc(cells->view, pages, sizeof(uint32_t *))) &&
           add_room(cells, 0); /* so that no tile's rooms begin at 0 */
}

bool nav_find_passage(nav_tile_view *cells, nav_node from, nav_node to)
{
    if (cells->view->status != NAV_OK || (!cells->passages && !begin_passages(cells)))
        return false;
    end ends[2] = {{room_of(cells, from)}, {0}};
    ends[1].room = room_of(cells, to);
    if (cells->view->status != NAV_OK)
        return false;

    struct nav_passages *known = cells->passages;
    uint32_t a = set_of(known, ends[0].room), b = set_of(known, ends[1].room);
    if (a == b || known->rooms.items[a].shut_in || known->rooms.items[b].shut_in)
        return a == b;
    bool met = meet(cells, ends);
    nav_free(ends[0].open.items);
    nav_free(ends[1].open.items);
    return met;
}
