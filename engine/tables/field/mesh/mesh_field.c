#include "engine/tables/field/mesh/internal.h"

#include <xxhash.h>

void nav_mesh_field_finish(void *state)
{
    nav_mesh_field *field = state;
    nav_free(field->gates.items);
    nav_free(field->first_of_tile);
    nav_free(field->first_listed);
    nav_free(field->listed);
    nav_free(field->points);
}

nav_status nav_mesh_field_init_towards(nav_mesh_field *field, nav_view *view, nav_shapes goals, nav_spot start,
                                       size_t *accepted)
{
    NAV_TRY(nav_mesh_field_lay_out(field, view, goals));
    return nav_mesh_field_march(field, view, start, NULL, accepted);
}

static bool suits(const nav_table_spec *spec, const nav_map *map)
{
    return map->kind == &nav_mesh_kind;
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, nav_error *error)
{
    if (spec->order != 2)
        return NAV_FAIL_AT(error, "order", NAV_UNSUPPORTED, "works on grids and voxels only");
    return NAV_OK;
}

static nav_status lay_out(nav_field_table *table, nav_view *view)
{
    nav_mesh_field *field = table->state;
    NAV_TRY(nav_mesh_field_lay_out(field, view, table->table.spec->goals));
    size_t numbers = field->mesh->tiles.count + field->polygon_count + 1 + 2 * field->gates.count;
    table->table.bytes += field->gates.capacity * sizeof(nav_gate) + numbers * sizeof(uint32_t) +
                          field->point_count * sizeof(nav_gate_point);
    return NAV_OK;
}

/* An edit cuts polygons anew, and so moves the points: each version is marched afresh. */
static nav_status build_field(nav_field_table *table, nav_view *view, const nav_field_table *old,
                              const nav_build *build)
{
    size_t accepted = 0;
    NAV_TRY(lay_out(table, view));
    return nav_mesh_field_march(table->state, view, (nav_spot){NAV_NO_NODE}, build, &accepted);
}

/* The same ground may be cut into other polygons when it is loaded, and the saved times are then of no use. */
static uint64_t fingerprint(const nav_mesh_field *field)
{
    _Static_assert(sizeof(nav_gate) == 2 * sizeof(nav_point) + 6 * sizeof(uint32_t), "a gate has no padding");
    return XXH3_64bits(field->gates.items, field->gates.count * sizeof(nav_gate));
}

static void save(const void *state, nav_sink *sink)
{
    const nav_mesh_field *field = state;
    nav_sink_put(sink, &(uint64_t){fingerprint(field)}, sizeof(uint64_t));
    nav_sink_put(sink, field->points, field->point_count * sizeof *field->points);
}

static nav_status load(nav_field_table *table, nav_view *view, nav_source *source)
{
    nav_mesh_field *field = table->state;
    uint64_t saved = 0;
    NAV_TRY(lay_out(table, view));
    nav_source_get(source, &saved, sizeof saved);
    if (nav_source_require(source, saved == fingerprint(field)))
        nav_source_get(source, field->points, field->point_count * sizeof *field->points);
    return NAV_OK;
}

/* A shape has a gate on each polygon that is near it, so a gate alone proves nothing. */
static bool has_goal(const void *state, nav_view *view)
{
    const nav_mesh_field *field = state;
    for (const nav_gate *gate = field->gates.items; gate && gate < field->gates.items + field->gates.count; gate++) {
        nav_spot centre = {gate->polygons[0], nav_map_position(view->map, gate->polygons[0])};
        if (nav_gate_is_goal(gate) && nav_way_from_spot(field, view, centre).gate)
            return true;
    }
    return false;
}

const nav_field_domain nav_mesh_domain = {
    .state_size = sizeof(nav_mesh_field),
    .suits = suits,
    .check = check,
    .build = build_field,
    .finish = nav_mesh_field_finish,
    .save = save,
    .load = load,
    .has_goal = has_goal,
    .sample = nav_mesh_field_sample,
    .descend = nav_mesh_field_descend,
};
