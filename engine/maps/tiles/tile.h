/*
 * 64x64 cells of a grid: packed and shared in a tile, or spread out on a canvas while they are being changed.
 * A brick of 16x16x16 voxels is a tile too. Its 256 rows lie end to end, four to a word.
 */
#pragma once

#include "engine/maps/areas.h"

enum { NAV_TILE_SHIFT = 6, NAV_TILE = 1 << NAV_TILE_SHIFT, NAV_TILE_CELLS = NAV_TILE * NAV_TILE };
enum { NAV_BRICK_SHIFT = 4, NAV_BRICK = 1 << NAV_BRICK_SHIFT, NAV_BRICK_LAYER = NAV_BRICK * NAV_BRICK };

typedef struct {
    double cost;
    nav_area area;
} nav_terrain;

/* Bit x of word y is cell (x, y). Cells beyond the grid's border are blocked. */
typedef uint64_t nav_bitmap[NAV_TILE];

typedef struct {
    nav_chunk chunk;
    bool has_walls;
    uint16_t open_count, terrain_count;
    uint16_t region_count, border_regions; /* connected parts; those that touch the tile's edge are numbered first */
    double min_cost, max_cost;             /* of the open cells */
    const nav_terrain *terrains;           /* a blocked cell keeps its terrain for when it opens again */
    const uint16_t *terrain_of;            /* by cell; NULL if there is one terrain */
    const uint64_t *east_walls, *south_walls;
    const uint16_t *region_of_run; /* a run is a stretch of a row that can be walked along */
    nav_bitmap open;
    nav_bitmap open_by_column; /* bit y of word x */
    uint16_t first_run[NAV_TILE];
} nav_tile;

typedef struct {
    nav_bitmap open, east_walls, south_walls;
    double cost[NAV_TILE_CELLS];
    nav_area area[NAV_TILE_CELLS];
} nav_canvas;

/* All blocked, with cost 1. It stands for everything outside a grid, and is not reference-counted. */
extern const nav_tile nav_solid_tile;

void nav_tile_unpack(const nav_tile *tile, nav_canvas *canvas);
/* NULL when memory runs out. */
typedef nav_tile *nav_packer(const nav_canvas *canvas);
nav_tile *nav_tile_pack(const nav_canvas *canvas);
nav_tile *nav_brick_pack(const nav_canvas *canvas);
bool nav_tile_equal(const nav_tile *a, const nav_tile *b);
/* Brings open_by_column, open_count, min_cost and max_cost into line with `open` and the terrains. */
void nav_tile_measure(nav_tile *tile);

/* For nav_chunks_tally; it flags the tiles with walls. */
void nav_tile_tally(const void *chunk, nav_tally *tally);

/* docs/storage.md gives the format, which stored maps depend on. The canvas comes with no walls. */
void nav_tile_save(const nav_tile *tile, nav_sink *sink);
nav_status nav_tile_load(nav_source *source, const nav_areas *areas, nav_canvas *canvas);

static inline bool nav_bit(const uint64_t *bitmap, int x, int y)
{
    return bitmap[y % (unsigned)NAV_TILE] >> (x % (unsigned)NAV_TILE) & 1;
}

/* Bits `first` to `last`, as far as they lie in a word. */
static inline uint64_t nav_bit_span(int64_t first, int64_t last)
{
    if (first > last || first >= NAV_TILE || last < 0)
        return 0;
    return (first <= 0 ? ~0ULL : ~0ULL << first) & (last >= NAV_TILE - 1 ? ~0ULL : ~0ULL >> (NAV_TILE - 1 - last));
}

/* Sets `count` bits from cell `first` on, all of which lie in one word. */
static inline void nav_bitmap_mark(uint64_t *bitmap, unsigned first, unsigned count)
{
    bitmap[first / NAV_TILE] |= nav_bit_span(first % NAV_TILE, first % NAV_TILE + count - 1);
}

static inline unsigned nav_cell_in_tile(int x, int y)
{
    return y % (unsigned)NAV_TILE * NAV_TILE + x % (unsigned)NAV_TILE;
}

static inline const nav_terrain *nav_tile_terrain(const nav_tile *tile, unsigned cell)
{
    return &tile->terrains[tile->terrain_of ? tile->terrain_of[cell] : 0];
}

static inline bool nav_tile_is_open(const nav_tile *tile, unsigned cell)
{
    return tile->open[cell / NAV_TILE] >> cell % NAV_TILE & 1;
}

static inline void nav_canvas_set(nav_canvas *canvas, unsigned cell, bool open, nav_terrain terrain)
{
    uint64_t bit = 1ULL << cell % NAV_TILE, *word = &canvas->open[cell / NAV_TILE];
    *word = open ? *word | bit : *word & ~bit;
    canvas->cost[cell] = terrain.cost;
    canvas->area[cell] = terrain.area;
}
