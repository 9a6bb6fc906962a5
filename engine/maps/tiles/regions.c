#include "engine/maps/tiles/regions.h"

#include "engine/base/union_find.h"

static uint64_t run_starts(const nav_tile *tile, int y)
{
    return tile->open[y] & ~((tile->open[y] & ~tile->east_walls[y]) << 1);
}

unsigned nav_tile_number_runs(nav_tile *tile)
{
    unsigned count = 0;
    for (int y = 0; y < NAV_TILE; y++) {
        tile->first_run[y] = (uint16_t)count;
        count += (unsigned)__builtin_popcountll(run_starts(tile, y));
    }
    return count;
}

static unsigned run_at(const nav_tile *tile, int x, int y)
{
    uint64_t starts = run_starts(tile, y) & nav_bit_span(0, x);
    return tile->first_run[y] + (unsigned)__builtin_popcountll(starts) - 1;
}

uint16_t nav_tile_region(const nav_tile *tile, unsigned cell)
{
    return tile->region_count > 1 ? tile->region_of_run[run_at(tile, (int)(cell % NAV_TILE), (int)(cell / NAV_TILE))]
                                  : 0;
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
    tile->region_of_run = memset(regions, 0xFF, run_count * sizeof *regions);
    for (int y = 1; y < NAV_TILE; y++) {
        uint64_t joined = tile->open[y] & tile->open[y - 1] & ~tile->south_walls[y - 1];
        uint64_t news = ~(joined << 1) | run_starts(tile, y) | run_starts(tile, y - 1);
        for (joined &= news; joined; joined &= joined - 1)
            nav_sets_join(sets, run_at(tile, __builtin_ctzll(joined), y), run_at(tile, __builtin_ctzll(joined), y - 1));
    }
    for (int y = 0; y < NAV_TILE; y++) {
        bool on_edge = y == 0 || y == NAV_TILE - 1;
        uint64_t border = on_edge ? run_starts(tile, y) : tile->open[y] & (1 | 1ULL << 63);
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
    tile->region_of_run = memset(regions, 0xFF, run_count * sizeof *regions);
    for (int word = 0; word < NAV_TILE; word++) {
        join_rows(tile, sets, word, open[word] << NAV_BRICK | (word % WORDS ? open[word - 1] >> LAST_ROW : 0),
                  NAV_BRICK);
        join_rows(tile, sets, word, word >= WORDS ? open[word - WORDS] : 0, NAV_BRICK_LAYER);
    }
    for (int word = 0; word < NAV_TILE; word++) {
        uint64_t faces = word < WORDS || word >= NAV_TILE - WORDS ? ~0ULL : NAV_BRICK_ROW_ENDS >> (NAV_BRICK - 1);
        faces |= word % WORDS == 0 ? first_row : word % WORDS == WORDS - 1 ? first_row << LAST_ROW : 0;
        uint64_t border = (run_starts(tile, word) & faces) | (open[word] & NAV_BRICK_ROW_ENDS);
        for (; border; border &= border - 1)
            number_region(tile, sets, regions, run_at(tile, __builtin_ctzll(border), word));
    }
    tile->border_regions = tile->region_count;
    for (unsigned run = 0; run < run_count; run++)
        number_region(tile, sets, regions, run);
}

static void add_crossing(nav_crossings *found, uint16_t near, uint16_t far)
{
    const uint16_t pair[2] = {near, far};
    if (found->count == 0 || memcmp(found->pairs[found->count - 1], pair, sizeof pair) != 0)
        memcpy(found->pairs[found->count++], pair, sizeof pair);
}

void nav_tile_find_crossings(const nav_tile *near, const nav_tile *far, int axis, nav_crossings *found)
{
    enum { LAST = NAV_TILE - 1 };
    bool east = axis == 0;
    uint64_t open = east ? near->open_by_column[LAST] & far->open_by_column[0] : near->open[LAST] & far->open[0];
    if (!near->has_walls && !far->has_walls)
        open &= ~(open << 1); /* neighbours along the edge cross between the same regions */
    for (found->count = 0; open; open &= open - 1) {
        int along = __builtin_ctzll(open), x = east ? LAST : along, y = east ? along : LAST;
        if (!nav_bit(east ? near->east_walls : near->south_walls, x, y))
            add_crossing(found, nav_tile_region(near, nav_cell_in_tile(x, y)),
                         nav_tile_region(far, nav_cell_in_tile(east ? 0 : x, east ? y : 0)));
    }
}

void nav_brick_find_crossings(const nav_tile *near, const nav_tile *far, int axis, nav_crossings *found)
{
    static const unsigned strides[3] = {1, NAV_BRICK, NAV_BRICK_LAYER};
    size_t possible = (size_t)near->border_regions * far->border_regions, enough = possible > 1 ? SIZE_MAX : possible;
    found->count = 0;
    for (unsigned place = 0; place < NAV_BRICK_LAYER && found->count < enough; place++) {
        unsigned there = place % NAV_BRICK * strides[(axis + 1) % 3] + place / NAV_BRICK * strides[(axis + 2) % 3];
        unsigned here = there + (NAV_BRICK - 1) * strides[axis];
        if (nav_tile_is_open(near, here) && nav_tile_is_open(far, there))
            add_crossing(found, nav_tile_region(near, here), nav_tile_region(far, there));
    }
}
