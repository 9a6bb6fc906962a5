#include "engine/maps/tiles/tile.h"

#include "engine/geometry/point.h"
#include "engine/maps/tiles/regions.h"

static const nav_bitmap no_walls;
static const nav_terrain plain_ground = {.cost = 1};

const nav_tile nav_solid_tile = {
    .terrain_count = 1,
    .min_cost = INFINITY,
    .terrains = &plain_ground,
    .east_walls = no_walls,
    .south_walls = no_walls,
};

void nav_tile_unpack(const nav_tile *tile, nav_canvas *canvas)
{
    memcpy(canvas->open, tile->open, sizeof(nav_bitmap));
    memcpy(canvas->east_walls, tile->east_walls, sizeof(nav_bitmap));
    memcpy(canvas->south_walls, tile->south_walls, sizeof(nav_bitmap));
    for (unsigned cell = 0; cell < NAV_TILE_CELLS; cell++) {
        const nav_terrain *terrain = nav_tile_terrain(tile, cell);
        canvas->cost[cell] = terrain->cost;
        canvas->area[cell] = terrain->area;
    }
}

/* Swaps ever smaller blocks across the diagonal. */
static void transpose(uint64_t *bits)
{
    uint64_t mask = 0xFFFFFFFF;
    for (unsigned size = 32; size > 0; size /= 2, mask ^= mask << size) {
        for (unsigned row = 0; row < NAV_TILE; row = (row + size + 1) & ~size) {
            uint64_t swapped = (bits[row] >> size ^ bits[row + size]) & mask;
            bits[row] ^= swapped << size;
            bits[row + size] ^= swapped;
        }
    }
}

void nav_tile_measure(nav_tile *tile)
{
    memcpy(tile->open_by_column, tile->open, sizeof(nav_bitmap));
    transpose(tile->open_by_column);
    tile->open_count = 0;
    tile->min_cost = INFINITY;
    tile->max_cost = 0;
    for (int y = 0; y < NAV_TILE; y++) {
        tile->open_count += (uint16_t)__builtin_popcountll(tile->open[y]);
        for (uint64_t left = tile->open[y]; left; left = tile->terrain_of ? left & (left - 1) : 0) {
            double cost = nav_tile_terrain(tile, nav_cell_in_tile(__builtin_ctzll(left), y))->cost;
            tile->min_cost = nav_min(tile->min_cost, cost);
            tile->max_cost = nav_max(tile->max_cost, cost);
        }
    }
}

typedef struct {
    uint16_t count;
    uint16_t first_cell[NAV_TILE_CELLS], of_cell[NAV_TILE_CELLS];
} terrain_list;

static bool same_terrain(const nav_canvas *canvas, unsigned a, unsigned b)
{
    return canvas->cost[a] == canvas->cost[b] && canvas->area[a] == canvas->area[b];
}

static void list_terrains(const nav_canvas *canvas, terrain_list *list)
{
    enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS };
    uint16_t slots[SLOTS] = {0}; /* a terrain's number plus one */
    list->count = 0;
    for (unsigned cell = 0; cell < NAV_TILE_CELLS; cell++) {
        if (cell > 0 && same_terrain(canvas, cell, cell - 1)) {
            list->of_cell[cell] = list->of_cell[cell - 1];
            continue;
        }
        uint64_t bits;
        memcpy(&bits, &canvas->cost[cell], sizeof bits);
        size_t slot = ((bits ^ bits >> 32) + canvas->area[cell]) * 0x9E3779B97F4A7C15 >> (64 - SLOT_BITS);
        while (slots[slot] && !same_terrain(canvas, cell, list->first_cell[slots[slot] - 1]))
            slot = (slot + 1) % SLOTS;
        if (!slots[slot]) {
            list->first_cell[list->count] = (uint16_t)cell;
            slots[slot] = ++list->count;
        }
        list->of_cell[cell] = slots[slot] - 1;
    }
}

static void *append(char **end, const void *bytes, size_t size)
{
    void *start = *end;
    *end += size;
    return bytes ? memcpy(start, bytes, size) : start;
}

/* `row_ends` is NULL for a grid's tile, whose walls are the canvas's. */
static nav_tile *pack(const nav_canvas *canvas, const uint64_t *row_ends, nav_region_finder *find_regions)
{
    terrain_list list;
    list_terrains(canvas, &list);
    nav_tile head = nav_solid_tile;
    for (int y = 0; !row_ends && y < NAV_TILE; y++)
        head.has_walls |= canvas->east_walls[y] || canvas->south_walls[y];
    head.east_walls = row_ends ? row_ends : head.has_walls ? canvas->east_walls : no_walls;
    memcpy(head.open, canvas->open, sizeof(nav_bitmap));
    unsigned run_count = nav_tile_number_runs(&head);
    nav_tile *tile = nav_chunk_create(sizeof head + list.count * sizeof(nav_terrain) +
                                      (head.has_walls ? 2 * sizeof(nav_bitmap) : 0) +
                                      (list.count > 1 ? sizeof list.of_cell : 0) + run_count * sizeof(uint16_t));
    if (!tile)
        return NULL;
    memcpy(&tile->chunk + 1, &head.chunk + 1, sizeof head - sizeof head.chunk);
    char *end = (char *)(tile + 1);
    nav_terrain *terrains = append(&end, NULL, list.count * sizeof *terrains);
    for (unsigned i = 0; i < list.count; i++)
        terrains[i] = (nav_terrain){canvas->cost[list.first_cell[i]], canvas->area[list.first_cell[i]]};
    tile->terrains = terrains;
    tile->terrain_count = list.count;
    if (tile->has_walls) {
        tile->east_walls = append(&end, canvas->east_walls, sizeof(nav_bitmap));
        tile->south_walls = append(&end, canvas->south_walls, sizeof(nav_bitmap));
    }
    if (list.count > 1)
        tile->terrain_of = append(&end, list.of_cell, sizeof list.of_cell);
    uint16_t *regions = append(&end, NULL, run_count * sizeof *regions);
    find_regions(tile, regions, run_count);
    nav_tile_measure(tile);
    return tile;
}

nav_tile *nav_tile_pack(const nav_canvas *canvas)
{
    return pack(canvas, NULL, nav_tile_find_regions);
}

nav_tile *nav_brick_pack(const nav_canvas *canvas)
{
#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
    static const nav_bitmap row_ends = {FOUR(FOUR(FOUR(NAV_BRICK_ROW_ENDS)))};
    return pack(canvas, row_ends, nav_brick_find_regions);
}

bool nav_tile_equal(const nav_tile *a, const nav_tile *b)
{
    bool equal = a->terrain_count == b->terrain_count && memcmp(a->open, b->open, sizeof(nav_bitmap)) == 0 &&
                 memcmp(a->east_walls, b->east_walls, sizeof(nav_bitmap)) == 0 &&
                 memcmp(a->south_walls, b->south_walls, sizeof(nav_bitmap)) == 0;
    for (unsigned i = 0; equal && i < a->terrain_count; i++)
        equal = a->terrains[i].cost == b->terrains[i].cost && a->terrains[i].area == b->terrains[i].area;
    return equal && (!a->terrain_of || memcmp(a->terrain_of, b->terrain_of, NAV_TILE_CELLS * sizeof(uint16_t)) == 0);
}

void nav_tile_tally(const void *chunk, nav_tally *tally)
{
    const nav_tile *tile = chunk;
    tally->walkable += tile->open_count;
    tally->flagged += tile->has_walls;
    tally->min_cost = nav_min(tally->min_cost, tile->min_cost);
    tally->max_cost = nav_max(tally->max_cost, tile->max_cost);
}
