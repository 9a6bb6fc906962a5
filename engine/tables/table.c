#include "engine/tables/table.h"

#include "engine/tables/all_pairs/all_pairs.h"
#include "engine/tables/clusters.h"
#include "engine/tables/field/field.h"
#include "engine/tables/index/index.h"

const char *const nav_table_type_names[] = {
    [NAV_FLOYD_WARSHALL_TABLE] = "floyd_warshall",
    [NAV_FMM_TABLE] = "fmm",
    [NAV_CLUSTERS_TABLE] = "clusters",
    [NAV_INDEX_TABLE] = "index",
    [NAV_TABLE_TYPE_COUNT] = NULL,
};

static const nav_table_class *const classes[] = {
    [NAV_FLOYD_WARSHALL_TABLE] = &nav_all_pairs_class,
    [NAV_FMM_TABLE] = &nav_field_class,
    [NAV_CLUSTERS_TABLE] = &nav_clusters_class,
    [NAV_INDEX_TABLE] = &nav_index_class,
};

nav_table_spec *nav_table_spec_create(nav_table_type type)
{
    nav_table_spec *spec = nav_alloc(1, sizeof *spec);
    if (spec)
        *spec = (nav_table_spec){.refs = 1, .type = type, .order = 2};
    return spec;
}

nav_table_spec *nav_table_spec_retain(const nav_table_spec *spec)
{
    nav_table_spec *shared = (nav_table_spec *)spec;
    nav_refs_add(&shared->refs);
    return shared;
}

void nav_table_spec_release(const nav_table_spec *spec)
{
    nav_table_spec *shared = (nav_table_spec *)spec;
    if (!shared || !nav_refs_drop(&shared->refs))
        return;
    nav_arena_finish(&shared->arena);
    nav_free(shared);
}

static nav_status check_shapes(const nav_map *map, nav_shapes shapes, const char *member, nav_error *error)
{
    for (size_t i = 0; i < shapes.count; i++)
        NAV_TRY(nav_in_member(error, member, nav_in_item(error, i, nav_map_check_shape(map, &shapes.items[i], error))));
    return NAV_OK;
}

nav_status nav_table_check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    NAV_TRY(classes[spec->type]->check(spec, map, limits, error));
    NAV_TRY(check_shapes(map, spec->goals, "goals", error));
    return check_shapes(map, spec->rooms, "rooms", error);
}

static nav_table *create(const nav_table_spec *spec, const nav_map *map)
{
    nav_table *table = nav_alloc_zeroed(1, classes[spec->type]->size);
    if (table)
        *table = (nav_table){.refs = 1, .spec = nav_table_spec_retain(spec), .map = nav_map_retain(map)};
    return table;
}

static nav_status keep_if_whole(nav_table **table, nav_status status)
{
    if (status != NAV_OK) {
        nav_table_release(*table);
        *table = NULL;
    }
    return status;
}

nav_status nav_table_build(const nav_table_spec *spec, const nav_map *map, const nav_table *old, const nav_build *build,
                           nav_table **table, nav_error *error)
{
    NAV_TRY(nav_table_check(spec, map, build->limits, error));
    *table = create(spec, map);
    return keep_if_whole(table, *table ? classes[spec->type]->build(*table, old, build) : NAV_NO_MEMORY);
}

nav_table *nav_table_retain(const nav_table *table)
{
    nav_table *shared = (nav_table *)table;
    if (shared)
        nav_refs_add(&shared->refs);
    return shared;
}

void nav_table_release(const nav_table *table)
{
    nav_table *shared = (nav_table *)table;
    if (!shared || !nav_refs_drop(&shared->refs))
        return;
    classes[shared->spec->type]->finish(shared);
    nav_table_spec_release(shared->spec);
    nav_map_release(shared->map);
    nav_free(shared);
}

nav_status nav_table_save(const nav_table *table, nav_sink *sink)
{
    classes[table->spec->type]->save(table, sink);
    return sink->status;
}

nav_status nav_table_load(const nav_table_spec *spec, const nav_map *map, nav_source *source, const nav_build *build,
                          nav_table **table)
{
    *table = create(spec, map);
    return keep_if_whole(table, *table ? classes[spec->type]->load(*table, source, build) : NAV_NO_MEMORY);
}
