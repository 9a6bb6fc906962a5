#include "engine/tables/field/lattice/internal.h"

nav_field_tile *nav_field_tile_create(const nav_lattice *lattice, uint32_t index)
{
    nav_site size = nav_lattice_tile_size(lattice, index);
    int count = size.x * size.y * size.z;
    nav_field_tile *tile = nav_chunk_create(sizeof *tile + (size_t)count * sizeof(float));
    if (!tile)
        return NULL;
    tile->size = size;
    for (int cell = 0; cell < count; cell++)
        tile->times[cell] = INFINITY;
    return tile;
}

void nav_lattice_field_finish(void *state)
{
    nav_lattice_field *field = state;
    nav_compact_blocks_finish(&field->compact);
    nav_chunks_finish(&field->tiles);
    nav_free(field->seeds);
    *field = (nav_lattice_field){0};
}

/* The earliest time on those faces of the window that have more of the map beyond them. */
static float earliest_on_edge(const nav_lattice_field *field, nav_window window)
{
    float earliest = INFINITY;
    for (int side = 0; side < 2 * field->lattice.axes; side++) {
        int axis = side / 2;
        nav_window face = window;
        face.low.along[axis] = face.high.along[axis] = (side % 2 ? window.high : window.low).along[axis];
        nav_site site = face.low;
        if (!nav_lattice_holds(&field->lattice, nav_site_step(site, axis, side % 2 ? 1 : -1)))
            continue;
        do
            earliest = nav_lesser(earliest, nav_lattice_field_time(field, site));
        while (nav_window_next(face, 1, &site));
    }
    return earliest;
}

/* The window grows until the front gets to the start before it gets to an edge. */
static nav_status march_towards(nav_lattice_field *field, nav_view *view, const nav_start_values *values,
                                nav_march *march)
{
    const nav_lattice *lattice = &field->lattice;
    nav_site start = nav_lattice_site(lattice, march->stop_at);
    nav_box needed = {nav_site_point(start), nav_site_point(start)};
    for (size_t i = 0; i < values->count; i++)
        nav_box_include(&needed, nav_site_point(nav_lattice_site(lattice, values->items[i].node)));
    for (int64_t margin = 8 + (int64_t)nav_distance(needed.low, needed.high);; margin *= 3) {
        march->window = nav_lattice_tile_window(lattice, needed, (double)margin);
        NAV_TRY(nav_lattice_field_march(field, view, values, march));
        if (earliest_on_edge(field, march->window) >= nav_lattice_field_time(field, start))
            return NAV_OK;
    }
}

nav_status nav_lattice_field_init_towards(nav_lattice_field *field, nav_view *view, nav_shapes goals, nav_node start,
                                          size_t *accepted)
{
    nav_start_values values = {0};
    nav_march march = {.stop_at = start};
    nav_status status = nav_lattice_field_seed(field, view, goals, 2, &values);
    if (status == NAV_OK)
        status = march_towards(field, view, &values, &march);
    nav_free(values.items);
    *accepted = march.accepted;
    return status;
}

static bool suits(const nav_table_spec *spec, const nav_map *map)
{
    return nav_is_lattice(map);
}

static size_t count_bytes(const nav_lattice_field *field)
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
    nav_lattice_field *field = table->state;
    nav_start_values values = {0};
    nav_status status =
        nav_lattice_field_seed(field, view, table->table.spec->goals, table->table.spec->order, &values);
    if (status == NAV_OK && old)
        status = nav_lattice_field_repair(field, view, &values, old, &table->repaired);
    if (status == NAV_OK && !table->repaired) {
        nav_box whole = {{0, 0, 0}, nav_site_point(field->lattice.size)};
        nav_march march = {nav_lattice_window(&field->lattice, whole, 0), NAV_NO_NODE, build, 0};
        status = nav_lattice_field_march(field, view, &values, &march);
    }
    nav_free(values.items);
    table->table.bytes += count_bytes(field);
    return status;
}

static void save(const void *state, nav_sink *sink)
{
    const nav_lattice_field *field = state;
    for (uint32_t index = 0; index < field->tiles.count; index++) {
        const nav_field_tile *tile = nav_chunks_get(&field->tiles, index);
        nav_sink_u32(sink, tile != NULL);
        if (tile)
            nav_sink_put(sink, tile->times, tile->chunk.size - sizeof *tile);
    }
}

static nav_status load(nav_field_table *table, nav_view *view, nav_source *source)
{
    nav_lattice_field *field = table->state;
    NAV_TRY(nav_lattice_field_reseed(field, view, table->table.spec));
    NAV_TRY(nav_chunks_resize(&field->tiles, field->lattice.tiles->count));
    for (uint32_t index = 0; index < field->tiles.count; index++) {
        if (!nav_source_u32(source, nav_chunks_get(field->lattice.tiles, index) != NULL))
            continue;
        nav_field_tile *tile = nav_field_tile_create(&field->lattice, index);
        if (!tile)
            return NAV_NO_MEMORY;
        nav_source_get(source, tile->times, tile->chunk.size - sizeof *tile);
        NAV_TRY(nav_chunks_set(&field->tiles, index, tile));
    }
    table->table.bytes += count_bytes(field);
    return NAV_OK;
}

bool nav_lattice_field_has_goal(const void *state, nav_view *view)
{
    return ((const nav_lattice_field *)state)->has_goal;
}

nav_field_extent nav_lattice_field_extent(const void *state)
{
    nav_site size = ((const nav_lattice_field *)state)->lattice.size;
    return (nav_field_extent){size.x, size.y, size.z};
}

void nav_lattice_field_read_row(const void *state, nav_view *view, int y, int z, float *times)
{
    const nav_lattice_field *field = state;
    for (int x = 0; x < field->lattice.size.x; x++)
        times[x] = (float)(nav_lattice_field_read(field, (nav_site){{x, y, z}}) * field->lattice.cell_size);
}

const nav_field_domain nav_lattice_domain = {
    .state_size = sizeof(nav_lattice_field),
    .suits = suits,
    .build = build_field,
    .finish = nav_lattice_field_finish,
    .save = save,
    .load = load,
    .has_goal = nav_lattice_field_has_goal,
    .sample = nav_lattice_field_sample,
    .descend = nav_lattice_field_descend,
    .extent = nav_lattice_field_extent,
    .read_row = nav_lattice_field_read_row,
};
