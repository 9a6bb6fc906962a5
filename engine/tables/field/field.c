#include "engine/tables/field/domain.h"

#include "engine/maps/grid/grid.h"

/* The first that suits is taken. */
static const nav_field_domain *const domains[] = {&nav_facing_domain, &nav_compact_domain, &nav_lattice_domain,
                                                  &nav_mesh_domain};

static const nav_field_domain *domain_for(const nav_table_spec *spec, const nav_map *map)
{
    for (size_t i = 0; i < NAV_COUNT(domains); i++)
        if (domains[i]->suits(spec, map))
            return domains[i];
    return NULL;
}

bool nav_field_suits(const nav_map *map)
{
    return domain_for(&(nav_table_spec){0}, map);
}

static const nav_field_table *field_of(const nav_table *table)
{
    return (const nav_field_table *)table;
}

bool nav_field_has_goal(const nav_table *table)
{
    return field_of(table)->has_goal;
}

nav_status nav_field_open_view(const nav_table *table, nav_scratch *scratch, nav_view *view)
{
    nav_error unused; /* the filter has been checked */
    const nav_field_table *field = field_of(table);
    return nav_view_open(view, field->obstructed ? field->obstructed : table->map, &field->filter, scratch, &unused);
}

bool nav_field_sample(const nav_table *table, nav_view *view, nav_spot spot, double heading, double *time,
                      nav_point *direction)
{
    const nav_field_table *field = field_of(table);
    return spot.node != NAV_NO_NODE && field->domain->sample(field->state, view, spot, heading, time, direction);
}

nav_status nav_field_descend(const nav_table *table, nav_view *view, nav_spot start, double heading,
                             nav_descent *descent)
{
    *descent = (nav_descent){.goal = UINT32_MAX};
    return field_of(table)->domain->descend(field_of(table)->state, view, start, heading, descent);
}

nav_field_extent nav_field_extent_of(const nav_table *table)
{
    const nav_field_domain *domain = field_of(table)->domain;
    return domain->extent ? domain->extent(field_of(table)->state) : (nav_field_extent){0};
}

void nav_field_read_row(const nav_table *table, nav_view *view, int y, int z, float *times)
{
    field_of(table)->domain->read_row(field_of(table)->state, view, y, z, times);
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    const nav_field_domain *domain = domain_for(spec, map);
    if (!domain)
        return NAV_FAIL_AT(error, "type", NAV_UNSUPPORTED,
                           "an fmm table needs a grid, a voxel map or a mesh, and this map is a %s", map->kind->noun);
    if (spec->goals.count == 0)
        return NAV_FAIL_AT(error, "goals", NAV_INVALID, "needs at least one point or shape");
    if ((spec->compact || spec->turn_radius > 0) && !nav_grid_of(map))
        return NAV_FAIL_AT(error, spec->compact ? "compact" : "turn_radius", NAV_UNSUPPORTED,
                           "works on grids only, and this map is a %s", map->kind->noun);
    for (size_t i = 0; i < spec->goals.count && map->dimensions == 2; i++)
        if (!isinf(spec->goals.items[i].low_height))
            return NAV_FAIL_AT(error, "goals", NAV_UNSUPPORTED, "this map is flat, and has no heights");
    if (domain->check)
        NAV_TRY(domain->check(spec, map, error));
    nav_scratch scratch = {0};
    nav_filter filter = spec->filter;
    nav_shapes obstacles;
    nav_view view;
    nav_status status = nav_filter_take_shapes(&filter, map, &scratch.arena, &obstacles, error);
    if (status == NAV_OK)
        status = nav_view_open(&view, map, &filter, &scratch, error);
    nav_scratch_finish(&scratch);
    return status;
}

static nav_status obstruct(nav_field_table *field, const nav_build *build)
{
    nav_shapes obstacles;
    nav_map *obstructed;
    nav_error unused;
    field->filter = field->table.spec->filter;
    NAV_TRY(nav_filter_take_shapes(&field->filter, field->table.map, &build->scratch->arena, &obstacles, &unused));
    if (obstacles.count == 0)
        return NAV_OK;
    field->filter.avoid = (nav_avoid_list){0}; /* it could only list nodes, which a mesh refuses */
    NAV_TRY(nav_map_obstruct(field->table.map, obstacles, build->limits, build->scratch, &obstructed, &unused));
    field->obstructed = obstructed;
    return NAV_OK;
}

static nav_status begin(nav_field_table *field, const nav_build *build, nav_view *view)
{
    field->domain = domain_for(field->table.spec, field->table.map);
    if (!field->domain)
        return NAV_MALFORMED;
    NAV_TRY(obstruct(field, build));
    field->state = nav_alloc_zeroed(1, field->domain->state_size);
    return field->state ? nav_field_open_view(&field->table, build->scratch, view) : NAV_NO_MEMORY;
}

/* It is no error, since an edit may yet clear a goal. */
static nav_status look_for_goal(nav_field_table *field, nav_view *view)
{
    field->has_goal = field->domain->has_goal(field->state, view);
    if (!field->has_goal)
        field->table.warning = "no goal is on walkable ground, so none can be reached; for a building, give a shape "
                               "that takes in some ground around it";
    return view->status;
}

static nav_status build_table(nav_table *table, const nav_table *old, const nav_build *build)
{
    nav_field_table *field = (nav_field_table *)table;
    nav_view view;
    NAV_TRY(begin(field, build, &view));
    NAV_TRY(field->domain->build(field, &view, field_of(old), build));
    return look_for_goal(field, &view);
}

static void finish(nav_table *table)
{
    const nav_field_table *field = field_of(table);
    if (field->state)
        field->domain->finish(field->state);
    nav_free(field->state);
    nav_map_release(field->obstructed);
}

static void save(const nav_table *table, nav_sink *sink)
{
    field_of(table)->domain->save(field_of(table)->state, sink);
}

static nav_status load(nav_table *table, nav_source *source, const nav_build *build)
{
    nav_field_table *field = (nav_field_table *)table;
    nav_view view;
    NAV_TRY(begin(field, build, &view));
    NAV_TRY(field->domain->load(field, &view, source));
    NAV_TRY(source->status);
    return look_for_goal(field, &view);
}

const nav_table_class nav_field_class = {sizeof(nav_field_table), check, build_table, finish, save, load};
