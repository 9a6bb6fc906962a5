#include "engine/maps/map.h"

#include "engine/maps/graph/graph.h"
#include "engine/maps/grid/grid.h"

static const nav_map_kind *const kinds[] = {&nav_graph_kind, &nav_grid_kind};

void nav_map_init(nav_map *map, const nav_map_kind *kind)
{
    *map = (nav_map){.kind = kind, .refs = 1, .bounds = nav_box_empty()};
}

void nav_map_init_copy(nav_map *copy, const nav_map *source)
{
    nav_map_init(copy, source->kind);
    copy->dimensions = source->dimensions;
    copy->node_limit = source->node_limit;
    copy->bounds = source->bounds;
    copy->spacing = source->spacing;
    copy->metric = source->metric;
    copy->areas = nav_chunk_retain(source->areas);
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
    shared->kind->destroy(shared);
}

nav_status nav_map_save(const nav_map *map, nav_sink *sink)
{
    nav_sink_text(sink, map->kind->name);
    map->kind->save(map, sink);
    return sink->status;
}

nav_status nav_map_load(nav_source *source, nav_map **map)
{
    char name[16];
    nav_source_text(source, name, sizeof name - 1);
    NAV_TRY(source->status);
    for (size_t i = 0; i < NAV_COUNT(kinds); i++)
        if (strcmp(kinds[i]->name, name) == 0)
            return kinds[i]->load(source, map);
    return NAV_MALFORMED;
}
