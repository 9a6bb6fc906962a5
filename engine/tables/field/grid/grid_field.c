#include "engine/tables/field/grid/internal.h"

nav_field_tile *nav_field_tile_create(const nav_grid *grid, uint32_t index)
{
    nav_cell size = nav_grid_tile_size(grid, nav_grid_tile_corner(grid, index));
    nav_field_tile *tile = nav_chunk_create(sizeof *tile + (size_t)size.x * size.y * sizeof(float));
    if (!tile)
        return NULL;
    tile->width = size.x;
    for (int cell = 0; cell < size.x * size.y; cell++)
        tile->times[cell] = INFINITY;
    return tile;
}

void nav_grid_field_finish(void *state)
{
    nav_grid_field *field = state;
    nav_compact_blocks_finish(&field->compact);
    nav_chunks_finish(&field->tiles);
    nav_free(field->seeds);
    *field = (nav_grid_field){0};
}

static nav_window window_around(const nav_grid *grid, nav_box cells, double margin)
{
    nav_cell low = nav_grid_clamp(grid, cells.low.x - margin, cells.low.y - margin);
    nav_cell high = nav_grid_clamp(grid, cells.high.x + margin, cells.high.y + margin);
    return (nav_window){{low.x & -NAV_TILE, low.y & -NAV_TILE},
                        nav_grid_clamp(grid, high.x | (NAV_TILE - 1), high.y | (NAV_TILE - 1))};
}

/* The earliest time on those edges of the window that have more of the grid beyond them. */
static float earliest_on_edge(const nav_grid_field *field, nav_window window)
{
    const nav_grid_layout *layout = &field->grid->layout;
    float earliest = INFINITY;
    for (int x = window.low.x; x <= window.high.x; x++) {
        if (window.low.y > 0)
            earliest = nav_lesser(earliest, nav_grid_field_time(field, x, window.low.y));
        if (window.high.y < layout->height - 1)
            earliest = nav_lesser(earliest, nav_grid_field_time(field, x, window.high.y));
    }
    for (int y = window.low.y; y <= window.high.y; y++) {
        if (window.low.x > 0)
            earliest = nav_lesser(earliest, nav_grid_field_time(field, window.low.x, y));
        if (window.high.x < layout->width - 1)
            earliest = nav_lesser(earliest, nav_grid_field_time(field, window.high.x, y));
    }
    return earliest;
}

/* The window grows until the front gets to the start before it gets to an edge. */
static nav_status march_towards(nav_grid_field *field, nav_view *view, const nav_start_values *values, nav_march *march)
{
    const nav_grid *grid = field->grid;
    nav_cell start = nav_grid_cell(grid, march->stop_at);
    nav_box needed = {{start.x, start.y, 0}, {start.x, start.y, 0}};
    for (size_t i = 0; i < values->count; i++) {
        nav_cell cell = nav_grid_cell(grid, values->items[i].node);
        nav_box_include(&needed, (nav_point){cell.x, cell.y, 0});
    }
    for (int64_t margin = 8 + (int64_t)nav_distance(needed.low, needed.high);; margin *= 3) {
        march->window = window_around(grid, needed, (double)margin);
        NAV_TRY(nav_grid_field_march(field, view, values, march));
        if (earliest_on_edge(field, march->window) >= nav_grid_field_time(field, start.x, start.y))
            return NAV_OK;
    }
}

nav_status nav_grid_field_init_towards(nav_grid_field *field, nav_view *view, nav_shapes goals, nav_node start,
                                       size_t *accepted)
{
    *field = (nav_grid_field){.grid = nav_grid_of(view->map), .goals = goals, .order = 2};
    nav_start_values values = {0};
    nav_march march = {.stop_at = start};
    nav_status status = nav_grid_field_find_seeds(field, view, &values);
    if (status == NAV_OK)
        status = march_towards(field, view, &values, &march);
    nav_free(values.items);
    *accepted = march.accepted;
    return status;
}

static bool suits(const nav_table_spec *spec, const nav_map *map)
{
    return nav_grid_of(map);
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    for (size_t i = 0; i < spec->goals.count; i++)
        if (!isinf(spec->goals.items[i].low_height))
            return NAV_FAIL_AT(error, "goals", NAV_UNSUPPORTED, "a grid has no heights");
    return NAV_OK;
}

nav_status nav_grid_field_begin(nav_grid_field *field, const nav_table_spec *spec, nav_view *view,
                                nav_start_values *values)
{
    *field = (nav_grid_field){.grid = nav_grid_of(view->map), .goals = spec->goals, .order = spec->order};
    nav_start_values unwanted = {0};
    nav_status status = nav_grid_field_find_seeds(field, view, values ? values : &unwanted);
    nav_free(unwanted.items);
    return status;
}

static size_t count_bytes(const nav_grid_field *field)
{
    size_t bytes = field->seed_count * sizeof *field->seeds + field->tiles.count * sizeof(void *);
    for (uint32_t index = 0; index < field->tiles.count; index++) {
        const nav_chunk *tile = nav_chunks_get(&field->tiles, index);
        bytes += tile ? tile->size : 0;
    }
    return bytes;
}

static nav_status build_field(nav_field_table *table, nav_view *view, const nav_field_table *old,
                              const nav_build *build)
{
    nav_grid_field *field = table->state;
    nav_start_values values = {0};
    nav_status status = nav_grid_field_begin(field, table->table.spec, view, &values);
    if (status == NAV_OK && old)
        status = nav_grid_field_repair(field, view, &values, old->state, &table->repaired);
    if (status == NAV_OK && !table->repaired) {
        const nav_grid_layout *layout = &field->grid->layout;
        nav_march march = {{{0, 0}, {layout->width - 1, layout->height - 1}}, NAV_NO_NODE, build, 0};
        status = nav_grid_field_march(field, view, &values, &march);
    }
    nav_free(values.items);
    table->table.bytes += count_bytes(field);
    return status;
}

static void save(const void *state, nav_sink *sink)
{
    const nav_grid_field *field = state;
    for (uint32_t index = 0; index < field->tiles.count; index++) {
        const nav_field_tile *tile = nav_chunks_get(&field->tiles, index);
        nav_sink_u32(sink, tile != NULL);
        if (tile)
            nav_sink_put(sink, tile->times, tile->chunk.size - sizeof *tile);
    }
}

static nav_status load(nav_field_table *table, nav_view *view, nav_source *source)
{
    nav_grid_field *field = table->state;
    NAV_TRY(nav_grid_field_begin(field, table->table.spec, view, NULL));
    NAV_TRY(nav_chunks_resize(&field->tiles, field->grid->tiles.count));
    for (uint32_t index = 0; index < field->tiles.count; index++) {
        if (!nav_source_u32(source, nav_chunks_get(&field->grid->tiles, index) != NULL))
            continue;
        nav_field_tile *tile = nav_field_tile_create(field->grid, index);
        if (!tile)
            return NAV_NO_MEMORY;
        nav_source_get(source, tile->times, tile->chunk.size - sizeof *tile);
        NAV_TRY(nav_chunks_set(&field->tiles, index, tile));
    }
    table->table.bytes += count_bytes(field);
    return NAV_OK;
}

nav_field_extent nav_grid_field_extent(const nav_map *map)
{
    const nav_grid_layout *layout = &nav_grid_of(map)->layout;
    return (nav_field_extent){layout->width, layout->height, 1};
}

void nav_grid_field_read_row(const void *state, nav_view *view, int y, int z, float *times)
{
    const nav_grid_field *field = state;
    for (int x = 0; x < field->grid->layout.width; x++)
        times[x] = (float)(nav_grid_field_read(field, x, y) * field->grid->layout.cell_size);
}

const nav_field_domain nav_grid_domain = {
    .state_size = sizeof(nav_grid_field),
    .suits = suits,
    .check = check,
    .build = build_field,
    .finish = nav_grid_field_finish,
    .save = save,
    .load = load,
    .sample = nav_grid_field_sample,
    .descend = nav_grid_field_descend,
    .extent = nav_grid_field_extent,
    .read_row = nav_grid_field_read_row,
};
