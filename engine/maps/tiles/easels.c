#include "engine/maps/tiles/easels.h"

#include <stdlib.h>

enum { EASELS = 512 };

typedef struct {
    nav_canvas *canvas;
    uint32_t tile;
    bool in_use;
} easel;

struct nav_easels {
    nav_chunks *tiles;
    nav_packer *pack;
    nav_scratch *scratch;
    easel stands[EASELS];
};

nav_easels *nav_easels_create(nav_chunks *tiles, nav_packer *pack, nav_scratch *scratch)
{
    nav_easels *easels = nav_arena_zeroed(&scratch->arena, 1, sizeof *easels);
    if (easels) {
        easels->tiles = tiles;
        easels->pack = pack;
        easels->scratch = scratch;
    }
    return easels;
}

/* Rows and layers of tiles are a power of two apart, so the plain remainder would put a column on one easel. */
static easel *easel_for(nav_easels *easels, uint32_t tile)
{
    return &easels->stands[(tile + tile / EASELS * 37) % EASELS];
}

static nav_status clear_easel(nav_easels *easels, easel *stand)
{
    if (!stand->in_use)
        return NAV_OK;
    stand->in_use = false;
    NAV_TRY(nav_scratch_spend(easels->scratch, NAV_TILE_CELLS));
    nav_tile *tile = easels->pack(stand->canvas);
    if (!tile)
        return NAV_NO_MEMORY;
    if (!nav_tile_equal(tile, nav_chunks_get(easels->tiles, stand->tile)))
        return nav_chunks_set(easels->tiles, stand->tile, tile);
    nav_chunk_release(tile);
    return NAV_OK;
}

nav_status nav_easels_canvas(nav_easels *easels, uint32_t index, nav_canvas **canvas)
{
    easel *stand = easel_for(easels, index);
    if (!stand->in_use || stand->tile != index) {
        NAV_TRY(clear_easel(easels, stand));
        if (!stand->canvas)
            stand->canvas = nav_arena_alloc(&easels->scratch->arena, 1, sizeof *stand->canvas);
        if (!stand->canvas)
            return NAV_NO_MEMORY;
        nav_tile_unpack(nav_chunks_get(easels->tiles, index), stand->canvas);
        stand->tile = index;
        stand->in_use = true;
    }
    *canvas = stand->canvas;
    return NAV_OK;
}

nav_status nav_easels_pack(nav_easels *easels, uint32_t index)
{
    return clear_easel(easels, easel_for(easels, index));
}

nav_status nav_easels_pack_all(nav_easels *easels)
{
    for (size_t i = 0; i < EASELS; i++)
        NAV_TRY(clear_easel(easels, &easels->stands[i]));
    return NAV_OK;
}
