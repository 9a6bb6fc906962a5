#include "engine/maps/tiles/regions.h"

#include "engine/base/union_find.h"

static unsigned run_at(const nav_tile *tile, int x, int y)
{
    uint64_t starts = nav_run_starts(tile->open, tile->east_walls, y) & nav_bit_span(0, x);
    return tile->first_run[y] + (unsigned)__builtin_popcountll(starts) - 1;
}

uint16_t nav_tile_region(const nav_tile *tile, int x, int y)
{
    return tile->region_count > 1 ? tile->region_of_run[run_at(tile, x % NAV_TILE, y % NAV_TILE)] : 0;
}

static void number_region(nav_tile *tile, uint32_t *sets, uint16_t *regions, unsigned run)
{
    uint32_t root = nav_set_of(sets, run);
    if (regions[root] == UINT16_MAX)
        regions[root] = tile->region_count++;
    regions[run] = regions[root];
}

/* A diagonal step needs the straight ones beside it, so four neighbours decide what is connected. */
void nav_tile_find_regions(nav_tile *tile, uint16_t *regions, unsigned run_count)
{
    uint32_t sets[NAV_TILE_CELLS];
    nav_sets_init(sets, run_count);
    memset(regions, 0xFF, run_count * sizeof *regions);
    for (int y = 1; y < NAV_TILE; y++) {
        uint64_t joined = tile->open[y] & tile->open[y - 1] & ~tile->south_walls[y - 1];
        uint64_t news = ~(joined << 1) | nav_run_starts(tile->open, tile->east_walls, y) |
                        nav_run_starts(tile->open, tile->east_walls, y - 1);
        for (joined &= news; joined; joined &= joined - 1)
            nav_sets_join(sets, run_at(tile, __builtin_ctzll(joined), y), run_at(tile, __builtin_ctzll(joined), y - 1));
    }
    for (int y = 0; y < NAV_TILE; y++) {
        bool on_edge = y == 0 || y == NAV_TILE - 1;
        uint64_t border = on_edge ? nav_run_starts(tile->open, tile->east_walls, y) : tile->open[y] & (1 | 1ULL << 63);
        for (; border; border &= border - 1)
            number_region(tile, sets, regions, run_at(tile, __builtin_ctzll(border), y));
    }
    tile->border_regions = tile->region_count;
    for (unsigned run = 0; run < run_count; run++)
        number_region(tile, sets, regions, run);
}

/* Joins the runs of a word's cells, where `beside` has them too, to those that lie `back` cells earlier. */
static void join_rows(const nav_tile *tile, uint32_t *sets, int word, uint64_t beside, int back)
{
    uint64_t joined = tile->open[word] & beside;
    for (joined &= ~((joined & ~NAV_BRICK_ROW_ENDS) << 1); joined; joined &= joined - 1) {
        int bit = __builtin_ctzll(joined), other = word * NAV_TILE + bit - back;
        nav_sets_join(sets, run_at(tile, bit, word), run_at(tile, other % NAV_TILE, other / NAV_TILE));
    }
}

/* A diagonal step needs its whole box open, so six neighbours decide what is connected. */
void nav_brick_find_regions(nav_tile *tile, uint16_t *regions, unsigned run_count)
{
    enum { WORDS = NAV_BRICK_LAYER / NAV_TILE, LAST_ROW = NAV_TILE - NAV_BRICK }; /* of a layer; of a word */
    const uint64_t *open = tile->open, first_row = nav_bit_span(0, NAV_BRICK - 1);
    uint32_t sets[NAV_TILE_CELLS];
    nav_sets_init(sets, run_count);
    memset(regions, 0xFF, run_count * sizeof *regions);
    for (int word = 0; word < NAV_TILE; word++) {
        join_rows(tile, sets, word, open[word] << NAV_BRICK | (word % WORDS ? open[word - 1] >> LAST_ROW : 0),
                  NAV_BRICK);
        join_rows(tile, sets, word, word >= WORDS ? open[word - WORDS] : 0, NAV_BRICK_LAYER);
    }
    for (int word = 0; word < NAV_TILE; word++) {
        uint64_t faces = word < WORDS || word >= NAV_TILE - WORDS ? ~0ULL : NAV_BRICK_ROW_ENDS >> (NAV_BRICK - 1);
        faces |= word % WORDS == 0 ? first_row : word % WORDS == WORDS - 1 ? first_row << LAST_ROW : 0;
        uint64_t border = (nav_run_starts(open, tile->east_walls, word) & faces) | (open[word] & NAV_BRICK_ROW_ENDS);
        for (; border; border &= border - 1)
            number_region(tile, sets, regions, run_at(tile, __builtin_ctzll(border), word));
    }
    tile->border_regions = tile->region_count;
    for (unsigned run = 0; run < run_count; run++)
        number_region(tile, sets, regions, run);
}
