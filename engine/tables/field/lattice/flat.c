#include "engine/tables/field/lattice/flat.h"

enum { BORDER = 2 };

/* For the row of a tile that is `row` rows into the part of it that is inside the lattice. */
static nav_site row_start(nav_site corner, nav_site size, int row)
{
    return (nav_site){{corner.x, corner.y + row % size.y, corner.z + row / size.y}};
}

static void load_tile(nav_flat_window *flat, const nav_lattice *lattice, nav_view *view, nav_site corner)
{
    static const float fours[16][4] = {
#define STATE(bits, bit) ((bits) >> (bit)&1 ? NAV_FLAT_WAITING : NAV_FLAT_BLOCKED)
#define FOUR(bits) {STATE(bits, 0), STATE(bits, 1), STATE(bits, 2), STATE(bits, 3)}
        FOUR(0), FOUR(1), FOUR(2),  FOUR(3),  FOUR(4),  FOUR(5),  FOUR(6),  FOUR(7),
        FOUR(8), FOUR(9), FOUR(10), FOUR(11), FOUR(12), FOUR(13), FOUR(14), FOUR(15),
    };
    uint32_t index = nav_lattice_tile_index(lattice, corner);
    const nav_tile *tile = nav_lattice_tile(lattice, view, index);
    nav_site size = nav_lattice_tile_size(lattice, index);
    flat->open_count += tile->open_count;
    for (int row = 0; row < size.y * size.z; row++) {
        nav_site start = row_start(corner, size, row);
        uint32_t first = nav_flat_index(flat, start), cell = nav_lattice_node(lattice, start) % NAV_TILE_CELLS;
        uint64_t open = tile->open[cell / NAV_TILE] >> cell % NAV_TILE;
        for (int x = 0; x < size.x; x += 4) /* what spills past the map's edge is border, and blocked */
            memcpy(&flat->times[first + x], fours[open >> x & 15], sizeof fours[0]);
        for (int x = 0; flat->slowness && x < size.x; x++)
            flat->slowness[first + x] = nav_slowness(nav_tile_terrain(tile, cell + x)->cost);
        for (int x = 0; tile->has_walls && x < size.x; x++)
            flat->walls[first + x] =
                (uint8_t)(nav_bit(tile->east_walls, x, row) | nav_bit(tile->south_walls, x, row) << 1);
    }
}

static void block_border(nav_flat_window *flat, size_t count)
{
    nav_window window = flat->window;
    nav_window starts = {window.low, {{window.low.x, window.high.y, window.high.z}}};
    nav_site start = starts.low;
    size_t next = 0;
    do {
        for (size_t first = nav_flat_index(flat, start); next < first; next++)
            flat->times[next] = NAV_FLAT_BLOCKED;
        next += (size_t)(window.high.x - window.low.x + 1);
    } while (nav_window_next(starts, 1, &start));
    for (; next < count; next++)
        flat->times[next] = NAV_FLAT_BLOCKED;
}

nav_status nav_flat_window_init(nav_flat_window *flat, const nav_lattice *lattice, nav_view *view, nav_window window)
{
    *flat = (nav_flat_window){window, window.low};
    ptrdiff_t lengths[3] = {1, 1, 1};
    for (int axis = 0; axis < lattice->axes; axis++) {
        flat->first.along[axis] -= BORDER;
        lengths[axis] = window.high.along[axis] - window.low.along[axis] + 1 + 2 * BORDER;
    }
    flat->steps[0] = 1;
    flat->steps[1] =
        (lengths[0] + 15) / 32 * 32 + 16; /* an odd number of cache lines, so that columns do not collide */
    flat->steps[2] = flat->steps[1] * (lengths[1] | 1);
    size_t count = (size_t)(flat->steps[2] * lengths[2]);
    if (count > UINT32_MAX || !nav_memory_has_room(count * (lattice->one_cost ? 8 : 12)))
        return NAV_NO_MEMORY;
    flat->times = nav_alloc(count, sizeof(float));
    flat->slowness = lattice->one_cost ? NULL : nav_alloc_zeroed(count, sizeof(float));
    flat->walls = lattice->has_walls ? nav_alloc_zeroed(count, 1) : NULL;
    if (!flat->times || (!lattice->one_cost && !flat->slowness) || (lattice->has_walls && !flat->walls))
        return NAV_NO_MEMORY;
    block_border(flat, count);
    nav_site corner = window.low;
    do
        load_tile(flat, lattice, view, corner);
    while (nav_view_spend(view, 256) && nav_window_next(window, nav_lattice_side(lattice), &corner));
    return view->status;
}

void nav_flat_window_finish(nav_flat_window *flat)
{
    nav_free(flat->times);
    nav_free(flat->slowness);
    nav_free(flat->walls);
}

static nav_status store_tile(const nav_flat_window *flat, nav_lattice_field *field, nav_site corner)
{
    uint32_t index = nav_lattice_tile_index(&field->lattice, corner);
    nav_field_tile *tile = nav_field_tile_create(&field->lattice, index);
    if (!tile)
        return NAV_NO_MEMORY;
    nav_site size = tile->size;
    int reached = 0;
    for (int row = 0; row < size.y * size.z; row++) {
        const float *times = &flat->times[nav_flat_index(flat, row_start(corner, size, row))];
        for (int x = 0; x < size.x; x++) {
            tile->times[row * size.x + x] = times[x] < NAV_FLAT_BLOCKED ? times[x] : INFINITY;
            reached |= times[x] < NAV_FLAT_BLOCKED;
        }
    }
    if (reached)
        return nav_chunks_set(&field->tiles, index, tile);
    nav_chunk_release(tile);
    return NAV_OK;
}

nav_status nav_flat_window_store(const nav_flat_window *flat, nav_lattice_field *field, nav_scratch *scratch)
{
    nav_chunks_finish(&field->tiles);
    NAV_TRY(nav_chunks_resize(&field->tiles, field->lattice.tiles->count));
    nav_site corner = flat->window.low;
    do {
        NAV_TRY(store_tile(flat, field, corner));
        NAV_TRY(nav_scratch_spend(scratch, 256));
    } while (nav_window_next(flat->window, nav_lattice_side(&field->lattice), &corner));
    return NAV_OK;
}
