#include "engine/maps/map.h"

#include "engine/maps/graph/graph.h"
#include "engine/maps/grid/grid.h"
#include "engine/maps/mesh/mesh.h"
#include "engine/maps/voxel/voxel.h"

static const nav_map_kind *const kinds[] = {&nav_graph_kind, &nav_grid_kind, &nav_mesh_kind, &nav_quadtree_kind,
                                            &nav_voxel_kind};

void nav_map_init(nav_map *map, const nav_map_kind *kind)
{
    *map = (nav_map){.kind = kind, .refs = 1, .bounds = nav_box_empty()};
}

nav_status nav_map_init_copy(nav_map *copy, const nav_map *source)
{
    nav_map_init(copy, source->kind);
    copy->dimensions = source->dimensions;
    copy->node_limit = source->node_limit;
    copy->bounds = source->bounds;
    copy->spacing = source->spacing;
    copy->metric = source->metric;
    copy->areas = nav_chunk_retain(source->areas);
    return nav_world_copy(&copy->world, &source->world);
}

nav_map *nav_map_retain(const nav_map *map)
{
    nav_map *shared = (nav_map *)map;
    if (shared)
        nav_refs_add(&shared->refs);
    return shared;
}

void nav_map_release(const nav_map *map)
{
    nav_map *shared = (nav_map *)map;
    if (!shared || !nav_refs_drop(&shared->refs))
        return;
    nav_chunk_release(shared->areas);
    nav_world_finish(&shared->world);
    shared->kind->destroy(shared);
}

nav_status nav_map_check_point(const nav_map *map, int dimensions, nav_error *error)
{
    if (dimensions != map->dimensions)
        return NAV_FAIL(error, NAV_INVALID, "a point on this map has %d coordinates", map->dimensions);
    return NAV_OK;
}

nav_status nav_map_check_shape(const nav_map *map, const nav_shape *shape, nav_error *error)
{
    if (shape->type == NAV_SHAPE_POINT)
        return map->dimensions ? nav_map_check_point(map, shape->solid ? 3 : 2, error) : NAV_OK;
    if (map->dimensions == 2 && !isinf(shape->low_height))
        return NAV_FAIL_AT(error, "heights", NAV_UNSUPPORTED, "this map is flat");
    if (shape->solid && !map->kind->takes_solids)
        return NAV_FAIL_AT(error, shape->type == NAV_SHAPE_BOX ? "box" : "circle", NAV_INVALID,
                           "a shape on a %s lies in the ground plane, so its points are two numbers%s", map->kind->noun,
                           map->dimensions == 3 ? "; \"heights\" confines it to a floor" : "");
    if (map->kind->takes_solids && (!shape->solid || !isinf(shape->low_height)))
        return NAV_FAIL(
            error, NAV_UNSUPPORTED,
            "a voxel map takes a \"box\" or a \"circle\" (a sphere) whose points are [x,y,z], and no \"heights\"");
    return NAV_OK;
}

/* A map with a world is saved as that, then its own ground; the one is laid on the other again when it is loaded. */
static const char world_tag[] = "world";

nav_status nav_map_save(const nav_map *map, nav_sink *sink)
{
    if (!nav_world_is_empty(&map->world)) {
        nav_sink_text(sink, world_tag);
        nav_world_save(&map->world, sink);
    }
    nav_sink_text(sink, map->kind->name);
    map->kind->save(map, sink);
    return sink->status;
}

static nav_status load_parts(nav_source *source, nav_world *world, nav_map **ground)
{
    char name[16];
    nav_source_text(source, name, sizeof name - 1);
    if (strcmp(name, world_tag) == 0) {
        NAV_TRY(nav_world_load(world, source));
        nav_source_text(source, name, sizeof name - 1);
    }
    NAV_TRY(source->status);
    for (size_t i = 0; i < NAV_COUNT(kinds); i++)
        if (strcmp(kinds[i]->name, name) == 0)
            return kinds[i]->load(source, ground);
    return NAV_MALFORMED;
}

static nav_status lay_loaded_world(const nav_world *world, nav_map **map)
{
    nav_error unused;
    for (uint32_t index = 0; index < world->items.count; index++) {
        const nav_overlay *overlay = nav_world_item(world, index);
        if (overlay->area > nav_areas_count((*map)->areas) ||
            nav_map_check_shape(*map, &overlay->shape, &unused) != NAV_OK)
            return NAV_MALFORMED;
    }
    nav_limits limits = nav_limits_widest();
    nav_scratch scratch = {0};
    nav_status status = nav_map_lay_world(map, world, (nav_edits){0}, &limits, &scratch, &unused);
    nav_scratch_finish(&scratch);
    return status;
}

nav_status nav_map_load(nav_source *source, nav_map **map)
{
    nav_world world = {0};
    nav_map *loaded = NULL;
    nav_status status = load_parts(source, &world, &loaded);
    if (status == NAV_OK && !nav_world_is_empty(&world))
        status = lay_loaded_world(&world, &loaded);
    nav_world_finish(&world);
    if (status == NAV_OK)
        *map = loaded;
    else
        nav_map_release(loaded);
    return status;
}
