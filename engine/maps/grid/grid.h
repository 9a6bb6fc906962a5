/* A grid of square cells. These are the functions of tile_map.h in two dimensions, for the searches. */
#pragma once

#include "engine/maps/tiles/tile_map.h"

typedef nav_tile_map nav_grid;

extern const nav_map_kind nav_grid_kind;

/*
 * Fills in the tile whose first cell is `corner`, on a canvas that comes all blocked and at cost 1. Tiles are asked
 * for left to right, then top to bottom. `size` is how much of the tile lies inside the grid.
 */
typedef nav_status nav_grid_painter(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas,
                                    nav_error *error);

/* Refuses a layout that is past the limits, before anything is allocated for it. Its depth is not read. */
nav_status nav_grid_check_layout(const nav_layout *layout, const nav_limits *limits, nav_error *error);
/* Without a painter all cells are open at cost 1. The painter may add to *areas as it goes. */
nav_status nav_grid_create(const nav_layout *layout, nav_grid_painter *paint, void *context,
                           const nav_areas *const *areas, const nav_limits *limits, nav_map **map, nav_error *error);

/* NULL if the map is of another kind. */
static inline const nav_grid *nav_grid_of(const nav_map *map)
{
    return map->kind == &nav_grid_kind ? (const nav_grid *)map : NULL;
}

static inline bool nav_grid_holds(const nav_grid *grid, int x, int y)
{
    return (unsigned)x < (unsigned)grid->layout.width && (unsigned)y < (unsigned)grid->layout.height;
}

/* For a cell inside the grid, as are the next two. */
static inline uint32_t nav_grid_tile_index(const nav_grid *grid, int x, int y)
{
    return (uint32_t)y >> NAV_TILE_SHIFT << grid->row_shift | (uint32_t)x >> NAV_TILE_SHIFT;
}

static inline const nav_tile *nav_grid_tile(const nav_grid *grid, int x, int y)
{
    return nav_chunks_get(&grid->tiles, nav_grid_tile_index(grid, x, y));
}

static inline nav_node nav_grid_node(const nav_grid *grid, int x, int y)
{
    return nav_grid_tile_index(grid, x, y) * NAV_TILE_CELLS + nav_cell_in_tile(x, y);
}

static inline nav_cell nav_grid_cell(const nav_grid *grid, nav_node node)
{
    uint32_t tile = node / NAV_TILE_CELLS;
    return (nav_cell){(int32_t)((tile & ((1U << grid->row_shift) - 1)) * NAV_TILE + node % NAV_TILE),
                      (int32_t)((tile >> grid->row_shift) * NAV_TILE + node / NAV_TILE % NAV_TILE)};
}

static inline nav_cell nav_grid_tile_corner(const nav_grid *grid, uint32_t tile)
{
    return nav_grid_cell(grid, tile * NAV_TILE_CELLS);
}

/* How much of the tile at this corner lies inside the grid. */
static inline nav_cell nav_grid_tile_size(const nav_grid *grid, nav_cell corner)
{
    int32_t width = grid->layout.width - corner.x, height = grid->layout.height - corner.y;
    return (nav_cell){width < NAV_TILE ? width : NAV_TILE, height < NAV_TILE ? height : NAV_TILE};
}

/* Cell coordinates put the centre of cell (x, y) at (x, y). */
static inline nav_point nav_grid_to_world(const nav_grid *grid, double x, double y)
{
    const nav_layout *layout = &grid->layout;
    return (nav_point){layout->origin.x + x * layout->cell_size, layout->origin.y + y * layout->cell_size, 0};
}

static inline nav_point nav_grid_to_cells(const nav_grid *grid, nav_point point)
{
    const nav_layout *layout = &grid->layout;
    return (nav_point){(point.x - layout->origin.x) / layout->cell_size,
                       (point.y - layout->origin.y) / layout->cell_size, 0};
}

/* The cell of the grid that is nearest to a point in cell coordinates. */
static inline nav_cell nav_grid_clamp(const nav_grid *grid, double x, double y)
{
    return (nav_cell){(int32_t)nav_clamp(x + 0.5, 0, grid->layout.width - 1),
                      (int32_t)nav_clamp(y + 0.5, 0, grid->layout.height - 1)};
}

/* The ground that the cells from `low` to `high` cover. */
static inline nav_box nav_grid_box(const nav_grid *grid, nav_cell low, nav_cell high)
{
    return (nav_box){nav_grid_to_world(grid, low.x - 0.5, low.y - 0.5),
                     nav_grid_to_world(grid, high.x + 0.5, high.y + 0.5)};
}
