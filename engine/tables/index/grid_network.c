#include "engine/tables/index/grid_network.h"

static bool create_lines(nav_grid_network *own, nav_bit_lines *lines, int count, int length, int byte)
{
    lines->stride = (size_t)(length + 2 + 63) / 64;
    size_t bytes = (size_t)(count + 2) * lines->stride * sizeof(uint64_t);
    lines->words = nav_alloc(bytes, 1);
    own->junctions.bytes += bytes;
    return lines->words && memset(lines->words, byte, bytes);
}

static inline bool has_corner(const nav_grid_network *own, nav_cell at, int dx, int dy)
{
    return nav_line_has(own->blocked, at.y + dy, at.x + dx) && !nav_line_has(own->blocked, at.y, at.x + dx) &&
           !nav_line_has(own->blocked, at.y + dy, at.x);
}

static bool borders_other_cost(const nav_grid_network *own, nav_cell at)
{
    double cost = nav_network_cost(own, at);
    for (int y = at.y - 1; y <= at.y + 1; y++)
        for (int x = at.x - 1; x <= at.x + 1; x++)
            if (!nav_line_has(own->blocked, y, x) && nav_network_cost(own, (nav_cell){x, y}) != cost)
                return true;
    return false;
}

static void mark_cell(nav_grid_network *own, nav_cell at)
{
    bool on_border = !own->one_cost && borders_other_cost(own, at);
    for (int slant = 0; slant < 2; slant++) {
        int across = slant ? 1 : -1;
        if (on_border || has_corner(own, at, 1, across) || has_corner(own, at, -1, -across)) {
            *nav_line_word(own->corners, at.y, at.x) |= nav_line_mask(at.x);
        } else {
            *nav_line_word(own->stops[slant][0], at.y, at.x) &= ~nav_line_mask(at.x);
            *nav_line_word(own->stops[slant][1], at.x, at.y) &= ~nav_line_mask(at.y);
        }
    }
}

static nav_status number_corners(nav_grid_network *own, int height)
{
    size_t words = (size_t)(height + 2) * own->corners.stride;
    own->corners_before = nav_alloc(words, sizeof *own->corners_before);
    if (!own->corners_before)
        return NAV_NO_MEMORY;
    for (size_t word = 0; word < words; word++) {
        own->corners_before[word] = own->junctions.count;
        own->junctions.count += (uint32_t)__builtin_popcountll(own->corners.words[word]);
    }
    nav_cell *next = own->cells = nav_alloc(own->junctions.count, sizeof *own->cells);
    if (!own->cells)
        return NAV_NO_MEMORY;
    for (size_t word = 0; word < words; word++)
        for (uint64_t bits = own->corners.words[word]; bits; bits &= bits - 1)
            *next++ = (nav_cell){(int)(word % own->corners.stride * 64) + __builtin_ctzll(bits) - 1,
                                 (int)(word / own->corners.stride) - 1};
    own->junctions.bytes += words * sizeof *own->corners_before + own->junctions.count * sizeof *own->cells;
    return NAV_OK;
}

nav_status nav_grid_network_find(nav_junctions *junctions, nav_view *view)
{
    nav_grid_network *own = (nav_grid_network *)junctions;
    const nav_grid *grid = nav_grid_of(junctions->map);
    int width = grid->layout.width, height = grid->layout.height;
    junctions->two_way = true;
    junctions->direct_is_best = own->one_cost = grid->map.max_cost <= grid->map.min_cost;
    bool made =
        create_lines(own, &own->blocked, height, width, 0xFF) && create_lines(own, &own->corners, height, width, 0);
    for (int slant = 0; slant < 2; slant++)
        made = made && create_lines(own, &own->stops[slant][0], height, width, 0xFF) &&
               create_lines(own, &own->stops[slant][1], width, height, 0xFF);
    if (!made)
        return NAV_NO_MEMORY;
    for (int y = 0; y < height && nav_view_spend(view, (size_t)width); y++)
        for (int x = 0; x < width; x++)
            if (nav_bit(nav_grid_tile(grid, x, y)->open, x, y))
                *nav_line_word(own->blocked, y, x) &= ~nav_line_mask(x);
    for (int y = 0; y < height && nav_view_spend(view, (size_t)width); y++)
        for (int x = 0; x < width; x++)
            if (!nav_line_has(own->blocked, y, x))
                mark_cell(own, (nav_cell){x, y});
    return view->status == NAV_OK ? number_corners(own, height) : view->status;
}

void nav_grid_network_finish(nav_junctions *junctions)
{
    nav_grid_network *own = (nav_grid_network *)junctions;
    nav_free(own->blocked.words);
    nav_free(own->corners.words);
    for (int i = 0; i < 4; i++)
        nav_free(own->stops[i / 2][i % 2].words);
    nav_free(own->corners_before);
    nav_free(own->cells);
}
