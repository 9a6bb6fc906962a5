#include "engine/tables/field/facing/facing.h"

/* In cells. A vehicle that could turn tighter than the least is led as if it could not. */
#define LEAST_RADIUS 0.05
#define GREATEST_RADIUS 1024.0

static bool suits(const nav_table_spec *spec, const nav_map *map)
{
    return nav_grid_of(map) && spec->turn_radius > 0;
}

static uint32_t blocks_along(int32_t cells)
{
    return (uint32_t)(cells + NAV_BLOCK - 1) / NAV_BLOCK;
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, nav_error *error)
{
    const nav_layout *layout = &nav_grid_of(map)->layout;
    if (spec->compact)
        return NAV_FAIL_AT(error, "compact", NAV_UNSUPPORTED, "a table with a turn_radius cannot be compact");
    if (spec->order != 2)
        return NAV_FAIL_AT(error, "order", NAV_UNSUPPORTED, "has no meaning with a turn_radius");
    if (spec->turn_radius > GREATEST_RADIUS * layout->cell_size)
        return NAV_FAIL_AT(error, "turn_radius", NAV_TOO_LARGE, "may be at most %g cells, which is %g on this grid",
                           GREATEST_RADIUS, GREATEST_RADIUS * layout->cell_size);
    if ((double)blocks_along(layout->width) * blocks_along(layout->height) * NAV_BLOCK_STATES > UINT32_MAX)
        return NAV_FAIL_AT(error, "turn_radius", NAV_TOO_LARGE, "needs a grid of fewer than 268,435,456 cells");
    return NAV_OK;
}

static nav_status begin(nav_field_table *table, nav_view *view)
{
    nav_facing_field *field = table->state;
    const nav_grid *grid = field->grid = nav_tile_view_of(view)->map;
    field->radius = nav_max(table->table.spec->turn_radius / grid->layout.cell_size, LEAST_RADIUS);
    nav_facing_plan_moves(field);
    field->blocks_across = blocks_along(grid->layout.width);
    field->block_count = field->blocks_across * blocks_along(grid->layout.height);
    field->blocks = nav_alloc_zeroed(field->block_count, sizeof *field->blocks);
    return field->blocks ? NAV_OK : NAV_NO_MEMORY;
}

static size_t count_bytes(const nav_facing_field *field)
{
    size_t bytes = sizeof *field + field->plain.seed_count * sizeof(nav_field_seed);
    for (uint32_t block = 0; field->blocks && block < field->block_count; block++)
        bytes += sizeof *field->blocks + (field->blocks[block] ? NAV_BLOCK_STATES * sizeof(nav_label) : 0);
    return bytes;
}

static nav_status build_field(nav_field_table *table, nav_view *view, const nav_field_table *old,
                              const nav_build *build)
{
    if (!nav_memory_has_room(view->map->node_count * NAV_HEADINGS * sizeof(nav_label)))
        return NAV_NO_MEMORY;
    NAV_TRY(begin(table, view));
    nav_facing_field *field = table->state;
    nav_start_values values = {0};
    nav_status status =
        nav_lattice_field_seed(&field->plain, view, table->table.spec->goals, table->table.spec->order, &values);
    if (status == NAV_OK)
        status = nav_facing_march(field, view, &values, build);
    nav_free(values.items);
    table->table.bytes += count_bytes(field);
    return status;
}

static void finish(void *state)
{
    nav_facing_field *field = state;
    for (uint32_t block = 0; field->blocks && block < field->block_count; block++)
        nav_free(field->blocks[block]);
    nav_free(field->blocks);
    nav_lattice_field_finish(&field->plain);
}

static void save(const void *state, nav_sink *sink)
{
    const nav_facing_field *field = state;
    for (uint32_t block = 0; block < field->block_count; block++) {
        nav_sink_u32(sink, field->blocks[block] != NULL);
        if (field->blocks[block])
            nav_sink_put(sink, field->blocks[block], NAV_BLOCK_STATES * sizeof(nav_label));
    }
}

static nav_status load(nav_field_table *table, nav_view *view, nav_source *source)
{
    nav_facing_field *field = table->state;
    NAV_TRY(begin(table, view));
    NAV_TRY(nav_lattice_field_reseed(&field->plain, view, table->table.spec));
    for (uint32_t block = 0; block < field->block_count; block++) {
        if (!nav_source_u32(source, 1))
            continue;
        nav_label *labels = field->blocks[block] = nav_alloc(NAV_BLOCK_STATES, sizeof(nav_label));
        if (!labels)
            return NAV_NO_MEMORY;
        nav_source_get(source, labels, NAV_BLOCK_STATES * sizeof(nav_label));
        for (int i = 0; i < NAV_BLOCK_STATES; i++)
            nav_source_require(source, labels[i] <= NAV_UNREACHED);
    }
    table->table.bytes += count_bytes(field);
    return NAV_OK;
}

static bool has_goal(const void *state, nav_view *view)
{
    return ((const nav_facing_field *)state)->plain.has_goal;
}

static nav_field_extent extent(const void *state)
{
    return nav_lattice_field_extent(&((const nav_facing_field *)state)->plain);
}

static void read_row(const void *state, nav_view *view, int y, int z, float *times)
{
    const nav_facing_field *field = state;
    const nav_layout *layout = &field->grid->layout;
    for (int x = 0; x < layout->width; x++) {
        float least = INFINITY;
        for (int heading = 0; heading < NAV_HEADINGS; heading++)
            least = nav_lesser(least, nav_label_time(nav_facing_label(field, (nav_state){{x, y}, heading})));
        times[x] = (float)(least * layout->cell_size);
    }
}

const nav_field_domain nav_facing_domain = {
    .state_size = sizeof(nav_facing_field),
    .suits = suits,
    .check = check,
    .build = build_field,
    .finish = finish,
    .save = save,
    .load = load,
    .has_goal = has_goal,
    .sample = nav_facing_sample,
    .descend = nav_facing_descend,
    .extent = extent,
    .read_row = read_row,
};
